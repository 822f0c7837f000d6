package server

import (
	"encoding/json"

	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// withVersion sets the top-level version of a JSON document.
func withVersion(document, version string) (string, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(document), &members); err != nil {
		return "", err
	}
	members["version"] = value.AppendString(nil, version)
	text, err := json.Marshal(members)
	return string(text), err
}
