package wire

import (
	"fmt"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// JSON returns v as Terraform saves it in state. [value.Value.AppendJSON] writes the result.
func JSON(v value.Value, t *adapter.Type) value.Value {
	if t.Wrapped || t.Kind == adapter.DynamicKind {
		if !v.Present() && v.Text == "" {
			return v
		}
		v = Describe(v, t)
		return WithType(v, TypeOf(v))
	}
	if v.Kind == value.Object {
		v.Keys = fieldNames(t)
	}
	return v.Each(func(i int, child value.Value) value.Value { return JSON(child, types.Child(t, i)) })
}

// WithType returns the JSON form of a dynamic value: the value beside its type.
func WithType(v value.Value, typeJSON []byte) value.Value {
	t, _ := value.ParseJSON(typeJSON) // A bad type comes out null, which the provider refuses.
	return value.Value{Kind: value.Object, Keys: []string{"type", "value"}, Elems: []value.Value{t, v}}
}

// DecodeJSON reads Terraform's JSON form as a value of type t, as [Decode] does msgpack.
func DecodeJSON(text []byte, t *adapter.Type) (value.Value, error) {
	tree, err := value.ParseJSON(text)
	if err != nil {
		return value.Value{}, err
	}
	return conform(tree, t, true)
}

// Fits reports whether a JSON tree can be read as type t.
func Fits(tree value.Value, t *adapter.Type) bool {
	_, err := conform(tree, t, true)
	return err == nil
}

// Prune returns a JSON tree without the attributes that t lacks, and whether there were any.
func Prune(tree value.Value, t *adapter.Type) (kept value.Value, dropped bool) {
	if types.IsLeaf(t) || t.Wrapped || len(tree.Elems) == 0 {
		return tree, false
	}
	kept = value.Value{Kind: tree.Kind, Secret: tree.Secret, Elems: make([]value.Value, 0, len(tree.Elems))}
	for n, child := range tree.Elems {
		i := n
		if t.Kind == adapter.ObjectKind && tree.Keys != nil {
			i = types.Index(t, tree.Keys[n])
		}
		if i < 0 {
			dropped = true
			continue
		}
		child, droppedBelow := Prune(child, types.Child(t, i))
		dropped = dropped || droppedBelow
		kept.Elems = append(kept.Elems, child)
		if tree.Keys != nil {
			kept.Keys = append(kept.Keys, tree.Keys[n])
		}
	}
	return kept, dropped
}

// Lenient reads a JSON tree as far as it fits t, and keeps its secrets. What does not fit is null.
func Lenient(tree value.Value, t *adapter.Type) value.Value {
	v := tree
	switch {
	case !tree.Present():
	case t.Wrapped || t.Kind == adapter.DynamicKind:
		v = tree.Get("value")
		if t.Wrapped {
			v = v.Each(func(_ int, block value.Value) value.Value { return blockInWrapped(block, t.Elem) })
		}
	case t.Kind == adapter.ObjectKind:
		v = types.Blank(t).Each(func(i int, _ value.Value) value.Value { return Lenient(tree.Get(t.Fields[i].Name()), t.Fields[i].Type) })
	case !types.IsLeaf(t):
		v = tree.Each(func(i int, child value.Value) value.Value { return Lenient(child, types.Child(t, i)) })
	}
	if t.Kind == adapter.SetKind && v.Kind == value.Tuple {
		v.Kind = value.Set
	}
	v.Secret = v.Secret || tree.Secret
	return v
}

// blockInWrapped reads a block inside a dynamic value, where no member has a type beside it. A member with a secret
// anywhere in it is secret as a whole.
func blockInWrapped(block value.Value, t *adapter.Type) value.Value {
	return types.Blank(t).Each(func(i int, _ value.Value) value.Value {
		member := block.Get(t.Fields[i].Name())
		if !member.Kind.IsCollection() {
			return member
		}
		return value.Value{Kind: member.Kind, Secret: member.HasSecret()}
	})
}

// SortSets returns a JSON tree with its sets in Terraform's order. Whatever does not fit t is left as it is.
func SortSets(tree value.Value, t *adapter.Type) value.Value {
	switch {
	case len(tree.Elems) == 0:
		return tree
	case t.Wrapped || t.Kind == adapter.DynamicKind:
		at := tree.Find("value")
		actual, err := typeFrom(tree.Get("type"), 0)
		if at < 0 || err != nil {
			return tree
		}
		return tree.With(at, SortSets(tree.Elems[at], actual))
	case types.IsLeaf(t):
		return tree
	}
	keys := tree.Keys
	tree = tree.Each(func(i int, child value.Value) value.Value {
		if t.Kind == adapter.ObjectKind && keys != nil {
			i = types.Index(t, keys[i])
		}
		if i < 0 {
			return child
		}
		return SortSets(child, types.Child(t, i))
	})
	if t.Kind != adapter.SetKind || keys != nil || len(tree.Elems) < 2 {
		return tree
	}
	typed := make([]value.Value, len(tree.Elems))
	for i, elem := range tree.Elems {
		var err error
		typed[i], err = conform(elem, t.Elem, true)
		if err != nil {
			return tree
		}
	}
	sorted := make([]value.Value, len(typed))
	for n, i := range value.SetOrder(typed) {
		sorted[n] = tree.Elems[i]
	}
	tree.Elems = sorted
	return tree
}

// conform is the reverse of Describe. With typed, each dynamic value in v stands beside its type, as in JSON.
func conform(v value.Value, t *adapter.Type, typed bool) (value.Value, error) {
	if typed && v.Present() && (t.Wrapped || t.Kind == adapter.DynamicKind) {
		actual, err := typeFrom(v.Get("type"), 0)
		if err != nil {
			return value.Value{}, err
		}
		if v, err = conform(v.Get("value"), actual, true); err != nil {
			return value.Value{}, err
		}
		v = Describe(v, actual)
		typed = false
	}
	keyed := t.Kind == adapter.ObjectKind || t.Kind == adapter.MapKind
	switch {
	case t.Kind == adapter.DynamicKind:
		return v, nil
	case !v.Present():
		return value.Value{Kind: v.Kind}, nil
	case t.Kind == adapter.NumberKind && v.Kind == value.String:
		return value.ParseNumber(v.Text)
	case types.IsLeaf(t) && v.Kind == types.ValueKind(t):
		return v, nil
	case types.IsLeaf(t) || v.Primitive() || keyed != v.Kind.IsKeyed(),
		t.Kind == adapter.TupleKind && len(v.Elems) != len(t.Fields):
		return value.Value{}, misfit(t)
	}
	elems := make([]value.Value, max(len(v.Elems), len(t.Fields)))
	for i, child := range v.Elems {
		at := i
		if t.Kind == adapter.ObjectKind {
			at = types.Index(t, v.Keys[i])
			if at < 0 {
				return value.Value{}, fmt.Errorf("attribute %q is not expected", v.Keys[i])
			}
		}
		var err error
		if elems[at], err = conform(child, types.Child(t, at), typed); err != nil {
			return value.Value{}, err
		}
	}
	return collect(t, v.Keys, elems), nil
}
