package state

import (
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// NoID is the Pulumi ID of an object that has none fit to show. The bridge uses the same words.
const NoID = "missing ID"

// guess reads outputs that have no record as Terraform's JSON, under today's schema. What does not fit that schema is
// kept, in snake case, for an upgrader to make sense of.
func guess(v value.Value, t *adapter.Type, is adapter.Flags) value.Value {
	sequence := t.Kind == adapter.ListKind || t.Kind == adapter.SetKind
	flattened := is&adapter.Flatten != 0
	switch {
	case v.IsNull() && flattened:
		v = value.Value{Kind: value.Tuple}
	case v.IsNull():
		return v
	case sequence && (v.Kind != value.Tuple || flattened && props.ShownAsArray(t.Elem)):
		v = value.Value{Kind: value.Tuple, Elems: []value.Value{v}}
	}
	switch {
	case t.Kind == adapter.DynamicKind || t.Wrapped:
		holder := adapter.Type{Fields: []adapter.Field{{Pulumi: "v", Type: t, Is: adapter.Optional}}}
		outputs := props.EncodeUntyped(value.Value{Kind: value.Object, Keys: []string{"v"}, Elems: []value.Value{v}})
		typed := props.DecodeLeniently(outputs.GetStructValue(), &holder, props.Outputs)
		return wire.JSON(typed.At(0), t)
	case sequence, t.Kind == adapter.MapKind && v.Kind == value.Object:
		return v.Each(func(_ int, elem value.Value) value.Value { return guess(elem, t.Elem, 0) })
	case types.HasFields(t) && v.Kind == value.Object:
		return guessFields(v, t)
	case t.Kind == adapter.StringKind && v.Primitive():
		v.Kind = value.String
	}
	return plainShape.read(v)
}

func guessFields(v value.Value, t *adapter.Type) value.Value {
	fields := types.Blank(t)
	var names []string
	var unrecognized []value.Value
	for n, property := range v.Keys {
		i := types.Property(t, property)
		if i < 0 {
			i = props.Reshaped(t, property)
		}
		if i < 0 {
			i = types.Index(t, snakeCase(property))
		}
		if i < 0 {
			names = append(names, snakeCase(property))
			unrecognized = append(unrecognized, plainShape.read(v.Elems[n]))
		} else if !v.Elems[n].IsNull() {
			fields.Elems[i] = v.Elems[n]
		}
	}
	fields = fields.Each(func(i int, child value.Value) value.Value { return guess(child, t.Fields[i].Type, t.Fields[i].Is) })
	if t.Kind == adapter.TupleKind {
		return fields
	}
	for i := range t.Fields {
		names = append(names, t.Fields[i].Name())
	}
	return value.Keyed(value.Object, names, append(unrecognized, fields.Elems...))
}

// withID fills a null `id` from the Pulumi ID.
func withID(tree value.Value, id string, t *adapter.Type) value.Value {
	at, field := tree.Find("id"), types.Index(t, "id")
	if field < 0 || at < 0 || !tree.Elems[at].IsNull() || t.Fields[field].Type.Kind != adapter.StringKind || id == "" || id == NoID {
		return tree
	}
	return tree.With(at, value.Str(id))
}
