package objchange

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// AssertPlanValid returns where a plan departs from the configuration by more than keeping a prior value or filling in
// a computed one.
func AssertPlanValid(prior, config, planned value.Value, t *adapter.Type) diag.Problems {
	var c checker
	c.assertPlannedObjectValid(prior, config, planned, t)
	return c.Problems
}

func (c *checker) assertPlannedObjectValid(prior, config, planned value.Value, t *adapter.Type) {
	if planned.Present() {
		config = types.WithUnknownFields(config, t)
	}
	if config.Present() != planned.Present() {
		c.differs("planned", planned, "the configuration has", config)
		return
	}
	for i := range planned.Elems {
		c.EnterField(&t.Fields[i])
		c.assertPlannedValueValid(prior.At(i), config.At(i), planned.At(i), &t.Fields[i])
		c.Leave()
	}
}

func (c *checker) assertPlannedValueValid(prior, config, planned value.Value, f *adapter.Field) {
	keepsPrior := f.Is&adapter.Block == 0 && !prior.IsNull() && !config.IsNull() && value.Equal(planned, prior)
	isProvidersToSet := f.Is&adapter.Computed != 0 && (config.IsNull() || types.ComputedOnly(f))
	switch {
	case f.Is&adapter.WriteOnly != 0:
		if !planned.IsNull() {
			c.Fail("a value was planned for a write-only attribute")
		}
	case keepsPrior || isProvidersToSet || value.Identical(planned, config):
	case f.Is&types.Structured == 0 || !config.Present() || !planned.Present():
		c.differs("planned", planned, "the configuration has", config)
	case f.Type.Elem == nil:
		c.assertPlannedObjectValid(prior, config, planned, f.Type)
	case config.Kind == value.Set:
		// Elements cannot be paired for sure, and unknown ones may yet merge, so only the count is judged.
		if f.Is&adapter.Nested != 0 && (minLength(config) > len(planned.Elems) || minLength(planned) > len(config.Elems)) {
			c.Fail("the number of items planned is not the number configured")
		}
	case len(config.Elems) != len(planned.Elems) || !slices.Equal(config.Keys, planned.Keys):
		c.Fail("the items planned are not the items configured")
	default:
		pairs := pairing.Children(planned, prior, f.Type)
		for i := range planned.Elems {
			c.EnterElement(planned, i, f.Is)
			c.assertPlannedObjectValid(prior.At(pairs[i]), config.At(i), planned.At(i), f.Type.Elem)
			c.Leave()
		}
	}
}

// minLength returns how many elements a set has at the least, once all are known.
func minLength(set value.Value) int {
	if set.Known() {
		return len(set.Elems)
	}
	return 1
}
