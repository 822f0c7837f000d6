package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
)

// triggersKey is the key in the lock of the property that runs an action again, and that property's usual name.
const triggersKey = "triggers"

// pinnedResource returns what the lock pins of an action's resource. It is empty in a new major version.
func (b *builder) pinnedResource(action *Entry) lock.Entry {
	if b.old.Major != b.Settings.Major() {
		return lock.Entry{}
	}
	return b.old.Resources[lock.ActionPrefix+action.Name]
}

// keepActionTokens gives each action's resource its pinned token, unless the settings have renamed the action.
func (b *builder) keepActionTokens(owners map[string]*Entry) {
	for _, e := range b.Entries {
		if e.Kind != Action || e.pinned.Token != string(e.Token) {
			continue
		}
		token := Token(b.pinnedResource(e).Token)
		if !b.ownsToken(string(token)) {
			continue
		}
		if other := owners[token.key()]; other != nil {
			b.clash(fmt.Sprintf("the resource of %s and %s both have the token %s", e, other, token), other.at("name"), token.Name()+"Other")
		}
		e.Function.ResourceToken = string(token)
		// This owner has no settings, so a new entry that wants the token gets another and no error.
		owners[token.key()] = &Entry{Kind: Action, Name: e.Name}
	}
}

// nameActionResources names the resources that the lock does not pin. They come last, so they change no other name.
func (b *builder) nameActionResources() {
	taken := b.takenNames()
	for _, e := range b.Entries {
		if e.Kind != Action || e.Function.ResourceToken != "" {
			continue
		}
		name := actionResourceName(e.Token.Name())
		token := b.token(e.Token.Module(), LowerFirst(name), name)
		for version := 2; slices.ContainsFunc(resourceKeys(token), func(key string) bool { return taken[key] }); version++ {
			next := name + "V" + strconv.Itoa(version)
			token = b.token(e.Token.Module(), LowerFirst(next), next)
		}
		e.Function.ResourceToken = string(token)
		taken[token.key()] = true
	}
	b.keepActionAliases()
}

// actionResourceName turns invokeCommand into CommandAction.
func actionResourceName(function string) string {
	rest, found := strings.CutPrefix(function, kinds[Action].verb)
	if !found || rest == "" || rest[0] < 'A' || rest[0] > 'Z' {
		rest = UpperFirst(function)
	}
	return rest + "Action"
}

// resourceKeys returns the keys of a resource's token and of the names that SDKs derive from it.
func resourceKeys(token Token) []string {
	keys := []string{token.key()}
	for _, suffix := range sdkSuffixes(Resource) {
		keys = append(keys, (token + Token(suffix)).key())
	}
	return keys
}

// takenNames returns the key of every token that the package has given out.
func (b *builder) takenNames() map[string]bool {
	taken := map[string]bool{}
	for _, e := range b.all() {
		taken[e.Token.key()] = true
		for _, alias := range e.Aliases {
			taken[Token(alias).key()] = true
		}
		for _, o := range e.Nested {
			taken[o.Token.key()] = true
		}
		taken[Token(e.Function.ResourceToken).key()] = true
	}
	return taken
}

// keepActionAliases has each action's resource answer to its earlier tokens, unless another resource has taken one over.
func (b *builder) keepActionAliases() {
	live := map[string]bool{"": true}
	for _, e := range b.Entries {
		live[string(e.Token)] = true
		live[e.Function.ResourceToken] = true
	}
	for _, e := range b.Entries {
		if e.Kind != Action {
			continue
		}
		locked := b.old.Resources[lock.ActionPrefix+e.Name]
		earlier := slices.Concat(tokensOf(locked), b.old.Resources[lock.RetiredPrefix+lock.ActionPrefix+e.Name].Aliases)
		earlier = slices.DeleteFunc(earlier, func(token string) bool { return live[token] })
		slices.Sort(earlier)
		e.Function.ResourceAliases = slices.Compact(earlier)
	}
}

// reservedInAction returns the names that an action's arguments must leave to its resource.
func (b *builder) reservedInAction(e *Entry) []string {
	var names []string
	for _, name := range []string{"id", "urn"} {
		// A function may have published these before actions were resources.
		published := slices.ContainsFunc(e.Object.Fields, func(f *Field) bool {
			return e.pinned.Properties[f.Name].Name == name || f.Given().Name == name
		})
		if !published {
			names = append(names, name)
		}
	}
	if pinned := b.pinnedResource(e).Properties[triggersKey].Name; pinned != "" {
		names = append(names, pinned)
	}
	return names
}

// triggersName returns the name of the property that runs an action again. The arguments must have their names.
func (b *builder) triggersName(e *Entry) string {
	if pinned := b.pinnedResource(e).Properties[triggersKey].Name; pinned != "" {
		return pinned
	}
	isTaken := func(name string) bool {
		return slices.ContainsFunc(e.Object.Fields, func(f *Field) bool { return strings.EqualFold(f.Pulumi, name) })
	}
	if !isTaken(triggersKey) {
		return triggersKey
	}
	name := "actionTriggers"
	for n := 2; isTaken(name); n++ {
		name = "actionTriggers" + strconv.Itoa(n)
	}
	return name
}

// lockActionResource returns the lock's entry for an action's resource. Its arguments are in the action's own entry.
func lockActionResource(e *Entry) lock.Entry {
	triggers := lock.Property{Name: e.Function.Triggers, Type: "map<any>", Flags: []lock.Flag{lock.Optional}}
	return lock.Entry{Token: e.Function.ResourceToken, Aliases: e.Function.ResourceAliases, Properties: lock.Properties{triggersKey: triggers}}
}
