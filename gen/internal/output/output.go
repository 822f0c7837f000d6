// Package output knows the generator's files when it meets them on disk.
package output

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/gocode"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// DataFiles are the generated files that carry no header to say so. Only earlier releases wrote the gzipped ones.
var DataFiles = []string{gocode.SchemaFile, "schema.json.gz", "mapping.json.gz"}

// maxUnpacked is more than any embedded file can hold.
const maxUnpacked = 1 << 30

// Matches reports whether saved, the contents of a file on disk, is as good as want. Git may have changed its line
// endings, and another release of Go may have compressed it differently.
func Matches(name string, want, saved []byte) bool {
	if bytes.Equal(want, saved) {
		return true
	}
	if !strings.HasSuffix(name, ".gz") {
		return bytes.Equal(want, bytes.ReplaceAll(saved, []byte("\r\n"), []byte("\n")))
	}
	want, err := text.Gunzip(want, maxUnpacked)
	if err != nil {
		return false
	}
	got, err := text.Gunzip(saved, len(want)+1)
	return err == nil && bytes.Equal(got, want)
}

// Owns reports whether a file, named relative to the output folder, came from the generator and so may be replaced
// or pruned.
func Owns(name string, data []byte) bool {
	return slices.Contains(DataFiles, name) || strings.HasSuffix(name, "_gen.go") && bytes.HasPrefix(data, []byte(gocode.Header))
}
