// Package objchange has the rules by which OpenTofu proposes a new state and judges a provider's answers. Each function
// has the name of its counterpart in OpenTofu's package plans/objchange, so that the two can be audited side by side.
package objchange

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// ProposedNew merges prior state into a complete configuration: what is computed and not configured keeps its value.
func ProposedNew(prior, config value.Value, t *adapter.Type) value.Value {
	return proposedNew(prior, config, t, 0)
}

// proposedNew takes a value with the flags of its field.
func proposedNew(prior, config value.Value, t *adapter.Type, is adapter.Flags) value.Value {
	switch {
	case !config.Present() || !prior.Present() && config.Known():
		return config
	case t.Elem != nil:
		return proposedNewElements(prior, config, t, is)
	}
	return config.Each(func(i int, configured value.Value) value.Value {
		return proposedNewAttribute(prior.At(i), configured, &t.Fields[i])
	})
}

func proposedNewAttribute(prior, config value.Value, f *adapter.Field) value.Value {
	switch {
	case f.Is&adapter.Computed != 0 && config.IsNull():
		if f.Is&adapter.Optional != 0 && f.Is&adapter.Nested != 0 && optionalValueNotComputable(prior, f.Type) {
			return config
		}
		return prior
	case f.Is&types.Structured != 0:
		return proposedNew(prior, config, f.Type, f.Is)
	}
	return config
}

func proposedNewElements(prior, config value.Value, t *adapter.Type, is adapter.Flags) value.Value {
	if !hasComputed(t.Elem) && config.Known() {
		return config
	}
	merge := func(j int, elem value.Value) value.Value {
		if is&adapter.Nested != 0 {
			elem = types.WithUnknownFields(elem, t.Elem)
		}
		return proposedNew(prior.At(j), elem, t.Elem, 0)
	}
	if t.Kind != adapter.SetKind {
		pairs := pairing.Children(config, prior, t)
		return config.Each(func(i int, elem value.Value) value.Value {
			if pairs[i] < 0 {
				return elem
			}
			return merge(pairs[i], elem)
		})
	}
	candidates := pairing.ByAttributes(config.Elems, prior.Elems, t.Elem)
	proposed := config.Each(func(i int, elem value.Value) value.Value {
		j := candidates.Take(i, func(j int) bool { return validPriorFromConfig(prior.Elems[j], elem, t.Elem) })
		return merge(j, elem)
	})
	proposed.Elems = value.SetOf(proposed.Elems).Elems
	return proposed
}

func hasComputed(t *adapter.Type) bool {
	if t.Elem != nil {
		t = t.Elem
	}
	return slices.ContainsFunc(t.Fields, func(f adapter.Field) bool {
		return f.Is&adapter.Computed != 0 || f.Is&types.Structured != 0 && hasComputed(f.Type)
	})
}

// optionalValueNotComputable reports whether a nested attribute holds something that only a configuration could have
// put there.
func optionalValueNotComputable(v value.Value, t *adapter.Type) bool {
	for i, child := range v.Elems {
		switch {
		case child.IsNull():
		case t.Elem != nil:
			if optionalValueNotComputable(child, t.Elem) {
				return true
			}
		case t.Fields[i].Is&adapter.Computed == 0,
			t.Fields[i].Is&adapter.Nested != 0 && optionalValueNotComputable(child, t.Fields[i].Type):
			return true
		}
	}
	return false
}

// validPriorFromConfig reports whether prior differs from config only at computed attributes that config leaves null.
// Like OpenTofu it looks at what prior has, so a list that config makes longer still fits, and a set never differs.
func validPriorFromConfig(prior, config value.Value, t *adapter.Type) bool {
	if t.Kind == adapter.SetKind {
		return value.Identical(prior, config)
	}
	for i, was := range prior.Elems {
		j := i
		if prior.Keys != nil {
			j = config.Find(prior.Keys[i])
		}
		if j < 0 || j >= len(config.Elems) {
			return false
		}
		configured := config.Elems[j]
		child := types.Child(t, i)
		is := types.FlagsAt(t, i)
		switch {
		case t.Elem != nil || is&types.Structured != 0 || child.Kind == adapter.SetKind:
			if !validPriorFromConfig(was, configured, child) {
				return false
			}
		case is&adapter.Computed != 0 && configured.IsNull():
		case !value.Identical(was, configured):
			return false
		}
	}
	return true
}
