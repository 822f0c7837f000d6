package secrets

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Sources are the values that an object was made from. Any may be null. Inputs, Before and Earlier have the object's type.
type Sources struct {
	// Inputs are what the program gave.
	Inputs value.Value
	// Before is the same state as it stood before a read, an upgrade or a hook. Its secrets stay where they are.
	Before value.Value
	// Earlier is a state that the object has succeeded, and Reshaped one under another schema. Their secrets count only
	// where their text is found.
	Earlier, Reshaped value.Value
	// Attempted holds the secrets of an apply whose result is not known. They too count by their text.
	Attempted value.Value
}

// Mark returns an object with all its secrets marked. Besides those that it has, a value is secret if it:
//   - stands where the inputs have a secret;
//   - stands at the same key in a computed mirror of an input or a setting, as in tags_all or a manifest's object; or
//   - is a string that holds a secret of the object or of the provider's settings, in any spelling.
func (k *Keeper) Mark(object value.Value, t *adapter.Type, from Sources) value.Value {
	// Places come first, since the text in one may be new: it has drifted, or the provider has rewritten it.
	object = withSecretsOf(object, from.Inputs, t)
	object = withSecretsOf(object, from.Before, t)

	settings := k.currentSettings()
	found := texts{secret: slices.Clone(settings.texts.secret), public: slices.Clone(settings.texts.public)}
	found.addSecrets(from.Inputs)
	found.addSecrets(from.Reshaped)
	found.addSecrets(from.Attempted)
	for _, state := range []value.Value{object, from.Before, from.Earlier} {
		found.addSecretsOfState(state, t)
	}

	object = k.markMirrors(object, from.Inputs, t)
	if len(found.secret) == 0 {
		return object
	}
	found.addPublic(from.Inputs)
	if from.Inputs.IsNull() {
		found.addPublic(from.Before)
		found.addPublic(from.Reshaped)
	}
	return found.markHolders(object, t)
}

// MarkAll returns an object with each of its attributes secret, and remembers them.
func (k *Keeper) MarkAll(object value.Value) value.Value {
	object = object.Each(func(_ int, attribute value.Value) value.Value {
		attribute.Secret = true
		return attribute
	})
	k.Remember(object)
	return object
}
