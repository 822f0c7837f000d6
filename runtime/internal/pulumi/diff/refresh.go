package diff

import (
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// RefreshedInputs returns inputs brought up to date with what changed between prior and current. An input whose state
// did not change stays as the program wrote it, and one that the program left out stays out.
func RefreshedInputs(inputs, prior, current value.Value, t *adapter.Type) value.Value {
	// SDKv2's habit of turning null into empty is no change.
	if inputs.IsNull() || value.Equal(prior, current) || prior.Empty() && current.Empty() {
		return inputs
	}
	fresh := tfconfig.WithoutEmptyBlocks(tfconfig.Configurable(current, t), t)
	fresh.Secret = fresh.Secret || inputs.Secret
	switch {
	case len(inputs.Elems) == 0 || len(current.Elems) == 0 || inputs.Kind.IsKeyed() != current.Kind.IsKeyed():
		return fresh
	case types.HasFields(t):
		return inputs.Each(func(i int, given value.Value) value.Value {
			return RefreshedInputs(given, prior.At(i), current.At(i), t.Fields[i].Type)
		})
	}
	fresh = pairing.InOrderOf(fresh, inputs, t)
	current = pairing.InOrderOf(current, inputs, t)
	inInputs := pairing.Invert(pairing.Children(inputs, current, t), len(current.Elems))
	inPrior := pairing.Children(current, prior, t)
	return fresh.Each(func(i int, elem value.Value) value.Value {
		switch {
		case inInputs[i] < 0:
			return elem
		case current.Kind == value.Set:
			return inputs.At(inInputs[i])
		}
		return RefreshedInputs(inputs.At(inInputs[i]), prior.At(inPrior[i]), value.Canonical(current.At(i)), types.Child(t, i))
	})
}
