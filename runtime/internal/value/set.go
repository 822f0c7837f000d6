package value

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
)

// SetOf returns the canonical set of elems, whose own sets must be canonical: known duplicates are merged, and
// the order is OpenTofu's. The order has no meaning, yet providers pair elements by it.
func SetOf(elems []Value) Value {
	if len(elems) < 2 {
		return Value{Kind: Set, Elems: elems}
	}
	keys := make([][]byte, len(elems))
	for i := range elems {
		if elems[i].Kind >= List {
			keys[i] = elems[i].AppendKey(nil)
		}
	}
	order := sortedOrder(len(elems), func(a, b int) int {
		if keys[a] != nil && keys[b] != nil {
			return bytes.Compare(keys[a], keys[b])
		}
		return compareLeaves(&elems[a], &elems[b])
	})
	sorted := make([]Value, 0, len(elems))
	for _, i := range order {
		if last := len(sorted) - 1; last >= 0 && Equal(sorted[last], elems[i]) {
			sorted[last].Secret = sorted[last].Secret || elems[i].HasSecret()
			continue
		}
		sorted = append(sorted, elems[i])
	}
	return Value{Kind: Set, Elems: sorted}
}

// compareLeaves puts values first, then unknowns, then nulls.
func compareLeaves(a, b *Value) int {
	switch {
	case a.Kind != b.Kind || !a.Present():
		return cmp.Compare(b.Kind, a.Kind)
	case a.Kind != Number:
		return strings.Compare(a.Text, b.Text)
	}
	if c := cmp.Compare(a.Float64(), b.Float64()); c != 0 {
		return c
	}
	return a.Big().Cmp(b.Big())
}

// Canonical returns v with every set in it canonical.
func Canonical(v Value) Value {
	v = v.Each(func(_ int, child Value) Value { return Canonical(child) })
	if v.Kind == Set {
		v.Elems = SetOf(v.Elems).Elems
	}
	return v
}

// AppendKey appends a text that identical values share, and that sorts as OpenTofu sorts set elements.
func (v Value) AppendKey(key []byte) []byte {
	brackets := "<>"
	switch v.Kind {
	case Null:
		return append(key, '~')
	case Unknown:
		return append(key, '?')
	case String:
		return strconv.AppendQuote(key, v.Text)
	case Bool:
		return append(key, v.Text[0]-'a'+'A')
	case Number:
		// OpenTofu sorts by ten digits. The rest only breaks ties.
		key = strconv.AppendFloat(key, v.Float64(), 'g', 10, 64)
		if len(v.Text) > 10 {
			key = append(append(key, ';'), v.Text...)
		}
		return key
	case List, Set:
		brackets = "[]"
	case Map:
		brackets = "{}"
	}
	key = append(key, brackets[0])
	for i := range v.Elems {
		if v.Kind == Map {
			key = append(strconv.AppendQuote(key, v.Keys[i]), ':')
		}
		key = append(v.Elems[i].AppendKey(key), ';')
	}
	return append(key, brackets[1])
}
