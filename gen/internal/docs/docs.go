// Package docs reads and writes the files that hold a package's prose. The prose is ready for the Pulumi schema.
package docs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// Format is the version of the file.
const Format = 1

// maxSize leaves room for the examples of the largest providers.
const maxSize = 256 << 20

// File has pages by Terraform name.
type File struct {
	Format      int              `json:"format"`
	Config      *Page            `json:"config,omitempty"`
	Resources   map[string]*Page `json:"resources,omitempty"`
	DataSources map[string]*Page `json:"dataSources,omitempty"`
	Ephemerals  map[string]*Page `json:"ephemeralResources,omitempty"`
	Functions   map[string]*Page `json:"functions,omitempty"`
	Actions     map[string]*Page `json:"actions,omitempty"`
}

// Sections returns the pages by kind.
func (f *File) Sections() [5]*map[string]*Page {
	return [...]*map[string]*Page{&f.Resources, &f.DataSources, &f.Ephemerals, &f.Functions, &f.Actions}
}

// Page is what is said of a resource or function.
type Page struct {
	Prose
	// Properties are keyed by path, as in the settings.
	Properties map[string]Prose `json:"properties,omitempty"`
}

// Prose is what is said of one thing.
type Prose struct {
	Description Text   `json:"description,omitempty"`
	Deprecated  string `json:"deprecated,omitempty"`
	// WillReplace says that a change of a property replaces the resource.
	WillReplace bool `json:"willReplace,omitempty"`
}

// Text is Markdown. One of several lines is written as a list of them, so that its diff can be read.
type Text string

// MarshalJSON writes a string or a list.
func (t Text) MarshalJSON() ([]byte, error) {
	if lines := strings.Split(string(t), "\n"); len(lines) > 1 {
		return text.JSON(lines, "")
	}
	return text.JSON(string(t), "")
}

// UnmarshalJSON reads either.
func (t *Text) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*string)(t))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*t = Text(strings.Join(lines, "\n"))
	return err
}

// Read parses a file.
func Read(file string, data []byte) (*File, error) {
	return Parse(file, data, Format, func(f *File) int { return f.Format })
}

// Parse reads a JSON file of prose that must have a format.
func Parse[F any](file string, data []byte, format int, formatOf func(*F) int) (*F, error) {
	data, err := text.Decode(file, data, maxSize)
	if err != nil {
		return nil, err
	}
	f := new(F)
	err = json.Unmarshal(data, f)
	switch {
	case formatOf(f) > format:
		return nil, fmt.Errorf("%s has format %d, and this tfadapt reads format %d; upgrade tfadapt", file, formatOf(f), format)
	case bytes.Contains(data, []byte("\n<<<<<<<")):
		err = errors.New("it holds a merge conflict")
	case err == nil && formatOf(f) != format:
		err = errors.New("it has no format")
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w); restore it from version control, or remove it and make it again", file, err)
	}
	return f, nil
}

// Write returns f as JSON.
func Write(f *File) ([]byte, error) { return text.JSON(f, "\t") }

// IsEmpty reports whether f has no page.
func (f *File) IsEmpty() bool {
	return f.Config == nil && len(f.Resources)+len(f.DataSources)+len(f.Ephemerals)+len(f.Functions)+len(f.Actions) == 0
}
