package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/render"
	"github.com/tfadapt/tfadapt/gen/internal/sdk"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

// ReleaseVersion returns the version that is given, which may be a tag, or else that of the settings.
func (r *Repo) ReleaseVersion(given string) (string, error) {
	version := strings.TrimPrefix(cmp.Or(given, r.Version), "v")
	if _, err := semver.Parse(version); err != nil {
		return "", fmt.Errorf("the version %q is not of the form 1.2.3: set `version` in %s or give --version", version, SettingsFile)
	}
	return version, nil
}

// published returns the package as generate makes it, but without upstream's docs. dir is the repo's folder.
func (r *Repo) published(dir string) (p sdk.Package, err error) {
	in := model.Input{Settings: r.settings, DumpFile: r.Input.Dump.Name, Prune: r.Input.Prune}
	if in.Dump, err = dump.Read(r.Input.Dump.Name, r.Input.Dump.Data, r.given); err != nil {
		return p, err
	}
	if in.Lock, err = lock.Read(r.Input.Lock.Name, r.Input.Lock.Data); err != nil {
		return p, err
	}
	for _, file := range r.Input.Docs {
		read, err := docs.Read(file.Name, file.Data)
		if err != nil {
			return p, err
		}
		in.Docs = append(in.Docs, read)
	}
	p = sdk.Package{Version: r.Version, IsAdopted: in.Lock != nil && in.Lock.Format == lock.AdoptedFormat}
	if p.Module, err = importPath(dir); err != nil {
		return p, err
	}
	p.Package, err = model.Build(in)
	return p, err
}

// snapshot returns nil if the repo has none.
func (r *Repo) snapshot() (*snapshot.File, error) {
	if r.Input.Snapshot.Data == nil {
		return nil, nil
	}
	return snapshot.Read(r.Input.Snapshot.Name, r.Input.Snapshot.Data)
}

// SDKOptions are those of the sdk command.
type SDKOptions struct {
	Languages []string
	// Version overrides that of the settings.
	Version string
	Dir     string
}

// SDKs writes the SDKs, all or none.
func (r *Repo) SDKs(ctx context.Context, o SDKOptions, status io.Writer) error {
	ctx, stop := files.Interruptible(ctx)
	defer stop()
	version, err := r.ReleaseVersion(o.Version)
	if err != nil {
		return err
	}
	if snapshot.MajorAboveOne(version) != snapshot.MajorAboveOne(r.Version) {
		return fmt.Errorf("%s has another major version than %s, from which the Go import path in the docs comes: set `version` there first",
			version, SettingsFile)
	}
	if err := errors.Join(sdk.CheckHosts(o.Languages)...); err != nil {
		return err
	}
	// An SDK must have the names that the plugin serves.
	plan, err := r.Plan()
	if err != nil {
		return err
	}
	if err := plan.Stale(); err != nil {
		return err
	}
	p, err := r.published(".")
	if err != nil {
		return err
	}
	p.Version = version
	file, err := r.snapshot()
	if err != nil {
		return err
	}
	var licence string
	if file != nil {
		render.Attach(p.Package, file)
		licence = string(file.Source.Licence)
	}
	var changes []files.Edit
	var summary strings.Builder
	for _, language := range slices.Compact(slices.Sorted(slices.Values(o.Languages))) {
		edits, err := sdk.Plan(ctx, p, language, o.Dir, licence)
		if err != nil {
			return err
		}
		changes = append(changes, edits...)
		fmt.Fprintf(&summary, "%s has version %s (files changed: %d)\n", filepath.Join(o.Dir, language), version, len(edits))
	}
	if err := files.Apply(ctx, changes); err != nil {
		return err
	}
	_, err = io.WriteString(status, summary.String())
	return err
}
