// Package repo does the commands' work on a provider repo: it reads the generator's inputs, and compares its output
// with the files on disk.
package repo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/term"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/output"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

// The files of a repo.
const (
	SettingsFile = "tfadapt.yaml"
	LockFile     = "tfadapt.lock"
	DumpFile     = "provider-schema.json"
	// ReleaseFile has the provider's release and its hashes.
	ReleaseFile = "provider.lock"
	// AdoptedDocsFile has the prose of an adopted package.
	AdoptedDocsFile = "adopted-docs.json"
	// SnapshotFile has upstream's docs.
	SnapshotFile = "provider-docs.json"
)

// ErrNoRepo says that the current folder has no settings.
var ErrNoRepo = errors.New("there is no " + SettingsFile + " here: run this in a provider repo, or make one with `tfadapt init`")

// Repo is the provider repo in the current folder.
type Repo struct {
	// Name and Version are the Pulumi package's, and Provider is the Terraform provider's name.
	Name, Version, Provider string
	// Dump and Output are slash-separated paths.
	Dump, Output string
	// Input has no Dump until [Repo.LoadDump].
	Input gen.Input

	// given is the provider's name or address in the settings.
	given    string
	settings *settings.Settings
}

// Open reads the settings, the lock and the docs.
func Open() (*Repo, error) {
	r, err := open(ReadFile)
	if err != nil {
		return nil, err
	}
	if name := r.outputOverDump(); name != "" {
		return nil, r.settings.Errorf([]string{"dump"}, "%s is also where the generated %s goes, which would overwrite it; "+
			"rename the dump, or change `output`", r.Dump, name)
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		r.Input.Progress = progress(os.Stderr)
	}
	r.Input.ImportPath, err = importPath(filepath.FromSlash(r.Output))
	return r, err
}

// open reads a repo through a function that returns [fs.ErrNotExist] for a file that is not there.
func open(read func(name string) (gen.File, error)) (*Repo, error) {
	file, err := read(SettingsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoRepo
	} else if err != nil {
		return nil, err
	}
	var imports []gen.File
	s, err := settings.ReadAll(file.Name, file.Data, func(name string) ([]byte, error) {
		imported, err := read(name)
		imports = append(imports, imported)
		return imported.Data, err
	})
	if err != nil {
		return nil, err
	}
	r := &Repo{
		Name: s.Name, Version: s.Version, Provider: model.ProviderName(s), Dump: s.Dump, Output: s.Output,
		Input: gen.Input{Settings: file, Imports: imports},
		given: cmp.Or(s.Provider, s.Name), settings: s,
	}
	var adopted gen.File
	for name, into := range map[string]*gen.File{LockFile: &r.Input.Lock, AdoptedDocsFile: &adopted, SnapshotFile: &r.Input.Snapshot} {
		if *into, err = read(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if adopted.Data != nil {
		r.Input.Docs = []gen.File{adopted}
	}
	return r, nil
}

// outputOverDump returns the name of the generated file that is the dump's file too, if any.
func (r *Repo) outputOverDump() string {
	for _, name := range output.DataFiles {
		if files.Same(filepath.Join(filepath.FromSlash(r.Output), name), filepath.FromSlash(r.Dump)) {
			return name
		}
	}
	return ""
}

// ReadFile reads one of the generator's inputs.
func ReadFile(name string) (gen.File, error) {
	data, err := files.Read(filepath.FromSlash(name), dump.MaxSize)
	return gen.File{Name: filepath.ToSlash(name), Data: data}, err
}

// LoadDump reads the repo's dump into Input, unless that has one.
func (r *Repo) LoadDump() (err error) {
	if r.Input.Dump.Data != nil {
		return nil
	}
	if r.Input.Dump, err = ReadFile(r.Dump); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is missing: write it with `tfadapt dump --binary PATH`", r.Dump)
	}
	return err
}

// Diff reports what changes for users between two dumps.
func (r *Repo) Diff(oldPath, newPath string) (*gen.Report, error) {
	old, err := ReadFile(oldPath)
	if err != nil {
		return nil, err
	}
	in := r.Input
	if in.Dump, err = ReadFile(newPath); err != nil {
		return nil, err
	}
	defer r.progressDone()
	return gen.Diff(old, in)
}

// importPath returns the Go import path of a folder that need not exist. It is empty outside any module.
func importPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for below := ""; ; dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			return path.Join(modfile.ModulePath(text), below), nil
		}
		if dir == filepath.Dir(dir) {
			return "", nil
		}
	}
}

// Adopted returns the changes that save what adopt has made. types has no Data, and docs is nil, if there are none.
func (r *Repo) Adopted(settings []byte, types gen.File, lock, docs []byte) ([]files.Edit, error) {
	changes := []files.Edit{
		{Path: SettingsFile, Old: r.Input.Settings.Data, New: settings},
		{Path: LockFile, Old: r.Input.Lock.Data, New: lock},
		{Path: AdoptedDocsFile, New: docs},
	}
	for _, file := range r.Input.Docs {
		if file.Name == AdoptedDocsFile {
			changes[2].Old = file.Data
		}
	}
	if types.Data != nil {
		old, err := files.ReadIfAny(types.Name, dump.MaxSize)
		if err != nil {
			return nil, err
		}
		if old != nil && !slices.ContainsFunc(r.Input.Imports, func(f gen.File) bool { return f.Name == types.Name }) {
			return nil, fmt.Errorf("%s is in the way: list it under `imports` in %s, or move it", types.Name, SettingsFile)
		}
		changes = append(changes, files.Edit{Path: types.Name, Old: old, New: types.Data})
	}
	return slices.DeleteFunc(changes, func(c files.Edit) bool { return bytes.Equal(c.Old, c.New) }), nil
}
