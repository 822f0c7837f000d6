package adapter

import "github.com/tfadapt/tfadapt/runtime/internal/value"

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

// Fielder is a pointer to a generated struct.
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
func ListOf[E Typed](items ...E) List[E] { return List[E]{sequence(value.List, items)} }

// Items returns the items of a list. A null or unknown list has none.
func Items[E Typed](l List[E]) []E { return children[E](l.v) }

// SetOf returns a set of members.
func SetOf[E Typed](members ...E) Set[E] { return Set[E]{sequence(value.Set, members)} }

// Members returns the members of a set. A null or unknown set has none.
func Members[E Typed](s Set[E]) []E { return children[E](s.v) }

// MapOf returns a map of entries.
func MapOf[E Typed](entries map[string]E) Map[E] {
	keys, elems := make([]string, 0, len(entries)), make([]value.Value, 0, len(entries))
	for key, elem := range entries {
		keys, elems = append(keys, value.Normal(key)), append(elems, Value(elem).v)
	}
	return Map[E]{value.Keyed(value.Map, keys, elems)}
}

// Entries returns a copy of a map's entries. A null or unknown map has none.
func Entries[E Typed](m Map[E]) map[string]E {
	entries := make(map[string]E, len(m.v.Keys))
	for i, key := range m.v.Keys {
		entries[key] = E(Value{m.v.At(i)})
	}
	return entries
}

// ObjectOf returns an object with the values of members.
func ObjectOf[T any, P Struct[T]](members T) Object[T] { return Object[T]{pack(P(&members))} }

// Attributes returns a copy of an object's members. Those of a null or unknown object are null.
func Attributes[T any, P Struct[T]](o Object[T]) (members T) {
	unpack(P(&members), o.v)
	return members
}

// TupleOf returns a tuple with the values of elements.
func TupleOf[T any, P Struct[T]](elements T) Tuple[T] {
	v := pack(P(&elements))
	v.Kind = value.Tuple
	return Tuple[T]{v}
}

// Elements returns a copy of a tuple's elements. Those of a null or unknown tuple are null.
func Elements[T any, P Struct[T]](t Tuple[T]) T { return Attributes[T, P](Object[T](t)) }

func sequence[E Typed](kind value.Kind, items []E) value.Value {
	v := value.Value{Kind: kind, Elems: make([]value.Value, len(items))}
	for i, item := range items {
		v.Elems[i] = Value(item).v
	}
	return v
}

func children[E Typed](v value.Value) []E {
	items := make([]E, len(v.Elems))
	for i := range items {
		items[i] = E(Value{v.At(i)})
	}
	return items
}

func pack(from Fielder) value.Value {
	fields := from.Fields(nil)
	v := value.Value{Kind: value.Object, Elems: make([]value.Value, len(fields))}
	for i, field := range fields {
		v.Elems[i] = field.v
	}
	return v
}

func unpack(into Fielder, v value.Value) {
	for i, field := range into.Fields(nil) {
		field.v = v.At(i)
	}
}
