package adapter

import (
	"reflect"

	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

type (
	// List is a list of values of type E.
	List[E any] Value
	// Set is a set of values of type E.
	Set[E any] Value
	// Map is a map from strings to values of type E.
	Map[E any] Value
	// Object is a nested block, nested attribute or object, whose members are those of the generated struct T.
	Object[T any] Value
	// Tuple is a tuple, whose elements are the members of the generated struct T.
	Tuple[T any] Value
)

// Fielder is a pointer to a generated struct. Only generated code implements it.
type Fielder interface {
	// Fields appends the struct's values in the encoder's order.
	Fields(dst []*Value) []*Value
}

// Struct ties a generated struct to its pointer type. Go infers it.
type Struct[T any] interface {
	*T
	Fielder
}

// ListOf returns a list of items.
func ListOf[E Typed](items ...E) List[E] { return List[E]{link.Wrap(sequence(value.List, items))} }

// Items returns the items of a list. A null or unknown list has none.
func Items[E Typed](l List[E]) []E { return children[E](tree(l)) }

// First returns the members of the first object in a list, which is how most single blocks are declared. They are all
// null if there is no such object.
func First[T any, P Struct[T]](l List[Object[T]]) (members T) {
	unpack(P(&members), link.Unwrap(l.Opaque).At(0))
	return members
}

// SetOf returns a set of members.
func SetOf[E Typed](members ...E) Set[E] { return Set[E]{link.Wrap(sequence(value.Set, members))} }

// Members returns the members of a set. A null or unknown set has none.
func Members[E Typed](s Set[E]) []E { return children[E](tree(s)) }

// FirstMember is [First] for a set.
func FirstMember[T any, P Struct[T]](s Set[Object[T]]) T { return First[T, P](List[Object[T]](s)) }

// MapOf returns a map of entries.
func MapOf[E Typed](entries map[string]E) Map[E] {
	keys := make([]string, 0, len(entries))
	elems := make([]value.Value, 0, len(entries))
	for key, elem := range entries {
		keys = append(keys, value.Normal(key))
		elems = append(elems, tree(elem))
	}
	return Map[E]{link.Wrap(value.Keyed(value.Map, keys, elems))}
}

// Entries returns a copy of a map's entries. A null or unknown map has none.
func Entries[E Typed](m Map[E]) map[string]E {
	entries := make(map[string]E, len(tree(m).Keys))
	for i, key := range tree(m).Keys {
		entries[key] = typed[E](tree(m).At(i))
	}
	return entries
}

// At returns the entry under a key, or null if there is none.
func (m Map[E]) At(key string) E {
	entry := Value{link.Wrap(link.Unwrap(m.Opaque).Get(value.Normal(key)))}
	// The compiler does not know that E is a value type, since Map does not constrain it.
	return reflect.ValueOf(entry).Convert(reflect.TypeFor[E]()).Interface().(E)
}

// ObjectOf returns an object with the values of members.
func ObjectOf[T any, P Struct[T]](members T) Object[T] {
	return Object[T]{link.Wrap(pack(P(&members)))}
}

// Attributes returns a copy of an object's members. Those of a null or unknown object are null.
func Attributes[T any, P Struct[T]](o Object[T]) (members T) {
	unpack(P(&members), tree(o))
	return members
}

// TupleOf returns a tuple with the values of elements.
func TupleOf[T any, P Struct[T]](elements T) Tuple[T] {
	v := pack(P(&elements))
	v.Kind = value.Tuple
	return Tuple[T]{link.Wrap(v)}
}

// Elements returns a copy of a tuple's elements. Those of a null or unknown tuple are null.
func Elements[T any, P Struct[T]](t Tuple[T]) T { return Attributes[T, P](Object[T](t)) }

func sequence[E Typed](kind value.Kind, items []E) value.Value {
	v := value.Value{Kind: kind, Elems: make([]value.Value, len(items))}
	for i, item := range items {
		v.Elems[i] = tree(item)
	}
	return v
}

func children[E Typed](v value.Value) []E {
	items := make([]E, len(v.Elems))
	for i := range items {
		items[i] = typed[E](v.At(i))
	}
	return items
}

func pack(from Fielder) value.Value {
	fields := from.Fields(nil)
	v := value.Value{Kind: value.Object, Elems: make([]value.Value, len(fields))}
	for i, field := range fields {
		v.Elems[i] = tree(*field)
	}
	return v
}

func unpack(into Fielder, v value.Value) {
	for i, field := range into.Fields(nil) {
		*field = typed[Value](v.At(i))
	}
}
