package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
)

// Objects of different shapes can have one Pulumi type, which has the properties of them all. That is how a type comes to
// be recursive: Terraform's schema has no recursion, and repeats such an object to some depth.

// group returns the shallowest object that has o's type.
func (o *Object) group() *Object {
	for o.first != nil {
		o = o.first
	}
	return o
}

// shareTypes joins the objects that the settings give one name, or that an adopted package had under one.
func (b *builder) shareTypes(objects []placed) {
	s := sharing{builder: b, placed: map[*Object]placed{}, order: map[*Object]int{}, fields: map[*Object]map[string]*Field{}}
	for i, o := range objects {
		s.placed[o.Object] = o
		s.order[o.Object] = i
	}
	first := map[string]placed{}
	for _, o := range objects {
		if o.given == "" || o.hidden {
			continue
		}
		token := b.typeToken(o.entry, o.given)
		if other, shared := first[token.key()]; !shared {
			first[token.key()] = o
		} else if b.typeToken(other.entry, other.given) != token || !s.tryJoin(other.Object, o.Object) {
			b.clash(fmt.Sprintf("%s also names the type of %q in %s, which differs", token.Name(), other.Path, other.entry),
				o.entry.at("properties", o.Path, "typeName"), token.Name()+"Other")
		}
	}
	for _, o := range objects {
		token := b.pinnedToken(o)
		if token == "" || !o.entry.pinned.Adopted {
			continue
		}
		if other, shared := first[token.key()]; !shared {
			first[token.key()] = o
		} else if other.given == "" {
			s.tryJoin(other.Object, o.Object) // One that no longer fits gets a name of its own.
		}
	}
}

type sharing struct {
	*builder
	placed map[*Object]placed
	order  map[*Object]int
	// fields has, for each group, a field of each Pulumi name.
	fields map[*Object]map[string]*Field
	// undo reverses the join in hand.
	undo []func()
}

// tryJoin gives two objects one type, and so too the objects in their properties. It does nothing if any cannot be.
func (s *sharing) tryJoin(a, b *Object) bool {
	s.undo = nil
	if s.join(a, b) {
		return true
	}
	for _, step := range slices.Backward(s.undo) {
		step()
	}
	return false
}

func (s *sharing) join(a, b *Object) bool {
	a, b = a.group(), b.group()
	if a == b {
		return true
	}
	// An object that the settings name leads, and else the shallower.
	if cmp.Or(compareBools(b.given != "", a.given != ""), s.order[a]-s.order[b]) > 0 {
		a, b = b, a
	}
	if a.Tuple != b.Tuple || b.given != "" && s.typeToken(s.placed[a].entry, a.given) != s.typeToken(s.placed[b].entry, b.given) {
		return false
	}
	ours, theirs := s.fieldsOf(a), s.fieldsOf(b)
	b.first = a
	s.undo = append(s.undo, func() { b.first = nil })
	var nested [][2]*Object
	for _, name := range sortedKeys(theirs) {
		f, other := theirs[name], ours[name]
		switch {
		case other == nil:
			ours[name] = f
			s.undo = append(s.undo, func() { delete(ours, name) })
		case outline(f) != outline(other):
			return false
		case f.Type.Leaf().Object != nil:
			nested = append(nested, [2]*Object{other.Type.Leaf().Object, f.Type.Leaf().Object})
		}
	}
	return !slices.ContainsFunc(nested, func(pair [2]*Object) bool { return !s.join(pair[0], pair[1]) })
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (s *sharing) fieldsOf(o *Object) map[string]*Field {
	if s.fields[o] == nil {
		s.fields[o] = map[string]*Field{}
		for _, f := range o.Fields {
			if f.IsProperty() {
				s.fields[o][f.Pulumi] = f
			}
		}
	}
	return s.fields[o]
}

// outline is a field's Pulumi type, without the name of its object.
func outline(f *Field) lock.Type {
	return lockType(f, func(*Object) string { return "" }).Shown() + lock.Type(fmt.Sprint(f.Enum, f.Accepts))
}
