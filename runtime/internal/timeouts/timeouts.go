// Package timeouts hands a caller's timeouts to a provider in the way that Terraform users would: through the
// resource's timeouts block.
package timeouts

import (
	"encoding/json"
	"time"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// PrivateKey is where SDKv2 keeps timeouts in its private state, in nanoseconds by operation.
const PrivateKey = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0"

// Limit is how long a caller allows. The zero Limit is none.
type Limit struct {
	Duration time.Duration
	// Option names the caller's setting in messages.
	Option string
}

// On applies the limit to an operation: create, read, update or delete.
func (l Limit) On(operation string) Timeout { return Timeout{Limit: l, Operation: operation} }

// Timeout is a limit on one operation.
type Timeout struct {
	Limit
	Operation string
}

// Into writes the timeout into an object's timeouts block, and reports whether the block has a key for it.
func (to Timeout) Into(v value.Value, t *adapter.Type) (value.Value, bool) {
	at := types.Index(t, "timeouts")
	if at < 0 || to.Duration == 0 || !v.Present() {
		return v, false
	}
	outer := t.Fields[at].Type
	inner := outer
	block := v.Elems[at]
	if outer.Kind == adapter.ListKind {
		inner = outer.Elem
		block = block.At(0)
	}
	key := types.Index(inner, to.Operation)
	if key < 0 {
		key = types.Index(inner, "default")
	}
	if key < 0 || inner.Fields[key].Type.Kind != adapter.StringKind {
		return v, false
	}
	if !block.Present() {
		block = types.Blank(inner)
	}
	block = block.With(key, value.Str(to.Duration.String()))
	if outer != inner {
		block = value.Value{Kind: value.List, Elems: []value.Value{block}}
	}
	return v.With(at, block), true
}

// IntoPrivate writes the timeout into SDKv2's private state, where each of its operations looks. Unless the bytes are
// known to be SDKv2's, they are changed only if they hold timeouts already.
func (to Timeout) IntoPrivate(private []byte, knownSDK bool) []byte {
	var members, limits map[string]json.RawMessage
	if to.Duration == 0 || len(private) > 0 && json.Unmarshal(private, &members) != nil {
		return private
	}
	if json.Unmarshal(members[PrivateKey], &limits) != nil || limits == nil {
		if !knownSDK {
			return private
		}
		limits = map[string]json.RawMessage{}
	}
	if members == nil {
		members = map[string]json.RawMessage{}
	}
	limits[to.Operation], _ = json.Marshal(to.Duration) // What was just parsed marshals.
	members[PrivateKey], _ = json.Marshal(limits)
	private, _ = json.Marshal(members)
	return private
}

// Undo gives state the timeouts block of original, so that a custom timeout leaves no diff behind.
func Undo(state, original value.Value, t *adapter.Type) value.Value {
	at := types.Index(t, "timeouts")
	if at < 0 || !state.Present() {
		return state
	}
	return state.With(at, original.At(at))
}
