// Package wire converts values to and from Terraform's two encodings: msgpack, and the JSON of saved state.
package wire

import (
	"math/big"
	"strconv"
	"sync"

	"github.com/tinylib/msgp/msgp"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

const unknownExtension = "\xd4\x00\x00"

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Encode returns v, which must be of type t, as msgpack.
func Encode(v value.Value, t *adapter.Type) []byte {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendValue((*buffer)[:0], &v, t)
	return append([]byte(nil), *buffer...)
}

// appendValue takes a nil type inside a dynamic value, where values describe themselves.
func appendValue(b []byte, v *value.Value, t *adapter.Type) []byte {
	if t != nil && (t.Wrapped || t.Kind == adapter.DynamicKind) && (v.Present() || v.Text != "") {
		described := Describe(*v, t)
		b = msgp.AppendBytes(msgp.AppendArrayHeader(b, 2), TypeOf(described))
		return appendValue(b, &described, nil)
	}
	switch v.Kind {
	case value.Null:
		return msgp.AppendNil(b)
	case value.Unknown:
		return append(b, unknownExtension...)
	case value.String:
		return msgp.AppendString(b, v.Text)
	case value.Bool:
		return msgp.AppendBool(b, v.Text == "true")
	case value.Number:
		return appendNumber(b, v)
	case value.Map, value.Object:
		b = msgp.AppendMapHeader(b, uint32(len(v.Elems)))
	default:
		b = msgp.AppendArrayHeader(b, uint32(len(v.Elems)))
	}
	for i := range v.Elems {
		var child *adapter.Type
		if t != nil {
			child = types.Child(t, i)
		}
		if v.Keys != nil {
			b = msgp.AppendString(b, v.Keys[i])
		} else if v.Kind == value.Object {
			b = append(b, t.Fields[i].Wire...)
		}
		b = appendValue(b, &v.Elems[i], child)
	}
	return b
}

func appendNumber(b []byte, v *value.Value) []byte {
	if n, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
		return msgp.AppendInt64(b, n)
	}
	if v.Binary {
		return msgp.AppendFloat64(b, v.Float64())
	}
	exact := v.Big()
	if f, accuracy := exact.Float64(); accuracy == big.Exact && !exact.IsInt() {
		return msgp.AppendFloat64(b, f)
	}
	return msgp.AppendString(b, v.Text)
}
