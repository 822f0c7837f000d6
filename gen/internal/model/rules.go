package model

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

func isPattern(key string) bool { return strings.ContainsAny(key, "*?[") }

func fits(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // A malformed pattern fits nothing.
	return matched
}

// generalFirst orders keys so that the more particular come later, and so win.
func generalFirst(a, b string) int {
	rank := func(key string) int {
		if !isPattern(key) {
			return len(key) + MaxName*MaxDepth
		}
		return len(key) - strings.Count(key, "*")
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

// entriesOf makes an entry for each name in the dump and each `sameAs`, with the settings that cover it.
func (b *builder) entriesOf(kind Kind, names []string, given map[string]settings.Resource) (entries []*Entry) {
	has := func(name string) bool {
		_, ok := slices.BinarySearch(names, name)
		return ok
	}
	for _, name := range names {
		entries = append(entries, &Entry{Kind: kind, Name: name, Source: name})
	}
	var patterns []string
	for _, key := range sortedKeys(given) {
		at := []string{kinds[kind].section, key}
		switch source := given[key].SameAs; {
		case source != "" && (has(key) || isPattern(key)):
			b.fail(append(at, "sameAs"), "the key must be a name of your own, which the provider does not have")
		case has(source):
			entries = append(entries, &Entry{Kind: kind, Name: key, Source: source})
		case source != "":
			b.stale(at, "the provider has no %s %q%s", kind, source, text.Suggest(source, names))
		case has(key):
		case isPattern(key):
			patterns = append(patterns, key)
		default:
			b.stale(at, "the provider has no such %s%s", kind, text.Suggest(key, names))
		}
	}
	slices.SortFunc(patterns, generalFirst)
	for _, pattern := range patterns {
		b.applyPattern(kind, pattern, given[pattern], entries)
	}
	for _, e := range entries {
		if own, ok := given[e.Name]; ok {
			e.apply(own, b.newRules(e.at("properties"), own.Properties, false))
		}
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Compare(a.Name, b.Name) })
	return entries
}

func (b *builder) applyPattern(kind Kind, pattern string, given settings.Resource, entries []*Entry) {
	at := []string{kinds[kind].section, pattern}
	if given.Token != "" || given.Name != "" || given.Aliases != nil || given.LegacyTokens != nil {
		b.fail(at, "a pattern cannot have a token, a name, aliases or legacyTokens; give those under one name")
		return
	}
	if !slices.ContainsFunc(entries, func(e *Entry) bool { return e.Matches(pattern) }) {
		b.stale(at, "the pattern matches no %s", kind)
		return
	}
	rules := b.newRules(append(at, "properties"), given.Properties, true)
	for _, e := range entries {
		if e.Matches(pattern) {
			e.apply(given, rules)
		}
	}
}

func (e *Entry) apply(given settings.Resource, rules []*propertyRule) {
	given.Properties = nil
	settings.Override(&e.settings, given)
	e.rules = append(e.rules, rules...)
}

// A propertyRule is the settings under one path or pattern of paths.
type propertyRule struct {
	at       []string
	path     string
	settings settings.Property
	// steps are those of a pattern of paths.
	steps []string
	// isBroad says that it may cover many properties, and then passes over those that it does not suit.
	isBroad bool

	// What the shaper has found.
	isReached, isMatched bool
	suited               map[string]bool
	unsuited             map[string]string
}

func (b *builder) newRules(at []string, given map[string]settings.Property, isBroad bool) (rules []*propertyRule) {
	paths := sortedKeys(given)
	slices.SortFunc(paths, generalFirst)
	for _, p := range paths {
		rule := &propertyRule{
			at: append(slices.Clip(at), p), path: p, settings: given[p], isBroad: isBroad || isPattern(p),
			suited: map[string]bool{}, unsuited: map[string]string{},
		}
		if isPattern(p) {
			rule.steps = strings.Split(p, ".")
		}
		rules = append(rules, rule)
	}
	b.rules = append(b.rules, rules...)
	return rules
}

func (r *propertyRule) covers(path string) bool {
	if r.steps == nil || r.path == path {
		return r.path == path
	}
	last := r.steps[len(r.steps)-1]
	return !strings.HasPrefix(path, "identity:") &&
		(last == "**" || fits(last, path[strings.LastIndexByte(path, '.')+1:])) && coversSteps(r.steps, strings.Split(path, "."))
}

// coversSteps takes ** for any number of steps.
func coversSteps(pattern, steps []string) bool {
	// reached says, for each count of steps, whether the pattern so far can take just those.
	reached := make([]bool, len(steps)+1)
	reached[0] = true
	for _, part := range pattern {
		next := make([]bool, len(reached))
		for n := range next {
			if part == "**" {
				next[n] = reached[n] || n > 0 && next[n-1]
			} else {
				next[n] = n > 0 && reached[n-1] && fits(part, steps[n-1])
			}
		}
		reached = next
	}
	return reached[len(steps)]
}

// checkRules refuses each broad rule, and each key of one, that has had no effect on what is served.
func (b *builder) checkRules() {
	for _, r := range b.rules {
		if r.isBroad && r.isReached && !r.isMatched {
			b.stale(r.at, "this matches no attribute or block")
		}
		for _, key := range sortedKeys(r.unsuited) {
			if !r.suited[key] {
				b.misfit(append(slices.Clip(r.at), key), "%s", r.unsuited[key])
			}
		}
	}
}
