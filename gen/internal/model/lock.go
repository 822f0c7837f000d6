package model

import (
	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

func lockSections(l *lock.Lock) [Config]*map[string]lock.Entry {
	return [...]*map[string]lock.Entry{
		Resource: &l.Resources, DataSource: &l.DataSources, Ephemeral: &l.Ephemerals, Function: &l.Functions, Action: &l.Actions,
	}
}

// Lock returns what the package publishes.
func (p *Package) Lock() *lock.Lock {
	l := &lock.Lock{Format: lock.Format, Major: p.Settings.Major(), Config: p.lockEntry(p.Config)}
	for kind, section := range lockSections(l) {
		*section = map[string]lock.Entry{}
		for name, tokens := range p.retired[kind] {
			(*section)[lock.RetiredPrefix+name] = lock.Entry{Aliases: tokens}
		}
	}
	for _, e := range p.Entries {
		(*lockSections(l)[e.Kind])[e.Name] = p.lockEntry(e)
		if e.Kind == Action {
			l.Resources[lock.ActionPrefix+e.Name] = lockActionResource(e)
		}
	}
	return l
}

func (p *Package) lockEntry(e *Entry) lock.Entry {
	key := func(o *Object) string {
		if p.typeToken(e, o.name) == o.Token {
			return o.name
		}
		return string(o.Token)
	}
	entry := lock.Entry{
		Aliases: e.Aliases, Deprecated: e.Deprecation != "", Types: map[string]lock.Properties{},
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
		if o.Token != "" {
			entry.Types[key(o)] = lockProperties(o, key)
		}
	}
	return entry
}

func lockProperties(o *Object, key func(*Object) string) lock.Properties {
	if o == nil {
		return nil
	}
	properties := lock.Properties{}
	for _, f := range o.Fields {
		if !f.IsProperty() {
			continue
		}
		p := lock.Property{Name: f.Pulumi, Type: lock.Type(lockType(f, f.Type, key))}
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
		add(lock.Deprecated, f.Deprecation != "")
		properties[f.Name] = p
	}
	return properties
}

func lockType(f *Field, t *Type, key func(*Object) string) string {
	switch {
	case t.Object != nil:
		return "#" + key(t.Object)
	case t == f.Type && f.Has(adapter.Flatten):
		return "one<" + lockType(f, t.Elem, key) + ">"
	case t.IsSequence():
		return "list<" + lockType(f, t.Elem, key) + ">"
	case t.Elem != nil:
		return "map<" + lockType(f, t.Elem, key) + ">"
	}
	return f.Primitive()
}

// Primitive returns Pulumi's name for the leaf of the field's type, which must not be an object.
func (f *Field) Primitive() string {
	switch kind := f.Type.Leaf().Kind; {
	case f.Has(adapter.Asset):
		return "asset"
	case f.Has(adapter.Archive):
		return "archive"
	case f.Integer:
		return "integer"
	case kind == adapter.StringKind || f.Has(adapter.NumberAsString):
		return "string"
	case kind == adapter.NumberKind:
		return "number"
	case kind == adapter.BoolKind:
		return "boolean"
	}
	return "any"
}
