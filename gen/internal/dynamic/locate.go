package dynamic

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/tfadapt/tfadapt/gen/internal/cache"
	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
	"github.com/tfadapt/tfadapt/gen/internal/fetch"
	"github.com/tfadapt/tfadapt/internal/parameterize"
	"github.com/tfadapt/tfadapt/internal/providerfile"
)

const progressInterval = 2 * time.Second

// located is a provider on this machine.
type located struct {
	// name is the provider's type. The address and the version may be empty.
	name, address, version string
	binary                 string
	// stamp changes when the binary does.
	stamp string
	// isVerified says that the binary has its release's hash. Any other may have been rebuilt with a new schema.
	isVerified bool
}

// locate finds or fetches the provider. It puts the release that it picks into a new parameter.
func (j *job) locate(ctx context.Context, r parameterize.Request) (located, error) {
	p := j.parameter
	if p.Local != nil {
		return j.locateFile(p.Local.Path)
	}
	log := fetch.Log{Warn: r.Warn, Progress: fetch.Every(progressInterval, func(p fetch.Progress) { r.Status(p.String()) })}
	fetcher, err := fetch.New(log, "run `pulumi package add` again")
	if err != nil {
		return located{}, err
	}
	if p.hasBridgeNames() {
		fetcher.OtherCaches = bridgeCaches()
	}
	address, err := cliconfig.ParseAddress(p.Remote.URL)
	if err != nil {
		return located{}, err
	}
	constraint, err := fetch.ParseConstraint(p.Remote.Version)
	if err != nil {
		return located{}, err
	}
	override, err := fetcher.DevOverride(address)
	if err != nil {
		return located{}, err
	}
	if override != "" {
		return j.locateOverride(address, constraint, override)
	}

	release, err := j.pickRelease(ctx, fetcher, address, constraint)
	if err != nil {
		return located{}, err
	}
	installed, err := fetcher.Install(ctx, release, fetch.ThisPlatform)
	if err != nil {
		return located{}, err
	}
	return located{
		name: address.Type, address: address.String(), version: release.Version,
		binary: installed.Binary, stamp: installed.Hashes[0], isVerified: true,
	}, nil
}

func (j *job) pickRelease(ctx context.Context, f *fetch.Fetcher, a cliconfig.Address, c fetch.Constraint) (fetch.Release, error) {
	p := j.parameter
	if len(p.Hashes) > 0 {
		return p.release()
	}
	// The bridge's parameter has no hashes, so those of this machine's first fetch hold. Any warning was given then.
	if release, ok := f.Remembered(a, c.Exact()); ok && !j.isNew {
		return release, nil
	}
	release, err := f.Resolve(ctx, a, c)
	if j.isNew {
		p.Remote.Version = release.Version
		p.Hashes = release.Hashes
	}
	return release, err
}

func (j *job) locateOverride(a cliconfig.Address, c fetch.Constraint, binary string) (located, error) {
	if c.Exact() == "" {
		return located{}, fmt.Errorf("dev_overrides covers %s, so no registry is asked for its versions; give an exact one", a)
	}
	j.parameter.Remote.Version = c.Exact()
	stamp, err := cache.Stamp(binary)
	return located{name: a.Type, address: a.String(), version: c.Exact(), binary: binary, stamp: binary + stamp}, err
}

func (j *job) locateFile(path string) (located, error) {
	binary, err := filepath.Abs(filepath.FromSlash(path))
	if err != nil {
		return located{}, err
	}
	stamp, err := cache.Stamp(binary)
	if err != nil {
		return located{}, fmt.Errorf("the provider's binary: %w; put it there, or run `pulumi package add` with its new path", err)
	}
	name, version := providerfile.Parse(binary)
	name = cmp.Or(name, j.parameter.ProviderName)
	if name == "" {
		return located{}, fmt.Errorf("%s is not named terraform-provider-NAME; name the binary itself, or give --provider-name", path)
	}
	return located{name: name, version: version, binary: binary, stamp: binary + stamp}, nil
}
