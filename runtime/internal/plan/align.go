package plan

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// InOrderOf returns v with its sets in the order that they have in like, for people to read.
// Elements that like lacks take the places left over.
func InOrderOf(v, like value.Value, t *adapter.Type) value.Value {
	if len(v.Elems) == 0 || len(like.Elems) == 0 || t.Kind == adapter.DynamicKind {
		return v
	}
	places := invert(counterparts(like, v, t), len(v.Elems))
	v = v.Each(func(i int, child value.Value) value.Value {
		return InOrderOf(child, like.At(places[i]), types.Child(t, i))
	})
	if v.Kind != value.Set {
		return v
	}
	sources := invert(places, len(like.Elems))
	var strangers []int
	for i, place := range places {
		if place < 0 {
			strangers = append(strangers, i)
		}
	}
	ordered := make([]value.Value, 0, len(v.Elems))
	for _, i := range sources {
		if i < 0 && len(strangers) > 0 {
			i, strangers = strangers[0], strangers[1:]
		}
		if i >= 0 {
			ordered = append(ordered, v.Elems[i])
		}
	}
	for _, i := range strangers {
		ordered = append(ordered, v.Elems[i])
	}
	v.Elems = ordered
	return v
}

// WithSecretsOf returns v with a secret wherever like has one. Where a secret's element cannot be found again by
// value, its whole collection becomes secret.
func WithSecretsOf(v, like value.Value, t *adapter.Type) value.Value {
	if v.Secret || v.IsNull() || !hasOwnSecret(like, t) {
		return v
	}
	if v.Secret = like.Secret || !v.Present() || v.Primitive() || (v.Kind >= value.Map) != (like.Kind >= value.Map); v.Secret {
		return v
	}
	isSequence := v.Kind < value.Map && t.Kind != adapter.TupleKind
	pairs := counterparts(like, v, t)
	if len(like.Elems) == 1 && len(v.Elems) == 1 && isSequence {
		pairs[0], isSequence = 0, false
	}
	v.Elems = slices.Clone(v.Elems)
	for i, j := range pairs {
		child := types.Child(t, i)
		switch {
		case isSensitive(t, i) || !hasOwnSecret(like.Elems[i], child):
		case isSequence && (j < 0 || !describes(like.Elems[i], v.Elems[j], child)):
			v.Secret = len(v.Elems) > 0
			return v
		case j >= 0:
			v.Elems[j] = WithSecretsOf(v.Elems[j], like.Elems[i], child)
		}
	}
	return v
}

func isSensitive(t *adapter.Type, i int) bool {
	return i < len(t.Fields) && t.Fields[i].Is&adapter.Sensitive != 0
}

// hasOwnSecret reports whether v holds a secret that the schema does not make one anyway.
func hasOwnSecret(v value.Value, t *adapter.Type) bool {
	for i := range v.Elems {
		if !isSensitive(t, i) && hasOwnSecret(v.Elems[i], types.Child(t, i)) {
			return true
		}
	}
	return v.Secret && !v.IsNull()
}

// shortestEcho is the length below which equal strings are taken for chance.
const shortestEcho = 4

// WithEchoesHidden makes secret each string of v that equals a secret of v, inputs or earlier, as when a provider
// copies tags into tags_all. A string that the program also gave in the clear is left.
func WithEchoesHidden(v, inputs value.Value, earlier ...value.Value) value.Value {
	secrets := map[string]bool{}
	collect := func(text string) {
		if len(text) >= shortestEcho {
			secrets[text] = true
		}
	}
	for _, source := range append(earlier, v, inputs) {
		source.Secrets(collect)
	}
	if len(secrets) == 0 {
		return v
	}
	PlainStrings(inputs, func(text string) { delete(secrets, text) })
	var hide func(int, value.Value) value.Value
	hide = func(_ int, v value.Value) value.Value {
		if v.Secret = v.Secret || v.Kind == value.String && secrets[v.Text]; v.Secret {
			return v
		}
		return v.Each(hide)
	}
	return hide(0, v)
}

// PlainStrings calls f with each string of v that is not secret.
func PlainStrings(v value.Value, f func(string)) {
	if v.Secret {
		return
	}
	if v.Kind == value.String {
		f(v.Text)
	}
	for _, child := range v.Elems {
		PlainStrings(child, f)
	}
}

// Exposes reports whether plain shows a value that marked, its copy with more secrets, hides.
func Exposes(plain, marked value.Value) bool {
	if plain.Secret {
		return false
	}
	for i := range plain.Elems {
		if Exposes(plain.Elems[i], marked.At(i)) {
			return true
		}
	}
	return plain.Primitive() && marked.Secret
}

// Refreshed returns inputs brought up to date with what changed between prior and current. An input whose state did
// not change stays as the program wrote it, and one that the program left out stays out.
func Refreshed(inputs, prior, current value.Value, t *adapter.Type) value.Value {
	if inputs.IsNull() || equivalent(prior, current) {
		return inputs
	}
	fresh := WithoutEmptyBlocks(Configurable(current, t), t)
	fresh.Secret = fresh.Secret || inputs.Secret
	switch {
	case len(inputs.Elems) == 0 || len(current.Elems) == 0 || (inputs.Kind >= value.Map) != (current.Kind >= value.Map):
		return WithSecretsOf(fresh, inputs, t)
	case types.HasFields(t):
		return inputs.Each(func(i int, given value.Value) value.Value {
			return Refreshed(given, prior.At(i), current.At(i), t.Fields[i].Type)
		})
	}
	fresh = InOrderOf(fresh, inputs, t)
	current = InOrderOf(current, inputs, t)
	given, was := invert(counterparts(inputs, current, t), len(current.Elems)), counterparts(current, prior, t)
	return fresh.Each(func(i int, elem value.Value) value.Value {
		switch {
		case given[i] < 0:
			return elem
		case current.Kind == value.Set:
			return inputs.At(given[i])
		}
		return Refreshed(inputs.At(given[i]), prior.At(was[i]), value.Canonical(current.At(i)), types.Child(t, i))
	})
}

// WithoutEmptyBlocks returns inputs as a program would write them, which leaves out an empty collection of blocks.
func WithoutEmptyBlocks(inputs value.Value, t *adapter.Type) value.Value {
	return types.Rewrite(inputs, t, func(f *adapter.Field, v value.Value) value.Value {
		if f.Is&adapter.Block != 0 && f.Type.Elem != nil && v.Empty() {
			return value.Value{}
		}
		return v
	})
}

// WithoutZeros returns inputs without the optional fields that hold a zero, which SDKv2 saves in place of null.
func WithoutZeros(inputs value.Value, t *adapter.Type) value.Value {
	return types.Rewrite(inputs, t, func(f *adapter.Field, v value.Value) value.Value {
		if f.Is&adapter.Optional != 0 && v.Zero() {
			return value.Value{}
		}
		return v
	})
}

// equivalent is equality, except that SDKv2's habit of turning null into empty is no change.
func equivalent(a, b value.Value) bool { return value.Equal(a, b) || a.Empty() && b.Empty() }

// WithSensitive makes secret what the schema says is, in an object that did not come through a decoder.
func WithSensitive(v value.Value, t *adapter.Type) value.Value {
	return types.Rewrite(v, t, func(f *adapter.Field, child value.Value) value.Value {
		child.Secret = child.Secret || f.Is&adapter.Sensitive != 0
		return child
	})
}
