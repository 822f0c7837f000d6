package objchange

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// AssertObjectCompatible returns where what was applied departs from what was known in the plan.
func AssertObjectCompatible(planned, actual value.Value, t *adapter.Type) diag.Problems {
	var c checker
	c.assertValueCompatible(planned, actual, t, 0)
	return c.Problems
}

// assertValueCompatible takes values with the flags of their field.
func (c *checker) assertValueCompatible(planned, actual value.Value, t *adapter.Type, is adapter.Flags) {
	switch {
	case planned.Kind == value.Unknown || value.Equal(planned, actual):
	case !planned.Kind.IsCollection() || !actual.Kind.IsCollection() || planned.Known() && planned.Kind != actual.Kind:
		c.differs("applied", actual, "the plan had", planned)
	case planned.Kind == value.Set:
		if len(actual.Elems) > len(planned.Elems) || !setValuesCompatible(planned.Elems, actual.Elems, types.Child(t, 0)) {
			c.Fail("the items applied are not the items planned")
		}
	case len(planned.Elems) != len(actual.Elems) || !slices.Equal(planned.Keys, actual.Keys):
		c.Fail("the items applied are not the items planned")
	default:
		for i := range planned.Elems {
			if types.HasFields(t) {
				c.EnterField(&t.Fields[i])
			} else {
				c.EnterElement(planned, i, is)
			}
			c.assertValueCompatible(planned.At(i), actual.At(i), types.Child(t, i), types.FlagsAt(t, i))
			c.Leave()
		}
	}
}

// setValuesCompatible reports whether each element on either side is compatible with some element on the other.
func setValuesCompatible(planned, actual []value.Value, t *adapter.Type) bool {
	compatible := func(p, a value.Value) bool { return len(AssertObjectCompatible(p, a, t)) == 0 }
	candidates := pairing.ByLeaves(planned, actual, t)
	for i, p := range planned {
		if candidates.Take(i, func(j int) bool { return compatible(p, actual[j]) }) >= 0 {
			continue
		}
		// Two planned elements may have become one.
		if !slices.ContainsFunc(actual, func(a value.Value) bool { return compatible(p, a) }) {
			return false
		}
	}
	for j, a := range actual {
		if !candidates.Taken(j) && !slices.ContainsFunc(planned, func(p value.Value) bool { return compatible(p, a) }) {
			return false
		}
	}
	return true
}

// AssertWhollyKnown returns the attributes of a state that hold an unknown.
func AssertWhollyKnown(v value.Value, t *adapter.Type) diag.Problems {
	var problems diag.Problems
	for i := range v.Elems {
		if !v.Elems[i].Known() {
			problems = append(problems, diag.Problem{Path: t.Fields[i].Pulumi, Reason: "the value is still unknown"})
		}
	}
	return problems
}

// UnknownAsNull returns v with a null for each unknown, which is how OpenTofu saves a state that is not wholly known.
func UnknownAsNull(v value.Value) value.Value {
	switch {
	case v.Kind == value.Unknown:
		v.Kind = value.Null
		return v
	case v.Known():
		return v
	}
	return value.Canonical(v.Each(func(_ int, child value.Value) value.Value { return UnknownAsNull(child) }))
}
