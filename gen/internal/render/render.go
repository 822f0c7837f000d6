// Package render turns the snapshot of upstream's docs into the prose of the Pulumi schema, under the package's names.
package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

// Renderer prints the pages of one package.
type Renderer struct {
	entries map[string]*model.Entry
	members map[string]spellings
	pkg     *model.Package
	// stale counts the examples that were left out because a name in them has changed.
	stale int
}

// New returns a renderer for p.
func New(p *model.Package) *Renderer {
	return &Renderer{pkg: p, entries: p.ByQualifiedName(), members: memberSpellings(p)}
}

// Attach gives a package its prose, and credits it. It returns how many examples no longer fit the package's names.
func Attach(p *model.Package, from *snapshot.File) (staleExamples int) {
	r := New(p)
	p.Attach(r.file(from))
	p.Attribution = Attribution(p, from.Source)
	return r.stale
}

// Attribution credits the docs to their source.
func Attribution(p *model.Package, source snapshot.Source) string {
	credit := fmt.Sprintf("The documentation is adapted from that of the Terraform provider %s, and stays under its licence", p.Provider)
	if name := licenceName(string(source.Licence)); name != "" {
		credit += " (" + name + ")"
	}
	for line := range strings.Lines(string(source.Licence)) {
		line = strings.TrimSpace(line)
		if copyright.MatchString(line) {
			return credit + ". " + strings.TrimSuffix(strings.NewReplacer("<", "(", ">", ")").Replace(docs.Inert(line)), ".") + "."
		}
	}
	return credit + "."
}

var (
	copyright = regexp.MustCompile(`^Copyright .*\d{4}.{0,200}$`)
	// licenceTitle is how the common licences start.
	licenceTitle = regexp.MustCompile(`(?i)\b(Mozilla Public|Apache|Business Source|MIT|BSD \d-Clause) License\b(,?\s+(version )?\d\.\d)?`)
)

func licenceName(licence string) string {
	return strings.Join(strings.Fields(licenceTitle.FindString(licence)), " ")
}

// file returns the prose of each entry that has a page. The provider's own page gives only its properties.
func (r *Renderer) file(from *snapshot.File) *docs.File {
	file := &docs.File{Format: docs.Format}
	if from.Index != nil {
		file.Config = &docs.Page{Properties: r.properties(r.pkg.Config, from.Index)}
	}
	for _, section := range file.Sections() {
		*section = map[string]*docs.Page{}
	}
	for _, e := range r.pkg.Entries {
		pages := *from.Sections()[e.Kind]
		page := cmp.Or(pages[e.Name], pages[e.Source])
		if page == nil {
			continue
		}
		description := docs.Prose{Description: docs.Text(r.Page(e, page, InSchema))}
		(*file.Sections()[e.Kind])[e.Name] = &docs.Page{Prose: description, Properties: r.properties(e, page)}
	}
	return file
}

func (r *Renderer) properties(e *model.Entry, page *snapshot.Page) map[string]docs.Prose {
	all := make(map[string]docs.Prose, len(page.Properties))
	names := r.newNamer(e)
	for path, prose := range page.Properties {
		parent := e.Object
		if i := strings.LastIndexByte(path, '.'); i >= 0 {
			if holder := e.FieldAt(path[:i]); holder != nil {
				parent = cmp.Or(holder.Type.Leaf().Object, parent)
			}
		}
		prose.Description = docs.Text(names.rewrite(string(prose.Description), parent, e.FieldAt(path)))
		all[path] = prose
	}
	return all
}

// A Chooser prints one example in each of its languages, in the order of [snapshot.Languages].
type Chooser func(languages []string, code map[string]docs.Text) string

// InSchema is the markup from which SDKs and Pulumi's docs pick a language.
func InSchema(languages []string, code map[string]docs.Text) string {
	lines := []string{"<!--Start PulumiCodeChooser -->"}
	for _, language := range languages {
		lines = append(lines, docs.Fence(language, string(code[language])))
	}
	return strings.Join(append(lines, "<!--End PulumiCodeChooser -->"), "\n")
}

// Page returns a page as Markdown.
func (r *Renderer) Page(e *model.Entry, page *snapshot.Page, choose Chooser) string {
	names := r.newNamer(e)
	var blocks []block
	if len(page.Parts) == 0 || page.Parts[0].Text == "" {
		blocks = append(blocks, block{text: names.rewrite(e.Description, e.Object, nil)})
	}
	for _, part := range page.Parts {
		switch {
		case part.Heading != "":
			level := len(part.Heading) - len(strings.TrimLeft(part.Heading, "#"))
			blocks = append(blocks, block{text: docs.Plain(names.rewrite(part.Heading, e.Object, nil)), level: level})
		case part.Import != nil:
			blocks = append(blocks, block{text: importScript(e, part.Import), isCode: true})
		case part.Example != nil:
			blocks = append(blocks, block{text: r.example(part.Example, choose), isCode: true})
		default:
			blocks = append(blocks, block{text: names.rewrite(string(part.Text), e.Object, nil)})
		}
	}
	return join(blocks)
}

// IsCurrent reports whether an example has code, and the names in it are still the package's.
func (r *Renderer) IsCurrent(example *snapshot.Example) bool {
	return len(example.Code) > 0 && example.Names == snapshot.Names(r.pkg, r.entries, example.Uses)
}

func (r *Renderer) example(example *snapshot.Example, choose Chooser) string {
	if !r.IsCurrent(example) {
		if len(example.Code) > 0 {
			r.stale++
		}
		return ""
	}
	languages := slices.DeleteFunc(slices.Clone(snapshot.Languages), func(language string) bool { return example.Code[language] == "" })
	code := choose(languages, example.Code)
	if len(example.Omitted) == 0 {
		return code
	}
	var omitted []string
	for _, address := range example.Omitted {
		omitted = append(omitted, docs.Code(docs.Inert(address)))
	}
	return fmt.Sprintf("This example leaves out what belongs to other packages (%s), and reads any values of theirs from configuration.\n\n%s",
		strings.Join(omitted, ", "), code)
}

func importScript(e *model.Entry, lines []string) string {
	var script []string
	for _, line := range lines {
		if !strings.HasPrefix(line, "#") {
			line = "$ pulumi import " + string(e.Token) + " " + line
		}
		script = append(script, line)
	}
	return docs.Fence("sh", docs.Inert(strings.Join(script, "\n")))
}

// A block with no text stands for something that is left out.
type block struct {
	text string
	// level is that of a heading.
	level  int
	isCode bool
}

// join leaves out what would lead to nothing: the sentence that announces missing code, and a heading with no content.
func join(blocks []block) string {
	var kept []block
	announcesNothing := true
	for _, b := range slices.Backward(blocks) {
		switch {
		case b.text == "":
			announcesNothing = announcesNothing || b.isCode
			continue
		case b.level > 0:
			announcesNothing = true
			if len(kept) == 0 || kept[len(kept)-1].level > 0 && kept[len(kept)-1].level <= b.level {
				continue
			}
		case announcesNothing && !b.isCode && strings.HasSuffix(b.text, ":"):
			continue
		default:
			announcesNothing = false
		}
		kept = append(kept, b)
	}
	texts := make([]string, 0, len(kept))
	for _, b := range slices.Backward(kept) {
		texts = append(texts, b.text)
	}
	return strings.Join(texts, "\n\n")
}
