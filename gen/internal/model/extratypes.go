package model

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tfadapt/tfadapt/gen/internal/text"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// AnyJSON stands in [Field.Accepts] for any object or list.
const AnyJSON = "any"

// extraType is what the model needs to know of a type in the settings. Pulumi's binder checks the rest.
type extraType struct {
	Type string            `json:"type"`
	Enum []json.RawMessage `json:"enum"`
}

func (b *builder) readTypes() {
	b.extraTypes = map[string]extraType{}
	for _, token := range sortedKeys(b.Settings.Types) {
		at := []string{"types", token}
		b.checkToken(token, at)
		var t extraType
		if json.Unmarshal(b.Settings.Types[token], &t) != nil || t.Type == "" || (t.Type == "object") == (len(t.Enum) > 0) {
			b.fail(at, "give `type: object` and its `properties`, or a `type` such as string and the list `enum`")
		}
		b.extraTypes[token] = t
	}
	for _, e := range b.Entries {
		if e.Kind == Resource {
			b.resourceTokens = append(append(b.resourceTokens, string(e.Token)), e.Legacy...)
		}
	}
}

// IsExtraType reports whether a token is one of the types in the settings.
func (p *Package) IsExtraType(token string) bool { return p.extraTypes[token].Type != "" }

// widen applies the settings `enum` and `accepts`.
func (s *shaper) widen(f *Field, at func(string) []string) {
	given := f.Given()
	if given.Enum != "" && s.isEnumFor(f, given.Enum, at("enum")) {
		f.Enum = given.Enum
	}
	for i, token := range given.Accepts {
		place := append(at("accepts"), strconv.Itoa(i))
		isJSON := token == AnyJSON || s.extraTypes[token].Type == "object"
		switch {
		case s.IsExtraType(token) && !isJSON:
			if !s.isEnumFor(f, token, place) {
				continue
			}
		case !isJSON && !slices.Contains(s.resourceTokens, token):
			if !slices.Contains(s.unservedTokens(), token) {
				s.staleAs(append(at("accepts"), token), place, "%q is not `any`, nor the token of a resource or of one of `types`%s",
					token, text.Suggest(token, slices.Concat(sortedKeys(s.extraTypes), s.resourceTokens)))
			}
			continue
		case f.Primitive() != "string" || f.Type.Leaf().Kind != adapter.StringKind:
			s.misfit(place, "only a string can take JSON or a resource")
			continue
		}
		f.Accepts = append(f.Accepts, token)
		f.Is |= when(isJSON, adapter.JSON)
	}
}

// unservedTokens returns those of the adopted resources that `include` or `exclude` leaves out.
func (b *builder) unservedTokens() (tokens []string) {
	for _, name := range b.filteredOut {
		tokens = append(tokens, b.retired[Resource][name].Token)
	}
	return tokens
}

func (s *shaper) isEnumFor(f *Field, token string, at []string) bool {
	switch t := s.extraTypes[token]; {
	case len(t.Enum) == 0:
		s.fail(at, "%q is no enum under `types`%s", token, text.Suggest(token, sortedKeys(s.extraTypes)))
	case t.Type != f.Primitive():
		s.misfit(at, "the enum's type is %s, and the property's is %s", t.Type, f.Primitive())
	default:
		return true
	}
	return false
}
