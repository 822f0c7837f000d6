// Package value is the tree in which the runtime holds a Terraform value.
//
// Values are immutable once built: code that changes one copies the nodes on the way to the change.
package value

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Kind says what a node holds.
type Kind uint8

// The kinds. Null comes first so that the zero Value is null.
const (
	Null Kind = iota
	Unknown
	String
	Number
	Bool
	List
	Set
	Tuple
	Map
	Object
)

// IsSequence reports whether k is a list, a set or a tuple.
func (k Kind) IsSequence() bool { return k == List || k == Set || k == Tuple }

// IsKeyed reports whether k is a map or an object.
func (k Kind) IsKeyed() bool { return k == Map || k == Object }

// IsCollection reports whether a value of kind k has children.
func (k Kind) IsCollection() bool { return k.IsSequence() || k.IsKeyed() }

// Value is one node of a tree.
type Value struct {
	Kind Kind
	// Secret covers the node and everything below it.
	Secret bool
	// Binary marks a number that a provider sent as a float64, so that it goes back as one.
	Binary bool
	// Text is a string, a number in plain decimal, or "true" or "false". Inside a dynamic value, a null, an
	// unknown or an empty collection keeps its Terraform type here as JSON, since nothing else shows it.
	Text string
	// Elems are the children. An object of the schema has one for each field of its encoder.
	Elems []Value
	// Keys name the children of a map, or of an object inside a dynamic value. They are sorted.
	Keys []string
}

// Str returns s as Terraform holds it: valid UTF-8 in normal form C.
func Str(s string) Value { return Value{Kind: String, Text: Normal(s)} }

// Normal returns s as valid UTF-8 in normal form C.
func Normal(s string) string {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return norm.NFC.String(strings.ToValidUTF8(s, "\uFFFD"))
		}
	}
	return s
}

// Boolean returns b as a value.
func Boolean(b bool) Value {
	if b {
		return Value{Kind: Bool, Text: "true"}
	}
	return Value{Kind: Bool, Text: "false"}
}

// Keyed returns a map, or an object of a dynamic value. It takes over both slices and sorts them by key.
// Of equal keys the last wins.
func Keyed(kind Kind, keys []string, elems []Value) Value {
	ascending := true
	for i := 1; i < len(keys) && ascending; i++ {
		ascending = keys[i-1] < keys[i]
	}
	if ascending {
		return Value{Kind: kind, Keys: keys, Elems: elems}
	}
	order := sortedOrder(len(keys), func(a, b int) int { return strings.Compare(keys[a], keys[b]) })
	v := Value{Kind: kind, Keys: make([]string, 0, len(keys)), Elems: make([]Value, 0, len(keys))}
	for n, i := range order {
		if n+1 == len(order) || keys[order[n+1]] != keys[i] {
			v.Keys = append(v.Keys, keys[i])
			v.Elems = append(v.Elems, elems[i])
		}
	}
	return v
}

// sortedOrder returns the indexes below n, stably sorted.
func sortedOrder(n int, compare func(a, b int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		if c := compare(a, b); c != 0 {
			return c
		}
		return a - b
	})
	return order
}

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.Kind == Null }

// Present reports whether v is neither null nor unknown.
func (v Value) Present() bool { return v.Kind != Null && v.Kind != Unknown }

// Primitive reports whether v is a string, a number or a bool.
func (v Value) Primitive() bool { return v.Kind == String || v.Kind == Number || v.Kind == Bool }

// Empty reports whether v is null or a collection with no elements.
func (v Value) Empty() bool { return v.Kind == Null || v.Kind.IsCollection() && len(v.Elems) == 0 }

// Zero reports whether v is empty, "", 0 or false, which SDKv2 does not tell from null.
func (v Value) Zero() bool {
	return v.Empty() || v.Kind == String && v.Text == "" || v.Kind == Number && v.Text == "0" || v.Kind == Bool && v.Text == "false"
}

// At returns child i, or null if there is none. The child of a secret is secret.
func (v Value) At(i int) Value {
	if i < 0 || i >= len(v.Elems) {
		return Value{}
	}
	child := v.Elems[i]
	child.Secret = child.Secret || v.Secret
	return child
}

// Find returns the index of a key, or -1.
func (v Value) Find(key string) int {
	if i, ok := slices.BinarySearch(v.Keys, key); ok {
		return i
	}
	return -1
}

// Get returns the child under a key, or null if there is none.
func (v Value) Get(key string) Value { return v.At(v.Find(key)) }

// With returns v with child i replaced.
func (v Value) With(i int, child Value) Value {
	v.Elems = slices.Clone(v.Elems)
	v.Elems[i] = child
	return v
}

// Each returns v with every child replaced by what f makes of it.
func (v Value) Each(f func(i int, child Value) Value) Value {
	if len(v.Elems) == 0 {
		return v
	}
	elems := make([]Value, len(v.Elems))
	for i, child := range v.Elems {
		elems[i] = f(i, child)
	}
	v.Elems = elems
	return v
}

// Known reports whether nothing in v is unknown.
func (v Value) Known() bool {
	for i := range v.Elems {
		if !v.Elems[i].Known() {
			return false
		}
	}
	return v.Kind != Unknown
}

// HasSecret reports whether anything in v is secret.
func (v Value) HasSecret() bool {
	for i := range v.Elems {
		if v.Elems[i].HasSecret() {
			return true
		}
	}
	return v.Secret && v.Kind != Null
}

// Leaves calls f with every string, number and bool in v. One that stands below a secret is secret.
func (v Value) Leaves(f func(leaf Value)) {
	if v.Primitive() {
		f(v)
	}
	for i := range v.Elems {
		v.At(i).Leaves(f)
	}
}

// Equal reports whether a and b are wholly known and the same, secrecy aside. Sets must be canonical.
func Equal(a, b Value) bool { return same(&a, &b, false) }

// Identical is Equal, except that an unknown is the same as an unknown.
func Identical(a, b Value) bool { return same(&a, &b, true) }

func same(a, b *Value, unknowns bool) bool {
	switch {
	case a.Kind != b.Kind || len(a.Elems) != len(b.Elems):
		return false
	case a.Kind == Unknown:
		return unknowns
	case a.Primitive():
		return a.Text == b.Text
	}
	for i := range a.Elems {
		if !same(&a.Elems[i], &b.Elems[i], unknowns) {
			return false
		}
	}
	return slices.Equal(a.Keys, b.Keys)
}
