package dynamic

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
)

// namesDigest covers what a program sends by name: tokens, property names, and which properties are lists. SDKs store
// it, so it never changes.
func namesDigest(l *lock.Lock) string {
	digest := sha256.New()
	writeEntry(digest, l.Config)
	for _, section := range []map[string]lock.Entry{l.Resources, l.DataSources, l.Ephemerals, l.Functions, l.Actions} {
		for _, name := range slices.Sorted(maps.Keys(section)) {
			fmt.Fprintf(digest, "%q %q\n", name, section[name].Token)
			writeEntry(digest, section[name])
		}
	}
	return fmt.Sprintf("%.16x", digest.Sum(nil))
}

func writeEntry(w io.Writer, e lock.Entry) {
	objects := []lock.Properties{e.Properties, e.Query, e.Result}
	for _, name := range slices.Sorted(maps.Keys(e.Types)) {
		objects = append(objects, e.Types[name])
	}
	for _, properties := range objects {
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			fmt.Fprintf(w, "\t%q %q %t\n", name, properties[name].Name, properties[name].Type.IsList())
		}
		fmt.Fprintln(w)
	}
}
