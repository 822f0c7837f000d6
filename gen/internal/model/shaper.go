package model

import (
	"cmp"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/text"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// shaper applies the settings and the lock to the tree of one entry, and merges its equal subtrees.
type shaper struct {
	*builder
	*Entry
	shapes *Shapes
	// interned has the first object of each shape.
	interned map[int]*Object
	// paths has every property's path, if the entry has settings for any.
	paths map[string]bool
}

func (b *builder) shape(e *Entry) {
	s := &shaper{builder: b, Entry: e, shapes: newShapes(wholeKey), interned: map[int]*Object{}, paths: map[string]bool{}}
	e.override(e.settings.Description, e.settings.Deprecated)
	s.object(e.Object, "", e.pinned.Properties)
	if e.Query != nil {
		s.object(e.Query, "list:", e.pinned.Query)
	}
	if e.Result != nil {
		s.object(e.Result, "result:", e.pinned.Result)
	}
	if e.Identity != nil {
		e.Identity.hidden = true
		s.object(e.Identity, "identity:", nil)
	}
	for _, path := range sortedKeys(e.settings.Properties) {
		if !s.paths[path] {
			b.misfit(e.at("properties", path), "%s has no such attribute or block%s", e, text.Suggest(path, sortedKeys(s.paths)))
		}
	}
	if e.Kind == Resource {
		b.lifecycle(e)
	}
	if e.Kind == Action {
		e.Function.Triggers = b.triggersName(e)
	}
}

func (d *Doc) override(description, deprecation string) {
	d.Description = cmp.Or(description, d.Description)
	d.OwnDescription = description != ""
	d.Deprecation = cmp.Or(deprecation, d.Deprecation)
	d.OwnDeprecation = deprecation != ""
}

// object shapes o, whose fields' paths start with prefix, and all below it.
func (s *shaper) object(o *Object, prefix string, pinned lock.Properties) {
	for _, f := range o.Fields {
		path := prefix + f.Name
		if len(s.settings.Properties) > 0 {
			s.paths[path] = true
		}
		given := s.settings.Properties[path]
		s.field(o, f, given, pinned[f.Name], func(key string) []string { return s.at("properties", path, key) })
		if leaf := f.Type.Leaf(); leaf.Object != nil {
			child := leaf.Object
			child.hidden = o.hidden || given.Omit
			child.given = given.TypeName
			child.Language = given.TypeLanguage
			pin := pinned[f.Name].Type.Object()
			if child.given == "" && !child.hidden {
				child.pinned = pin
			}
			s.object(child, path+".", s.pinned.Types[pin])
			leaf.Object = s.intern(child, f.Name)
		}
	}
	s.nameFields(o, prefix, pinned)
}

// field applies the settings of one property.
func (s *shaper) field(o *Object, f *Field, given settings.Property, pinned lock.Property, at func(string) []string) {
	require := func(fits bool, key, what string) bool {
		if !fits {
			s.misfit(at(key), "only %s can have this setting", what)
		}
		return fits
	}
	top := o == s.Object
	if top && s.Kind == Resource && f.Name == "id" && f.Type.Kind == adapter.StringKind && f.Has(adapter.Computed) &&
		given.Name == "" && pinned.Name == "" {
		f.IsID = true
		f.Is &^= adapter.Optional
	}
	f.override(given.Description, given.Deprecated)
	f.Is |= when(flattens(f, given.Flatten, pinned.Type), adapter.Flatten)
	require(given.Flatten == nil || f.Type.IsSequence(), "flatten", "a list or set")
	f.Is |= when(s.Kind == Config && isCredential(f), adapter.Sensitive)
	if given.Secret != nil {
		f.Is = f.Is&^adapter.Sensitive | when(*given.Secret, adapter.Sensitive)
		require(*given.Secret || !f.Has(adapter.WriteOnly), "secret", "an attribute that is not write-only")
	}
	switch given.Type {
	case settings.Integer, settings.String:
		if require(f.Type.Leaf().Kind == adapter.NumberKind, "type", "a number or a collection of numbers") {
			f.Integer = given.Type == settings.Integer
			f.Is |= when(!f.Integer, adapter.NumberAsString)
		}
	case settings.Asset, settings.Archive:
		if require(f.Type.Kind == adapter.StringKind && f.IsInput(), "type", "a string input") {
			f.Is |= when(given.Type == settings.Asset, adapter.Asset) | when(given.Type == settings.Archive, adapter.Archive)
		}
	}
	if given.Default != nil || len(given.Env) > 0 {
		var err error
		if f.Default, err = defaultOf(f, given); err != nil {
			s.misfit(at("default"), "%v", err)
		}
	}
	if given.ReplacesProvider && require(top && s.Kind == Config, "replacesProvider", "a top-level provider setting") {
		f.Is |= adapter.ReplacesProvider
	}
	require(!given.Omit || !f.Has(adapter.Required) || f.Default != nil, "omit", "an input that is optional or has a default, or an output,")
	require(given.TypeName == "" || f.Type.Leaf().Object != nil, "typeName", "an object or a collection of objects")
	require(given.TypeLanguage == nil || f.Type.Leaf().Object != nil, "typeLanguage", "an object or a collection of objects")
	require(given.Required == nil || f.IsInput(), "required", "an input")
	if name := given.TypeName; name != "" && !identifier.MatchString(name) {
		s.checkToken(name, at("typeName"))
	}
	f.WillReplace = given.WillReplace
	f.Language = given.Language
	needed := f.Has(adapter.Required) && f.Default == nil
	if s.Kind == Config {
		// A provider may take a required setting from its environment, so it decides whether it has enough.
		// What a nested type has published as required stays so, or its type would change in SDKs.
		needed = needed && !top && pinned.Is(lock.Required)
	}
	f.Demanded = f.IsInput() && or(given.Required, needed)
	// A nested type serves inputs and outputs with one list of required properties, so only a root can promise more.
	f.AlwaysSet = or(given.AlwaysSet, o == s.Result ||
		top && (s.Kind == Resource || s.Kind == DataSource || s.Kind == Ephemeral) &&
			f.Has(adapter.Required|adapter.Computed) && !f.Has(adapter.WriteOnly))
}

func or[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}

// flattens decides whether a list shows as its element. What was published as an object stays one.
func flattens(f *Field, given *bool, pinned lock.Type) bool {
	switch {
	case !f.Type.IsSequence():
		return false
	case given != nil:
		return *given
	case pinned.IsList():
		return false
	}
	return f.Max == 1 || pinned != pinned.Shown() || strings.HasPrefix(string(pinned), "#") && f.Type.Elem.Object != nil
}

// intern returns the one object of the entry that equals o and stands under a field of the same name.
func (s *shaper) intern(o *Object, holder string) *Object {
	if o.given == "" { // One name from the settings joins objects under any fields.
		o.under = holder
	}
	shape := s.shapes.Of(o)
	if s.interned[shape] == nil {
		s.interned[shape] = o
	}
	return s.interned[shape]
}
