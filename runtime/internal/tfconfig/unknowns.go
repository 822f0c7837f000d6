package tfconfig

import (
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// TypeUnknowns gives each unknown inside a dynamic value a type: that of the prior value in its place, or else string,
// which most references are. It reports whether there was such an unknown.
func TypeUnknowns(config, prior value.Value, t *adapter.Type) (typed value.Value, guessed bool) {
	if config.Known() {
		return config, false
	}
	pairs := pairing.Children(config, prior, t)
	typed = config.Each(func(i int, child value.Value) value.Value {
		was := prior.At(pairs[i])
		if t.Kind != adapter.DynamicKind || child.Kind != value.Unknown || child.Text != "" {
			child, guessedBelow := TypeUnknowns(child, was, types.Child(t, i))
			guessed = guessed || guessedBelow
			return child
		}
		guessed = true
		if !was.Present() {
			was = value.Str("")
		}
		child.Text = string(wire.TypeOf(was))
		return child
	})
	return typed, guessed
}

// WithComputedUnknown returns what can be said of an object with no plan: its inputs, and unknowns for what the
// provider may set.
func WithComputedUnknown(inputs value.Value, t *adapter.Type) value.Value {
	return types.Rewrite(WithoutWriteOnly(inputs, t), t, func(f *adapter.Field, v value.Value) value.Value {
		if f.Is&adapter.Computed != 0 && v.IsNull() {
			v.Kind = value.Unknown
		}
		return v
	})
}
