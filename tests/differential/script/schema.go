// Package script makes the resources of the differential test: from a seed, a schema and a sequence of
// configurations. The provider and the test each derive them anew, so nothing here may depend on more than the seed.
package script

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"github.com/zclconf/go-cty/cty"
)

// SDK is what serves a resource.
type SDK string

// The servers. Raw has what neither SDK can declare: map and group blocks, tuples, and dynamic values inside blocks.
const (
	SDKv2     SDK = "sdk"
	Framework SDK = "framework"
	Raw       SDK = "raw"
)

// Kind is the kind of a type.
type Kind uint8

// The kinds.
const (
	String Kind = iota
	Number
	Integer
	Bool
	Dynamic
	List
	Set
	Map
	Object
	Tuple
)

// IsPrimitive reports whether k is a string, a number or a bool.
func (k Kind) IsPrimitive() bool { return k == String || k == Number || k == Integer || k == Bool }

// Type is a Terraform type, with the flags of the fields inside it.
type Type struct {
	Kind   Kind
	Elem   *Type
	Fields []*Field
}

// Field is an attribute, a block, or a member of an object or a tuple.
type Field struct {
	// Name is a plural with no underscore, so that Pulumi's name is the same. A tuple's members have Pulumi's.
	Name string
	*Type
	Required, Optional, Computed bool
	// Block and Nested say that the objects inside have flags of their own.
	Block, Group, Nested bool
	// One limits a list or set of blocks to one item, which Pulumi shows without the list.
	One                            bool
	ForceNew, WriteOnly, Sensitive bool
	// Stable keeps a computed value through updates, and Folded has SDKv2 save a string in upper case.
	Stable, Folded bool
	// Misdirected has the provider demand a replacement at a path below f that does not exist.
	Misdirected bool
	// Secret has the Pulumi program pass the value as a secret.
	Secret bool
	// Default is a literal, or cty.NilVal.
	Default cty.Value
}

// Input reports whether a configuration may set f.
func (f *Field) Input() bool { return f.Required || f.Optional }

// Structured reports whether the objects in f have flags of their own.
func (f *Field) Structured() bool { return f.Block || f.Nested }

// Leaf returns what is inside all of t's lists, sets and maps.
func (t *Type) Leaf() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// Implied returns the type of f's values on the wire.
func (f *Field) Implied() cty.Type {
	implied := f.Cty()
	if f.Block && f.Elem != nil && implied.HasDynamicTypes() {
		return cty.DynamicPseudoType
	}
	return implied
}

// Cty returns t without its flags.
func (t *Type) Cty() cty.Type {
	switch t.Kind {
	case List:
		return cty.List(t.Elem.Cty())
	case Set:
		return cty.Set(t.Elem.Cty())
	case Map:
		return cty.Map(t.Elem.Cty())
	case Object, Tuple:
		var ordered []cty.Type
		named := map[string]cty.Type{}
		for _, f := range t.Fields {
			named[f.Name] = f.Implied()
			ordered = append(ordered, f.Implied())
		}
		if t.Kind == Tuple {
			return cty.Tuple(ordered)
		}
		return cty.Object(named)
	}
	return [...]cty.Type{String: cty.String, Number: cty.Number, Integer: cty.Number, Bool: cty.Bool, Dynamic: cty.DynamicPseudoType}[t.Kind]
}

// Resource is a resource type, and what is done to its one instance.
type Resource struct {
	// Name is the Terraform type without the provider's prefix.
	Name string
	SDK  SDK
	*Type
	// Version is the schema version.
	Version int
	// Careless has the provider break its promises now and then.
	Careless bool
	// Identified gives the resource an identity.
	Identified bool
	// Steps has an entry for each of Schedule.
	Steps []Step
}

// New returns the resource of a seed.
func New(seed int) *Resource {
	r := &Resource{SDK: [...]SDK{SDKv2, Framework, Raw}[seed%3]}
	r.Name = fmt.Sprintf("%s%d", r.SDK, seed)
	d := r.Dice("script")
	for {
		r.Type = d.block(place{})
		r.Version = d.IntN(3)
		r.Careless = r.SDK == Raw && d.Chance(15)
		r.Steps = d.steps(r.Type)
		r.Identified = d.Chance(50)
		if r.affordable() {
			return r
		}
	}
}

// Dice makes random choices within what an SDK can do.
type Dice struct {
	*rand.Rand
	sdk SDK
	// served lets values hold what only a provider can make.
	served bool
}

// Dice returns dice that fall the same way for the same resource and occasion.
func (r *Resource) Dice(occasion string) *Dice {
	hash := fnv.New64a()
	hash.Write([]byte(r.Name + occasion))
	return &Dice{Rand: rand.New(rand.NewPCG(hash.Sum64(), 0)), sdk: r.SDK}
}

// Chance is true so many times in a hundred.
func (d *Dice) Chance(percent int) bool { return d.IntN(100) < percent }

func pick[T any](d *Dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// place is where in a schema a field stands, which limits what it can be.
type place struct {
	depth int
	// inAttribute is set in a nested attribute, and readOnly in a computed-only one.
	inSet, inAttribute, inComputed, readOnly bool
	// unified is set where all elements must have one type, and so cannot hold dynamic values.
	unified bool
	// lenient is set in the Framework's single blocks, whose required attributes it demands even of an absent one.
	lenient bool
	// inMapBlock keeps nested attributes out: OpenTofu panics on an empty map of blocks that have them.
	inMapBlock bool
}

const maxDepth = 3

func fieldName(i int) string { return fmt.Sprintf("f%ds", i) }

func (d *Dice) block(at place) *Type {
	t := &Type{Kind: Object}
	for i := range 1 + d.IntN(4) + max(2-2*at.depth, 0) {
		t.Fields = append(t.Fields, d.field(fieldName(i), at))
	}
	return t
}

func (d *Dice) field(name string, at place) *Field {
	f := &Field{Name: name}
	switch roll := d.IntN(100); {
	case at.readOnly || roll < 12:
		f.Computed = true
	case roll < 35:
		f.Optional, f.Computed = true, true
	case roll < 47 && !at.lenient:
		f.Required = true
	default:
		f.Optional = true
	}
	f.ForceNew = f.Input() && d.Chance(10)
	f.Stable = f.Computed && d.Chance(50)
	f.Secret = d.Chance(4)
	if at.depth < maxDepth && d.Chance(45-12*at.depth) {
		d.structure(f, at)
		return f
	}
	f.Type = d.plain(0, !at.unified)
	f.Sensitive = d.Chance(5)
	primitive := f.Kind.IsPrimitive()
	switch {
	case f.Input() && !f.Computed && !at.inSet && !at.inComputed && d.Chance(8) && (primitive || d.sdk != SDKv2 && f.Kind != Set):
		f.WriteOnly = true
		f.ForceNew = f.ForceNew && d.sdk == Raw
	case f.Optional && !f.Computed && d.Chance(20) && (primitive || d.sdk == Raw):
		f.Default = d.present(f.Type)
		f.Computed = d.sdk != SDKv2
	case f.Input() && f.Kind == String && d.sdk == SDKv2:
		f.Folded = d.Chance(20)
	}
	return f
}

// structure makes f a block or a nested attribute.
func (d *Dice) structure(f *Field, at place) {
	var nesting Kind
	switch {
	case d.sdk == SDKv2:
		nesting = pick(d, List, Set)
		f.Block = f.Input()
		f.One = f.Block && d.Chance(35)
	case !at.inMapBlock && (at.inAttribute || !f.Input() || d.Chance(45)):
		nesting = pick(d, Object, List, Set, Map)
		f.Nested = true
	case d.sdk == Framework:
		nesting = pick(d, Object, List, Set)
		f.Block = true
	default:
		nesting = pick(d, Object, Object, List, Set, Map)
		f.Block = true
		f.Group = nesting == Object && d.Chance(50)
		f.One = (nesting == List || nesting == Set) && d.Chance(20)
	}
	if f.Block && d.sdk != SDKv2 {
		f.Optional = true
		f.Required, f.Computed, f.Stable = false, false, false
	}
	at.depth++
	at.inMapBlock = at.inMapBlock || f.Block && nesting == Map
	at.inSet = at.inSet || nesting == Set
	at.inAttribute = at.inAttribute || f.Nested
	at.inComputed = at.inComputed || f.Computed
	at.readOnly = !f.Input()
	at.lenient = at.lenient || d.sdk == Framework && f.Block && nesting == Object
	at.unified = at.unified || nesting == Set || nesting != Object && (f.Nested || d.sdk != Raw)
	f.Type = d.block(at)
	if nesting != Object {
		f.Type = &Type{Kind: nesting, Elem: f.Type}
	}
}

// plain returns the type of a plain attribute.
func (d *Dice) plain(depth int, dynamic bool) *Type {
	switch roll := d.IntN(100); {
	case roll < 45+15*depth || depth == 1 && d.sdk == SDKv2:
		return &Type{Kind: pick(d, String, String, String, Number, Integer, Bool)}
	case dynamic && depth == 0 && d.sdk != SDKv2 && roll < 62:
		return &Type{Kind: Dynamic}
	case d.sdk == SDKv2 || d.Chance(65):
		t := &Type{Kind: pick(d, List, Set, Map), Elem: d.plain(depth+1, false)}
		if d.sdk == SDKv2 && t.Kind == Map && t.Elem.Kind == Bool {
			t.Elem.Kind = String // It panics on an unknown in a map of bools.
		}
		return t
	}
	t := &Type{Kind: Object}
	if d.sdk == Raw && d.Chance(50) {
		t.Kind = Tuple
	}
	for i := range 1 + d.IntN(3) {
		member := &Field{Name: fieldName(i), Optional: true, Type: d.plain(depth+1, false)}
		if t.Kind == Tuple {
			member.Name = fmt.Sprintf("t%d", i)
		}
		t.Fields = append(t.Fields, member)
	}
	return t
}
