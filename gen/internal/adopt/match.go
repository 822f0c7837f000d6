package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/model"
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
	entries, byToken, holders := map[key]*model.Entry{}, map[string]*model.Entry{}, map[string][]*model.Entry{}
	for _, e := range p.Entries {
		entries[keyOf(e)] = e
		byToken[string(e.Token)] = e
		for _, f := range e.Object.Fields {
			holders[stem(f.Name)] = append(holders[stem(f.Name)], e)
		}
	}
	const byHint, bySetting = 10, 20
	var candidates []candidate
	for _, m := range a.members {
		if e := byToken[m.token]; e != nil && (a.settingsOf(e).Token != "" || a.settingsOf(e).Name != "" || !isBridged(e)) {
			candidates = append(candidates, candidate{m, e, sameName, bySetting})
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
			a.noteOnce(guessed, fmt.Sprintf("%s is taken to be %s, from its properties", c.token, c.entry), "")
		}
	}
	for _, m := range a.members {
		if !taken[m] {
			section := map[bool]string{true: "resources", false: "dataSources"}[m.isResource]
			a.noteOnce(unserved, m.token+" matches nothing in the dump. If it is hand-written, serve it through plugin.WithFallback; "+
				"if it has a Terraform name",
				setting(fmt.Sprintf("%q", m.token), section, "NAME", "token"))
		}
	}
}

// resemblances returns the entries that m may be, among those that hold one of its properties.
func resemblances(m *member, holders map[string][]*model.Entry, pkg string) (candidates []candidate) {
	shared, size := map[*model.Entry]int{}, 0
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
	for e, n := range shared {
		c := candidate{member: m, entry: e}
		_, rest, _ := strings.Cut(e.Name, "_")
		switch full := letters(e.Name); {
		case !isBridged(e):
			continue
		case whole == full, whole == letters(rest), whole == letters(pkg+rest), letters(pkg)+whole == full:
			c.name = sameName
		case strings.HasSuffix(stem(full), stem(name)), rest != "" && strings.HasSuffix(name, letters(rest)):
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
			a.noteOnce(unpublished, fmt.Sprintf("%s is left out. To serve it, take it out of `exclude` and give it a name of its own", e), "")
		}
	}
	return patterns
}

// adoptModules writes a rule for each Terraform prefix that stands for a module in more than one token.
func (a *adopter) adoptModules(p *model.Package) {
	if len(a.Settings.Modules) > 0 {
		return
	}
	type rule struct{ prefix, module string }
	votes, rules := map[rule]int{}, map[string]string{}
	for _, e := range p.Entries {
		m := a.matched[keyOf(e)]
		if m == nil {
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
	// Rules only save lines. Where they make names clash, each token is written out.
	a.Settings.Modules = rules
	if _, err := model.Build(a.Input); err != nil {
		a.Settings.Modules = nil
	}
}
