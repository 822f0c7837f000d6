package repo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/output"
	"github.com/tfadapt/tfadapt/gen/internal/probe"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/text"
	"github.com/tfadapt/tfadapt/internal/providerfile"
)

// Dump writes a binary's dump to path. With no path it is the repo's dump, or provider-schema.json outside a repo.
func Dump(ctx context.Context, o probe.Options, path string, status io.Writer) error {
	r, err := Open()
	if errors.Is(err, ErrNoRepo) {
		name, _ := providerfile.Parse(o.Binary)
		r = &Repo{Provider: cmp.Or(name, "provider"), Dump: DumpFile}
	} else if err != nil {
		return err
	}
	changes, err := r.takeDump(ctx, o, cmp.Or(path, r.Dump), "")
	if err == nil {
		err = files.Apply(ctx, changes)
	}
	switch {
	case err != nil:
	case len(changes) == 0:
		fmt.Fprintf(status, "%s is up to date.\n", r.Input.Dump.Name)
	default:
		fmt.Fprintf(status, "Wrote %s.\n", r.Input.Dump.Name)
	}
	return err
}

// DumpAndGenerate replaces the repo's dump and regenerates, both or neither, and writes the change report.
func (r *Repo) DumpAndGenerate(ctx context.Context, o probe.Options, report, status io.Writer) error {
	changes, err := r.takeDump(ctx, o, r.Dump, "")
	if err != nil {
		return err
	}
	return r.generateWith(ctx, changes, "leave out --generate", report, status)
}

// generateWith makes changes together with those of the generator. dumpOnly tells the user how to get the dump alone.
func (r *Repo) generateWith(ctx context.Context, changes []files.Edit, dumpOnly string, report, status io.Writer) error {
	plan, err := r.Plan()
	if err != nil {
		return fmt.Errorf("%w\nNothing was changed. --prune removes the settings for what the provider has removed. "+
			"To keep the new dump while you mend this, %s", err, dumpOnly)
	}
	pruned, err := r.prune(plan.Report.Pruned)
	if err != nil {
		return err
	}
	plan.Changes = slices.Concat(plan.Changes, changes, pruned)
	if err := plan.Apply(ctx, status); err != nil {
		return err
	}
	_, err = io.WriteString(report, plan.Report.Markdown())
	return err
}

// prune returns the changes that take some settings out of the files that have them.
func (r *Repo) prune(paths [][]string) (changes []files.Edit, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	for _, file := range append([]gen.File{r.Input.Settings}, r.Input.Imports...) {
		edited, err := settings.Remove(file.Name, file.Data, paths)
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(edited, file.Data) {
			changes = append(changes, files.Edit{Path: filepath.FromSlash(file.Name), Old: file.Data, New: edited})
		}
	}
	return changes, nil
}

// takeDump puts a new dump in Input, and returns the change that saves it at path, if one is needed.
// The provider's address may be empty.
func (r *Repo) takeDump(ctx context.Context, o probe.Options, path, address string) ([]files.Edit, error) {
	if name, _ := providerfile.Parse(o.Binary); name != "" && name != r.Provider {
		return nil, fmt.Errorf("%s is the provider %q, but this repo's is %q: check the path, or set `provider` in %s",
			o.Binary, name, r.Provider, SettingsFile)
	}
	p, err := probe.Dump(ctx, o, r.Provider)
	if err != nil {
		return nil, err
	}
	change := files.Edit{Path: filepath.FromSlash(path)}
	if change.Old, err = files.ReadIfAny(change.Path, dump.MaxSize); err != nil {
		return nil, err
	}
	// A known address stays, so that the dump does not depend on where the binary lies.
	if old, err := dump.Read(path, change.Old, r.Provider); err == nil && strings.HasSuffix(old.Source, "/"+r.Provider) {
		p.Source = old.Source
	}
	p.Source = cmp.Or(address, p.Source)
	if change.New, err = dump.Write(p); err != nil {
		return nil, err
	}
	if strings.HasSuffix(path, ".gz") {
		change.New = text.Gzip(change.New)
	}
	r.Input.Dump = gen.File{Name: filepath.ToSlash(path), Data: change.New}
	if change.Old != nil && output.Matches(path, change.New, change.Old) {
		return nil, nil
	}
	return []files.Edit{change}, nil
}
