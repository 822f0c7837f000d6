// Package fetch gets providers by their addresses, from registries and mirrors, and keeps them in a cache.
// Nothing is unpacked or run before it has been verified.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tfadapt/tfadapt/gen/internal/cache"
	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
)

// Log takes what the user should see.
type Log struct {
	Warn     func(message string)
	Progress func(Progress)
}

// Progress is how far a download has come, in bytes. Total is negative if it is not known.
type Progress struct {
	What        string
	Done, Total int64
	Ended       bool
}

func (p Progress) String() string {
	if p.Total < 0 {
		return fmt.Sprintf("Downloading %s: %.1f MB", p.What, float64(p.Done)/1e6)
	}
	return fmt.Sprintf("Downloading %s: %.1f of %.1f MB", p.What, float64(p.Done)/1e6, float64(p.Total)/1e6)
}

// Every returns a function that passes on a download's start, its end, and one report an interval between.
func Every(interval time.Duration, report func(Progress)) func(Progress) {
	var last time.Time
	return func(p Progress) {
		if p.Done == 0 || p.Ended || time.Since(last) >= interval {
			last = time.Now()
			report(p)
		}
	}
}

// Fetcher is not safe for concurrent use. Any number of them may share a cache.
type Fetcher struct {
	// OtherCaches are folders in the plugin cache's layout that are only read.
	OtherCaches []string

	config   *cliconfig.Config
	cacheDir string
	client   *client
	log      Log
	relock   string
	known    map[cliconfig.Address][]source
}

// New reads the user's CLI configuration. relock tells the user how to have a release's hashes locked anew.
func New(log Log, relock string) (*Fetcher, error) {
	config, err := cliconfig.Load()
	if err != nil {
		return nil, err
	}
	cacheDir, err := cache.Dir()
	if err != nil {
		return nil, err
	}
	return &Fetcher{
		config:   config,
		cacheDir: cacheDir,
		client:   &client{config: config, log: log, base: http.DefaultTransport, firstWait: 500 * time.Millisecond},
		log:      log,
		relock:   relock,
		known:    map[cliconfig.Address][]source{},
	}, nil
}

// DevOverride returns the binary that dev_overrides puts in a provider's place, with a warning, or nothing.
func (f *Fetcher) DevOverride(a cliconfig.Address) (string, error) {
	folder := f.config.DevOverride(a)
	if folder == "" {
		return "", nil
	}
	binary, err := findBinary(folder, a.Type)
	if err != nil {
		return "", fmt.Errorf("%s: dev_overrides has the folder %s for %s: %w; build the provider there, or remove the override",
			f.config.Installation, folder, a, err)
	}
	f.log.Warn(fmt.Sprintf("dev_overrides is in effect: %s is %s, whose version and hashes are not checked.", a, binary))
	return binary, nil
}

// Resolve is [Fetcher.Newest], but asks nobody about an exact version that was fetched before, and makes do with what
// is cached if the sources cannot be reached.
func (f *Fetcher) Resolve(ctx context.Context, a cliconfig.Address, c Constraint) (Release, error) {
	if r, ok := f.Remembered(a, c.Exact()); ok {
		f.warnIfUnsigned(r)
		return r, nil
	}
	r, err := f.Newest(ctx, a, c, nil)
	if !errors.Is(err, errUnreachable) || ctx.Err() != nil {
		return r, err
	}
	r, ok := f.newestCached(ctx, a, c)
	if !ok {
		return r, err
	}
	if c.Exact() == "" {
		f.log.Warn(fmt.Sprintf("Using the cached %s, which may not be the newest: %v", r, err))
	} else {
		f.log.Warn(fmt.Sprintf("Using %s from another program's cache: %v", r, err))
		_ = cache.WriteFile(f.recordPath(a, r.Version), r.Lock()) // Without it, the next run asks again.
	}
	f.warnIfUnsigned(r)
	return r, nil
}

var errUnreachable = errors.New("cannot list the versions")

// Newest finds the newest release that a constraint allows, installs it for this platform, and locks its hashes for all.
// If that is the release that is locked, which may be nil, its hashes hold.
func (f *Fetcher) Newest(ctx context.Context, a cliconfig.Address, c Constraint, locked *Release) (Release, error) {
	sources, err := f.sources(a)
	if err != nil {
		return Release{}, err
	}
	offered := make([][]string, len(sources))
	for i, s := range sources {
		if offered[i], err = s.versions(ctx); err != nil {
			return Release{}, fmt.Errorf("%w of %s: %w", errUnreachable, a, err)
		}
	}
	all := slices.Concat(offered...)
	r := Release{Address: a, Version: c.newest(all)}
	if r.Version == "" {
		return r, noVersion(a, c, sources, all)
	}
	for i, s := range sources {
		if !slices.Contains(offered[i], r.Version) {
			continue
		}
		err := f.lock(ctx, &r, s)
		if errors.Is(err, errNotFound) {
			continue
		} else if err != nil {
			return r, fmt.Errorf("fetching %s: %w", r, err)
		}
		if locked != nil && locked.Address == a && locked.Version == r.Version {
			if err := f.keepLocked(ctx, &r, *locked, s); err != nil {
				return r, fmt.Errorf("fetching %s: %w", r, err)
			}
		}
		p, err := f.Install(ctx, r, ThisPlatform)
		if err != nil {
			return r, err
		}
		r.Hashes.add(ThisPlatform, p.Hashes...)
		f.warnIfUnsigned(r)
		_ = cache.WriteFile(f.recordPath(a, r.Version), r.Lock()) // Without it, the next run asks again.
		return r, nil
	}
	return r, fmt.Errorf("%s has no package for %s in %s; choose another version", r, ThisPlatform, list(sources))
}

// keepLocked adds a source's hashes to those that were locked, where they are of the same package.
func (f *Fetcher) keepLocked(ctx context.Context, r *Release, locked Release, s source) error {
	for platform, hashes := range locked.Hashes {
		offered := r.Hashes[platform]
		if len(offered) > 0 && !overlap(offered, hashes) {
			// The two may be of different kinds, and then only the package can tell.
			from, err := s.locate(ctx, r.Version, platform)
			if err != nil {
				return err
			}
			actual, err := f.hashLocation(ctx, from, fmt.Sprintf("%s for %s", r, platform))
			if err != nil {
				return err
			}
			if !overlap(actual, hashes) || !overlap(actual, offered) {
				return lockMismatch(fmt.Sprintf("the package for %s in %s", platform, s))
			}
		}
		r.Hashes.add(platform, hashes...)
	}
	r.SignedBy = cmp.Or(r.SignedBy, locked.SignedBy)
	return nil
}

func noVersion(a cliconfig.Address, c Constraint, sources []source, offered []string) error {
	if len(offered) == 0 {
		return fmt.Errorf("%s is not in %s; check the address%s", a, list(sources), hostHint(a))
	}
	anyRelease, _ := ParseConstraint("") // That is valid.
	if newest := anyRelease.newest(offered); newest != "" {
		return fmt.Errorf("no release of %s in %s meets %q; the newest is %s", a, list(sources), c.text, newest)
	}
	return fmt.Errorf("%s has only prereleases in %s; name one exactly", a, list(sources))
}

// lock fills in a release's hashes from a source. It hashes the packages of which the source says nothing.
func (f *Fetcher) lock(ctx context.Context, r *Release, s source) error {
	all, err := s.locateAll(ctx, r.Version)
	if err != nil {
		return err
	}
	own, ok := all[ThisPlatform]
	if !ok {
		return errNotFound
	}
	r.SignedBy = own.signedBy
	r.Hashes = Hashes{}
	for platform, l := range all {
		if len(l.hashes) == 0 {
			if l.hashes, err = f.hashLocation(ctx, l, fmt.Sprintf("%s for %s, to lock its hash", r, platform)); err != nil {
				return err
			}
		}
		r.Hashes.add(platform, l.hashes...)
	}
	return nil
}

func (f *Fetcher) hashLocation(ctx context.Context, l location, what string) ([]string, error) {
	if l.folder != "" {
		return f.folderHashes(ctx, l.folder)
	}
	work, err := os.MkdirTemp("", "tfadapt-fetch")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	a, err := f.openLocation(ctx, l, work, what)
	if err != nil {
		return nil, err
	}
	defer a.file.Close()
	err = a.hashContents(ctx)
	return a.hashes, err
}

func (f *Fetcher) warnIfUnsigned(r Release) {
	if r.SignedBy == "" {
		f.log.Warn(fmt.Sprintf("%s is unsigned: its registry has no key for it, or it came from a mirror, which carries no signatures. "+
			"Its hashes are locked as they were first found.", r))
	}
}

func (f *Fetcher) recordPath(a cliconfig.Address, version string) string {
	return filepath.Join(f.ownFolder("releases", a), version+".json")
}

// Remembered returns a release as it was last resolved on this machine.
func (f *Fetcher) Remembered(a cliconfig.Address, version string) (Release, bool) {
	path := f.recordPath(a, version)
	data, err := os.ReadFile(path)
	if err != nil {
		return Release{}, false
	}
	r, err := ReadLock(path, data)
	return r, err == nil && r.Address == a && r.Version == version
}

// newestCached looks among the releases that were fetched before, and then in other programs' caches.
func (f *Fetcher) newestCached(ctx context.Context, a cliconfig.Address, c Constraint) (Release, bool) {
	var versions []string
	records, _ := os.ReadDir(f.ownFolder("releases", a)) // There may be none.
	for _, record := range records {
		versions = append(versions, strings.TrimSuffix(record.Name(), ".json"))
	}
	if r, ok := f.Remembered(a, c.newest(versions)); ok {
		return r, true
	}
	for _, root := range append([]string{f.config.PluginCacheDir}, f.OtherCaches...) {
		folder := filesystemMirror{root, a}
		versions, _ := folder.versions(ctx) // There may be no such folder.
		r := Release{Address: a, Version: c.newest(versions)}
		if f.lock(ctx, &r, folder) == nil {
			return r, true
		}
	}
	return Release{}, false
}

// Download saves a file that has no checksum, such as an archive of source. It sends no token.
func (f *Fetcher) Download(ctx context.Context, from *url.URL, path, what string) error {
	return f.client.download(ctx, from, path, what)
}
