// Package diff explains a plan as Pulumi's detailed diff, and a refresh as changes to saved inputs.
package diff

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Op is what happens at a path.
type Op uint8

// The operations.
const (
	Add Op = iota
	Delete
	Update
)

// Entry is one line of a detailed diff.
type Entry struct {
	Path    path.Path
	Op      Op
	Replace bool
	// incidental marks what follows from another change, such as a computed value turning unknown.
	incidental bool
}

// Sides are the values that a diff is made from.
type Sides struct {
	// Prior and Planned are compared.
	Prior, Planned value.Value
	// Saved and Inputs only give set elements their indexes: Pulumi looks a removed one up in the saved outputs,
	// and any other in the inputs.
	Saved, Inputs value.Value
}

// Explain describes a plan. The result is empty only if prior and planned are equal and nothing is to be replaced.
// A legacy provider's swaps of null for empty count as incidental, and are shown only if nothing else is.
func Explain(s Sides, t *adapter.Type, replace []path.Path, legacy bool) []Entry {
	d := differ{legacy: legacy}
	d.compare(s, t, 0)
	markReplacements(d.entries, replace)

	own := slices.DeleteFunc(slices.Clone(d.entries), func(c Entry) bool { return c.incidental })
	isReplace := func(c Entry) bool { return c.Replace }
	if len(replace) > 0 && !slices.ContainsFunc(own, isReplace) {
		own = append(own, replacementCauses(d.entries, replace)...)
	}
	if len(own) == 0 {
		return d.entries
	}
	return own
}

// markReplacements marks each change at, below or above a path that forces replacement.
func markReplacements(entries []Entry, replace []path.Path) {
	exact, above := map[string]bool{}, map[string]bool{}
	for _, p := range replace {
		exact[p.String()] = true
		for n := range p {
			above[p[:n].String()] = true
		}
	}
	for i, c := range entries {
		entries[i].Replace = above[c.Path.String()]
		for n := 1; n <= len(c.Path) && len(replace) > 0; n++ {
			entries[i].Replace = entries[i].Replace || exact[c.Path[:n].String()]
		}
	}
}

// replacementCauses names the cause of a replacement that no change of the program's explains. SDKv2 adds `id` to every
// replacement, so that is the last resort.
func replacementCauses(entries []Entry, replace []path.Path) []Entry {
	causes := slices.DeleteFunc(slices.Clone(entries), func(c Entry) bool { return !c.Replace })
	if len(causes) == 0 {
		for _, p := range replace {
			causes = append(causes, Entry{Path: p, Op: Update, Replace: true})
		}
	}
	if named := slices.DeleteFunc(slices.Clone(causes), func(c Entry) bool { return c.Path.String() == "id" }); len(named) > 0 {
		return named
	}
	return causes
}

type differ struct {
	path.Walker
	legacy  bool
	entries []Entry
	// computed counts the enclosing fields that are the provider's to set.
	computed int
}

func (d *differ) add(op Op, incidental bool) {
	d.entries = append(d.entries, Entry{Path: d.Path(), Op: op, incidental: incidental || d.computed > 0})
}

func (d *differ) compare(s Sides, t *adapter.Type, is adapter.Flags) {
	prior, planned := s.Prior, s.Planned
	if value.Equal(prior, planned) {
		return
	}
	// Pulumi shows neither an empty list of blocks nor an empty flattened one.
	absent := func(v value.Value) bool {
		return v.IsNull() || v.Empty() && v.Kind != value.Object && is&(adapter.Block|adapter.Flatten) != 0
	}
	switch before := len(d.entries); {
	case absent(prior) && !absent(planned):
		d.add(Add, d.legacy && planned.Zero() && s.Inputs.IsNull())
	case absent(planned) && !absent(prior):
		d.add(Delete, d.legacy && prior.Zero())
	case !prior.Kind.IsCollection() || !planned.Kind.IsCollection() || prior.Kind.IsKeyed() != planned.Kind.IsKeyed(),
		s.Inputs.Kind == value.Unknown,
		prior.Secret || planned.Secret: // A path below a secret could show its keys.
		d.add(Update, prior.Empty() && planned.Empty())
	default:
		d.children(s, t, is)
		if len(d.entries) == before {
			d.add(Update, false) // Only the type of a dynamic value changed.
		}
	}
}

func (d *differ) children(s Sides, t *adapter.Type, is adapter.Flags) {
	switch {
	case types.HasFields(t):
		d.fields(s, t)
	case is&adapter.Flatten != 0:
		d.EnterElement(s.Planned, 0, is)
		d.compare(s.at(0, 0, 0, 0), t.Elem, 0)
		d.Leave()
	case s.Prior.Kind == value.Set && s.Planned.Kind == value.Set:
		d.set(s, types.Child(t, 0))
	default:
		d.elements(s, t)
	}
}

func (s Sides) at(prior, planned, saved, inputs int) Sides {
	return Sides{s.Prior.At(prior), s.Planned.At(planned), s.Saved.At(saved), s.Inputs.At(inputs)}
}

func (d *differ) fields(s Sides, t *adapter.Type) {
	for i := range t.Fields {
		f, child, outer := &t.Fields[i], s.at(i, i, i, i), d.computed
		// A known value for an optional field is a default, and so the effect of leaving the input out.
		if f.Pulumi == "" || f.Is&adapter.Computed != 0 && child.Inputs.IsNull() && (types.ComputedOnly(f) || !child.Planned.Known()) {
			d.computed++
		}
		d.EnterField(f)
		d.compare(child, f.Type, f.Is)
		d.Leave()
		d.computed = outer
	}
}

// elements compares lists by index and maps by key.
func (d *differ) elements(s Sides, t *adapter.Type) {
	find := func(in, from value.Value, i int) int {
		if from.Keys != nil {
			return in.Find(from.Keys[i])
		}
		if i >= len(in.Elems) {
			return -1
		}
		return i
	}
	for i := range s.Planned.Elems {
		d.EnterElement(s.Planned, i, 0)
		if was := find(s.Prior, s.Planned, i); was < 0 {
			d.add(Add, false)
		} else {
			d.compare(s.at(was, i, find(s.Saved, s.Planned, i), find(s.Inputs, s.Planned, i)), types.Child(t, i), 0)
		}
		d.Leave()
	}
	for i := range s.Prior.Elems {
		if find(s.Planned, s.Prior, i) < 0 {
			d.EnterElement(s.Prior, i, 0)
			d.add(Delete, false)
			d.Leave()
		}
	}
}
