package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/fetch"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/output"
	"github.com/tfadapt/tfadapt/gen/internal/probe"
)

const progressInterval = 2 * time.Second

// NewFetcher returns a fetcher that writes warnings and progress to status.
func NewFetcher(status io.Writer) (*fetch.Fetcher, error) {
	return fetch.New(fetch.Log{
		Warn:     func(message string) { fmt.Fprintln(status, "warning:", message) },
		Progress: fetch.Every(progressInterval, func(p fetch.Progress) { fmt.Fprintln(status, p) }),
	}, "run `tfadapt upgrade --to` with the locked version")
}

// pinned is the provider's release as the repo's files have it.
type pinned struct {
	// saved and locked are nil if there is no such file.
	saved  []byte
	locked *fetch.Release
	// source and version are the dump's, and may be empty.
	source, version string
}

func (r *Repo) readPinned() (p pinned, err error) {
	if p.saved, err = files.ReadIfAny(ReleaseFile, fetch.MaxLockSize); err != nil {
		return p, err
	}
	if p.saved != nil {
		locked, err := fetch.ReadLock(ReleaseFile, p.saved)
		if err != nil {
			return p, err
		}
		p.locked = &locked
	}
	// An upgrade replaces a dump that is missing or damaged.
	if r.LoadDump() == nil {
		if d, err := dump.Read(r.Input.Dump.Name, r.Input.Dump.Data, r.given); err == nil {
			p.source = d.Source
			p.version = cmp.Or(d.Extra, &dump.Extra{}).ProviderVersion
		}
	}
	return p, nil
}

// address returns the one in the settings. What that leaves out comes from the lock, or else from the dump.
func (r *Repo) address(p pinned) (cliconfig.Address, error) {
	candidates := []string{p.source}
	if p.locked != nil {
		candidates = []string{p.locked.Address.String(), p.source}
	}
	for _, whole := range candidates {
		if strings.Count(whole, "/") == 2 && strings.HasSuffix(whole, "/"+r.given) {
			return cliconfig.ParseAddress(whole)
		}
	}
	if !strings.Contains(r.given, "/") {
		return cliconfig.Address{}, fmt.Errorf("the provider's address is not known: set `provider: NAMESPACE/%s` in %s", r.given, SettingsFile)
	}
	return cliconfig.ParseAddress(r.given)
}

// ErrNoRelease says that the repo has no lock of its provider's release.
var ErrNoRelease = errors.New("there is no " + ReleaseFile)

// LockedRelease returns the release that the repo was generated from.
func (r *Repo) LockedRelease() (fetch.Release, error) {
	p, err := r.readPinned()
	if err != nil {
		return fetch.Release{}, err
	}
	if p.locked == nil {
		return fetch.Release{}, ErrNoRelease
	}
	address, err := r.address(p)
	if err != nil {
		return fetch.Release{}, err
	}
	if address != p.locked.Address || p.version != "" && p.version != p.locked.Version {
		return fetch.Release{}, fmt.Errorf("%s has %s, but the repo is generated from %s %s: run `tfadapt upgrade --to VERSION`",
			ReleaseFile, p.locked, address, p.version)
	}
	return *p.locked, nil
}

// UpgradeOptions are those of the upgrade command.
type UpgradeOptions struct {
	// To is a constraint, and DocsFrom upstream's source. Both may be empty.
	To, DocsFrom string
	Probe        probe.Options
}

// Upgrade moves the repo to the newest release that a constraint allows, whole or not at all, and writes the change report.
func (r *Repo) Upgrade(ctx context.Context, options UpgradeOptions, report, status io.Writer) error {
	to, o := options.To, options.Probe
	ctx, stop := files.Interruptible(ctx)
	defer stop()
	constraint, err := fetch.ParseConstraint(to)
	if err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	old, err := r.readPinned()
	if err != nil {
		return err
	}
	address, err := r.address(old)
	if err != nil {
		return err
	}
	fetcher, err := NewFetcher(status)
	if err != nil {
		return err
	}
	release, err := fetcher.Newest(ctx, address, constraint, old.locked)
	if err != nil {
		return err
	}
	if to == "" && release.IsOlderThan(old.version) {
		return fmt.Errorf("the newest release is %s, and the repo has %s already; to go back, give --to %s",
			release, old.version, release.Version)
	}
	installed, err := fetcher.Install(ctx, release, fetch.ThisPlatform)
	if err != nil {
		return err
	}

	o.Binary = installed.Binary
	o.Version = release.Version
	changes, err := r.takeDump(ctx, o, r.Dump, address.String())
	if err != nil {
		return err
	}
	if lock := release.Lock(); old.saved == nil || !output.Matches(ReleaseFile, lock, old.saved) {
		changes = append(changes, files.Edit{Path: ReleaseFile, Old: old.saved, New: lock})
	}
	if r.Input.Snapshot.Data != nil || options.DocsFrom != "" || r.settings.Docs.From != "" {
		docs, coverage, err := r.takeDocs(ctx, options.DocsFrom, status)
		if err != nil {
			return fmt.Errorf("%w\nNothing was changed. --docs-from names the source of the new release", err)
		}
		changes = append(changes, docs...)
		fmt.Fprint(status, coverage)
	}
	if err := r.generateWith(ctx, changes, "run `tfadapt dump --binary "+o.Binary+"`", report, status); err != nil {
		return err
	}
	fmt.Fprintf(status, "The repo has %s.\n", release)
	return nil
}
