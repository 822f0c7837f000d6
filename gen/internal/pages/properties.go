package pages

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// harvest gives each item of a page to the property that it describes.
type harvest struct {
	document
	entry *model.Entry
	// objects are those of the entry that Pulumi shows, the top level first.
	objects []*model.Object
	holders map[*model.Object][]holder
	found   map[*model.Field]finding
}

// holder is a field whose value is an object, or a collection of them.
type holder struct {
	parent *model.Object
	name   string
}

type finding struct {
	path string
	docs.Prose
	// isGuess says that nothing on the page names the item's block.
	isGuess bool
}

func newHarvest(d document, e *model.Entry) *harvest {
	h := &harvest{document: d, entry: e, holders: map[*model.Object][]holder{}, found: map[*model.Field]finding{}}
	h.objects = []*model.Object{e.Object}
	if e.Result != nil {
		h.objects = append(h.objects, e.Result)
	}
	for i := 0; i < len(h.objects); i++ {
		for _, f := range h.objects[i].Fields {
			o := f.Type.Leaf().Object
			if o == nil {
				continue
			}
			if h.holders[o] == nil {
				h.objects = append(h.objects, o)
			}
			h.holders[o] = append(h.holders[o], holder{h.objects[i], f.Name})
		}
	}
	return h
}

func (h *harvest) result() map[string]docs.Prose {
	if len(h.found) == 0 {
		return nil
	}
	byPath := make(map[string]docs.Prose, len(h.found))
	for _, found := range h.found {
		byPath[found.path] = found.Prose
	}
	return byPath
}

// isListedIn reports whether a section is mostly a list of properties.
func (h *harvest) isListedIn(s *section) bool {
	var items []item
	for _, n := range s.nodes {
		items = append(items, h.itemsOf(n)...)
	}
	return slices.ContainsFunc(h.objects, func(o *model.Object) bool { return 2*overlap(o, items) > len(items) })
}

var nestedSchemaTitle = regexp.MustCompile(`(?i)^nested schema for (\S+)`)

// stated returns the object that a section of a generated page is about, or nil.
func (h *harvest) stated(s *section) *model.Object {
	if match := nestedSchemaTitle.FindStringSubmatch(s.title); match != nil {
		// An action's page has its arguments under `config`.
		for _, path := range []string{match[1], strings.TrimPrefix(match[1], "config.")} {
			if f := h.entry.FieldAt(path); f != nil {
				return f.Type.Leaf().Object
			}
		}
		return nil
	}
	if s.parent != nil && strings.EqualFold(s.parent.title, "schema") {
		return h.entry.Object
	}
	return nil
}

func (h *harvest) read(s *section) {
	stated := h.stated(s)
	var leadIn []string
	var previous []*model.Object
	for _, n := range s.nodes {
		items := h.itemsOf(n)
		if items == nil {
			if text := h.block(n); n.Kind() == ast.KindParagraph && !strings.HasPrefix(text, "> ") {
				leadIn = hintsIn(text)
			}
			continue
		}
		targets, isGuess := []*model.Object{stated}, false
		if stated == nil || overlap(stated, items) == 0 {
			targets, isGuess = h.choose(items, leadIn, s, previous)
		}
		h.assign(items, targets, isGuess)
		leadIn = nil
		previous = targets
	}
}

func (h *harvest) assign(items []item, targets []*model.Object, isGuess bool) {
	for _, it := range items {
		for _, name := range it.names {
			placed := false
			for _, o := range targets {
				placed = h.describe(o, name, it, isGuess) || placed
			}
			if placed {
				continue
			}
			// Pages also list a block's properties among the others, and spell paths from the top in any section.
			owners := slices.DeleteFunc(slices.Clone(h.objects), func(o *model.Object) bool {
				_, f := fieldAt(o, name)
				return f == nil
			})
			if len(owners) == 1 {
				h.describe(owners[0], name, it, true)
			}
		}
	}
}

// describe reports whether the object has the property.
func (h *harvest) describe(from *model.Object, name string, it item, isGuess bool) bool {
	o, f := fieldAt(from, name)
	if f == nil {
		return false
	}
	var rest []ast.Node
	inner := f.Type.Leaf().Object
	for _, n := range it.rest {
		if items := h.itemsOf(n); inner != nil && overlap(inner, items) > 0 {
			h.assign(items, []*model.Object{inner}, isGuess)
		} else if overlap(from, items) == len(items) && len(items) > 0 && facts.MatchString(separator.ReplaceAllString(items[0].lead, "")) {
			h.assign(items, []*model.Object{from}, isGuess) // They are indented by mistake.
		} else {
			rest = append(rest, n)
		}
	}
	said := it.prose(h.blocks(rest))
	said.Description = fuller(said.Description, f.Description)
	said.WillReplace = said.WillReplace && h.entry.Kind == model.Resource && f.IsInput()
	earlier, known := h.found[f]
	if said != (docs.Prose{}) && (!known || earlier.isGuess && !isGuess) {
		h.found[f] = finding{path: h.entry.PathOf(o, f), Prose: said, isGuess: isGuess}
	}
	return true
}

// fuller returns the schema's description if the page has only its start. A generated page does not indent the further
// paragraphs of an item, which so fall out of the list.
func fuller(page docs.Text, schema string) docs.Text {
	if page == "" || !strings.Contains(schema, "\n") || tooDeep.MatchString(schema) {
		return page
	}
	d := parse(schema)
	whole := d.blocks(children(d.root))
	if strings.HasPrefix(whitespace.ReplaceAllString(whole, " "), whitespace.ReplaceAllString(string(page), " ")) {
		return docs.Text(whole)
	}
	return page
}

var index = regexp.MustCompile(`\[[^\]]*\]|\.([#*%]|\d+|N)(\.|$)`)

// fieldAt returns the field at a path below an object, and the object that has it. The path may have indexes.
func fieldAt(o *model.Object, path string) (*model.Object, *model.Field) {
	if strings.ContainsAny(path, ".[") {
		path = index.ReplaceAllString(path, "$2")
	}
	for {
		name, rest, isNested := strings.Cut(path, ".")
		f := o.Field(name)
		if f == nil || !isNested {
			return o, f
		}
		o = f.Type.Leaf().Object
		path = rest
		if o == nil {
			return nil, nil
		}
	}
}

// overlap counts the items that name a property of an object.
func overlap(o *model.Object, items []item) (count int) {
	for _, it := range items {
		if _, f := fieldAt(o, it.names[0]); f != nil {
			count++
		}
	}
	return count
}
