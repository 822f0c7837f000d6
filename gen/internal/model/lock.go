package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// Lock returns what the package publishes.
func (p *Package) Lock() *lock.Lock {
	l := &lock.Lock{Format: lock.Format, Major: p.Settings.Major(), Config: p.lockEntry(p.Config)}
	for kind, section := range l.Sections() {
		*section = map[string]lock.Entry{}
		for name, retired := range p.retired[kind] {
			(*section)[lock.RetiredPrefix+name] = retired
		}
	}
	for _, e := range p.Entries {
		(*l.Sections()[e.Kind])[e.Name] = p.lockEntry(e)
		if e.Kind == Action {
			l.Resources[lock.ActionPrefix+e.Name] = lockActionResource(e)
		}
	}
	if l.Config.Adopted {
		l.Format = lock.AdoptedFormat
	}
	return l
}

func (p *Package) lockEntry(e *Entry) lock.Entry {
	key := func(o *Object) string { return TypeKey(e.Token, o.Token) }
	entry := lock.Entry{
		Aliases: e.Aliases, Deprecated: e.IsDeprecated(), Types: map[string]lock.Properties{},
		Properties: lockProperties(e.Object, key), Query: lockProperties(e.Query, key), Result: lockProperties(e.Result, key),
	}
	if e.Kind == Resource {
		entry.Version = e.Resource.Version
	}
	if e.Kind != Config {
		entry.Token = string(e.Token)
		if e.GoName != e.naturalGoName() {
			entry.Go = e.GoName
		}
	}
	for _, o := range e.Nested {
		if o.Token == "" {
			continue
		}
		properties := lockProperties(o, key)
		maps.Copy(properties, entry.Types[key(o)])
		entry.Types[key(o)] = properties
	}
	if e.pinned.Adopted {
		entry.Adopted = true
		entry.Legacy = slices.DeleteFunc(slices.Clone(e.pinned.Legacy), func(token string) bool { return !slices.Contains(e.Legacy, token) })
		entry.Language = lockLanguages(e, key)
	}
	return entry
}

// TypeKey returns the key of a type among those of an entry in the lock.
func TypeKey(entry, t Token) string {
	if _, rest, _ := strings.Cut(string(t), ":"); rest == entry.Module()+"/"+t.Name()+":"+t.Name() {
		return t.Name()
	}
	return string(t)
}

func lockLanguages(e *Entry, key func(*Object) string) map[string]lock.Languages {
	all := map[string]lock.Languages{}
	add := func(typeKey, attribute string, languages lock.Languages) {
		if len(languages) > 0 {
			all[lock.LanguageKey(typeKey, attribute)] = languages
		}
	}
	for _, o := range slices.Concat(e.Roots(), e.Nested) {
		if o.hidden {
			continue
		}
		add(key(o), "", o.Language)
		for _, f := range o.Fields {
			add(key(o), f.Name, f.Language)
		}
	}
	return all
}

// LockType returns a field's type as the lock has it, flattened or not, with another leaf.
func (f *Field) LockType(flat bool, leaf string) lock.Type {
	var layers []string
	for t := f.Type; t.Elem != nil; t = t.Elem {
		switch {
		case t == f.Type && flat:
			layers = append(layers, "one<")
		case t.IsSequence():
			layers = append(layers, "list<")
		default:
			layers = append(layers, "map<")
		}
	}
	return lock.Type(strings.Join(layers, "") + leaf + strings.Repeat(">", len(layers)))
}

func lockProperties(o *Object, key func(*Object) string) lock.Properties {
	if o == nil {
		return nil
	}
	properties := lock.Properties{}
	for _, f := range o.Fields {
		if f.heldOmitted {
			properties[f.Name] = lock.Omitted
		}
		if !f.IsProperty() {
			continue
		}
		p := lock.Property{Name: f.Pulumi, Type: lockType(f, key)}
		add := func(flag lock.Flag, set bool) {
			if set {
				p.Flags = append(p.Flags, flag)
			}
		}
		add(lock.Required, f.Demanded)
		add(lock.Optional, f.IsInput() && !f.Demanded)
		add(lock.AlwaysSet, f.AlwaysSet)
		add(lock.WriteOnly, f.Has(adapter.WriteOnly))
		add(lock.Secret, f.Has(adapter.Sensitive))
		add(lock.AutoNamed, f.AutoNamed)
		add(lock.Deprecated, f.IsDeprecated())
		add(lock.Flag(lock.EnumPrefix+f.Enum), f.Enum != "")
		for _, token := range f.Accepts {
			add(lock.Flag(lock.AcceptsPrefix+token), true)
		}
		for _, fact := range f.held {
			add(lock.Held(fact), true)
		}
		properties[f.Name] = p
	}
	return properties
}

func lockType(f *Field, key func(*Object) string) lock.Type {
	leaf := f.Primitive()
	if o := f.Type.Leaf().Object; o != nil {
		leaf = "#" + key(o)
	}
	return f.LockType(f.Has(adapter.Flatten), leaf)
}

// Primitive returns Pulumi's name for the leaf of the field's type, if that is no object.
func (f *Field) Primitive() string {
	switch kind := f.Type.Leaf().Kind; {
	case f.Has(adapter.Asset):
		return "asset"
	case f.Has(adapter.Archive):
		return "archive"
	case f.Integer:
		return "integer"
	case f.Has(adapter.StringAsNumber):
		return "number"
	case f.Has(adapter.StringAsBool):
		return "boolean"
	case kind == adapter.StringKind || f.Has(adapter.NumberAsString):
		return "string"
	case kind == adapter.NumberKind:
		return "number"
	case kind == adapter.BoolKind:
		return "boolean"
	}
	return "any"
}
