package secrets

import (
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// texts are the strings and numbers of some values. The public ones are saved in the clear anyway.
type texts struct{ secret, public []string }

func (x *texts) addSecrets(v value.Value) {
	if !v.HasSecret() {
		return
	}
	eachText(v, func(text string, secret bool) {
		if secret && text != "" {
			x.secret = append(x.secret, text)
		}
	})
}

// addSecretsOfState passes over the insides of computed maps. Those are secret only as mirrors, and one that is secret
// as a whole also holds values that are nobody's secret.
func (x *texts) addSecretsOfState(v value.Value, t *adapter.Type) {
	if types.IsLeaf(t) || v.Secret {
		x.addSecrets(v)
		return
	}
	for i, child := range v.Elems {
		isMirror := types.FlagsAt(t, i)&(adapter.Computed|adapter.Sensitive) == adapter.Computed && child.Keys != nil
		if !isMirror {
			x.addSecretsOfState(child, types.Child(t, i))
			continue
		}
		eachMarkedLeaf(child, x.addSecrets)
	}
}

// eachMarkedLeaf visits the leaves that are secret by themselves, and not by a collection around them.
func eachMarkedLeaf(v value.Value, visit func(value.Value)) {
	if v.Secret && v.Primitive() {
		visit(v)
	}
	for _, child := range v.Elems {
		eachMarkedLeaf(child, visit)
	}
}

func (x *texts) addPublic(v value.Value) {
	eachText(v, func(text string, secret bool) {
		if !secret {
			x.public = append(x.public, text)
		}
	})
}

// detector finds the strings that give a secret away.
type detector struct {
	// private are the secrets that are not public too. A password "default" does not hide a namespace of that name.
	private map[string]bool
	sought  index
	// innocent are the public strings that hold a secret by chance, as "administrator" holds "admin".
	innocent []string
}

// detector returns one for strings of up to longest bytes.
func (x *texts) detector(longest int) *detector {
	d := &detector{private: map[string]bool{}}
	for _, secret := range x.secret {
		d.private[secret] = true
	}
	for _, public := range x.public {
		delete(d.private, public)
	}
	for secret := range d.private {
		if length := len(strings.TrimSpace(secret)); length >= shortest && length <= longest {
			d.sought.add(secret)
		}
	}
	for _, public := range x.public {
		if d.sought.isIn(public) {
			d.innocent = append(d.innocent, public)
		}
	}
	slices.SortFunc(d.innocent, func(a, b string) int { return len(b) - len(a) })
	return d
}

func (d *detector) holdsSecret(text string) bool {
	if !d.sought.isIn(text) {
		return false
	}
	for _, public := range d.innocent {
		text = strings.ReplaceAll(text, public, "\x00")
	}
	return d.sought.isIn(text)
}

// markHolders marks the strings of an object that hold a secret.
func (x *texts) markHolders(object value.Value, t *adapter.Type) value.Value {
	longest := 0
	eachText(object, func(text string, secret bool) {
		if !secret {
			longest = max(longest, len(text))
		}
	})
	d := x.detector(longest)
	object = d.markStrings(object)

	// An ID is often a name and nothing else, so there even a short match is no chance.
	at := types.Index(t, "id")
	if id := object.At(at); id.Primitive() && d.private[id.Text] {
		id.Secret = true
		object = object.With(at, id)
	}
	return object
}

func (d *detector) markStrings(v value.Value) value.Value {
	if v.Secret || d.sought.spellings == nil {
		return v
	}
	v.Secret = v.Kind == value.String && d.holdsSecret(v.Text)
	return v.Each(func(_ int, child value.Value) value.Value { return d.markStrings(child) })
}

// Reveals reports whether an ID holds a secret of an object that the inputs do not also give in the clear.
func Reveals(id string, object, inputs value.Value, t *adapter.Type) bool {
	var found texts
	found.addSecretsOfState(object, t)
	found.addSecrets(inputs)
	found.addPublic(inputs)
	d := found.detector(len(id))
	return d.private[id] || d.holdsSecret(id)
}
