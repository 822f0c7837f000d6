// Package ignore applies Terraform's ignore_changes: it copies the values at some paths from the prior state.
package ignore

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Target says what ignored values are copied into.
type Target uint8

// The targets.
const (
	// Config leaves out what only the provider sets.
	Config Target = iota
	// Plan takes everything.
	Plan
	// KnownPlan keeps its unknowns, which the provider still means to fill in.
	KnownPlan
)

// Changes are the ignored paths of one resource. A nil one ignores nothing.
type Changes struct {
	Paths []path.Path
	// Inputs have their sets in the program's order, which is what an index into a set means.
	Inputs value.Value
}

// Except returns c without the paths that start at a property.
func (c *Changes) Except(property string) *Changes {
	if c == nil {
		return nil
	}
	startsThere := func(p path.Path) bool { return p[0].Key == property }
	return &Changes{Paths: slices.DeleteFunc(slices.Clone(c.Paths), startsThere), Inputs: c.Inputs}
}

// Into copies the ignored values from prior into v. Sets in the result are canonical.
func (c *Changes) Into(target Target, v, prior value.Value, t *adapter.Type) value.Value {
	if c == nil || len(c.Paths) == 0 || prior.IsNull() {
		return v
	}
	order := c.Inputs
	if target != Config {
		order = Config.Copy(order, prior, t, c.Paths) // The plan was made from the ignored values.
	}
	return value.Canonical(target.Copy(pairing.InOrderOf(v, order, t), prior, t, c.Paths))
}

// Copy copies the values at paths from prior into v, in one walk. Sets in the result are not canonical.
//
// As in Terraform, a last map key is restored or removed; every other step must lead somewhere on both sides.
// A path that does not fit matches nothing.
func (target Target) Copy(v, prior value.Value, t *adapter.Type, paths []path.Path) value.Value {
	return target.copyValue(v, prior, t, 0, paths)
}

// takesWhole reports whether v gives way to the prior value as a whole, because one of paths ends at it.
func (target Target) takesWhole(v value.Value, paths []path.Path) bool {
	return slices.ContainsFunc(paths, isEmpty) && (target != KnownPlan || v.Known())
}

func isEmpty(p path.Path) bool { return len(p) == 0 }

// copyValue takes a value with the flags of its field.
func (target Target) copyValue(v, prior value.Value, t *adapter.Type, is adapter.Flags, paths []path.Path) value.Value {
	switch {
	case len(paths) == 0:
		return v
	case target.takesWhole(v, paths):
		return prior
	case is&adapter.Flatten != 0:
		if len(v.Elems) == 0 || len(prior.Elems) == 0 {
			return v
		}
		return v.With(0, target.Copy(v.Elems[0], prior.At(0), t.Elem, withoutEmpty(paths)))
	case types.HasFields(t):
		return target.copyFields(v, prior, t, branchesOf(paths))
	case t.Kind == adapter.MapKind || v.Kind.IsKeyed() && prior.Kind.IsKeyed():
		return target.copyEntries(v, prior, t, branchesOf(paths))
	case v.Kind.IsSequence() && prior.Kind.IsSequence():
		return target.copyElements(v, prior, t, branchesOf(paths))
	}
	return v
}

func withoutEmpty(paths []path.Path) []path.Path {
	return slices.DeleteFunc(slices.Clone(paths), isEmpty)
}

// branches holds the rest of each path, by its first step.
type branches struct {
	wildcard []path.Path
	byKey    map[string][]path.Path
	byIndex  map[int][]path.Path
}

func branchesOf(paths []path.Path) branches {
	b := branches{byKey: map[string][]path.Path{}, byIndex: map[int][]path.Path{}}
	for _, p := range paths {
		switch {
		case len(p) == 0:
		case p[0].Wildcard():
			b.wildcard = append(b.wildcard, p[1:])
		case p[0].IsIndex:
			b.byIndex[p[0].Index] = append(b.byIndex[p[0].Index], p[1:])
		default:
			key := value.Normal(p[0].Key)
			b.byKey[key] = append(b.byKey[key], p[1:])
		}
	}
	return b
}

func (target Target) copyFields(v, prior value.Value, t *adapter.Type, b branches) value.Value {
	if !prior.Present() {
		return v
	}
	return v.Each(func(i int, child value.Value) value.Value {
		f := &t.Fields[i]
		if target == Config && types.ComputedOnly(f) {
			return child
		}
		child = target.copyValue(child, prior.At(i), f.Type, f.Is, slices.Concat(b.wildcard, b.byKey[f.Pulumi]))
		if target == Config && len(b.wildcard) > 0 {
			return tfconfig.Configurable(child, f.Type)
		}
		return child
	})
}

func (target Target) copyElements(v, prior value.Value, t *adapter.Type, b branches) value.Value {
	if target.takesWhole(v, b.wildcard) {
		return prior
	}
	elem := types.Child(t, 0)
	inEach := withoutEmpty(b.wildcard)
	pathsInto := func(i int) []path.Path { return slices.Concat(inEach, b.byIndex[i]) }

	// Set elements are paired without the ignored parts, which are what may differ.
	compared := v
	if v.Kind == value.Set {
		compared = v.Each(func(i int, e value.Value) value.Value {
			return Plan.Copy(e, withNullLeaves(e), elem, withoutEmpty(pathsInto(i)))
		})
	}
	pairs := pairing.Children(compared, prior, t)
	withLeftover := pairs
	if v.Kind == value.Set {
		withLeftover = pairing.WithLeftover(slices.Clone(pairs), len(prior.Elems))
	}
	return v.Each(func(i int, e value.Value) value.Value {
		switch {
		case pairs[i] >= 0:
			return target.Copy(e, prior.At(pairs[i]), elem, pathsInto(i))
		case withLeftover[i] >= 0: // Only an index says that the two are one element.
			return target.Copy(e, prior.At(withLeftover[i]), elem, b.byIndex[i])
		}
		return e
	})
}

func withNullLeaves(v value.Value) value.Value {
	if v.Primitive() {
		return value.Value{}
	}
	return v.Each(func(_ int, child value.Value) value.Value { return withNullLeaves(child) })
}

func (target Target) copyEntries(v, prior value.Value, t *adapter.Type, b branches) value.Value {
	switch {
	case v.Kind == value.Unknown:
		return v
	case target.takesWhole(v, b.wildcard):
		return prior
	}
	inEach := withoutEmpty(b.wildcard)
	isIgnoredWhole := func(key string) bool { return slices.ContainsFunc(b.byKey[key], isEmpty) }
	var keys []string
	var elems []value.Value
	for i, key := range v.Keys {
		entry := v.Elems[i]
		if prior.Find(key) >= 0 {
			entry = target.Copy(entry, prior.Get(key), types.Child(t, 0), slices.Concat(inEach, b.byKey[key]))
		} else if isIgnoredWhole(key) {
			continue
		}
		keys = append(keys, key)
		elems = append(elems, entry)
	}
	for j, key := range prior.Keys {
		if v.Find(key) < 0 && isIgnoredWhole(key) {
			keys = append(keys, key)
			elems = append(elems, prior.At(j))
		}
	}

	switch {
	case len(keys) == 0 && len(v.Keys) == 0:
		return v
	case len(keys) == 0 && prior.Empty():
		return prior // Null and empty differ, and all that set them apart is ignored.
	case v.IsNull():
		v.Kind = value.Map
	}
	copied := value.Keyed(v.Kind, keys, elems)
	copied.Secret = v.Secret
	return copied
}
