// Package pairing finds the same element in two copies of a collection. A set's elements have no place, and a provider
// fills in their fields, so they are paired by the values that both copies must share.
//
// A pairing is a slice that has, for each element of one copy, the index of its partner in the other, or -1.
package pairing

import (
	"cmp"
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Match pairs each of want with the element of have that it [Describes].
// Those that state the most choose first, so that a vaguer one does not take their element.
func Match(want, have []value.Value, t *adapter.Type) []int {
	order := make([]int, len(want))
	stated := make([]int, len(want))
	for i := range want {
		order[i] = i
		want[i].Leaves(func(value.Value) { stated[i]++ })
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(stated[b], stated[a]) })
	candidates := ByLeaves(want, have, t)
	pairs := make([]int, len(want))
	for _, i := range order {
		pairs[i] = candidates.Take(i, func(j int) bool { return Describes(want[i], have[j], t) })
	}
	return pairs
}

// Describes reports whether have agrees with all that want states. Nulls, unknowns and empty collections state
// nothing, since providers fill them in.
func Describes(want, have value.Value, t *adapter.Type) bool {
	switch {
	case want.Primitive():
		return want.Kind == have.Kind && want.Text == have.Text
	case len(want.Elems) == 0:
		return true
	case want.Kind == value.Set:
		want = value.Canonical(want)
		return len(want.Elems) == len(have.Elems) && !slices.Contains(Match(want.Elems, have.Elems, types.Child(t, 0)), -1)
	case len(want.Elems) != len(have.Elems) || !slices.Equal(want.Keys, have.Keys):
		return false
	}
	for i := range want.Elems {
		isWriteOnly := types.FlagsAt(t, i)&adapter.WriteOnly != 0
		if !isWriteOnly && !Describes(want.Elems[i], have.Elems[i], types.Child(t, i)) {
			return false
		}
	}
	return true
}

// Children pairs the children of v with those of other: by key in a map, by value in a set, and by position otherwise.
// In a set, v does the describing.
func Children(v, other value.Value, t *adapter.Type) []int {
	if v.Kind == value.Set || other.Kind == value.Set {
		return Match(v.Elems, other.Elems, types.Child(t, 0))
	}
	pairs := make([]int, len(v.Elems))
	for i := range pairs {
		switch {
		case v.Keys != nil:
			pairs[i] = other.Find(v.Keys[i])
		case i < len(other.Elems) && other.Keys == nil:
			pairs[i] = i
		default:
			pairs[i] = -1
		}
	}
	return pairs
}

// Invert returns a pairing as the other copy, which has n elements, sees it.
func Invert(pairs []int, n int) []int {
	inverse := slices.Repeat([]int{-1}, n)
	for i, j := range pairs {
		if j >= 0 {
			inverse[j] = i
		}
	}
	return inverse
}

// WithLeftover also pairs the unpaired elements, if each copy has exactly one. The other copy has n elements.
func WithLeftover(pairs []int, n int) []int {
	inverse := Invert(pairs, n)
	i := slices.Index(pairs, -1)
	j := slices.Index(inverse, -1)
	if i >= 0 && j >= 0 && !slices.Contains(pairs[i+1:], -1) && !slices.Contains(inverse[j+1:], -1) {
		pairs[i] = j
	}
	return pairs
}

// InOrderOf returns v with its sets in the order that they have in like, for people to read.
// Elements that like lacks take the places left over.
func InOrderOf(v, like value.Value, t *adapter.Type) value.Value {
	if len(v.Elems) == 0 || len(like.Elems) == 0 || t.Kind == adapter.DynamicKind {
		return v
	}
	sources := Children(like, v, t)
	places := Invert(sources, len(v.Elems))
	v = v.Each(func(i int, child value.Value) value.Value {
		return InOrderOf(child, like.At(places[i]), types.Child(t, i))
	})
	if v.Kind != value.Set {
		return v
	}
	var unpaired []value.Value
	for i, place := range places {
		if place < 0 {
			unpaired = append(unpaired, v.Elems[i])
		}
	}
	ordered := make([]value.Value, 0, len(v.Elems))
	for _, i := range sources {
		switch {
		case i >= 0:
			ordered = append(ordered, v.Elems[i])
		case len(unpaired) > 0:
			ordered = append(ordered, unpaired[0])
			unpaired = unpaired[1:]
		}
	}
	v.Elems = slices.Concat(ordered, unpaired)
	return v
}
