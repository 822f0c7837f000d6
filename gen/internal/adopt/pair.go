package adopt

import (
	"slices"
	"strings"

	"github.com/pulumi/inflector"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// level is what is known of one object in an entry's tree.
type level struct {
	object
	// prefix starts the paths of its fields.
	prefix   string
	override *override
	known    attributes
}

// pairing is a field's published name. A guess rests on neither a hint nor a likeness of names.
type pairing struct {
	name  string
	guess bool
}

// pair finds the published property of each field, by the best evidence first.
func (a *adopter) pair(e *model.Entry, o *model.Object, at level) map[*model.Field]pairing {
	pairs, free := map[*model.Field]pairing{}, sortedKeys(at.properties)
	given := a.settingsOf(e).Properties
	var left []*model.Field
	round := func(guess bool, fits func(f *model.Field, name string) bool) {
		left = slices.DeleteFunc(slices.Clone(o.Fields), func(f *model.Field) bool { return pairs[f].name != "" })
		for _, f := range left {
			if i := slices.IndexFunc(free, func(name string) bool { return fits(f, name) }); i >= 0 {
				pairs[f] = pairing{free[i], guess}
				free = slices.Delete(free, i, i+1)
			}
		}
	}
	round(false, func(f *model.Field, name string) bool { return given[at.prefix+f.Name].Name == name })
	round(false, func(f *model.Field, name string) bool {
		return at.override.field(f.Name).Name == name || a.renamed[at.token][name] == f.Name
	})
	round(false, func(f *model.Field, name string) bool { return f.Pulumi == name && !f.IsID })
	round(false, func(f *model.Field, name string) bool { return letters(f.Name) == letters(name) })
	round(false, func(f *model.Field, name string) bool {
		return f.Type.IsSequence() &&
			slices.Contains([]string{letters(inflector.Pluralize(f.Name)), letters(inflector.Singularize(f.Name))}, letters(name))
	})
	// The bridge calls a settable `id` after its type or its provider.
	round(false, func(f *model.Field, name string) bool {
		owner, isID := strings.CutSuffix(letters(name), "id")
		return f.IsID && isID && !a.isSDK(e) &&
			(owner == "resource" || strings.HasSuffix(letters(e.Name), owner) || owner == letters(a.spec.Name))
	})
	if a.hasMapping {
		return pairs
	}
	// A field and a property that are both left over may be one, renamed, or be of different releases.
	alike := func(f *model.Field, p property) bool {
		layers, _, _ := a.unwrap(p.TypeSpec)
		return !f.IsID && given[at.prefix+f.Name].Name == "" && (f.IsInput() == p.input || at.prefix != "") && compatible(f, layers)
	}
	round(true, func(f *model.Field, name string) bool {
		p := at.properties[name]
		return alike(f, p) && f.Description != "" && letters(f.Description) == letters(markup.ReplaceAllString(p.Description, ""))
	})
	round(true, func(f *model.Field, name string) bool {
		required := func(f *model.Field) bool { return f.Has(adapter.Required) }
		// A package cannot do without what the provider requires.
		return required(f) && len(free) == 1 && alike(f, at.properties[name]) &&
			!slices.ContainsFunc(left, func(other *model.Field) bool { return other != f && required(other) })
	})
	return pairs
}

// layersOf describes a field's Terraform type as [published.unwrap] does a Pulumi type.
func layersOf(f *model.Field) (layers []string) {
	for t := f.Type; t.Elem != nil; t = t.Elem {
		layers = append(layers, map[bool]string{true: "array", false: "map"}[t.IsSequence()])
	}
	if f.Type.Leaf().Object != nil {
		return append(layers, "object")
	}
	return append(layers, f.Primitive())
}

// compatible reports whether a field is the published type, flattened or not, and whatever kind of number.
func compatible(f *model.Field, published []string) bool {
	same := func(a, b string) bool {
		return strings.ReplaceAll(a, "integer", "number") == strings.ReplaceAll(b, "integer", "number")
	}
	own := layersOf(f)
	return slices.EqualFunc(own, published, same) || f.Type.IsSequence() && slices.EqualFunc(own[1:], published, same)
}
