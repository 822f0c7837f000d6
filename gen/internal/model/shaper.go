package model

import (
	"cmp"
	"maps"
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
	// paths has every property's path, if the entry has settings for any by name.
	paths      []string
	keepsPaths bool
}

func (b *builder) shape(e *Entry) {
	s := &shaper{builder: b, Entry: e, shapes: newShapes(wholeKey), interned: map[int]*Object{}}
	for _, rule := range e.rules {
		rule.isReached = true
		s.keepsPaths = s.keepsPaths || !rule.isBroad
	}
	e.override(e.settings.Description, e.settings.Deprecated)
	s.object(e.Object, "", pin{Properties: e.pinned.Properties})
	if e.Query != nil {
		s.object(e.Query, "list:", pin{Properties: e.pinned.Query})
	}
	if e.Result != nil {
		s.object(e.Result, "result:", pin{Properties: e.pinned.Result})
	}
	if e.Identity != nil {
		e.Identity.hidden = true
		s.object(e.Identity, "identity:", pin{})
	}
	for _, rule := range e.rules {
		if !rule.isBroad && !rule.isMatched {
			b.stale(rule.at, "%s has no such attribute or block%s", e, text.Suggest(rule.path, s.paths))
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

// pin is what the lock has of one object. Its key is empty for a root.
type pin struct {
	lock.Properties
	key string
}

var noSettings settings.Property

// Given returns all that the settings say of a field.
func (f *Field) Given() *settings.Property { return cmp.Or(f.given, &noSettings) }

// object shapes o, whose fields' paths start with prefix, and all below it.
func (s *shaper) object(o *Object, prefix string, pinned pin) {
	for _, f := range o.Fields {
		path := prefix + f.Name
		if s.keepsPaths {
			s.paths = append(s.paths, path)
		}
		f.given = s.settingsOf(o, f, path)
		s.field(o, f, pinned.Properties[f.Name], func(key string) []string { return s.at("properties", path, key) })
		if pinned.Properties != nil {
			f.Language = s.languages(f.Language, pinned.key, f.Name)
		}
		if leaf := f.Type.Leaf(); leaf.Object != nil {
			child := leaf.Object
			child.hidden = o.hidden || f.isOmitted()
			child.given = f.Given().TypeName
			child.Language = f.Given().TypeLanguage
			key := pinned.Properties[f.Name].Type.Object()
			if key != "" {
				child.Language = s.languages(child.Language, key, "")
			}
			if child.given == "" && !child.hidden {
				child.pinned = key
			}
			s.object(child, path+".", pin{s.pinned.Types[key], key})
			leaf.Object = s.intern(child, f.Name)
		}
	}
	s.nameFields(o, prefix, pinned.Properties)
}

// languages puts the settings for SDKs over those in the lock.
func (s *shaper) languages(given lock.Languages, typeKey, attribute string) lock.Languages {
	if len(s.pinned.Language) == 0 {
		return given
	}
	all := maps.Clone(s.pinned.Language[lock.LanguageKey(typeKey, attribute)])
	if all == nil {
		return given
	}
	maps.Copy(all, given)
	return all
}

func (f *Field) isOmitted() bool { return or(f.Given().Omit, f.heldOmitted) }

// field applies the settings and the lock to one property.
func (s *shaper) field(o *Object, f *Field, pinned lock.Property, at func(string) []string) {
	given := f.Given()
	top := o == s.Object
	if top && s.Kind == Resource && f.Name == "id" && f.Type.Kind == adapter.StringKind && f.Has(adapter.Computed) &&
		given.Name == "" && pinned.Name == "" {
		f.IsID = true
		f.Is &^= adapter.Optional
	}
	if f.Has(adapter.Optional) && f.Has(adapter.Computed) {
		var isInput *bool
		if given.OutputOnly != nil {
			isInput = new(!*given.OutputOnly)
		}
		f.Is &^= when(!f.decide(lock.Optional, isInput, pinned, true), adapter.Optional)
	}
	f.override(given.Description, given.Deprecated)
	f.Is |= when(flattens(f, given.Flatten, pinned.Type), adapter.Flatten)
	secret := f.decide(lock.Secret, given.Secret, pinned, f.Has(adapter.Sensitive) || s.Kind == Config && isCredential(f))
	f.Is = f.Is&^adapter.Sensitive | when(secret || f.Has(adapter.WriteOnly), adapter.Sensitive)
	s.retype(f, pinned.Type)
	s.widen(f, at)
	if given.Default != nil || len(given.Env) > 0 {
		var err error
		if f.Default, err = defaultOf(f, *given); err != nil {
			s.misfit(at("default"), "%v", err)
		}
	}
	f.Is |= when(given.ReplacesProvider, adapter.ReplacesProvider)
	if name := given.TypeName; name != "" && !identifier.MatchString(name) {
		s.checkToken(name, at("typeName"))
	}
	f.WillReplace = given.WillReplace
	f.Language = given.Language
	needed := f.Has(adapter.Required) && f.Default == nil
	f.heldOmitted = pinned.IsOmitted() && !needed && given.Name == "" && or(given.Omit, true)
	if s.Kind == Config {
		// A provider may take a required setting from its environment, so it decides whether it has enough.
		// What a nested type has published as required stays so, or its type would change in SDKs.
		needed = needed && !top && pinned.Is(lock.Required)
	}
	f.Demanded = f.IsInput() && f.decide(lock.Required, given.Required, pinned, needed)
	// A nested type serves inputs and outputs with one list of required properties, so only a root can promise more.
	f.AlwaysSet = f.decide(lock.AlwaysSet, given.AlwaysSet, pinned, o == s.Result ||
		top && (s.Kind == Resource || s.Kind == DataSource || s.Kind == Ephemeral) &&
			f.Has(adapter.Required|adapter.Computed) && !f.Has(adapter.WriteOnly))
}

// decide gives a fact as the settings have it, or else as the lock holds it, or else by the rules. A hold ends when it
// makes no difference, so that the fact follows the provider from then on.
func (f *Field) decide(fact lock.Flag, given *bool, pinned lock.Property, byRules bool) bool {
	if len(pinned.Flags) == 0 || !pinned.Is(lock.Held(fact)) {
		return or(given, byRules)
	}
	decided := or(given, pinned.Is(fact))
	if decided != byRules {
		f.held = append(f.held, fact)
	}
	return decided
}

// retype gives a number or a string its Pulumi type.
func (s *shaper) retype(f *Field, pinned lock.Type) {
	t := f.Given().Type
	isNumber := f.Type.Leaf().Kind == adapter.NumberKind
	if t == "" && isNumber {
		t = s.numberType(settings.Type(pinned.Leaf()))
		f.IsGuessed = t == settings.Integer && pinned.Leaf() != string(t)
	}
	f.Integer = t == settings.Integer
	f.Is |= when(t == settings.String, adapter.NumberAsString) |
		when(!isNumber && (t == settings.Integer || t == settings.Number), adapter.StringAsNumber) |
		when(t == settings.Boolean, adapter.StringAsBool) |
		when(t == settings.Asset, adapter.Asset) | when(t == settings.Archive, adapter.Archive)
}

// numberType is for a number that has no setting of its own.
func (s *shaper) numberType(pinned settings.Type) settings.Type {
	byDefault := settings.Type(s.Settings.Numbers)
	if (pinned == settings.Integer || pinned == settings.Number) && (s.pinned.Adopted || byDefault != "") {
		return pinned
	}
	return byDefault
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
