package repo

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/docset"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/examples"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/output"
	"github.com/tfadapt/tfadapt/gen/internal/render"
	"github.com/tfadapt/tfadapt/gen/internal/sdk"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
	"github.com/tfadapt/tfadapt/gen/internal/upstream"
)

// Docs writes the snapshot and the Registry's pages, and prints the coverage. from may be empty.
func (r *Repo) Docs(ctx context.Context, from string, report, status io.Writer) error {
	ctx, stop := files.Interruptible(ctx)
	defer stop()
	if err := r.LoadDump(); err != nil {
		return err
	}
	changes, coverage, err := r.takeDocs(ctx, from, status)
	if err != nil {
		return err
	}
	if err := files.Apply(ctx, changes); err != nil {
		return err
	}
	fmt.Fprint(report, coverage)
	if len(changes) == 0 {
		fmt.Fprintf(report, "%s is up to date.\n", SnapshotFile)
		return nil
	}
	var names []string
	for _, change := range changes {
		names = append(names, filepath.ToSlash(change.Path))
	}
	fmt.Fprintf(report, "Wrote %s. Next, run `go generate ./...`.\n", strings.Join(names, ", "))
	return nil
}

// takeDocs puts a new snapshot in Input, and returns the changes that save it and the Registry's pages.
func (r *Repo) takeDocs(ctx context.Context, from string, status io.Writer) (changes []files.Edit, coverage string, err error) {
	packages, err := r.examplePackages()
	if err != nil {
		return nil, "", err
	}
	own := packages[0]
	old, err := r.snapshot()
	if err != nil {
		return nil, "", err
	}
	file, unused, err := r.readPages(ctx, own.Package, old, from, status)
	if err != nil {
		return nil, "", err
	}
	var earlier []*snapshot.Example
	for _, example := range docset.Examples(old) {
		earlier = append(earlier, new(*example)) // The new file may be the old one.
	}
	run, err := examples.Convert(ctx, packages, docset.Examples(file), earlier)
	if err != nil {
		return nil, "", err
	}
	data, err := snapshot.Write(file)
	if err != nil {
		return nil, "", err
	}
	if saved := r.Input.Snapshot.Data; saved == nil || !output.Matches(SnapshotFile, data, saved) {
		changes = append(changes, files.Edit{Path: SnapshotFile, Old: saved, New: data})
	}
	r.Input.Snapshot.Data = data

	render.Attach(own.Package, file)
	pages, err := registryChanges(own, file, status)
	return append(changes, pages...), docset.Coverage(own.Package, file, unused, run), err
}

// examplePackages returns the repo's package, and then those of the other repos that the settings name.
func (r *Repo) examplePackages() ([]sdk.Package, error) {
	own, err := r.published(".")
	if err != nil {
		return nil, err
	}
	packages := []sdk.Package{own}
	for _, dir := range r.settings.Docs.Packages {
		p, err := publishedAt(dir)
		if err != nil {
			return nil, r.settings.Errorf([]string{"docs", "packages"}, "%s: %v", dir, err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

func publishedAt(dir string) (sdk.Package, error) {
	read := func(name string) (gen.File, error) { return ReadFile(path.Join(dir, name)) }
	other, err := open(read)
	if err != nil {
		return sdk.Package{}, err
	}
	if other.Input.Dump, err = read(other.Dump); err != nil {
		return sdk.Package{}, err
	}
	return other.published(filepath.FromSlash(dir))
}

func (r *Repo) replacements() (docset.Replacements, error) {
	all := docset.Replacements{}
	for _, key := range slices.Sorted(maps.Keys(r.settings.Docs.Pages)) {
		name := r.settings.Docs.Pages[key].File
		if name == "" {
			continue
		}
		// What is read gets published, so it must be the repo's own.
		if !filepath.IsLocal(filepath.FromSlash(name)) {
			return nil, r.settings.Errorf([]string{"docs", "pages", key, "file"}, "%q must be a path inside the repo", name)
		}
		data, err := files.Read(filepath.FromSlash(name), upstream.MaxPage)
		if err == nil {
			all[name], err = upstream.NewPage(name, data)
		}
		if err != nil {
			return nil, r.settings.Errorf([]string{"docs", "pages", key, "file"}, "%v", err)
		}
	}
	return all, nil
}

func registryChanges(p sdk.Package, file *snapshot.File, status io.Writer) (changes []files.Edit, err error) {
	pages, err := docset.RegistryPages(p, file)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		change := files.Edit{Path: filepath.FromSlash(name), New: []byte(pages[name])}
		change.Old, err = files.ReadIfAny(change.Path, dump.MaxSize)
		switch {
		case err != nil:
			return nil, err
		case change.Old != nil && !bytes.Contains(change.Old, []byte(docset.Marker)):
			fmt.Fprintf(status, "Kept your %s.\n", name)
		case change.Old == nil || !output.Matches(name, change.New, change.Old):
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func providerVersion(d *dump.Provider) string { return cmp.Or(d.Extra, &dump.Extra{}).ProviderVersion }
