package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
)

// retire remembers the tokens of what the lock has and the package no longer serves, unless they would come back by
// themselves. inDump has an entry for all that the provider has, served or not.
func (b *builder) retire(inDump []*Entry) {
	type key struct {
		kind Kind
		name string
	}
	served := map[key]bool{}
	for _, e := range b.Entries {
		served[key{e.Kind, e.Name}] = true
		if e.Kind == Action {
			served[key{Resource, lock.ActionPrefix + e.Name}] = true
		}
	}
	entries := map[key]*Entry{}
	for _, e := range inDump {
		entries[key{e.Kind, e.Name}] = e
		if e.Kind == Resource && !served[key{e.Kind, e.Name}] {
			b.filteredOut = append(b.filteredOut, e.Name)
		}
	}
	rules := b.moduleRules()
	for kind, section := range b.old.Sections() {
		b.retired[kind] = map[string]lock.Entry{}
		for name, locked := range *section {
			name = strings.TrimPrefix(name, lock.RetiredPrefix)
			k := key{Kind(kind), name}
			if served[k] {
				continue
			}
			natural, _ := b.naturalToken(cmp.Or(entries[k], &Entry{Kind: k.kind, Name: name, Source: name}), rules)
			isRenamed := locked.Token != string(natural) && !strings.HasPrefix(name, lock.ActionPrefix)
			if locked.Adopted {
				b.retired[kind][name] = locked
			} else if isRenamed || len(locked.Aliases) > 0 {
				b.retired[kind][name] = lock.Entry{Aliases: tokensOf(locked)}
			}
		}
	}
}

// IsRetired reports whether a token is that of an adopted entry that is not served, or of one of its types.
func (p *Package) IsRetired(token string) bool {
	for _, section := range p.retired {
		for _, e := range section {
			if e.Token == token || e.Types[TypeKey(Token(e.Token), Token(token))] != nil {
				return true
			}
		}
	}
	return false
}

func tokensOf(locked lock.Entry) []string {
	tokens := slices.Clone(locked.Aliases)
	if locked.Token != "" {
		tokens = append(tokens, locked.Token)
	}
	slices.Sort(tokens)
	return tokens
}
