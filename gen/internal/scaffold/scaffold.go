// Package scaffold makes a new provider repo.
package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/probe"
	"github.com/tfadapt/tfadapt/gen/internal/repo"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/internal/providerfile"
	"github.com/tfadapt/tfadapt/templates"
)

// Options describe the repo.
type Options struct {
	Dir string
	// Name is the Pulumi package's and Provider the Terraform provider's. Provider may be empty.
	Name, Provider string
	Module         string
	// Schema is a dump to start from. Without one, Probe takes it.
	Schema string
	Probe  probe.Options
	// Source is the address of a provider to fetch. Probe then has no Binary, and its Version is a constraint.
	Source string
	// Runtime is a checkout of tfadapt to build with.
	Runtime string
}

// isOptional reports whether a repo may have a file already, which is then left as it is.
func isOptional(name string) bool {
	return slices.Contains([]string{"README.md", ".gitattributes", ".gitignore"}, name) || isWorkflow(name)
}

// fields are what the templates show.
type fields struct {
	Name, Provider, Address, Module, Dump, Variable string
	Linked, IsLarge                                 bool
}

// largeProvider is the number of resources and data sources from which one Go package takes too long to compile.
const largeProvider = 400

func isLarge(p *dump.Provider) bool { return len(p.Resources)+len(p.DataSources) >= largeProvider }

// Init writes the repo, whole or not at all. It never overwrites a file.
func Init(ctx context.Context, o Options, status, progress io.Writer) error {
	if err := module.CheckImportPath(o.Module); err != nil {
		return fmt.Errorf("--module: %w; give a Go module path such as github.com/you/pulumi-%s", err, o.Name)
	}
	f := fields{Name: o.Name, Provider: o.Name, Module: o.Module, Dump: repo.DumpFile, Variable: providerfile.Variable(o.Name)}
	var releaseLock []byte
	if o.Source != "" {
		var err error
		if releaseLock, err = o.fetch(ctx, &f, progress); err != nil {
			return err
		}
	}
	schema, err := o.dump(ctx, &f)
	if err != nil {
		return err
	}
	contents, err := render(f)
	if err != nil {
		return err
	}
	if _, err := settings.Read(repo.SettingsFile, contents[repo.SettingsFile]); err != nil {
		return fmt.Errorf("--name or --provider would not do in the settings: %w", err)
	}
	runtime, err := findRuntime(ctx, o.Runtime)
	if err != nil {
		return err
	}
	if contents["go.mod"], contents["go.sum"], err = runtime.moduleFiles(o.Module); err != nil {
		return err
	}
	contents[f.Dump] = schema
	if releaseLock != nil {
		contents[repo.ReleaseFile] = releaseLock
	}
	if err := write(ctx, o.Dir, contents, status); err != nil {
		return err
	}
	fmt.Fprintf(status, "Made %s, which builds with %s. Next, in that folder:\n  go generate ./...\n  go build ./cmd/pulumi-resource-%s\n",
		o.Dir, runtime, o.Name)
	return nil
}

// dump returns the repo's dump, and settles the provider's name and the dump's.
func (o *Options) dump(ctx context.Context, f *fields) ([]byte, error) {
	if o.Schema == "" {
		stated, _ := providerfile.Parse(o.Probe.Binary)
		f.Provider = cmp.Or(o.Provider, stated, o.Name)
		p, err := probe.Dump(ctx, o.Probe, f.Provider)
		if err != nil {
			return nil, err
		}
		p.Source = cmp.Or(f.Address, p.Source)
		f.IsLarge = isLarge(p)
		return dump.Write(p)
	}
	file, err := repo.ReadFile(o.Schema)
	if err != nil {
		return nil, err
	}
	p, err := dump.Read(file.Name, file.Data, cmp.Or(o.Provider, o.Name))
	if err != nil {
		return nil, err
	}
	f.Provider = cmp.Or(o.Provider, path.Base(p.Source))
	f.IsLarge = isLarge(p)
	if strings.HasSuffix(o.Schema, ".gz") {
		f.Dump += ".gz"
	}
	return file.Data, nil // As it is, so that nothing this release does not understand is lost.
}

func render(f fields) (map[string][]byte, error) {
	contents := map[string][]byte{}
	return contents, fs.WalkDir(templates.Init, "init", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		t, err := template.New(entry.Name()).Delims("<<", ">>").Funcs(template.FuncMap{"scalar": scalar}).ParseFS(templates.Init, name)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		err = t.Execute(&text, f)
		name = strings.TrimSuffix(strings.TrimPrefix(name, "init/"), ".tmpl")
		contents[strings.Replace(name, "NAME", f.Name, 1)] = text.Bytes()
		return err
	})
}

// scalar quotes what YAML would take for something else, such as the name of the provider "null".
func scalar(s string) (string, error) {
	text, err := yaml.Marshal(s)
	return string(bytes.TrimSpace(text)), err
}

func write(ctx context.Context, dir string, contents map[string][]byte, status io.Writer) error {
	var changes []files.Edit
	var taken, kept []string
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if _, err := os.Lstat(path); err != nil {
			changes = append(changes, files.Edit{Path: path, New: contents[name]})
		} else if isOptional(name) || strings.HasPrefix(name, repo.DumpFile) && holds(path, contents[name]) {
			kept = append(kept, name)
		} else {
			taken = append(taken, name)
		}
	}
	if taken != nil {
		return fmt.Errorf("%s already has %s, and init never overwrites: choose another folder or move those away",
			dir, strings.Join(taken, ", "))
	}
	err := files.Apply(ctx, changes)
	if err == nil && kept != nil {
		fmt.Fprintf(status, "Kept your %s.\n", strings.Join(kept, ", "))
	}
	return err
}

func holds(path string, data []byte) bool {
	saved, err := files.Read(path, int64(len(data)))
	return err == nil && bytes.Equal(saved, data)
}
