package plan

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Side says what ignored values are copied into.
type Side uint8

// The sides.
const (
	// IntoConfig leaves out what only the provider sets.
	IntoConfig Side = iota
	// IntoPlan copies everything.
	IntoPlan
	// IntoKnownPlan leaves unknowns, which the provider still means to fill in.
	IntoKnownPlan
)

// Ignored is a resource's ignoreChanges. A nil one ignores nothing.
type Ignored struct {
	Paths []path.Path
	// Inputs have their sets in the program's order, which is what an index into a set means.
	Inputs value.Value
}

// Into copies the ignored values from prior into v. Sets in the result are canonical.
func (i *Ignored) Into(side Side, v, prior value.Value, t *adapter.Type) value.Value {
	if i == nil || len(i.Paths) == 0 || prior.IsNull() {
		return v
	}
	order := i.Inputs
	if side != IntoConfig {
		order = Ignore(order, prior, t, i.Paths, IntoConfig) // The plan was made from the ignored values.
	}
	return value.Canonical(Ignore(InOrderOf(v, order, t), prior, t, i.Paths, side))
}

// Ignore copies the values at paths from prior into v. Sets in the result are not canonical.
//
// As in Terraform, a last map key is restored or removed; every other step must lead somewhere on both sides.
// A path that does not fit matches nothing.
func Ignore(v, prior value.Value, t *adapter.Type, paths []path.Path, side Side) value.Value {
	for _, p := range paths {
		v = side.ignore(v, prior, t, 0, p)
	}
	return v
}

func (s Side) ignore(v, prior value.Value, t *adapter.Type, is adapter.Flags, p path.Path) value.Value {
	if len(p) == 0 {
		if s == IntoKnownPlan && !v.Known() {
			return v
		}
		return prior
	}
	step, rest := p[0], p[1:]
	switch {
	case is&adapter.Flatten != 0:
		if len(v.Elems) == 0 || len(prior.Elems) == 0 {
			return v
		}
		return v.With(0, s.ignore(v.Elems[0], prior.At(0), t.Elem, 0, p))
	case types.HasFields(t):
		return s.inFields(v, prior, t, step, rest)
	case t.Kind == adapter.MapKind || v.Kind >= value.Map && prior.Kind >= value.Map:
		return s.inEntries(v, prior, t, step, rest)
	case v.Kind < value.List || v.Kind >= value.Map || prior.Kind < value.List || prior.Kind >= value.Map,
		!step.IsIndex && !step.Wildcard():
		return v
	case step.Wildcard() && len(rest) == 0:
		return s.ignore(v, prior, t, 0, nil)
	}
	// Set elements are paired without the ignored part, which is what may differ.
	elem, paired := types.Child(t, 0), v
	if v.Kind == value.Set && len(rest) > 0 {
		paired = v.Each(func(_ int, e value.Value) value.Value { return IntoPlan.ignore(e, hollow(e), elem, 0, rest) })
	}
	pairs := counterparts(paired, prior, t)
	if v.Kind == value.Set && !step.Wildcard() {
		pairs = pairLeftover(pairs, len(prior.Elems))
	}
	return v.Each(func(i int, e value.Value) value.Value {
		if pairs[i] < 0 || step.IsIndex && step.Index != i {
			return e
		}
		return s.ignore(e, prior.At(pairs[i]), elem, 0, rest)
	})
}

// hollow returns v with every primitive null.
func hollow(v value.Value) value.Value {
	if v.Primitive() {
		return value.Value{}
	}
	return v.Each(func(_ int, child value.Value) value.Value { return hollow(child) })
}

func (s Side) inFields(v, prior value.Value, t *adapter.Type, step path.Step, rest path.Path) value.Value {
	if !prior.Present() || step.IsIndex {
		return v
	}
	return v.Each(func(i int, child value.Value) value.Value {
		f := &t.Fields[i]
		if !step.Wildcard() && step.Key != f.Pulumi || s == IntoConfig && types.ComputedOnly(f) {
			return child
		}
		child = s.ignore(child, prior.At(i), f.Type, f.Is, rest)
		if s == IntoConfig && step.Wildcard() {
			return Configurable(child, f.Type)
		}
		return child
	})
}

func (s Side) inEntries(v, prior value.Value, t *adapter.Type, step path.Step, rest path.Path) value.Value {
	elem := types.Child(t, 0)
	switch {
	case step.IsIndex || v.Kind == value.Unknown:
		return v
	case step.Wildcard() && len(rest) == 0:
		return s.ignore(v, prior, t, 0, nil)
	case step.Wildcard():
		return v.Each(func(i int, e value.Value) value.Value {
			if j := prior.Find(v.Keys[i]); j >= 0 {
				return s.ignore(e, prior.At(j), elem, 0, rest)
			}
			return e
		})
	}
	key := value.Normal(step.Key)
	i, j := v.Find(key), prior.Find(key)
	switch {
	case i >= 0 && j >= 0:
		return v.With(i, s.ignore(v.Elems[i], prior.At(j), elem, 0, rest))
	case len(rest) > 0:
	case j >= 0:
		added := value.Keyed(max(v.Kind, value.Map), append(slices.Clone(v.Keys), key), append(slices.Clone(v.Elems), prior.At(j)))
		added.Secret = v.Secret
		return added
	case i >= 0:
		v.Keys, v.Elems = slices.Delete(slices.Clone(v.Keys), i, i+1), slices.Delete(slices.Clone(v.Elems), i, i+1)
		if len(v.Elems) == 0 && prior.Empty() {
			return prior // Null and empty differ, and all that set them apart is ignored.
		}
	}
	return v
}

// Configurable returns state without what only the provider sets.
func Configurable(v value.Value, t *adapter.Type) value.Value {
	return types.Rewrite(v, t, func(f *adapter.Field, child value.Value) value.Value {
		if types.ComputedOnly(f) {
			return value.Value{}
		}
		return child
	})
}
