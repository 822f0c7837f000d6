// Package state saves a Terraform object as Pulumi outputs, and restores the provider's exact JSON from them
// without the schema that wrote it. docs/state.md describes the format.
package state

import (
	"encoding/json"

	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
)

// The outputs that are bookkeeping.
const (
	recordKey = "__tfadapt"
	// secretKey holds the part of the record that holds secrets. It is absent if there are none.
	secretKey = "__tfadapt_secret"
	metaKey   = "__meta"
	deltaKey  = "__pulumi_raw_state_delta"
)

// format is the version of the record.
const format = 1

// record is what the outputs alone do not say.
type record struct {
	Format  int    `json:"format"`
	Type    string `json:"type"`
	Version int64  `json:"version"`
	// Tainted and Unverified are as in [link.Instance].
	Tainted    bool `json:"tainted,omitempty"`
	Unverified bool `json:"unverified,omitempty"`
	Status
	Shape *shape `json:"shape,omitempty"`
	exactValues
}

// secretRecord is the part of the record that is encrypted.
type secretRecord struct {
	exactValues
	Attempted []string `json:"attempted,omitempty"`
}

// Status is what the plugin remembers of an object for the engine's sake.
type Status struct {
	// StaleID says that an update changed the provider's id, which Pulumi's ID follows at the next refresh.
	StaleID bool `json:"staleId,omitempty"`
	// Creation is a random mark of the create that made the object. It tells the two objects of a replacement apart,
	// though their IDs and values may be the same.
	Creation string `json:"creation,omitempty"`
	// Attempted are the secrets of a failed update that its state lacks. The engine keeps the old inputs then, so nothing
	// else would tell the next read of them. They are saved in the [secretRecord].
	Attempted []string `json:"-"`
}

// exactValues are what outputs cannot hold, such as an integer above 2^53. They may be secret.
type exactValues struct {
	Identity *identity `json:"identity,omitempty"`
	Patches  []patch   `json:"patches,omitempty"`
}

type identity struct {
	Version int64           `json:"version"`
	Value   json.RawMessage `json:"value"`
}

// patch is a [props.Loss] as it is saved. One of Value, Rest and Type is set.
type patch struct {
	// At is a path in Terraform's JSON. A step is a key or an index.
	At    []json.RawMessage `json:"at"`
	Value json.RawMessage   `json:"value,omitempty"`
	Rest  json.RawMessage   `json:"rest,omitempty"`
	Type  json.RawMessage   `json:"type,omitempty"`
}

func patchOf(loss props.Loss) patch {
	p := patch{At: make([]json.RawMessage, len(loss.At))}
	for i, step := range loss.At {
		p.At[i] = stepJSON(step)
	}
	switch loss.Kind {
	case props.LostValue:
		p.Value = loss.JSON
	case props.LostRest:
		p.Rest = loss.JSON
	case props.LostType:
		p.Type = loss.JSON
	}
	return p
}

func stepJSON(step path.Step) json.RawMessage {
	if step.IsIndex {
		return mustMarshal(step.Index)
	}
	return mustMarshal(step.Key)
}

// mustMarshal is for this package's own types, which always marshal.
func mustMarshal[T any](v T) []byte {
	text, _ := json.Marshal(v)
	return text
}
