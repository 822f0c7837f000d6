package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A type name is shortened past maxTypeName, and abbreviated past longestTypeName. That leaves SDKs room for their
// suffixes within the limits on file names.
const (
	maxTypeName     = 100
	longestTypeName = 115
)

// placed is a nested object and its entry.
type placed struct {
	*Object
	entry *Entry
	depth int
}

// collect lists the nested objects of e, shallowest first, and notes where each first stands.
func collect(e *Entry) (queue []placed) {
	visit := func(parent *Object, prefix string, depth int) {
		for _, f := range parent.Fields {
			if o := f.Type.Leaf().Object; o != nil && o.parent == nil {
				o.parent = parent
				o.holder = f
				o.Path = prefix + f.Name
				queue = append(queue, placed{o, e, depth})
				e.Nested = append(e.Nested, o)
			}
		}
	}
	for _, root := range []struct {
		*Object
		prefix, suffix string
	}{{e.Object, "", ""}, {e.Query, "list:", "ListQuery"}, {e.Result, "result:", "Result"}, {e.Identity, "identity:", "ResourceIdentity"}} {
		if root.Object != nil {
			root.name = e.Token.Name() + root.suffix
			visit(root.Object, root.prefix, 1)
		}
	}
	for i := 0; i < len(queue); i++ { //nolint:intrange // The queue grows.
		visit(queue[i].Object, queue[i].Path+".", queue[i].depth+1)
	}
	return queue
}

// typeToken returns the token of a type that the settings or the lock name.
func (p *Package) typeToken(e *Entry, name string) Token {
	if strings.Contains(name, ":") {
		return Token(name)
	}
	return p.token(e.Token.Module(), name, name)
}

// nameTypes gives out type tokens: first those from the settings, then the lock's, then the rest. Of two types that
// want one name, the shallower has it.
func (b *builder) nameTypes() {
	var objects []placed
	for _, e := range b.all() {
		objects = append(objects, collect(e)...)
	}
	slices.SortStableFunc(objects, func(a, b placed) int { return a.depth - b.depth })
	taken := map[string]bool{}
	for token := range b.extraTypes {
		taken[Token(token).key()] = true
	}
	claim := func(o placed, token Token) {
		o.Token = token
		o.name = token.Name()
		taken[token.key()] = true
	}
	b.shareTypes(objects)
	for _, o := range objects {
		if o.given != "" && !o.hidden {
			if token := b.typeToken(o.entry, o.given); b.IsExtraType(string(token)) {
				b.clash(fmt.Sprintf("%s is one of `types`", token), o.entry.at("properties", o.Path, "typeName"), token.Name()+"Other")
			}
			claim(o, b.typeToken(o.entry, o.given))
		}
	}
	for _, o := range objects {
		if token := b.pinnedToken(o); token != "" && o.first == nil && !taken[token.key()] {
			claim(o, token)
		}
	}
	for _, e := range b.all() {
		for _, suffix := range sdkSuffixes(e.Kind) {
			taken[(e.Token + Token(suffix)).key()] = true
		}
		if pinned := e.Function.ResourceToken; pinned != "" {
			for _, key := range resourceKeys(Token(pinned)) {
				taken[key] = true
			}
		}
	}
	for _, o := range objects {
		if o.Token != "" {
			continue
		}
		names := b.typeNames(o)
		o.name = names[0]
		if o.hidden {
			continue
		}
		if o.first != nil { // Its own name is only for Go.
			continue
		}
		if i := slices.IndexFunc(names, func(name string) bool { return !taken[b.typeToken(o.entry, name).key()] }); i >= 0 {
			claim(o, b.typeToken(o.entry, names[i]))
		} else {
			b.clash(fmt.Sprintf("another type is named %s", o.name), o.entry.at("properties", o.Path, "typeName"), o.name+"Other")
		}
	}
	for _, o := range objects {
		o.Token = o.group().Token
	}
}

// pinnedToken returns the token that the lock has for an object's type, or nothing.
func (b *builder) pinnedToken(o placed) Token {
	e := o.entry
	if o.pinned == "" {
		return ""
	}
	// Types follow an entry that the settings have renamed, unless they are adopted: those may be shared or recursive.
	token := b.typeToken(e, o.pinned)
	isRenamed := e.Kind != Config && Token(e.pinned.Token).Name() != e.Token.Name()
	if isRenamed && !e.pinned.Adopted || !b.ownsToken(string(token)) {
		return ""
	}
	return token
}

// sdkSuffixes make the names that SDKs derive from an entry's, which a type must leave alone.
func sdkSuffixes(kind Kind) []string {
	if kind == Resource || kind == Config {
		return []string{"Args", "State", "Input", "Output", "Array", "Map"}
	}
	return []string{"Args", "Result", "Output", "OutputArgs", "ResultOutput"}
}

// typeNames returns the names for an object's type, best first.
func (b *builder) typeNames(o placed) []string {
	own := b.segment(o.Object)
	if name := o.parent.name + own; len(name) <= maxTypeName {
		plural := o.parent.name + pascal(cmp.Or(o.holder.Pulumi, o.holder.Name))
		return []string{name, plural, name + "Block", name + "Object", plural + "Block", plural + "Object"}
	}
	// Too long: the entry's name and the end of the path, and then the same with initials.
	var names []string
	owner, tail, initials := o.entry.Token.Name(), own, ""
	for up := o.parent; up.parent != nil; up = up.parent {
		tail = b.segment(up) + tail
		if len(owner+tail) <= maxTypeName {
			names = append(names, owner+tail)
		}
		initials = strings.Map(dropLower, b.segment(up)) + initials
	}
	names = slices.DeleteFunc(append(names, owner+own, owner+initials+own), func(name string) bool { return len(name) > longestTypeName })
	initials += strings.Map(dropLower, own)
	return append(names, owner+initials, owner+initials+"Block", owner+initials+"Object")
}

func dropLower(r rune) rune {
	if r >= 'a' {
		return -1
	}
	return r
}

// segment is what an object adds to its parent's name.
func (b *builder) segment(o *Object) string {
	name := cmp.Or(o.holder.Pulumi, o.holder.Name)
	if o.holder.IsList() {
		name = b.inflect.singular(name)
	}
	return pascal(name)
}
