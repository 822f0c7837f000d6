// Package snapshot reads and writes provider-docs.json: upstream's docs, parsed, with their examples converted.
// Its prose keeps Terraform's names, so that a rename in the settings needs no new snapshot.
package snapshot

import (
	"crypto/sha256"
	"fmt"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// Format is the version of the file.
const Format = 1

// File has pages by Terraform name.
type File struct {
	Format int    `json:"format"`
	Source Source `json:"source"`
	// Index is the provider's own page.
	Index       *Page            `json:"index,omitempty"`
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

// Source says what the pages were read from.
type Source struct {
	// From is a URL or a relative path, with {version} in place of the release. It is empty if it would serve nobody else.
	From string `json:"from,omitempty"`
	// Version is the provider's release at the time, if the dump states it.
	Version string `json:"version,omitempty"`
	// Entries is a digest of the names that the package had, and Edits of the settings that edit pages.
	Entries string    `json:"entries,omitempty"`
	Edits   string    `json:"edits,omitempty"`
	Licence docs.Text `json:"licence,omitempty"`
}

// Page is one of upstream's pages.
type Page struct {
	// File is its path in upstream's tree, or in the repo if the settings replace it.
	File  string `json:"file"`
	Parts []Part `json:"parts,omitempty"`
	// Properties are keyed by path, as in the settings.
	Properties map[string]docs.Prose `json:"properties,omitempty"`
}

// Examples returns the page's examples in order. The page may be nil.
func (p *Page) Examples() (examples []*Example) {
	if p == nil {
		return nil
	}
	for _, part := range p.Parts {
		if part.Example != nil {
			examples = append(examples, part.Example)
		}
	}
	return examples
}

// Part has one of its fields set.
type Part struct {
	// Heading starts with its number signs.
	Heading string    `json:"heading,omitempty"`
	Text    docs.Text `json:"text,omitempty"`
	Example *Example  `json:"example,omitempty"`
	// Import has the lines of a script: a comment, or a logical name and an ID as the shell takes them.
	Import []string `json:"import,omitempty"`
}

// Languages are those of examples, as Markdown names them, in the order of a page.
var Languages = []string{"typescript", "python", "csharp", "go", "java", "yaml"}

// Example is a block of HCL and what became of it.
type Example struct {
	HCL docs.Text `json:"hcl"`
	// Problem is why it has no code at all.
	Problem string `json:"problem,omitempty"`
	// Omitted are the addresses of other providers' objects, whose values the code takes from configuration.
	Omitted []string `json:"omitted,omitempty"`
	// Uses has, by qualified Terraform name, the paths of the properties that the code names, with spaces between.
	Uses map[string]string `json:"uses,omitempty"`
	// Names is a digest of what those are called. The code is right only while that holds.
	Names string `json:"names,omitempty"`
	// Program is a digest of what the code was generated from.
	Program string `json:"program,omitempty"`
	// Code and Problems are keyed by language. One that is in neither had no language host.
	Code     map[string]docs.Text `json:"code,omitempty"`
	Problems map[string]string    `json:"problems,omitempty"`
}

// Digest returns a short hash of some texts.
func Digest(texts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", texts)))
}

// Read parses a file.
func Read(file string, data []byte) (*File, error) {
	return docs.Parse(file, data, Format, func(f *File) int { return f.Format })
}

// Write returns f as JSON.
func Write(f *File) ([]byte, error) { return text.JSON(f, "\t") }
