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
	sorted := make([]Value, 0, len(elems))
	for _, i := range SetOrder(elems) {
		if last := len(sorted) - 1; last >= 0 && Equal(sorted[last], elems[i]) {
			sorted[last].Secret = sorted[last].Secret || elems[i].HasSecret()
			continue
		}
		sorted = append(sorted, elems[i])
	}
	return Value{Kind: Set, Elems: sorted}
}

// SetOrder returns the indexes of elems in the order of a set.
func SetOrder(elems []Value) []int {
	keys := make([][]byte, len(elems))
	for i := range elems {
		if elems[i].Kind.IsCollection() {
			keys[i] = elems[i].appendKey(nil, false)
		}
	}
	return sortedOrder(len(elems), func(a, b int) int {
		if keys[a] == nil || keys[b] == nil {
			return compareLeaves(&elems[a], &elems[b])
		}
		if c := bytes.Compare(keys[a], keys[b]); c != 0 {
			return c
		}
		return bytes.Compare(elems[a].AppendKey(nil), elems[b].AppendKey(nil))
	})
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

// AppendKey appends a text that identical values share.
func (v Value) AppendKey(key []byte) []byte { return v.appendKey(key, true) }

// appendKey appends the text by which OpenTofu sorts set elements. That has ten digits of a number, and exact adds the rest.
func (v Value) appendKey(key []byte, exact bool) []byte {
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
		key = strconv.AppendFloat(key, v.Float64(), 'g', 10, 64)
		if exact && len(v.Text) > 10 {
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
		key = append(v.Elems[i].appendKey(key, exact), ';')
	}
	return append(key, brackets[1])
}
