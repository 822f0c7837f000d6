package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/cache"
	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
)

// Package is a provider that is unpacked and verified.
type Package struct {
	Folder, Binary string
	// Hashes are those that it is known to have, in order. The first is that of its files.
	Hashes []string
}

// Install returns a release's package for a platform. If that is cached, nothing touches the network.
func (f *Fetcher) Install(ctx context.Context, r Release, platform Platform) (Package, error) {
	p, err := f.install(ctx, r, platform)
	if _, isLocal := errors.AsType[*fs.PathError](err); isLocal {
		err = fmt.Errorf("%w; make room there, or set %s to another folder", err, cache.Variable)
	}
	if err != nil {
		return Package{}, fmt.Errorf("installing %s for %s: %w", r, platform, err)
	}
	return p, nil
}

func (f *Fetcher) install(ctx context.Context, r Release, platform Platform) (Package, error) {
	if len(r.Hashes[platform]) == 0 {
		return Package{}, fmt.Errorf("hashes are locked only for %s. If the release has this platform too, %s", r.Hashes.Platforms(), f.relock)
	}
	if p, ok := f.cached(ctx, r, platform); ok {
		return p, nil
	}
	sources, err := f.sources(r.Address)
	if err != nil {
		return Package{}, err
	}
	for _, s := range sources {
		from, err := s.locate(ctx, r.Version, platform)
		switch {
		case errors.Is(err, errNotFound):
		case err != nil:
			return Package{}, err
		case from.folder != "":
			return f.useFolder(ctx, r, platform, from.folder)
		default:
			return f.installArchive(ctx, r, platform, s, from)
		}
	}
	return Package{}, fmt.Errorf("it is not in %s", list(sources))
}

// stores returns the folders where a package may be cached. The first is where it goes.
func (f *Fetcher) stores(r Release, platform Platform) []string {
	own := filepath.Join(f.ownFolder("providers", r.Address), r.Version, string(platform))
	if f.config.PluginCacheDir == "" {
		return []string{own}
	}
	return []string{filepath.Join(providerFolder(f.config.PluginCacheDir, r.Address), r.Version, string(platform)), own}
}

// ownFolder returns a provider's folder in one part of our cache. Windows allows no colon before a port.
func (f *Fetcher) ownFolder(part string, a cliconfig.Address) string {
	return filepath.Join(f.cacheDir, part, strings.ReplaceAll(a.Host, ":", "_"), a.Namespace, a.Type)
}

// cached passes over a copy that does not match, which is then fetched anew.
func (f *Fetcher) cached(ctx context.Context, r Release, platform Platform) (Package, bool) {
	folders := f.stores(r, platform)
	for _, root := range f.OtherCaches {
		folders = append(folders, filepath.Join(providerFolder(root, r.Address), r.Version, string(platform)))
	}
	for _, folder := range folders {
		if p, err := f.useFolder(ctx, r, platform, folder); err == nil {
			return p, true
		}
	}
	return Package{}, false
}

// useFolder verifies a package that is unpacked already.
func (f *Fetcher) useFolder(ctx context.Context, r Release, platform Platform, folder string) (Package, error) {
	hashes, err := f.folderHashes(ctx, folder)
	if err != nil {
		return Package{}, err
	}
	locked := r.Hashes[platform]
	if !overlap(hashes, locked) && !slices.ContainsFunc(locked, isContentHash) {
		return Package{}, fmt.Errorf("%s is unpacked, and only the hash of its archive is locked; put the zip file in the mirror, or %s",
			folder, f.relock)
	}
	if !overlap(hashes, locked) {
		return Package{}, lockMismatch(folder)
	}
	binary, err := findBinary(folder, r.Address.Type)
	if err != nil {
		return Package{}, fmt.Errorf("%s: %w", folder, err)
	}
	return Package{Folder: folder, Binary: binary, Hashes: hashes}, nil
}

func lockMismatch(what string) error {
	return fmt.Errorf("%s does not match the hashes that were locked at the first fetch; %s", what, tampered)
}

// installArchive works in a folder beside the package's, and renames the result into place. So a kill or a full disk
// leaves nothing that looks like a package, and the next run clears up.
func (f *Fetcher) installArchive(ctx context.Context, r Release, platform Platform, s source, from location) (Package, error) {
	target := f.target(r, platform)
	hidden := filepath.Join(filepath.Dir(target), "."+string(platform))
	unlock, err := cache.Lock(ctx, hidden+".tfadapt-lock")
	if err != nil {
		return Package{}, err
	}
	defer unlock()
	if p, ok := f.cached(ctx, r, platform); ok {
		return p, nil // Another process has installed it meanwhile.
	}
	work := hidden + ".tfadapt-partial"
	if err := cmp.Or(os.RemoveAll(work), os.Mkdir(work, 0o755)); err != nil {
		return Package{}, err
	}
	defer os.RemoveAll(work)

	a, err := f.openLocation(ctx, from, work, fmt.Sprintf("%s for %s", r, platform))
	if err != nil {
		return Package{}, err
	}
	defer a.file.Close()
	if err := verify(ctx, a, s, from.hashes, r.Hashes[platform]); err != nil {
		return Package{}, err
	}
	staged := filepath.Join(work, "package")
	made, err := stage(ctx, a, staged, r.Address.Type)
	if err != nil {
		return Package{}, err
	}
	f.saveReceipt(target, made)
	// Any old copy moves aside in one step, and goes with the work folder.
	if err := os.Rename(target, filepath.Join(work, "old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Package{}, err
	}
	if err := os.Rename(staged, target); err != nil {
		return Package{}, err
	}
	binary, err := findBinary(target, r.Address.Type)
	return Package{Folder: target, Binary: binary, Hashes: made.Hashes}, err
}

// target returns where a package goes. What is in the plugin cache is Terraform's too, and is never replaced.
func (f *Fetcher) target(r Release, platform Platform) string {
	stores := f.stores(r, platform)
	if _, err := os.Lstat(stores[0]); err == nil {
		return stores[len(stores)-1]
	}
	return stores[0]
}

// openLocation opens an archive, which it first downloads into a folder if need be.
func (f *Fetcher) openLocation(ctx context.Context, from location, folder, what string) (*archive, error) {
	if from.url == nil {
		return openArchive(ctx, from.archive)
	}
	path := filepath.Join(folder, "archive.zip")
	if err := f.client.download(ctx, from.url, path, what); err != nil {
		return nil, err
	}
	return openArchive(ctx, path)
}

// verify holds an archive to what its source says of it, and to the lock.
func verify(ctx context.Context, a *archive, s source, stated, locked []string) error {
	if len(stated) > 0 {
		matches, err := a.matches(ctx, stated)
		if err != nil {
			return err
		}
		if !matches {
			return fmt.Errorf("the archive does not match the checksum that %s gives for it; %s", s, tampered)
		}
	}
	matches, err := a.matches(ctx, locked)
	if err == nil && !matches {
		return lockMismatch("the archive from " + s.String())
	}
	return err
}

// stage unpacks a verified archive.
func stage(ctx context.Context, a *archive, folder, provider string) (made receipt, err error) {
	if err := a.unpack(ctx, folder); err != nil {
		return made, err
	}
	binary, err := findBinary(folder, provider)
	if err != nil {
		return made, fmt.Errorf("the archive is no provider's package: %w", err)
	}
	if err := os.Chmod(binary, 0o755); err != nil { // An archive that was made on Windows has no modes.
		return made, err
	}
	hash, err := hashFolder(ctx, folder)
	if err != nil {
		return made, err
	}
	others := slices.DeleteFunc(slices.Clone(a.hashes), func(other string) bool { return other == hash })
	made.Hashes = append([]string{hash}, others...)
	made.Stamp, err = stampFolder(folder)
	return made, err
}

func list(sources []source) string {
	names := make([]string, len(sources))
	for i, s := range sources {
		names[i] = s.String()
	}
	return strings.Join(names, " or ")
}
