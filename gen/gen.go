// Package gen compiles a Terraform provider's schema into Go adapters and a Pulumi package schema.
//
// It does no I/O: [Generate] takes the contents of the dump, tfadapt.yaml and tfadapt.lock, and returns files.
package gen

import "errors"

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
	// ImportPath is the Go import path of the output folder. It is needed only if the package has modules.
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

// Project is what a caller must know of the settings to find inputs and place outputs.
type Project struct {
	// Name and Version are the Pulumi package's, and Provider is the Terraform provider's name.
	Name, Version, Provider string
	// Dump and Output are slash-separated, and relative to the folder of the settings.
	Dump, Output string
}

// Report lists changes.
type Report struct {
	// Unserved names what the dump holds and the package does not serve.
	Unserved []string
}

var errNotYet = errors.New("the generator is not written yet")

// ReadProject reads the settings.
func ReadProject(settings File) (Project, error) { return Project{}, errNotYet }

// Generate returns the generated files. The same input gives the same bytes.
func Generate(in Input) (*Output, error) { return nil, errNotYet }

// Diff reports what changes for users when the dump old gives way to in.Dump.
func Diff(old File, in Input) (*Report, error) { return nil, errNotYet }

// Matches reports whether saved, the contents of a file on disk, is as good as f.
func (f File) Matches(saved []byte) bool { return string(f.Data) == string(saved) }

// Generated reports whether f, a file in the output folder, came from Generate and so may be replaced or pruned.
func (f File) Generated() bool { return false }

// Breaking reports whether any change can break a program.
func (r *Report) Breaking() bool { return false }

// Summary is one line.
func (r *Report) Summary() string { return "" }

// Markdown is the report for a pull request.
func (r *Report) Markdown() string { return "" }
