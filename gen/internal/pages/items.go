package pages

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
)

// An item describes a property, or seems to.
type item struct {
	// names may be dotted paths.
	names []string
	// lead is the first paragraph, after the names.
	lead string
	rest []ast.Node
}

const (
	itemPath = `[\w.#*%\[\]-]+`
	// A name is in backticks, bold or a link, in any mix, or is bare and has a dash or a bracket after it.
	markedName = "(?:[*\\[]*`(" + itemPath + ")`\\**(?:\\]\\([^)]*\\))?\\**|\\*\\*(\\w+)\\*\\*)"
)

var (
	firstName = regexp.MustCompile(`^` + markedName)
	nextName  = regexp.MustCompile(`^(?:,? (?:and|or) |, | ?/ ?)` + markedName)
	bareName  = regexp.MustCompile(`^([a-z]\w*)(?: [-–—] |: | \()`)
	separator = regexp.MustCompile(`^\s*(?:[-–—:]+\s*)?`)
	// unlisted is how a paragraph goes on after the name, if it describes a property without being in a list.
	unlisted = regexp.MustCompile(`^\s*([-–—:] |\((Required|Optional))`)
)

// itemsOf returns the items of a list, or the one that a paragraph is.
func (d document) itemsOf(n ast.Node) (items []item) {
	if n.Kind() == ast.KindParagraph {
		if it, ok := newItem(d.block(n), nil); ok && unlisted.MatchString(it.lead) && firstName.MatchString(d.block(n)) {
			return []item{it}
		}
	}
	if n.Kind() != ast.KindList {
		return nil
	}
	for _, entry := range children(n) {
		blocks := children(entry)
		if len(blocks) == 0 {
			continue
		}
		if it, ok := newItem(d.block(blocks[0]), blocks[1:]); ok {
			items = append(items, it)
		}
	}
	return items
}

func newItem(paragraph string, rest []ast.Node) (item, bool) {
	it := item{rest: rest}
	for pattern := firstName; ; pattern = nextName {
		match := pattern.FindStringSubmatch(paragraph)
		if match == nil {
			break
		}
		it.names = append(it.names, match[1]+match[2])
		paragraph = paragraph[len(match[0]):]
	}
	if match := bareName.FindStringSubmatch(paragraph); match != nil && it.names == nil {
		it.names = []string{match[1]}
		paragraph = paragraph[len(match[1]):]
	}
	it.lead = paragraph
	return it, it.names != nil
}

const (
	replacePhrase = `forces? (?:an? |the )?(?:new (?:resource|[\w ]{1,60} to be created)|re-?creation|replacement|` +
		`creation of a new|resource to be re-?created)|force ?new\b`
	// fact is what the schema says already.
	fact = `(?:optional|required|computed|read-only|sensitive|deprecated|variadic|nullable|write-only|\[write-only\]\([^)]*\)|` +
		`(?:min|max): \d+|(?:(?:block|attributes|list|set|map|of|string|number|int|integer|bool|boolean|object|dynamic)s? ?)+|` +
		replacePhrase + `)`
)

var (
	facts      = regexp.MustCompile(`(?i)^\**\(\**` + fact + `\**(?:[,;/] ?\**` + fact + `\**)*\)\**`)
	seeBelow   = regexp.MustCompile(`\s*\(see below for nested schema\)`)
	replaces   = regexp.MustCompile(`(?i)((?:not|n't|never|without|no longer)\s+)?(?:` + strings.ReplaceAll(replacePhrase, " ", `\s`) + `)`)
	whitespace = regexp.MustCompile(`\s+`)
)

// prose returns what the item says, given the rest of its text.
func (it item) prose(rest string) docs.Prose {
	lead := separator.ReplaceAllString(it.lead, "")
	for facts.MatchString(lead) {
		lead = separator.ReplaceAllString(facts.ReplaceAllString(lead, ""), "")
	}
	said := docs.Prose{Description: docs.Text(strings.TrimSpace(seeBelow.ReplaceAllString(lead+"\n\n"+rest, "")))}
	for _, match := range replaces.FindAllStringSubmatch(it.lead+"\n"+rest, -1) {
		said.WillReplace = said.WillReplace || match[1] == ""
	}
	return said
}
