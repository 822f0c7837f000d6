package adopt

import (
	"slices"
	"strings"

	"github.com/pulumi/inflector"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// level is what is known of one object in an entry's tree.
type level struct {
	object
	// prefix starts the paths of its fields.
	prefix string
	// typeKey is its key in the lock, or empty for a root.
	typeKey  string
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
	var left []*model.Field
	round := func(guess bool, fits func(f *model.Field, name string) bool) {
		if len(free) == 0 {
			return
		}
		left = slices.DeleteFunc(slices.Clone(o.Fields), func(f *model.Field) bool { return pairs[f].name != "" })
		for _, f := range left {
			if i := slices.IndexFunc(free, func(name string) bool { return fits(f, name) }); i >= 0 {
				pairs[f] = pairing{free[i], guess}
				free = slices.Delete(free, i, i+1)
			}
		}
	}
	round(false, func(f *model.Field, name string) bool { return f.Given().Name == name })
	round(false, func(f *model.Field, name string) bool {
		return at.override.field(f.Name).Name == name || a.renamed[at.token][name] == f.Name
	})
	// A likeness of names counts first where the types agree too: routing_rule may be routingRules beside routing_rules.
	for _, needsType := range []bool{true, false} {
		fits := func(f *model.Field, name string) bool {
			return !needsType || (f.Type.Leaf().Object != nil) == (a.unwrap(at.properties[name].TypeSpec).leaf() == "object")
		}
		round(false, func(f *model.Field, name string) bool { return f.Pulumi == name && !f.IsID && fits(f, name) })
		round(false, func(f *model.Field, name string) bool { return letters(f.Name) == letters(name) && fits(f, name) })
		round(false, func(f *model.Field, name string) bool {
			return f.Type.IsSequence() && slices.Contains(a.inflections(f.Name), letters(name)) && fits(f, name)
		})
	}
	// The bridge calls a settable `id` after its type or its provider.
	round(false, func(f *model.Field, name string) bool {
		owner, isID := strings.CutSuffix(letters(name), "id")
		_, kind, _ := strings.Cut(e.Source, "_")
		return f.IsID && isID && (owner == letters(kind) ||
			!a.isSDK(e) && (owner == "resource" || strings.HasSuffix(letters(e.Source), owner) || owner == letters(a.spec.Name)))
	})
	if a.hasMapping {
		return pairs
	}
	// A field and a property that are both left over may be one, renamed, or be of different releases.
	alike := func(f *model.Field, p property) bool {
		layers := a.unwrap(p.TypeSpec).layers
		return !f.IsID && f.Given().Name == "" && (f.IsInput() == p.input || at.prefix != "") && compatible(f, layers)
	}
	round(true, func(f *model.Field, name string) bool {
		p := at.properties[name]
		return alike(f, p) && f.Description != "" && letters(f.Description) == letters(docs.Plain(p.Description))
	})
	// only reports whether no other field and no other property would do as well.
	only := func(f *model.Field, name string, fits func(*model.Field, string) bool) bool {
		return fits(f, name) &&
			!slices.ContainsFunc(left, func(other *model.Field) bool { return other != f && pairs[other].name == "" && fits(other, name) }) &&
			!slices.ContainsFunc(free, func(other string) bool { return other != name && fits(f, other) })
	}
	// Packages drop or add words, as in name for function_name.
	related := func(f *model.Field, name string) bool {
		first, _, _ := strings.Cut(f.Name, "_")
		last := f.Name[strings.LastIndexByte(f.Name, '_')+1:]
		own, other := stem(f.Name), stem(name)
		return alike(f, at.properties[name]) &&
			(other == stem(last) || strings.HasPrefix(own, other) && len(other) >= len(stem(first)) || strings.HasPrefix(other, own))
	}
	round(true, func(f *model.Field, name string) bool { return only(f, name, related) })
	// They call a file's path after its content.
	isFile := func(f *model.Field, name string) bool {
		leaf := a.unwrap(at.properties[name].TypeSpec).leaf()
		return (leaf == "asset" || leaf == "archive") && alike(f, at.properties[name])
	}
	round(true, func(f *model.Field, name string) bool { return only(f, name, isFile) })
	round(true, func(f *model.Field, name string) bool {
		required := func(f *model.Field) bool { return f.Has(adapter.Required) }
		// A package cannot do without what the provider requires.
		return required(f) && len(free) == 1 && alike(f, at.properties[name]) &&
			!slices.ContainsFunc(left, func(other *model.Field) bool { return other != f && required(other) })
	})
	return pairs
}

// inflections returns the letters of a name's plural and singular. The inflector is slow.
func (a *adopter) inflections(name string) []string {
	if a.inflected[name] == nil {
		forms := []string{letters(inflector.Pluralize(name)), letters(inflector.Singularize(name)), letters(name) + "s", letters(name) + "es"}
		put(&a.inflected, name, forms)
	}
	return a.inflected[name]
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
		return strings.ReplaceAll(a, "integer", "number") == strings.ReplaceAll(b, "integer", "number") ||
			a == "string" && (b == "asset" || b == "archive")
	}
	own := layersOf(f)
	return slices.EqualFunc(own, published, same) || f.Type.IsSequence() && slices.EqualFunc(own[1:], published, same)
}
