// Package text turns input files into UTF-8 and finds the name that a typo meant.
package text

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file as UTF-8. It follows a byte-order mark, unpacks a file whose name ends in .gz, and refuses
// more than limit bytes.
func Decode(name string, data []byte, limit int) ([]byte, error) {
	if strings.HasSuffix(strings.ToLower(name), ".gz") {
		var err error
		if data, err = Gunzip(data, limit+1); err != nil {
			return nil, fmt.Errorf("%s: not a whole gzip file: %w", name, err)
		}
	}
	if len(data) > limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, limit>>20)
	}
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return nil, fmt.Errorf("%s: the file is gzipped; unpack it or end its name in .gz", name)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, fmt.Errorf("%s: the file is binary, or UTF-16 without a byte-order mark; it must be text in UTF-8", name)
	}
	return data, nil
}

// Gunzip unpacks at most limit bytes.
func Gunzip(data []byte, limit int) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, int64(limit)))
}

// Gzip packs data, with no name or date.
func Gzip(data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(data) // A buffer takes every write.
	_ = writer.Close()
	return out.Bytes()
}

// JSON returns a value as JSON with a final newline, and with <, > and & as they are. An empty indent gives one line.
func JSON[T any](value T, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// Line returns the number of the line that holds an offset.
func Line(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n"))
}

// Suggest returns a clause that names the valid name nearest to a wrong one, or nothing if none is valid.
func Suggest(wrong string, valid []string) string {
	const compared = 256 // The distance takes quadratic time.
	wrong = strings.ToLower(wrong[:min(len(wrong), compared)])
	nearest, least := "", 0
	for _, name := range slices.Sorted(slices.Values(valid)) {
		distance := levenshtein.Distance(wrong, strings.ToLower(name[:min(len(name), compared)]), nil)
		if nearest == "" || distance < least {
			nearest = name
			least = distance
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; the nearest is %q", nearest)
}
