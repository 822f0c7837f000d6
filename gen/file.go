package gen

import (
	"bytes"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/gocode"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

const (
	schemaFile = "schema.json"
	// maxUnpacked is more than any embedded file can hold.
	maxUnpacked = 1 << 30
)

// File is a file's name and contents.
type File struct {
	// Name is slash-separated. That of an input stands in messages, and one that ends in .gz is gzipped.
	Name string
	Data []byte
}

// Matches reports whether saved, the contents of a file on disk, is as good as f. Git may have changed its line
// endings, and another release of Go may have compressed it differently.
func (f File) Matches(saved []byte) bool {
	if bytes.Equal(f.Data, saved) {
		return true
	}
	if !strings.HasSuffix(f.Name, ".gz") {
		return bytes.Equal(f.Data, bytes.ReplaceAll(saved, []byte("\r\n"), []byte("\n")))
	}
	want, err := text.Gunzip(f.Data, maxUnpacked)
	if err != nil {
		return false
	}
	got, err := text.Gunzip(saved, len(want)+1)
	return err == nil && bytes.Equal(got, want)
}

// Generated reports whether f, named relative to the output folder, came from [Generate] and so may be replaced or
// pruned.
func (f File) Generated() bool {
	return f.Name == schemaFile || f.Name == gocode.SchemaFile || f.Name == gocode.MappingFile ||
		strings.HasSuffix(f.Name, "_gen.go") && bytes.HasPrefix(f.Data, []byte(gocode.Header))
}
