// Package statefile writes and reads the saved state of one object for typed callers. docs/go.md describes the format.
package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// format is the version of the document.
const format = 1

type document struct {
	Format        int             `json:"format"`
	Type          string          `json:"type"`
	SchemaVersion int64           `json:"schemaVersion"`
	Attributes    json.RawMessage `json:"attributes"`
	// Secrets are paths into Attributes. An index is written as a string.
	Secrets         [][]string      `json:"secrets,omitempty"`
	Private         []byte          `json:"private,omitempty"`
	Identity        json.RawMessage `json:"identity,omitempty"`
	IdentityVersion int64           `json:"identityVersion,omitempty"`
	Tainted         bool            `json:"tainted,omitempty"`
	Unverified      bool            `json:"unverified,omitempty"`
}

// Write returns the document of an object that is wholly known.
func Write(r *adapter.Resource, object link.Instance) ([]byte, error) {
	tree := wire.JSON(object.Value, r.Encoder)
	d := document{
		Format: format, Type: r.Name, SchemaVersion: r.Version, Attributes: tree.AppendJSON(nil), Secrets: secretPaths(tree, []string{}),
		Private: object.Private, Tainted: object.Tainted, Unverified: object.Unverified,
	}
	if r.Identity != nil && object.Identity.Present() {
		d.Identity = wire.JSON(object.Identity, r.Identity).AppendJSON(nil)
		d.IdentityVersion = r.IdentityVersion
	}
	return json.MarshalIndent(d, "", "  ")
}

func secretPaths(v value.Value, at []string) (paths [][]string) {
	if v.Secret && !v.IsNull() {
		return [][]string{slices.Clone(at)}
	}
	for i, child := range v.Elems {
		step := strconv.Itoa(i)
		if v.Keys != nil {
			step = v.Keys[i]
		}
		paths = append(paths, secretPaths(child, append(at, step))...)
	}
	return paths
}

// Read parses a document, to be upgraded to r. Its errors quote nothing of it.
func Read(r *adapter.Resource, text []byte) (*lifecycle.Saved, error) {
	var d document
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &d)
	if d.Format > format {
		return nil, fmt.Errorf("the state has format %d, and this release of tfadapt reads up to %d; use a later release", d.Format, format)
	}
	if err != nil || d.Format < 1 || d.Type == "" {
		return nil, errDamaged
	}
	tree, err := value.ParseJSON(d.Attributes)
	if err != nil || tree.Kind != value.Object {
		return nil, errDamaged
	}
	for _, path := range d.Secrets {
		markSecret(&tree, path)
	}
	return &lifecycle.Saved{
		Type: d.Type, Version: d.SchemaVersion, JSON: tree, Fitted: wire.Lenient(tree, r.Encoder), Private: d.Private,
		Identity: d.Identity, IdentityVersion: d.IdentityVersion, Tainted: d.Tainted, Unverified: d.Unverified,
	}, nil
}

var errDamaged = errors.New("the text is not a whole state as provider.Save writes it, in UTF-8; " +
	"restore it from a backup, or import the object")

// markSecret marks the value at a path, in place. If the attributes were edited and the path now leads nowhere, the last
// value on its way is marked.
func markSecret(v *value.Value, path []string) {
	for _, step := range path {
		i := childAt(*v, step)
		if i < 0 {
			break
		}
		v = &v.Elems[i]
	}
	v.Secret = true
}

func childAt(v value.Value, step string) int {
	if v.Kind == value.Object {
		return v.Find(step)
	}
	i, err := strconv.Atoi(step)
	if err != nil || i >= len(v.Elems) {
		return -1
	}
	return i
}
