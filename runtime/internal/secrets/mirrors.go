package secrets

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// A mirror is a map or a dynamic object that the provider computes, and in which it repeats the keys of one that it was given.

// originals are the maps and dynamic objects that hold a secret. Each is filed under the keys that lead to a secret, or
// under its first key if it is secret as a whole.
type originals map[string][]value.Value

func (o originals) add(v value.Value) {
	switch {
	case !v.HasSecret():
	case len(v.Keys) == 0:
		for i := range v.Elems {
			o.add(v.At(i))
		}
	case v.Secret:
		o[v.Keys[0]] = append(o[v.Keys[0]], v)
	default:
		for i, key := range v.Keys {
			if v.Elems[i].HasSecret() {
				o[key] = append(o[key], v)
			}
		}
	}
}

// markMirrors copies the secrets of the inputs and the settings, key by key, into an object's mirrors.
func (k *Keeper) markMirrors(object, inputs value.Value, t *adapter.Type) value.Value {
	given := originals{}
	given.add(inputs)
	for _, o := range []originals{given, k.currentSettings().originals} {
		if len(o) > 0 {
			object = o.markWithin(object, inputs, t)
		}
	}
	return object
}

func (o originals) markWithin(v, inputs value.Value, t *adapter.Type) value.Value {
	if types.IsLeaf(t) || v.Secret {
		return v
	}
	pairs := pairing.Invert(pairing.Children(inputs, v, t), len(v.Elems))
	return v.Each(func(i int, child value.Value) value.Value {
		given := inputs.At(pairs[i])
		if types.FlagsAt(t, i)&adapter.Computed != 0 && given.IsNull() && child.Keys != nil {
			return o.mark(child)
		}
		return o.markWithin(child, given, types.Child(t, i))
	})
}

func (o originals) mark(mirror value.Value) value.Value {
	lacks := func(key string) bool { return mirror.Find(key) < 0 }
	mirror.Elems = slices.Clone(mirror.Elems)
	for i, key := range mirror.Keys {
		for _, original := range o[key] {
			if !original.Secret {
				mirror.Elems[i] = withSecretsOf(mirror.Elems[i], original.Get(key), &adapter.DynamicType)
			} else if !slices.ContainsFunc(original.Keys, lacks) {
				mirror.Secret = true
				return mirror
			}
		}
	}
	return mirror
}

// ExposesMirror reports whether a saved object's mirrors show what is now a secret of the inputs or the settings.
func (k *Keeper) ExposesMirror(saved, inputs value.Value, t *adapter.Type) bool {
	return showsMore(saved, k.markMirrors(saved, inputs, t))
}
