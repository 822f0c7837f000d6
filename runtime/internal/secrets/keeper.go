// Package secrets decides which values are secret, and keeps them out of text.
//
// Decoders mark what the schema calls sensitive and what a program gave as a secret. The lifecycle shows each value that
// passes through it to a [Keeper], and calls [Keeper.Mark] on each that it returns. Whatever lets text out of the process
// calls [Keeper.Mask].
package secrets

import (
	"cmp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// shortest is the length in bytes below which a secret stands in other text by chance too often to count.
const shortest = 4

// Keeper holds the secrets that one provider has been given or has returned. The zero Keeper is ready, and it is safe
// for concurrent use.
type Keeper struct {
	settings atomic.Pointer[settings]

	mu    sync.Mutex
	known map[string]bool
	// pending are those of known that are not in the index yet. Most runs mask no text at all.
	pending []string
	index   index
}

// settings is what the provider's settings have to say about the secrecy of objects.
type settings struct {
	texts     texts
	originals originals
}

// Remember has [Keeper.Mask] hide the secrets of v from now on. They belong to no one operation: a provider's crash
// or log may quote any of them.
func (k *Keeper) Remember(v value.Value) {
	if !v.HasSecret() {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.known == nil {
		k.known = map[string]bool{}
	}
	eachText(v, func(text string, secret bool) {
		if secret && !k.known[text] {
			text = strings.Clone(text) // It may be a slice of a whole message.
			k.known[text] = true
			k.pending = append(k.pending, text)
		}
	})
}

// Configure gives the provider's settings, whose secrets the provider may copy into any object.
func (k *Keeper) Configure(config value.Value) {
	s := &settings{originals: originals{}}
	s.texts.addSecrets(config)
	s.texts.addPublic(config)
	s.originals.add(config)
	k.settings.Store(s)
}

func (k *Keeper) currentSettings() *settings { return cmp.Or(k.settings.Load(), &settings{}) }

// WithSensitive marks what the schema calls sensitive, in an object that has not come through a decoder.
func WithSensitive(v value.Value, t *adapter.Type) value.Value {
	return types.Rewrite(v, t, func(f *adapter.Field, child value.Value) value.Value {
		child.Secret = child.Secret || f.Is&adapter.Sensitive != 0
		return child
	})
}

// eachText visits the strings and numbers of v.
func eachText(v value.Value, visit func(text string, secret bool)) {
	v.Leaves(func(leaf value.Value) {
		if leaf.Kind != value.Bool {
			visit(leaf.Text, leaf.Secret)
		}
	})
}
