// Package gen compiles a Terraform provider's schema into Go adapters and a Pulumi package schema.
//
// It does no I/O: [Generate] takes the contents of the dump, tfadapt.yaml and tfadapt.lock, and returns files.
package gen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/gocode"
	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/pulumischema"
	"github.com/tfadapt/tfadapt/gen/internal/render"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

// File is a file's name and contents.
type File struct {
	// Name is slash-separated. That of an input stands in messages, and one that ends in .gz is gzipped.
	Name string
	Data []byte
}

// Input is what [Generate] works from.
type Input struct {
	Settings, Dump File
	// Lock has no Data before the first run.
	Lock File
	// Imports are the files that the settings import, named as they are there.
	Imports []File
	// Docs are the files of prose, of which a later one wins.
	Docs []File
	// Snapshot is provider-docs.json, which wins over Docs. It may have no Data.
	Snapshot File
	// Prune passes over settings for what the dump does not have, and lists them in the report.
	Prune bool
	// ImportPath is the Go import path of the output folder. It is needed only if the output has several Go packages.
	ImportPath string
	// Progress, if set, is told of each step. Calls do not overlap.
	Progress func(stage string, done, total int)
}

// Output is what [Generate] makes.
type Output struct {
	// Files are sorted, and named relative to the output folder.
	Files []File
	// Lock is the new tfadapt.lock.
	Lock []byte
	// Report compares the package with the one in the old lock.
	Report *Report
}

// Generate returns the generated files. The same input gives the same bytes.
func Generate(in Input) (*Output, error) {
	if in.Progress == nil {
		in.Progress = func(string, int, int) {}
	}
	in.Progress("reading", 0, 1)
	base, err := in.read()
	if err != nil {
		return nil, err
	}
	p, err := build(base, in.Dump)
	if err != nil {
		return nil, err
	}
	staleExamples, err := in.attachSnapshot(p)
	if err != nil {
		return nil, err
	}
	in.Progress("reading", 1, 1)
	files, err := emit(p, in)
	if err != nil {
		return nil, err
	}
	published := p.Lock()
	data, err := lock.Write(published)
	if err != nil {
		return nil, err
	}
	r := newReport(base.Lock, published, p, nil)
	r.StaleExamples = staleExamples
	return &Output{Files: files, Lock: data, Report: r}, nil
}

// attachSnapshot gives p upstream's docs, and returns how many examples no longer fit its names.
func (in Input) attachSnapshot(p *model.Package) (staleExamples int, err error) {
	if in.Snapshot.Data == nil {
		return 0, nil
	}
	file, err := snapshot.Read(in.Snapshot.Name, in.Snapshot.Data)
	if err != nil {
		return 0, err
	}
	return render.Attach(p, file), nil
}

func (in Input) read() (base model.Input, err error) {
	base.Prune = in.Prune
	if base.Settings, err = settings.ReadAll(in.Settings.Name, in.Settings.Data, in.imported); err != nil {
		return base, err
	}
	for _, file := range in.Docs {
		read, err := docs.Read(file.Name, file.Data)
		if err != nil {
			return base, err
		}
		base.Docs = append(base.Docs, read)
	}
	base.Lock, err = lock.Read(in.Lock.Name, in.Lock.Data)
	return base, err
}

func (in Input) imported(name string) ([]byte, error) {
	for _, file := range in.Imports {
		if settings.ImportName(file.Name) == name {
			return file.Data, nil
		}
	}
	return nil, fs.ErrNotExist
}

func build(in model.Input, file File) (p *model.Package, err error) {
	in.DumpFile = file.Name
	if in.Dump, err = dump.Read(file.Name, file.Data, cmp.Or(in.Settings.Provider, in.Settings.Name)); err != nil {
		return nil, err
	}
	return model.Build(in)
}

// emit prints every file, on all cores.
func emit(p *model.Package, in Input) ([]File, error) {
	goFiles, err := gocode.Files(p, in.ImportPath)
	if err != nil {
		return nil, err
	}
	schemaFile := gocode.File{Name: gocode.SchemaFile, Print: func() ([]byte, error) { return schemaJSON(p, in.Settings.Name) }}
	all := append([]gocode.File{schemaFile}, goFiles...)
	var (
		group errgroup.Group
		mutex sync.Mutex
		files []File
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range all {
		group.Go(func() error {
			data, err := file.Print()
			mutex.Lock()
			defer mutex.Unlock()
			files = append(files, File{file.Name, data})
			in.Progress("generating", len(files), len(all))
			return err
		})
	}
	err = group.Wait()
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Name, b.Name) })
	return files, err
}

// schemaJSON returns the Pulumi schema, indented so that changes to it can be read and merged.
func schemaJSON(p *model.Package, settingsFile string) ([]byte, error) {
	spec, err := pulumischema.Spec(p)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	if err := encoder.Encode(spec); err != nil {
		return nil, err
	}
	if _, err := pulumischema.Bind(spec); err != nil {
		return nil, fmt.Errorf("%s: %w", settingsFile, err)
	}
	return out.Bytes(), nil
}
