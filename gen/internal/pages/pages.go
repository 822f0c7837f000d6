// Package pages reads one of upstream's Markdown pages: its prose, its examples, its import section and what it
// says of each property.
package pages

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

// A section is a heading and the blocks before the next heading of any level.
type section struct {
	// heading is nil for the page's start.
	heading *ast.Heading
	title   string
	parent  *section
	nodes   []ast.Node
	role    role
}

type role int

const (
	prose role = iota
	// reference lists properties.
	reference
	importing
	// dropped is about Terraform alone.
	dropped
)

var (
	// Front matter is often not valid YAML, and nothing in it is needed.
	frontMatter = regexp.MustCompile(`(?s)^\s*---[ \t]*\n.*?\n---[ \t]*(\n|$)`)
	// The parser's time grows with the square of the depth.
	tooDeep = regexp.MustCompile(`(> ?|[*+-] |\[){200}`)
)

// Read parses the page of an entry.
func Read(e *model.Entry, file, source string) (*snapshot.Page, error) {
	if tooDeep.MatchString(source) {
		return nil, fmt.Errorf("%s nests more than 200 deep; replace the page in the settings", file)
	}
	d := parse(frontMatter.ReplaceAllString(source, ""))
	properties := newHarvest(d, e)
	sections := d.sections()
	for _, s := range sections {
		s.role = s.classify(properties)
	}

	page := &snapshot.Page{File: file}
	var notes []snapshot.Part
	for _, s := range sections {
		switch s.role {
		case prose:
			page.Parts = append(page.Parts, d.parts(s)...)
		case reference:
			properties.read(s)
			notes = append(notes, d.notes(s)...)
		case importing:
			if e.Kind == model.Resource {
				page.Parts = append(page.Parts, d.importParts(s, sections)...)
			}
		case dropped:
		}
	}
	firstHeading := slices.IndexFunc(page.Parts, func(p snapshot.Part) bool { return p.Heading != "" })
	if firstHeading < 0 {
		firstHeading = len(page.Parts)
	}
	page.Parts = slices.Insert(page.Parts, firstHeading, notes...)
	page.Properties = properties.result()
	return page, nil
}

var descriptionTitle = regexp.MustCompile(`(?i)^(description|overview|summary)$`)

func (d document) sections() []*section {
	current := &section{}
	all := []*section{current}
	hasTitle := false
	for _, n := range children(d.root) {
		heading, ok := n.(*ast.Heading)
		if !ok {
			current.nodes = append(current.nodes, n)
			continue
		}
		title := strings.TrimSpace(strings.ReplaceAll(d.plain(heading), `\_`, "_"))
		isTitle := !hasTitle && (heading.Level == 1 || strings.Contains(title, "_") && d.blocks(current.nodes) == "")
		if len(all) == 1 && (isTitle || descriptionTitle.MatchString(title)) {
			hasTitle = true
			continue
		}
		parent := current
		for parent.heading != nil && parent.heading.Level >= heading.Level {
			parent = parent.parent
		}
		current = &section{heading: heading, title: title, parent: parent}
		all = append(all, current)
	}
	return all
}

var (
	referenceTitle = regexp.MustCompile(`(?i)^((provider |common |additional |exported |computed |required |optional )*` +
		`(arguments?|attributes?|parameters?|properties|schema|outputs?)( and attributes?)?( references?| exported)?|` +
		`(argument|attribute)s? reference.*|nested (schema|blocks?)\b.*|required|optional|read-only|timeouts?|signature|return type):?$`)
	importTitle   = regexp.MustCompile(`(?i)^import(s|ing)?( (statement|section|syntax|reference|resources?))?:?$`)
	identityTitle = regexp.MustCompile(`(?i)^identity schema`)
	exampleTitle  = regexp.MustCompile(`(?i)^(examples?|usage)\b`)
)

func (s *section) classify(properties *harvest) role {
	switch {
	case s.heading == nil:
		return prose
	case identityTitle.MatchString(s.title) || s.parent.role == dropped:
		return dropped
	case importTitle.MatchString(s.title) || s.parent.role == importing:
		return importing
	case exampleTitle.MatchString(s.title):
		return prose
	case referenceTitle.MatchString(s.title) || s.parent.role == reference:
		return reference
	case !exampleTitle.MatchString(s.parent.title) && properties.isListedIn(s):
		return reference
	}
	return prose
}

func (d document) parts(s *section) (parts []snapshot.Part) {
	if s.heading != nil {
		parts = append(parts, d.headingPart(s.heading))
	}
	for _, n := range s.nodes {
		if isCode(n) {
			if language, code := d.code(n); isHCL(language, code) {
				parts = append(parts, snapshot.Part{Example: &snapshot.Example{HCL: docs.Text(code)}})
				continue
			}
		}
		if text := d.block(n); text != "" {
			parts = append(parts, snapshot.Part{Text: docs.Text(text)})
		}
	}
	return parts
}

// headingPart keeps the first level for the title that Pulumi's docs give a page.
func (d document) headingPart(heading *ast.Heading) snapshot.Part {
	text := d.block(heading)
	if heading.Level == 1 {
		text = "#" + text
	}
	return snapshot.Part{Heading: text}
}

// notes returns the callouts among the top-level properties. They are often warnings, and belong to no one property.
func (d document) notes(s *section) (parts []snapshot.Part) {
	if s.parent.role == reference || !referenceTitle.MatchString(s.title) {
		return nil
	}
	for _, n := range s.nodes {
		if text := d.block(n); strings.HasPrefix(text, "> ") {
			parts = append(parts, snapshot.Part{Text: docs.Text(text)})
		}
	}
	return parts
}
