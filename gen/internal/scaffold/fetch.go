package scaffold

import (
	"context"
	"fmt"
	"io"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
	"github.com/tfadapt/tfadapt/gen/internal/fetch"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/repo"
)

// fetch gets the provider at Source, and points Probe to it. It returns the release's lock, or nil under dev_overrides.
func (o *Options) fetch(ctx context.Context, f *fields, progress io.Writer) ([]byte, error) {
	ctx, stop := files.Interruptible(ctx)
	defer stop()
	address, err := cliconfig.ParseAddress(o.Source)
	if err != nil {
		return nil, fmt.Errorf("--source: %w", err)
	}
	constraint, err := fetch.ParseConstraint(o.Probe.Version)
	if err != nil {
		return nil, fmt.Errorf("--provider-version: %w", err)
	}
	fetcher, err := repo.NewFetcher(progress)
	if err != nil {
		return nil, err
	}
	f.Address = address.String()
	o.Provider = address.Type
	o.Probe.Version = ""
	if o.Probe.Binary, err = fetcher.DevOverride(address); o.Probe.Binary != "" || err != nil {
		return nil, err
	}
	release, err := fetcher.Resolve(ctx, address, constraint)
	if err != nil {
		return nil, err
	}
	installed, err := fetcher.Install(ctx, release, fetch.ThisPlatform)
	if err != nil {
		return nil, err
	}
	o.Probe.Binary = installed.Binary
	o.Probe.Version = release.Version
	return release.Lock(), nil
}
