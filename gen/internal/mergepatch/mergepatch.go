// Package mergepatch applies JSON merge patches (RFC 7396), with the same bytes as the result on every run.
package mergepatch

import (
	"bytes"
	"encoding/json"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// Apply returns the document with the patch applied.
func Apply(document, patch []byte) ([]byte, error) {
	merged, err := jsonpatch.MergePatch(document, patch)
	if err != nil {
		return nil, err
	}
	return sorted(merged)
}

// Join returns one patch that does what the two do in turn.
func Join(first, second []byte) ([]byte, error) {
	joined, err := jsonpatch.MergeMergePatches(first, second)
	if err != nil {
		return nil, err
	}
	return sorted(joined)
}

// sorted orders each object's keys. The library adds new ones in the order of a Go map.
func sorted(data []byte) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var document any
	if err := decoder.Decode(&document); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(document)
	return bytes.TrimSpace(out.Bytes()), err
}
