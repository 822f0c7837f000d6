package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

// letters reduces a name or a text to what survives a change of case and punctuation.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r > 127 {
			return r
		}
		return -1
	}, strings.ToLower(s))
}

// stem is equal for most singulars and their plurals. It serves to compare whole members, where a miss costs little.
func stem(name string) string { return strings.TrimRight(letters(name), "seiy") }

// bareName is a token's name without a data source's verb.
func bareName(m *member) string {
	name := model.Token(m.token).Name()
	if !m.isResource {
		name = strings.TrimPrefix(name, "get")
	}
	return letters(name)
}

// The evidence that a name gives, on the scale of the share of properties that two members have in common.
const (
	sameName   = 1
	sameEnding = 0.4
	enough     = 0.8
)

// isBridged reports whether the bridge serves entries of e's kind.
func isBridged(e *model.Entry) bool { return e.Kind == model.Resource || e.Kind == model.DataSource }

type candidate struct {
	*member
	entry       *model.Entry
	name, score float64
}

// match pairs members with entries: by the maintainer's settings, by the hints, and then by names and properties.
func (a *adopter) match(p *model.Package) {
	a.matched = map[key]*member{}
	a.entries = map[key]*model.Entry{}
	entries, byToken, holders := a.entries, map[string]*model.Entry{}, map[string][]*spelled{}
	for _, e := range p.Entries {
		entries[keyOf(e)] = e
		byToken[string(e.Token)] = e
		if e.Source != e.Name {
			byToken[(*a.lockOrEmpty().Sections()[e.Kind])[e.Name].Token] = e
			continue
		}
		_, rest, _ := strings.Cut(e.Name, "_")
		holder := &spelled{Entry: e, full: letters(e.Name), rest: letters(rest), stem: stem(e.Name)}
		for _, f := range e.Object.Fields {
			holders[stem(f.Name)] = append(holders[stem(f.Name)], holder)
		}
	}
	const byHint, bySetting = 10, 20
	var candidates []candidate
	for _, m := range a.members {
		if e := byToken[m.token]; e != nil && (a.isNamed(keyOf(e)) || e.Source != e.Name || !isBridged(e)) {
			candidates = append(candidates, candidate{m, e, sameName, bySetting})
		}
		if m.original != nil {
			continue
		}
		if owner, hinted := a.owners[m.token]; !hinted {
			candidates = append(candidates, resemblances(m, holders, p.Settings.Name)...)
		} else if e := entries[owner]; e != nil {
			candidates = append(candidates, candidate{m, e, sameName, byHint})
		}
	}
	slices.SortFunc(candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(x.token, y.token), cmp.Compare(x.entry.String(), y.entry.String()))
	})
	taken := map[*member]bool{}
	for _, c := range candidates {
		if taken[c.member] || a.matched[keyOf(c.entry)] != nil || c.isResource != (c.entry.Kind == model.Resource) {
			continue
		}
		a.matched[keyOf(c.entry)] = c.member
		taken[c.member] = true
		if c.name < sameName {
			a.note(guessedEntry, fmt.Sprintf("%s is %s", c.token, c.entry))
		}
	}
	for _, m := range a.members {
		if !taken[m] && !a.matchCopy(m, candidates) {
			a.note(unmatchedMember, m.token)
		}
	}
}

func (a *adopter) lockOrEmpty() *lock.Lock { return cmp.Or(a.Lock, &lock.Lock{}) }

func (a *adopter) isNamed(k key) bool {
	return a.settingsOf(k).Token != "" || a.settingsOf(k).Name != ""
}

// matchCopy serves an entry under a second token, if m is one that another member has taken. Only a name that is the
// same or ends alike shows that, since a hand-written member may have the properties of another.
func (a *adopter) matchCopy(m *member, candidates []candidate) bool {
	var original *model.Entry
	for k, other := range a.matched {
		if other == m.original {
			original = a.entries[k]
		}
	}
	if i := slices.IndexFunc(candidates, func(c candidate) bool { return c.member == m && c.name >= sameEnding }); original == nil && i >= 0 {
		original = candidates[i].entry
	}
	if original == nil || m.isResource != (original.Kind == model.Resource) {
		return false
	}
	token := model.Token(m.token)
	k := key{original.Kind, original.Source + "." + token.Name()}
	if a.matched[k] != nil {
		k.name = original.Source + "." + token.Module() + "." + token.Name()
	}
	if m.original == nil {
		a.note(guessedEntry, fmt.Sprintf("%s is %s once more", m.token, original))
	}
	a.matched[k] = m
	a.entries[k] = original
	a.setSettingsOf(k, settings.Resource{Member: settings.Member{SameAs: original.Source}})
	return true
}

// spelled is an entry with the letters of its name: all, those after the provider's prefix, and its stem.
type spelled struct {
	*model.Entry
	full, rest, stem string
}

// resemblances returns the entries that m may be, among those that hold one of its properties.
func resemblances(m *member, holders map[string][]*spelled, pkg string) (candidates []candidate) {
	shared, size := map[*spelled]int{}, 0
	stems := []string{"id"} // Published resources do not list it.
	for name := range m.properties {
		stems = append(stems, stem(name))
	}
	slices.Sort(stems)
	for _, s := range slices.Compact(stems) {
		size++
		for _, e := range holders[s] {
			shared[e]++
		}
	}
	name := bareName(m)
	whole := letters(strings.TrimPrefix(model.Token(m.token).Module(), "index")) + name
	afterPackage, nameStem := strings.TrimPrefix(whole, letters(pkg)), stem(name)
	withPackage := letters(pkg) + whole
	for e, n := range shared {
		c := candidate{member: m, entry: e.Entry}
		switch {
		case !isBridged(e.Entry) || m.isResource != (e.Kind == model.Resource):
			continue
		case whole == e.full, whole == e.rest, afterPackage == e.rest, withPackage == e.full:
			c.name = sameName
		case strings.HasSuffix(e.stem, nameStem), e.rest != "" && strings.HasSuffix(name, e.rest):
			c.name = sameEnding
		case n < 3: // Nearly everything has a name and an ID.
			continue
		}
		c.score = c.name + float64(n)/float64(size+len(e.Object.Fields)-n)
		if c.score >= enough {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// ignore returns patterns for the unmatched entries that the bridge was told to leave out, or whose token is taken.
func (a *adopter) ignore(p *model.Package) (patterns []string) {
	taken := map[string]bool{}
	for _, m := range a.matched {
		for _, token := range append([]string{m.token}, m.twins...) {
			taken[strings.ToLower(token)] = true
		}
	}
	for _, e := range p.Entries {
		if _, known := a.known[keyOf(e)]; a.matched[keyOf(e)] == nil && (known || taken[strings.ToLower(string(e.Token))]) {
			patterns = append(patterns, pattern(e))
			a.note(leftOut, e.String())
		}
	}
	return patterns
}

// adoptModules writes a rule for each Terraform prefix that stands for a module in more than one token. The rules place
// what upstream adds later.
func (a *adopter) adoptModules(p *model.Package) {
	if len(a.Settings.Modules) > 0 {
		return
	}
	type rule struct{ prefix, module string }
	votes, rules := map[rule]int{}, map[string]string{}
	for _, e := range p.Entries {
		m := a.matched[keyOf(e)]
		if m == nil || e.Source != e.Name {
			continue
		}
		for i := range len(e.Name) {
			r := rule{e.Name[:i], model.Token(m.token).Module()}
			if e.Name[i] != '_' || r.module == "index" || !strings.Contains(r.prefix, "_") || letters(e.Name[i:]) != bareName(m) {
				continue
			}
			votes[r]++
			if votes[r] > max(1, votes[rule{r.prefix, rules[r.prefix]}]) {
				rules[r.prefix] = r.module
			}
		}
	}
	a.Settings.Modules = rules
}
