package repo

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Check returns an error that lists each file that is out of date, and each place where the repo's own Go does not
// compile with the output that generate would write.
func (r *Repo) Check(ctx context.Context) error {
	plan, err := r.Plan()
	if err != nil {
		return err
	}
	return errors.Join(plan.Stale(), plan.compile(ctx))
}

// Stale returns an error that lists the plan's changes, if it has any.
func (p *Plan) Stale() error {
	if len(p.Changes) == 0 {
		return nil
	}
	var list strings.Builder
	for _, c := range p.Changes {
		fault := "stale"
		if c.Old == nil {
			fault = "missing"
		} else if c.New == nil {
			fault = "orphaned"
		}
		fmt.Fprintf(&list, "\n  %s: %s", fault, filepath.ToSlash(c.Path))
	}
	return fmt.Errorf("the generated files are out of date: run `go generate ./...` and commit the result%s", &list)
}

func (p *Plan) compile(ctx context.Context) error {
	overlay := map[string][]byte{}
	for _, c := range p.Changes {
		path, err := filepath.Abs(c.Path)
		if err != nil {
			return err
		}
		overlay[path] = c.New
		if c.New == nil { // An overlay cannot remove a file.
			overlay[path] = []byte("//go:build ignore\n\npackage orphaned\n")
		}
	}
	// Asking for export files has the compiler do the checking, so the build cache serves all that has not changed.
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Overlay: overlay, Tests: true,
		Mode: packages.NeedName | packages.NeedExportFile | packages.NeedImports | packages.NeedDeps,
	}, "./...")
	if err != nil {
		return fmt.Errorf("compiling the repo: %w", err)
	}
	var faults []string
	for pkg := range packages.Postorder(loaded) {
		for _, e := range pkg.Errors {
			for line := range strings.Lines(strings.TrimPrefix(e.Error(), "-: ")) {
				line = "\n  " + strings.TrimRight(line, "\n")
				if !strings.HasPrefix(line, "\n  # ") && !slices.Contains(faults, line) {
					faults = append(faults, line)
				}
			}
		}
	}
	if faults == nil {
		return nil
	}
	return fmt.Errorf("the repo's Go does not compile with the current schema:%s", strings.Join(faults, ""))
}
