package plan

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// InvalidPlan returns where a plan departs from the configuration by more than keeping a prior value or filling in
// a computed one.
func InvalidPlan(prior, config, planned value.Value, t *adapter.Type) diag.Problems {
	var c consistency
	c.plannedObject(prior, config, planned, t)
	return c.problems
}

type consistency struct{ walker }

func (c *consistency) plannedObject(prior, config, planned value.Value, t *adapter.Type) {
	if planned.Present() {
		config = spread(config, t)
	}
	if config.Present() != planned.Present() {
		c.differs("planned", planned, "the configuration has", config)
		return
	}
	for i := range planned.Elems {
		c.enter(path.Key(t.Fields[i].Pulumi))
		c.plannedField(prior.At(i), config.At(i), planned.At(i), &t.Fields[i])
		c.leave()
	}
}

func (c *consistency) plannedField(prior, config, planned value.Value, f *adapter.Field) {
	switch {
	case f.Is&adapter.WriteOnly != 0:
		if !planned.IsNull() {
			c.fail("a value was planned for a write-only attribute")
		}
	case value.Identical(planned, config),
		f.Is&adapter.Block == 0 && !prior.IsNull() && !config.IsNull() && value.Equal(planned, prior),
		f.Is&adapter.Computed != 0 && (config.IsNull() || types.ComputedOnly(f)):
	case f.Is&types.Structured == 0 || !config.Present() || !planned.Present():
		c.differs("planned", planned, "the configuration has", config)
	case f.Type.Elem == nil:
		c.plannedObject(prior, config, planned, f.Type)
	case config.Kind == value.Set:
		// Elements cannot be paired for sure, and unknown ones may yet merge, so only the count is judged.
		if f.Is&adapter.Nested != 0 && (fewest(config) > len(planned.Elems) || fewest(planned) > len(config.Elems)) {
			c.fail("the number of items planned is not the number configured")
		}
	case len(config.Elems) != len(planned.Elems) || !slices.Equal(config.Keys, planned.Keys):
		c.fail("the items planned are not the items configured")
	default:
		was := counterparts(planned, prior, f.Type)
		for i := range planned.Elems {
			c.enterElement(planned, i, f.Is)
			c.plannedObject(prior.At(was[i]), config.At(i), planned.At(i), f.Type.Elem)
			c.leave()
		}
	}
}

// fewest returns how many elements a set has at the least, once all are known.
func fewest(set value.Value) int {
	if set.Known() {
		return len(set.Elems)
	}
	return 1
}

// InconsistentResult returns where what was applied departs from what was known in the plan.
func InconsistentResult(planned, applied value.Value, t *adapter.Type) diag.Problems {
	var c consistency
	c.applied(planned, applied, t, 0)
	return c.problems
}

func (c *consistency) applied(planned, applied value.Value, t *adapter.Type, is adapter.Flags) {
	switch {
	case planned.Kind == value.Unknown || value.Equal(planned, applied):
	case planned.Kind < value.List || applied.Kind < value.List || planned.Known() && planned.Kind != applied.Kind:
		c.differs("applied", applied, "the plan had", planned)
	case planned.Kind == value.Set:
		if len(applied.Elems) > len(planned.Elems) || !correlated(planned.Elems, applied.Elems, types.Child(t, 0)) {
			c.fail("the items applied are not the items planned")
		}
	case len(planned.Elems) != len(applied.Elems) || !slices.Equal(planned.Keys, applied.Keys):
		c.fail("the items applied are not the items planned")
	default:
		for i := range planned.Elems {
			var childIs adapter.Flags
			if types.HasFields(t) {
				childIs = t.Fields[i].Is
				c.enter(path.Key(t.Fields[i].Pulumi))
			} else {
				c.enterElement(planned, i, is)
			}
			c.applied(planned.At(i), applied.At(i), types.Child(t, i), childIs)
			c.leave()
		}
	}
}

// correlated reports whether each element on either side is consistent with some element on the other.
func correlated(planned, applied []value.Value, t *adapter.Type) bool {
	fits := func(p, a value.Value) bool { return len(InconsistentResult(p, a, t)) == 0 }
	p := newPairing(applied, false)
	for _, elem := range planned {
		fitsElem := func(a value.Value) bool { return fits(elem, a) }
		if p.take(elem, fitsElem) < 0 && !slices.ContainsFunc(applied, fitsElem) {
			return false
		}
	}
	for j, used := range p.used {
		if !used && !slices.ContainsFunc(planned, func(elem value.Value) bool { return fits(elem, applied[j]) }) {
			return false
		}
	}
	return true
}

func (c *consistency) differs(verb string, got value.Value, contrast string, want value.Value) {
	if got.HasSecret() || want.HasSecret() {
		c.fail("a secret value was " + verb + " that is not the one " + contrast)
		return
	}
	c.fail(brief(got) + " was " + verb + ", but " + contrast + " " + brief(want))
}

func brief(v value.Value) string {
	const longest = 200
	switch {
	case v.Kind == value.Unknown:
		return "an unknown"
	case len(v.Text) > longest && v.Primitive():
		return "a long value"
	case v.Kind < value.List:
		return string(v.AppendJSON(nil))
	case len(v.Elems) == 0:
		return "an empty collection"
	}
	return "a collection"
}

// Unknowns returns where a state that must be known is not, and the state with null at those places.
func Unknowns(v value.Value, t *adapter.Type) (value.Value, diag.Problems) {
	if v.Known() {
		return v, nil
	}
	var problems diag.Problems
	for i := range v.Elems {
		if !v.Elems[i].Known() {
			problems = append(problems, diag.Problem{Path: t.Fields[i].Pulumi, Reason: "the value is still unknown"})
		}
	}
	var toNull func(int, value.Value) value.Value
	toNull = func(_ int, v value.Value) value.Value {
		if v.Kind == value.Unknown {
			v.Kind = value.Null
		}
		return v.Each(toNull)
	}
	return value.Canonical(toNull(0, v)), problems
}
