package secrets

import (
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Missing returns the secrets of the inputs that an object does not hold. It leaves out write-only ones, which no read returns.
func Missing(object, inputs value.Value, t *adapter.Type) (missing []string) {
	seen := map[string]bool{}
	eachText(object, func(text string, secret bool) { seen[text] = seen[text] || secret })
	readable := types.Rewrite(inputs, t, func(f *adapter.Field, child value.Value) value.Value {
		if f.Is&adapter.WriteOnly != 0 {
			return value.Value{}
		}
		return child
	})
	eachText(readable, func(text string, secret bool) {
		if secret && !seen[text] {
			seen[text] = true
			missing = append(missing, text)
		}
	})
	return missing
}

// Of returns a value that holds each text as a secret.
func Of(texts []string) value.Value {
	list := value.Value{Kind: value.List}
	for _, text := range texts {
		secret := value.Str(text)
		secret.Secret = true
		list.Elems = append(list.Elems, secret)
	}
	return list
}
