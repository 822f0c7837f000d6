package model

import (
	"slices"

	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// settingsOf joins the settings that cover a field of o, without those that do not suit it. It returns nil for none.
func (s *shaper) settingsOf(o *Object, f *Field, path string) *settings.Property {
	var all *settings.Property
	for _, rule := range s.Entry.rules {
		if !rule.covers(path) {
			continue
		}
		rule.isMatched = true
		if all == nil {
			all = &settings.Property{}
		}
		settings.Override(all, s.suited(rule, o, f, *all))
	}
	return all
}

// suited returns those of a rule's settings that the field can have, after the earlier ones.
func (s *shaper) suited(rule *propertyRule, o *Object, f *Field, earlier settings.Property) settings.Property {
	given := rule.settings
	// refuses reports whether a key that is set must be dropped.
	refuses := func(isSet bool, key string, suits bool, what string) bool {
		switch problem := "only " + what + " can have this setting"; {
		case !isSet:
		case suits:
			rule.suited[key] = true
		case rule.isBroad:
			rule.unsuited[key] = problem
		default:
			s.misfit(append(slices.Clip(rule.at), key), "%s", problem)
		}
		return isSet && !suits
	}
	top := o == s.Object
	leaf := f.Type.Leaf()
	const objects, primitives = "an object or a collection of objects", "a string, number or bool, or a collection of those,"

	if refuses(given.Flatten != nil, "flatten", f.Type.IsSequence(), "a list or set") {
		given.Flatten = nil
	}
	if refuses(given.Secret != nil, "secret", or(given.Secret, true) || !f.Has(adapter.WriteOnly), "an attribute that is not write-only") {
		given.Secret = nil
	}
	if suits, what := takesType(f, given.Type); refuses(given.Type != "", "type", suits, what) {
		given.Type = ""
	}
	if given.Default != nil || len(given.Env) > 0 {
		suits := f.Type.isPrimitive() && f.IsInput()
		if refuses(rule.isBroad, "default", suits, "a string, number or bool input") {
			given.Default = nil
			given.Env = nil
		}
	}
	if refuses(given.ReplacesProvider, "replacesProvider", top && s.Kind == Config, "a top-level provider setting") {
		given.ReplacesProvider = false
	}
	hasDefault := given.Default != nil || given.Env != nil || earlier.Default != nil || earlier.Env != nil
	if refuses(or(given.Omit, false), "omit", !f.Has(adapter.Required) || hasDefault,
		"an input that is optional or has a default, or an output,") {
		given.Omit = nil
	}
	if refuses(given.TypeName != "", "typeName", leaf.Object != nil, objects) {
		given.TypeName = ""
	}
	if refuses(given.TypeLanguage != nil, "typeLanguage", leaf.Object != nil, objects) {
		given.TypeLanguage = nil
	}
	if refuses(given.Required != nil, "required", f.IsInput(), "an input") {
		given.Required = nil
	}
	if refuses(or(given.OutputOnly, false), "outputOnly", f.Has(adapter.Computed), "a computed attribute") {
		given.OutputOnly = nil
	}
	if refuses(given.Enum != "", "enum", leaf.isPrimitive(), primitives) {
		given.Enum = ""
	}
	if refuses(given.Accepts != nil, "accepts", leaf.isPrimitive() && f.IsInput(), "an input that is "+primitives) {
		given.Accepts = nil
	}
	if refuses(given.Hash != settings.Hash{}, "hash", top && s.Kind == Resource, "a top-level asset or archive of a resource") {
		given.Hash = settings.Hash{}
	}
	return given
}

func takesType(f *Field, t settings.Type) (suits bool, what string) {
	switch kind := f.Type.Leaf().Kind; t {
	case settings.Integer, settings.Number:
		return kind == adapter.NumberKind || kind == adapter.StringKind, "a number or a string, or a collection of those,"
	case settings.Boolean:
		return kind == adapter.StringKind, "a string or a collection of strings"
	case settings.String:
		return kind == adapter.NumberKind, "a number or a collection of numbers"
	default:
		return f.Type.Kind == adapter.StringKind && f.IsInput(), "a string input"
	}
}
