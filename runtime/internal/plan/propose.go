package plan

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Propose merges prior state into a complete configuration: what is computed and not configured keeps its value.
func Propose(prior, config value.Value, t *adapter.Type) value.Value {
	return propose(prior, config, t, 0)
}

func propose(prior, config value.Value, t *adapter.Type, is adapter.Flags) value.Value {
	if !config.Present() || !prior.Present() && config.Known() {
		return config
	}
	if t.Elem != nil {
		return proposeElements(prior, config, t, is)
	}
	return config.Each(func(i int, configured value.Value) value.Value {
		switch f, was := &t.Fields[i], prior.At(i); {
		case f.Is&adapter.Computed != 0 && configured.IsNull():
			if f.Is&adapter.Optional != 0 && f.Is&adapter.Nested != 0 && wasConfigured(was, f.Type) {
				return configured
			}
			return was
		case f.Is&types.Structured != 0:
			return propose(was, configured, f.Type, f.Is)
		}
		return configured
	})
}

func proposeElements(prior, config value.Value, t *adapter.Type, is adapter.Flags) value.Value {
	if !hasComputed(t.Elem) && config.Known() {
		return config
	}
	merge := func(j int, elem value.Value) value.Value {
		if is&adapter.Nested != 0 {
			elem = spread(elem, t.Elem)
		}
		return propose(prior.At(j), elem, t.Elem, 0)
	}
	if t.Kind != adapter.SetKind {
		pairs := counterparts(config, prior, t)
		return config.Each(func(i int, elem value.Value) value.Value {
			if pairs[i] < 0 {
				return elem
			}
			return merge(pairs[i], elem)
		})
	}
	p := newPairing(prior.Elems, false)
	proposed := config.Each(func(_ int, elem value.Value) value.Value {
		return merge(p.take(elem, func(was value.Value) bool { return couldComeFrom(was, elem, t.Elem) }), elem)
	})
	proposed.Elems = value.SetOf(proposed.Elems).Elems
	return proposed
}

// spread turns an unknown object into an object of unknowns, as OpenTofu does with the elements that it merges.
func spread(v value.Value, t *adapter.Type) value.Value {
	if v.Kind != value.Unknown {
		return v
	}
	return types.Blank(t).Each(func(int, value.Value) value.Value { return v })
}

func hasComputed(t *adapter.Type) bool {
	if t.Elem != nil {
		t = t.Elem
	}
	return slices.ContainsFunc(t.Fields, func(f adapter.Field) bool {
		return f.Is&adapter.Computed != 0 || f.Is&types.Structured != 0 && hasComputed(f.Type)
	})
}

// wasConfigured reports whether a nested attribute holds something that only a configuration could have put there.
func wasConfigured(v value.Value, t *adapter.Type) bool {
	for i, child := range v.Elems {
		switch {
		case child.IsNull():
		case t.Elem != nil:
			if wasConfigured(child, t.Elem) {
				return true
			}
		case t.Fields[i].Is&adapter.Computed == 0,
			t.Fields[i].Is&adapter.Nested != 0 && wasConfigured(child, t.Fields[i].Type):
			return true
		}
	}
	return false
}

// couldComeFrom reports whether prior differs from config only at computed attributes that config leaves null.
// Like OpenTofu it looks at what prior has, so a list that config makes longer still fits, and a set never differs.
func couldComeFrom(prior, config value.Value, t *adapter.Type) bool {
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
		configured, child := config.Elems[j], types.Child(t, i)
		if t.Elem != nil || t.Fields[i].Is&types.Structured != 0 || child.Kind == adapter.SetKind {
			if !couldComeFrom(was, configured, child) {
				return false
			}
		} else if !value.Identical(was, configured) && (t.Fields[i].Is&adapter.Computed == 0 || !configured.IsNull()) {
			return false
		}
	}
	return true
}
