package tfconfig

import (
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Configurable returns state without what only the provider sets.
func Configurable(v value.Value, t *adapter.Type) value.Value {
	return without(v, t, func(f *adapter.Field, _ value.Value) bool { return types.ComputedOnly(f) })
}

// WithoutEmptyBlocks returns inputs as a program would write them, which leaves out an empty collection of blocks.
func WithoutEmptyBlocks(inputs value.Value, t *adapter.Type) value.Value {
	return without(inputs, t, func(f *adapter.Field, v value.Value) bool {
		return f.Is&adapter.Block != 0 && f.Type.Elem != nil && v.Empty()
	})
}

// WithoutOptional returns inputs without the optional fields that omit picks.
func WithoutOptional(inputs value.Value, t *adapter.Type, omit func(*adapter.Field, value.Value) bool) value.Value {
	return without(inputs, t, func(f *adapter.Field, v value.Value) bool { return f.Is&adapter.Optional != 0 && omit(f, v) })
}

// WithoutZeros returns inputs without the optional fields that hold a zero, which SDKv2 saves in place of null.
func WithoutZeros(inputs value.Value, t *adapter.Type) value.Value {
	return WithoutOptional(inputs, t, func(_ *adapter.Field, v value.Value) bool { return v.Zero() })
}

// WithoutWriteOnly returns a configuration without what no plan or state may hold.
func WithoutWriteOnly(config value.Value, t *adapter.Type) value.Value {
	return without(config, t, func(f *adapter.Field, _ value.Value) bool { return f.Is&adapter.WriteOnly != 0 })
}

func without(object value.Value, t *adapter.Type, omit func(*adapter.Field, value.Value) bool) value.Value {
	return types.Rewrite(object, t, func(f *adapter.Field, v value.Value) value.Value {
		if omit(f, v) {
			return value.Value{}
		}
		return v
	})
}
