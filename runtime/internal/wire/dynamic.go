package wire

import (
	"bytes"
	"errors"

	"github.com/tinylib/msgp/msgp"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Describe turns a value of type t into one that describes itself, as the inside of a dynamic value does:
// objects get keys, and nulls, unknowns and empty collections get their type.
func Describe(v value.Value, t *adapter.Type) value.Value {
	return describer{}.describe(v, t)
}

// describer remembers type texts, which the nulls of a long list would otherwise each repeat.
type describer map[*adapter.Type]string

func (d describer) describe(v value.Value, t *adapter.Type) value.Value {
	switch {
	case t.Kind == adapter.DynamicKind || v.Primitive() || t.Wrapped && !v.Present():
		return v
	case t.Wrapped && v.Kind == value.List:
		v.Kind = value.Tuple
	case t.Wrapped:
		v.Kind = value.Object
	case len(v.Elems) == 0:
		if d[t] == "" {
			d[t] = string(AppendType(nil, t))
		}
		v.Text = d[t]
	case t.Kind == adapter.ObjectKind:
		v.Keys = fieldNames(t)
	}
	return v.Each(func(i int, child value.Value) value.Value { return d.describe(child, types.Child(t, i)) })
}

func fieldNames(t *adapter.Type) []string {
	names := make([]string, len(t.Fields))
	for i := range names {
		names[i] = t.Fields[i].Name()
	}
	return names
}

// AppendType appends t in Terraform's JSON notation for types.
func AppendType(b []byte, t *adapter.Type) []byte {
	switch {
	case t.Wrapped:
		return append(b, `"dynamic"`...)
	case types.IsLeaf(t):
		return value.AppendString(b, types.Name(t))
	case t.Elem != nil:
		b = append(value.AppendString(append(b, '['), types.Name(t)), ',')
		return append(AppendType(b, t.Elem), ']')
	}
	var keys []string
	if t.Kind == adapter.ObjectKind {
		keys = fieldNames(t)
	}
	return appendMembers(b, t.Kind == adapter.ObjectKind, keys, len(t.Fields), func(b []byte, i int) []byte {
		return AppendType(b, t.Fields[i].Type)
	})
}

// appendMembers appends an object or tuple type.
func appendMembers(b []byte, object bool, keys []string, n int, member func([]byte, int) []byte) []byte {
	opening, closing := `["tuple",[`, `]]`
	if object {
		opening = `["object",{`
		closing = `}]`
	}
	b = append(b, opening...)
	for i := range n {
		if i > 0 {
			b = append(b, ',')
		}
		if object {
			b = append(value.AppendString(b, keys[i]), ':')
		}
		b = member(b, i)
	}
	return append(b, closing...)
}

// TypeOf returns the type of a value that describes itself. A collection whose elements differ in type, which
// Terraform cannot hold, counts as a tuple or an object.
func TypeOf(v value.Value) []byte {
	if name, simple := simpleTypes[v.Kind]; simple {
		if v.Present() || v.Text == "" {
			return []byte(name)
		}
	}
	if len(v.Elems) == 0 && v.Text != "" {
		return []byte(v.Text)
	}
	members := make([][]byte, len(v.Elems))
	uniform := len(members) > 0
	for i := range members {
		members[i] = TypeOf(v.Elems[i])
		uniform = uniform && bytes.Equal(members[0], members[i])
	}
	if opening, collection := collectionTypes[v.Kind]; collection && uniform {
		return append(append([]byte(opening), members[0]...), ']')
	}
	return appendMembers(nil, v.Kind.IsKeyed(), v.Keys, len(members), func(b []byte, i int) []byte {
		return append(b, members[i]...)
	})
}

var (
	simpleTypes = map[value.Kind]string{
		value.Null: `"dynamic"`, value.Unknown: `"dynamic"`,
		value.String: `"string"`, value.Number: `"number"`, value.Bool: `"bool"`,
	}
	collectionTypes = map[value.Kind]string{value.List: `["list",`, value.Set: `["set",`, value.Map: `["map",`}

	errType = errors.New("a dynamic value has a type that is not valid")
)

// ParseType reads Terraform's JSON notation for types.
func ParseType(text []byte) (*adapter.Type, error) {
	tree, err := value.ParseJSON(text)
	if err != nil {
		return nil, errType
	}
	return typeFrom(tree, 0)
}

func typeFrom(tree value.Value, depth int) (*adapter.Type, error) {
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	if kind, ok := types.KindNamed(tree.Text); ok && types.IsLeafKind(kind) {
		return &adapter.Type{Kind: kind}, nil
	}
	kind, ok := types.KindNamed(tree.At(0).Text)
	if !ok || types.IsLeafKind(kind) || tree.Kind != value.Tuple {
		return nil, errType
	}
	t := &adapter.Type{Kind: kind}
	parts := tree.At(1)
	var err error
	if !types.HasFields(t) {
		t.Elem, err = typeFrom(parts, depth+1)
		return t, err
	}
	if parts.Kind != types.ValueKind(t) {
		return nil, errType
	}
	t.Fields = make([]adapter.Field, len(parts.Elems))
	for i := range t.Fields {
		if kind == adapter.ObjectKind {
			if len(parts.Keys[i]) > maxName {
				return nil, errType
			}
			t.Fields[i].Wire = string(msgp.AppendString(nil, parts.Keys[i]))
		}
		if t.Fields[i].Type, err = typeFrom(parts.Elems[i], depth+1); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// maxName is the longest attribute name that [adapter.Field] can hold.
const maxName = 1<<16 - 1
