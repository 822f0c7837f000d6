package script

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A literal is a value as a program writes it. Lists and sets are tuples, in the program's order and with its
// duplicates. Maps, objects and the schema's tuples are objects. Nulls and unknowns have no type.

// Null is the null of literals.
var Null = cty.NullVal(cty.DynamicPseudoType)

// Accented is a string that cty holds in normal form C. Programs and the provider send it as Decomposed.
const (
	Accented   = "\u00e9"
	Decomposed = "e\u0301"
)

// The pools are small so that values collide.
var (
	texts = []string{"a", "b", "c", "A", "", "0", "true", Accented, "two words", "\"<q>\"\\\n", "日本", "${x}"}
	keys  = []string{"a", "b", "k", "snake_case", "camelCase", "0", "\u00fc", `q"`, "a.b"}
	whole = []string{"0", "1", "2", "10", "-3", "4294967296"}
	// A Pulumi number holds each of the first; the rest reach a plugin as strings.
	fractions = []string{"0.5", "0.1", "-2.75", "3.14159", "1e-7", "1e21"}
	precise   = []string{"9007199254740993", "18446744073709551616", "0.1000000000000000000001", "-9223372036854775809"}
)

// Literal returns a value that a configuration may give f.
func (d *Dice) Literal(f *Field) cty.Value {
	if !f.Input() && !d.served || !f.Required && d.Chance(35) {
		return Null
	}
	v := d.present(f.Type)
	for f.Block && f.Elem != nil && (f.Required && v.LengthInt() == 0 || f.One && v.LengthInt() > 1) {
		v = d.present(f.Type)
	}
	return v
}

// Served returns a value that a provider may give f.
func (d *Dice) Served(f *Field) cty.Value {
	served := &Dice{Rand: d.Rand, sdk: d.sdk, served: true}
	if f.Kind == Dynamic && d.Chance(50) {
		f = &Field{Type: d.plain(0, false)} // Lists, sets, maps and typed nulls, which no literal holds.
	}
	return Typed(served.Literal(f), f)
}

func (d *Dice) present(t *Type) cty.Value {
	switch t.Kind {
	case String:
		return cty.StringVal(pick(d, texts...))
	case Integer:
		return cty.MustParseNumberVal(pick(d, whole...))
	case Number:
		return cty.MustParseNumberVal(pick(d, pick(d, whole, fractions, fractions, precise)...))
	case Bool:
		return cty.BoolVal(d.Chance(50))
	case Dynamic:
		return d.untyped(0)
	case List, Set:
		elems := make([]cty.Value, d.IntN(4))
		for i := range elems {
			elems[i] = d.element(t.Elem)
		}
		return cty.TupleVal(elems)
	}
	members := map[string]cty.Value{}
	for _, f := range t.Fields {
		members[f.Name] = d.Literal(f)
	}
	for n := d.IntN(4); t.Kind == Map && n > 0; n-- {
		members[d.key()] = d.element(t.Elem)
	}
	return cty.ObjectVal(members)
}

func (d *Dice) key() string {
	if d.sdk == SDKv2 {
		return pick(d, keys[:len(keys)-1]...) // It panics on some keys with a dot.
	}
	return pick(d, keys...)
}

func (d *Dice) element(t *Type) cty.Value {
	if t.Kind != Object && d.sdk != SDKv2 && d.Chance(6) {
		return Null
	}
	return d.present(t)
}

func (d *Dice) untyped(depth int) cty.Value {
	switch roll := d.IntN(100); {
	case depth > 0 && roll < 10:
		return Null
	case roll < 15+10*depth:
		return cty.MustParseNumberVal(pick(d, pick(d, whole, fractions)...))
	case roll < 45+25*depth:
		return d.present(&Type{Kind: pick(d, String, String, Bool)})
	}
	members := map[string]cty.Value{}
	for range d.IntN(4) {
		members[d.key()] = d.untyped(depth + 1)
	}
	if d.Chance(50) {
		return cty.ObjectVal(members)
	}
	return cty.TupleVal(inOrder(members))
}

func inOrder(members map[string]cty.Value) (elems []cty.Value) {
	for _, key := range slices.Sorted(maps.Keys(members)) {
		elems = append(elems, members[key])
	}
	return elems
}

// Typed returns a known literal as a value of f.
func Typed(v cty.Value, f *Field) cty.Value {
	switch {
	case f.Kind == Dynamic:
		return v
	case v.IsNull() && f.Group:
		return Typed(cty.EmptyObjectVal, f)
	case v.IsNull() && (!f.Block || f.Elem == nil):
		return cty.NullVal(f.Implied())
	case f.Kind < Dynamic:
		return v
	case f.Elem == nil:
		members := map[string]cty.Value{}
		for _, member := range f.Fields {
			given, ok := v.AsValueMap()[member.Name]
			if !ok {
				given = Null
			}
			members[member.Name] = Typed(given, member)
		}
		if f.Kind == Tuple {
			return cty.TupleVal(inOrder(members))
		}
		return cty.ObjectVal(members)
	}
	return collect(v, f, func(elem cty.Value) cty.Value { return Typed(elem, &Field{Type: f.Elem}) })
}

// collect returns a collection of f's type with what each makes of v's elements.
func collect(v cty.Value, f *Field, each func(cty.Value) cty.Value) cty.Value {
	var elems []cty.Value
	members := map[string]cty.Value{}
	if !v.IsNull() {
		for key, elem := range v.Elements() {
			elems = append(elems, each(elem))
			if f.Kind == Map {
				members[key.AsString()] = elems[len(elems)-1]
			}
		}
	}
	switch wrapped := f.Implied() == cty.DynamicPseudoType; {
	case wrapped && f.Kind == Map:
		return cty.ObjectVal(members)
	case wrapped:
		return cty.TupleVal(elems)
	case len(elems) == 0:
		return map[Kind]func(cty.Type) cty.Value{List: cty.ListValEmpty, Set: cty.SetValEmpty, Map: cty.MapValEmpty}[f.Kind](f.Elem.Cty())
	case f.Kind == Map:
		return cty.MapVal(members)
	case f.Kind == Set:
		return cty.SetVal(elems)
	}
	return cty.ListVal(elems)
}

// Rewrite returns an object of type t with each field, at any depth of blocks and nested attributes, replaced by
// what change makes of it. Outer fields come first.
func Rewrite(v cty.Value, t *Type, change func(*Field, cty.Value) cty.Value) cty.Value {
	if v.IsNull() || !v.IsKnown() {
		return v
	}
	members := v.AsValueMap()
	for _, f := range t.Fields {
		member := change(f, members[f.Name])
		switch {
		case !f.Structured() || member.IsNull() || !member.IsKnown():
		case f.Elem == nil:
			member = Rewrite(member, f.Type, change)
		default:
			member = collect(member, f, func(elem cty.Value) cty.Value { return Rewrite(elem, f.Elem, change) })
		}
		members[f.Name] = member
	}
	return cty.ObjectVal(members)
}
