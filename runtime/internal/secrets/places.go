package secrets

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// withSecretsOf returns v with a secret wherever like has one. Where a secret's element cannot be found again by
// value, its whole collection becomes secret.
func withSecretsOf(v, like value.Value, t *adapter.Type) value.Value {
	if v.Secret || v.IsNull() || !hasOwnSecret(like, t) {
		return v
	}
	if like.Secret || !v.Kind.IsCollection() || v.Kind.IsKeyed() != like.Kind.IsKeyed() {
		v.Secret = true
		return v
	}
	pairs := pairing.Children(like, v, t)
	mayBeReordered := v.Kind.IsSequence() && t.Kind != adapter.TupleKind
	if mayBeReordered && len(like.Elems) == 1 && len(v.Elems) == 1 {
		pairs[0] = 0
		mayBeReordered = false
	}
	v.Elems = slices.Clone(v.Elems)
	for i, j := range pairs {
		child := types.Child(t, i)
		switch {
		case isSensitive(t, i) || !hasOwnSecret(like.Elems[i], child):
		case mayBeReordered && (j < 0 || !pairing.Describes(like.Elems[i], v.Elems[j], child)):
			v.Secret = len(v.Elems) > 0
			return v
		case j >= 0:
			v.Elems[j] = withSecretsOf(v.Elems[j], like.Elems[i], child)
		}
	}
	return v
}

func isSensitive(t *adapter.Type, i int) bool { return types.FlagsAt(t, i)&adapter.Sensitive != 0 }

// hasOwnSecret reports whether v holds a secret that the schema does not make one anyway.
func hasOwnSecret(v value.Value, t *adapter.Type) bool {
	for i := range v.Elems {
		if !isSensitive(t, i) && hasOwnSecret(v.Elems[i], types.Child(t, i)) {
			return true
		}
	}
	return v.Secret && !v.IsNull()
}

// Exposes reports whether a saved object shows a value in a place where the inputs now have a secret.
func Exposes(saved, inputs value.Value, t *adapter.Type) bool {
	return showsMore(saved, withSecretsOf(saved, inputs, t))
}

func showsMore(plain, marked value.Value) bool {
	if plain.Secret {
		return false
	}
	for i := range plain.Elems {
		if showsMore(plain.Elems[i], marked.At(i)) {
			return true
		}
	}
	return plain.Primitive() && marked.Secret
}
