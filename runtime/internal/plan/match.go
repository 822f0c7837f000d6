package plan

import (
	"cmp"
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// pairing pairs the elements of two sets by value, in time that grows with their size and no faster.
//
// A wanted element may leave fields open, so it cannot be looked up whole. Its mask says which values it does pin
// down. Candidates are indexed once for each distinct mask, by those values.
type pairing struct {
	have []value.Value
	used []bool
	// deep lets a mask reach into nested objects and lists.
	deep    bool
	indexes map[string]map[string][]int
}

func newPairing(have []value.Value, deep bool) *pairing {
	return &pairing{have: have, used: make([]bool, len(have)), deep: deep, indexes: map[string]map[string][]int{}}
}

// smallSet is the size up to which trying each element is quicker than an index.
const smallSet = 8

// take returns the first unused element that fits want, and uses it up, or returns -1.
func (p *pairing) take(want value.Value, fits func(have value.Value) bool) int {
	if len(p.have) <= smallSet {
		for j := range p.have {
			if !p.used[j] && fits(p.have[j]) {
				p.used[j] = true
				return j
			}
		}
		return -1
	}
	mask := string(p.probe(nil, want, nil, true))
	index, ok := p.indexes[mask]
	if !ok {
		index = map[string][]int{}
		for j := range p.have {
			key := string(p.probe(nil, want, &p.have[j], true))
			index[key] = append(index[key], j)
		}
		p.indexes[mask] = index
	}
	key := string(p.probe(nil, want, &want, true))
	candidates := index[key]
	for len(candidates) > 0 && p.used[candidates[0]] {
		candidates = candidates[1:]
	}
	index[key] = candidates
	for _, j := range candidates {
		if !p.used[j] && fits(p.have[j]) {
			p.used[j] = true
			return j
		}
	}
	return -1
}

// probe appends the values of v at the places that want pins down or, for a nil v, those places.
func (p *pairing) probe(b []byte, want value.Value, v *value.Value, top bool) []byte {
	flat := len(want.Elems) > 0 && !slices.ContainsFunc(want.Elems, func(e value.Value) bool { return !e.Primitive() })
	switch {
	case want.Primitive() || flat && want.Kind != value.Object:
		if v == nil {
			return append(b, '=')
		}
		return append(value.Canonical(*v).AppendKey(b), ';')
	case want.Kind == value.Object && want.Keys == nil && (top || p.deep),
		(want.Kind == value.List || want.Kind == value.Set && len(want.Elems) == 1) && p.deep:
		b = append(b, '(')
		for i := range want.Elems {
			var child *value.Value
			if v != nil {
				child = new(v.At(i))
			}
			if b = p.probe(b, want.Elems[i], child, false); want.Kind == value.List {
				break
			}
		}
		return append(b, ')')
	}
	return append(b, '.')
}

// match returns for each of want the index of the element of have that it describes, or -1.
// Those that pin down the most choose first, so that a vaguer one does not take their element.
func match(want, have []value.Value, t *adapter.Type) []int {
	order, weights := make([]int, len(want)), make([]int, len(want))
	for i := range order {
		order[i], weights[i] = i, weight(want[i])
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	p, pairs := newPairing(have, true), make([]int, len(want))
	for _, i := range order {
		pairs[i] = p.take(want[i], func(have value.Value) bool { return describes(want[i], have, t) })
	}
	return pairs
}

func weight(v value.Value) int {
	if v.Primitive() {
		return 1
	}
	total := 0
	for i := range v.Elems {
		total += weight(v.Elems[i])
	}
	return total
}

// describes reports whether have agrees with all that want states. Nulls, unknowns and empty collections state
// nothing, since providers fill them in.
func describes(want, have value.Value, t *adapter.Type) bool {
	switch {
	case want.Primitive():
		return want.Kind == have.Kind && want.Text == have.Text
	case len(want.Elems) == 0:
		return true
	case want.Kind == value.Set:
		want = value.Canonical(want)
		return len(want.Elems) == len(have.Elems) && !slices.Contains(match(want.Elems, have.Elems, types.Child(t, 0)), -1)
	case len(want.Elems) != len(have.Elems) || !slices.Equal(want.Keys, have.Keys):
		return false
	}
	for i := range want.Elems {
		writeOnly := t.Kind == adapter.ObjectKind && t.Fields[i].Is&adapter.WriteOnly != 0
		if !writeOnly && !describes(want.Elems[i], have.Elems[i], types.Child(t, i)) {
			return false
		}
	}
	return true
}

// counterparts returns for each child of v the index of the same child in other, or -1: by key in a map, by value
// in a set, and by position otherwise. In a set, v does the describing.
func counterparts(v, other value.Value, t *adapter.Type) []int {
	if v.Kind == value.Set || other.Kind == value.Set {
		return match(v.Elems, other.Elems, types.Child(t, 0))
	}
	pairs := make([]int, len(v.Elems))
	for i := range pairs {
		if pairs[i] = i; v.Keys != nil {
			pairs[i] = other.Find(v.Keys[i])
		} else if i >= len(other.Elems) || other.Keys != nil {
			pairs[i] = -1
		}
	}
	return pairs
}

// invert turns pairs round. The other side has n elements.
func invert(pairs []int, n int) []int {
	inverse := slices.Repeat([]int{-1}, n)
	for i, j := range pairs {
		if j >= 0 {
			inverse[j] = i
		}
	}
	return inverse
}

// pairLeftover pairs the one element that is left on each side, if that is what is left.
func pairLeftover(pairs []int, n int) []int {
	inverse := invert(pairs, n)
	i, j := slices.Index(pairs, -1), slices.Index(inverse, -1)
	if i >= 0 && j >= 0 && !slices.Contains(pairs[i+1:], -1) && !slices.Contains(inverse[j+1:], -1) {
		pairs[i] = j
	}
	return pairs
}
