package props

import (
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// jsonText returns the string that the provider gets for an object or a list: compact JSON with sorted keys.
func jsonText(v value.Value) value.Value {
	text := value.Value{Kind: value.Unknown}
	if v.Known() {
		text = value.Str(string(v.AppendJSON(nil)))
	}
	text.Secret = v.HasSecret()
	return text
}

// WithTextOf returns inputs with prior's spelling of each JSON document that both have. An object has no spelling of its
// own, so another order of keys or other spaces are no change.
func WithTextOf(inputs, prior value.Value, t *adapter.Type) value.Value {
	if !hasJSON(inputs, t) {
		return inputs
	}
	type document struct {
		field   *adapter.Field
		compact string
	}
	spellings := map[document]string{}
	types.Rewrite(prior, t, func(f *adapter.Field, v value.Value) value.Value {
		if f.Is&adapter.JSON == 0 {
			return v
		}
		v.Leaves(func(leaf value.Value) {
			if parsed, err := value.ParseJSON([]byte(leaf.Text)); err == nil && parsed.Kind.IsCollection() {
				spellings[document{f, jsonText(parsed).Text}] = leaf.Text
			}
		})
		return v
	})
	var respell func(f *adapter.Field, v value.Value) value.Value
	respell = func(f *adapter.Field, v value.Value) value.Value {
		if f.Is&adapter.JSON == 0 {
			return v
		}
		if text, ok := spellings[document{f, v.Text}]; ok {
			v.Text = text
		}
		return v.Each(func(_ int, elem value.Value) value.Value { return respell(f, elem) })
	}
	return types.Rewrite(inputs, t, respell)
}

func hasJSON(v value.Value, t *adapter.Type) bool {
	for i, child := range v.Elems {
		if child.Present() && (types.FlagsAt(t, i)&adapter.JSON != 0 || hasJSON(child, types.Child(t, i))) {
			return true
		}
	}
	return false
}
