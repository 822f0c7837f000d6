package pages

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// choose returns the objects that a list describes. A written page names its blocks in a heading or in the sentence
// before the list, in any wording, so a name counts only if the block has the list's properties.
func (h *harvest) choose(items []item, leadIn []string, s *section, previous []*model.Object) (targets []*model.Object, isGuess bool) {
	counts := make(map[*model.Object]int, len(h.objects))
	most := 0
	for _, o := range h.objects {
		counts[o] = overlap(o, items)
		most = max(most, counts[o])
	}
	if most == 0 {
		return nil, true
	}
	top := h.entry.Object
	plausible := func(o *model.Object) bool { return 2*counts[o] >= most && counts[o] >= counts[top] }

	var headings [][]string
	for above := s; above.heading != nil; above = above.parent {
		if !referenceTitle.MatchString(above.title) || nestedSchemaTitle.MatchString(above.title) {
			headings = append(headings, hintsIn(above.title))
		}
	}
	context := slices.Concat(append(headings, leadIn)...)
	if named := h.named(leadIn, context, plausible, counts); named != nil {
		return named, false
	}
	if previous != nil && plausible(previous[0]) && (leadIn == nil || counts[previous[0]] == most) {
		return previous, false
	}
	for _, hints := range headings {
		if named := h.named(hints, context, plausible, counts); named != nil {
			return named, false
		}
	}
	if counts[top] == most || len(headings) == 0 && previous == nil && counts[top] > 0 {
		return []*model.Object{top}, len(headings) > 0 && counts[top] < len(items)
	}
	targets = slices.DeleteFunc(slices.Clone(h.objects), func(o *model.Object) bool { return counts[o] < most })
	if len(targets) > 1 && (most < len(items) || most == 1) {
		return nil, true
	}
	return targets, true
}

// named returns those of the plausible objects that the hints name best.
func (h *harvest) named(hints, context []string, plausible func(*model.Object) bool, counts map[*model.Object]int) []*model.Object {
	var named []*model.Object
	for _, o := range h.objects {
		if plausible(o) && h.nameIn(o, hints) != "" {
			named = append(named, o)
		}
	}
	// Of two blocks with one name, the page means the one whose parent it names too.
	named = slices.DeleteFunc(slices.Clone(named), func(o *model.Object) bool {
		return slices.ContainsFunc(named, func(other *model.Object) bool {
			own, others := h.nameIn(o, hints), h.nameIn(other, hints)
			switch {
			case own == others && h.namedAncestors(o, context) != h.namedAncestors(other, context):
				return h.namedAncestors(other, context) > h.namedAncestors(o, context)
			case counts[other] != counts[o]:
				// Blocks that a sentence lists together may differ by a few properties.
				return counts[other] > counts[o] && (own == others || 2*counts[o] <= counts[other] || strings.Contains(others, own))
			}
			return own != others && strings.Contains(others, own) || h.holds(o, other)
		})
	})
	if len(named) == 0 {
		return nil
	}
	return named
}

// nameIn returns the name under which the hints have an object, or nothing.
func (h *harvest) nameIn(o *model.Object, hints []string) string {
	for _, held := range h.holders[o] {
		if name := hint(held.name); slices.Contains(hints, name) {
			return name
		}
	}
	return ""
}

func (h *harvest) holds(parent, child *model.Object) bool {
	return slices.ContainsFunc(h.holders[child], func(held holder) bool { return held.parent == parent })
}

// namedAncestors counts how many objects above o the hints name, without a gap. One at the top level has half a name,
// since a page that means it has no parent to name.
func (h *harvest) namedAncestors(o *model.Object, hints []string) (halves int) {
	for _, held := range h.holders[o] {
		switch {
		case held.parent == h.entry.Object:
			halves = max(halves, 1)
		case h.nameIn(held.parent, hints) != "" && h.nameIn(held.parent, hints) != hint(held.name):
			halves = max(halves, 2+h.namedChain(held.parent, hints))
		}
	}
	return halves
}

// namedChain follows only the first place of each object, so that the walk cannot branch.
func (h *harvest) namedChain(o *model.Object, hints []string) (halves int) {
	for len(h.holders[o]) > 0 && h.nameIn(h.holders[o][0].parent, hints) != "" {
		o = h.holders[o][0].parent
		halves += 2
	}
	return halves
}

var (
	hintWord   = regexp.MustCompile(`\w+`)
	linkTarget = regexp.MustCompile(`\]\([^)]*\)`)
	codeSpan   = regexp.MustCompile("`[^`]+`")
)

// hintsIn returns the names that a text may mean: its code spans, or else each run of its words.
func hintsIn(text string) (hints []string) {
	const longestRun, mostWords = 6, 40
	if spans := codeSpan.FindAllString(text, mostWords); spans != nil {
		for _, word := range hintWord.FindAllString(strings.Join(spans, " "), mostWords) {
			hints = append(hints, hint(word))
		}
		return hints
	}
	words := hintWord.FindAllString(linkTarget.ReplaceAllString(text, ""), mostWords)
	for start := range words {
		for end := start + 1; end <= min(len(words), start+longestRun); end++ {
			hints = append(hints, hint(strings.Join(words[start:end], "")))
		}
	}
	return hints
}

// hint is the same for "Access Logs" and access_log.
func hint(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "s")
}
