package repo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/output"
	"github.com/tfadapt/tfadapt/gen/internal/report"
)

// Plan is what would bring the repo up to date.
type Plan struct {
	// Changes are the removals, then the writes, then the lock.
	Changes []files.Edit
	Report  *gen.Report

	output string
}

// Plan runs the generator and compares its output with the files on disk. It writes nothing.
func (r *Repo) Plan() (*Plan, error) {
	if err := r.LoadDump(); err != nil {
		return nil, err
	}
	defer r.progressDone()
	out, err := gen.Generate(r.Input)
	if err != nil {
		return nil, err
	}
	p := &Plan{Report: out.Report, output: filepath.FromSlash(r.Output)}
	if p.Changes, err = orphans(p.output, out.Files); err != nil {
		return nil, err
	}
	for _, f := range out.Files {
		name, err := filepath.Localize(f.Name)
		if err != nil {
			return nil, fmt.Errorf("%q cannot be the name of a file in %s: %w", f.Name, r.Output, err)
		}
		path := filepath.Join(p.output, name)
		saved, err := files.ReadIfAny(path, dump.MaxSize)
		switch {
		case err != nil:
			return nil, err
		case saved != nil && output.Matches(f.Name, f.Data, saved):
		case len(saved) > 0 && !output.Owns(f.Name, saved):
			return nil, fmt.Errorf("%s is in the way, and tfadapt did not write it: move it or delete it", path)
		default:
			p.Changes = append(p.Changes, files.Edit{Path: path, Old: saved, New: f.Data})
		}
	}
	if saved := r.Input.Lock.Data; saved == nil || !output.Matches(LockFile, out.Lock, saved) {
		p.Changes = append(p.Changes, files.Edit{Path: LockFile, Old: saved, New: out.Lock})
	}
	return p, nil
}

// orphans finds the files in the output folder that an earlier run wrote and this one would not.
func orphans(folder string, wanted []gen.File) (changes []files.Edit, err error) {
	root := os.DirFS(folder)
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == "." && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return fmt.Errorf("reading %s: %w", folder, err)
		case entry.IsDir() && name != "." && foreign(root, name):
			return fs.SkipDir
		}
		_, kept := slices.BinarySearchFunc(wanted, name, func(f gen.File, name string) int { return strings.Compare(f.Name, name) })
		if kept || !entry.Type().IsRegular() {
			return nil
		}
		path := filepath.Join(folder, filepath.FromSlash(name))
		saved, err := files.Read(path, dump.MaxSize)
		if err == nil && (files.Staged(name) || output.Owns(name, saved)) {
			changes = append(changes, files.Edit{Path: path, Old: saved})
		}
		return nil // What cannot be read is not ours.
	})
	return changes, err
}

// foreign reports whether a folder below the output is one that the generator never writes to.
func foreign(root fs.FS, dir string) bool {
	base := filepath.Base(dir)
	_, noModule := fs.Stat(root, dir+"/go.mod")
	_, noSettings := fs.Stat(root, dir+"/"+SettingsFile)
	return base[0] == '.' || base == "testdata" || noModule == nil || noSettings == nil
}

// Apply makes the plan's changes, all or none, and says what it did.
func (p *Plan) Apply(ctx context.Context, w io.Writer) error {
	// A killed run's staged file may have the name that this one is about to use.
	changes := slices.DeleteFunc(slices.Clone(p.Changes), func(c files.Edit) bool {
		return files.Staged(c.Path) && os.Remove(c.Path) == nil
	})
	if err := files.Apply(ctx, changes); err != nil {
		return err
	}
	removed := 0
	for _, c := range changes {
		if c.New != nil {
			continue
		}
		removed++
		for dir := filepath.Dir(c.Path); dir != filepath.Clean(p.output) && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	fmt.Fprintf(w, "%s (files: %d written, %d removed)\n", strings.TrimSuffix(p.Report.Summary(), "."), len(changes)-removed, removed)
	for _, change := range p.Report.Changes {
		if change.Breaking {
			fmt.Fprintf(w, "breaking: %s\n", report.Change(change))
		}
	}
	for _, what := range p.Report.Unserved {
		fmt.Fprintf(w, "not served: %s\n", what)
	}
	if count := p.Report.StaleExamples; count > 0 {
		fmt.Fprintf(w, "examples left out, since names in them have changed: %d; run `tfadapt docs`, and generate again\n", count)
	}
	return nil
}
