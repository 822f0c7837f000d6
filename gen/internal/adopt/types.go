package adopt

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/mergepatch"
	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// references calls visit with each of the package's types that t refers to.
func references(t schema.TypeSpec, visit func(token string)) {
	if token := localType(t); token != "" {
		visit(token)
	}
	for _, inner := range []*schema.TypeSpec{t.Items, t.AdditionalProperties} {
		if inner != nil {
			references(*inner, visit)
		}
	}
	for _, one := range t.OneOf {
		references(one, visit)
	}
}

// addTypes puts published types into the settings, with those that they refer to.
func (a *adopter) addTypes(tokens []string) {
	for _, token := range tokens {
		t, published := a.spec.Types[token]
		if !published || a.Settings.Types[token] != nil {
			continue
		}
		if a.noDocs {
			t = withoutDescriptions(t)
		}
		t.Type = cmp.Or(t.Type, "object")
		data, _ := json.Marshal(t) // It came from JSON.
		put(&a.Settings.Types, token, data)
		for _, p := range t.Properties {
			references(p.TypeSpec, func(inner string) { a.addTypes([]string{inner}) })
		}
	}
}

func withoutDescriptions(t schema.ComplexTypeSpec) schema.ComplexTypeSpec {
	t.Description = ""
	t.Enum = slices.Clone(t.Enum)
	for i := range t.Enum {
		t.Enum[i].Description = ""
	}
	t.Properties = maps.Clone(t.Properties)
	for name, p := range t.Properties {
		p.Description = ""
		t.Properties[name] = p
	}
	return t
}

// adoptTypes keeps the enums, and the objects that no property refers to. Programs use those by name.
func (a *adopter) adoptTypes(p *model.Package) {
	used := map[string]bool{}
	note := func(t schema.TypeSpec) { references(t, func(token string) { used[token] = true }) }
	for _, m := range append([]*member{a.config}, a.members...) {
		for _, property := range m.properties {
			note(property.TypeSpec)
		}
	}
	for _, t := range a.spec.Types {
		for _, property := range t.Properties {
			note(property.TypeSpec)
		}
	}
	for _, e := range append([]*model.Entry{p.Config}, p.Entries...) {
		for _, o := range e.Nested {
			used[string(o.Token)] = true
		}
	}
	for _, token := range sortedKeys(a.spec.Types) {
		isConfig := strings.EqualFold(model.Token(token).Module(), "config") // The generator makes its own.
		if a.spec.Types[token].Enum != nil || !used[token] && !isConfig && a.isFlat(token) {
			a.addTypes([]string{token})
		}
	}
}

// isFlat reports whether a type refers to no object type but those in the settings, and so brings in none of the provider's.
func (a *adopter) isFlat(token string) bool {
	flat := true
	for _, p := range a.spec.Types[token].Properties {
		references(p.TypeSpec, func(inner string) {
			flat = flat && (a.spec.Types[inner].Enum != nil || a.Settings.Types[inner] != nil)
		})
	}
	return flat
}

// overlayType has the overlay give a property its published type.
func (fe *fieldEditor) overlayType(at level, p property) {
	var section string
	var within []string
	switch {
	case at.typeKey != "":
		section, within = "types", []string{at.token, "properties"}
	case fe.entry.Kind == model.Resource:
		section, within = "resources", []string{at.token, "inputProperties"}
	case fe.entry.Kind == model.Config:
		section, within = "provider", []string{"inputProperties"}
	default:
		section, within = "functions", []string{at.token, "inputs", "properties"}
	}
	references(p.TypeSpec, func(token string) { fe.wantedTypes = append(fe.wantedTypes, token) })
	fe.overlay(section, append(within, p.name), p.TypeSpec)
}

// overlay has the overlay put a type at a path of keys, unless the maintainer has.
func (a *adopter) overlay(section string, keys []string, t schema.TypeSpec) {
	patch, _ := json.Marshal(t) // It came from JSON.
	for _, key := range slices.Backward(keys) {
		patch, _ = json.Marshal(map[string]json.RawMessage{key: patch})
	}
	if own := a.Settings.Overlay[section]; own != nil {
		joined, err := mergepatch.Join(patch, own)
		if err != nil || jsonpatch.Equal(joined, own) {
			return // The build reports an overlay that is no object.
		}
		patch = joined
	}
	put(&a.Settings.Overlay, section, patch)
}

// adoptConfigTypes keeps the names of the types in the SDKs' config module, which the generator takes from the provider's.
func (a *adopter) adoptConfigTypes(made *schema.PackageSpec) (changed bool) {
	for _, name := range sortedKeys(a.spec.Config.Variables) {
		kept, own := a.spec.Config.Variables[name].TypeSpec, made.Config.Variables[name].TypeSpec
		was, is := a.unwrap(kept), (&published{spec: made}).unwrap(own)
		_, exists := made.Types[was.token]
		if was.token == is.token || was.leaf() != "object" || !slices.Equal(was.layers, is.layers) || !exists && !a.isFlat(was.token) {
			continue
		}
		if !exists {
			a.addTypes([]string{was.token})
		}
		a.overlay("config", []string{"variables", name}, kept)
		changed = true
	}
	return changed
}
