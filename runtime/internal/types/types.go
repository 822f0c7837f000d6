// Package types looks things up in encoder tables.
package types

import (
	"sort"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// These are unions of flags.
const (
	// Input is any flag that lets a program set a field.
	Input = adapter.Required | adapter.Optional
	// Structured is any flag that gives a field's objects flags of their own.
	Structured = adapter.Block | adapter.Nested
	// OfLeaves is any flag that speaks of the primitives in a field, also inside collections.
	OfLeaves = adapter.NumberAsString | adapter.StringAsNumber | adapter.StringAsBool | adapter.JSON
)

// Index returns the position of an object's field by its Terraform name, or -1.
func Index(t *adapter.Type, name string) int {
	i := sort.Search(len(t.Fields), func(i int) bool { return t.Fields[i].Name() >= name })
	if t.Kind != adapter.ObjectKind || i == len(t.Fields) || t.Fields[i].Name() != name {
		return -1
	}
	return i
}

// Property returns the position of a field by its Pulumi name, or -1.
func Property(t *adapter.Type, name string) int {
	for i := range t.Fields {
		if t.Fields[i].Pulumi == name && name != "" {
			return i
		}
	}
	return -1
}

// Child returns the type of a value's child i. Everything inside a dynamic value is dynamic.
func Child(t *adapter.Type, i int) *adapter.Type {
	switch {
	case t.Elem != nil:
		return t.Elem
	case i < len(t.Fields):
		return t.Fields[i].Type
	}
	return &adapter.DynamicType
}

// HasFields reports whether t is an object or a tuple, both of which Pulumi shows as objects.
func HasFields(t *adapter.Type) bool {
	return t.Kind == adapter.ObjectKind || t.Kind == adapter.TupleKind
}

// IsLeaf reports whether the table says nothing of what is inside a value of type t: it is primitive or dynamic.
func IsLeaf(t *adapter.Type) bool { return IsLeafKind(t.Kind) }

// IsLeafKind is [IsLeaf] for a kind.
func IsLeafKind(k adapter.Kind) bool {
	return k == adapter.StringKind || k == adapter.NumberKind || k == adapter.BoolKind || k == adapter.DynamicKind
}

// FlagsAt returns the flags of a value's child i, which only a field has.
func FlagsAt(t *adapter.Type, i int) adapter.Flags {
	if i < len(t.Fields) {
		return t.Fields[i].Is
	}
	return 0
}

// ComputedOnly reports whether the provider alone sets f.
func ComputedOnly(f *adapter.Field) bool { return f.Is&Input == 0 }

// ValueKind returns the kind of a known value of type t, which must not be dynamic.
func ValueKind(t *adapter.Type) value.Kind { return valueKinds[t.Kind] }

var valueKinds = [...]value.Kind{
	adapter.ObjectKind: value.Object, adapter.TupleKind: value.Tuple,
	adapter.ListKind: value.List, adapter.SetKind: value.Set, adapter.MapKind: value.Map,
	adapter.StringKind: value.String, adapter.NumberKind: value.Number, adapter.BoolKind: value.Bool,
	adapter.DynamicKind: value.Null,
}

// Name returns Terraform's word for the kind of t.
func Name(t *adapter.Type) string { return names[t.Kind] }

var names = [...]string{
	adapter.ObjectKind: "object", adapter.TupleKind: "tuple",
	adapter.ListKind: "list", adapter.SetKind: "set", adapter.MapKind: "map",
	adapter.StringKind: "string", adapter.NumberKind: "number", adapter.BoolKind: "bool",
	adapter.DynamicKind: "dynamic",
}

// KindNamed is the reverse of Name.
func KindNamed(name string) (adapter.Kind, bool) {
	for kind, known := range names {
		if known == name {
			return adapter.Kind(kind), true
		}
	}
	return 0, false
}

// Blank returns an object of type t whose fields are all null.
func Blank(t *adapter.Type) value.Value {
	return value.Value{Kind: ValueKind(t), Elems: make([]value.Value, len(t.Fields))}
}

// WithUnknownFields turns an unknown object into an object whose fields are all unknown. It leaves any other as it is.
func WithUnknownFields(v value.Value, t *adapter.Type) value.Value {
	if v.Kind != value.Unknown {
		return v
	}
	return Blank(t).Each(func(int, value.Value) value.Value { return v })
}

// Convert converts a primitive to type t as Terraform does: anything to a string, and a string to what it spells.
func Convert(v value.Value, t *adapter.Type) (converted value.Value, ok bool) {
	switch {
	case v.IsNull() || t.Kind == adapter.DynamicKind || v.Kind == ValueKind(t):
		return v, true
	case v.Primitive() && t.Kind == adapter.StringKind:
		return value.Str(v.Text), true
	case v.Kind != value.String:
		return value.Value{}, false
	case t.Kind == adapter.NumberKind:
		n, err := value.ParseNumber(v.Text)
		return n, err == nil
	case t.Kind == adapter.BoolKind && (v.Text == "true" || v.Text == "1"):
		return value.Boolean(true), true
	case t.Kind == adapter.BoolKind && (v.Text == "false" || v.Text == "0"):
		return value.Boolean(false), true
	}
	return value.Value{}, false
}

// Rewrite returns v with each field of its objects, at any depth, replaced by what f makes of it.
// Inner fields come first.
func Rewrite(v value.Value, t *adapter.Type, f func(*adapter.Field, value.Value) value.Value) value.Value {
	if IsLeaf(t) || t.Elem != nil && IsLeaf(t.Elem) {
		return v
	}
	return v.Each(func(i int, child value.Value) value.Value {
		child = Rewrite(child, Child(t, i), f)
		if HasFields(t) {
			return f(&t.Fields[i], child)
		}
		return child
	})
}

// Holds reports whether v is a value of type t.
func Holds(t *adapter.Type, v value.Value) bool {
	if !v.Present() || t.Kind == adapter.DynamicKind {
		return true
	}
	if v.Kind != ValueKind(t) || HasFields(t) && len(v.Elems) != len(t.Fields) {
		return false
	}
	for i, child := range v.Elems {
		if !Holds(Child(t, i), child) {
			return false
		}
	}
	return true
}
