package upstream

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

var (
	title = regexp.MustCompile(`(?m)^(?:# |page_title:).*`)
	word  = regexp.MustCompile(`\w+`)
	// declaration is that of an object in an example.
	declaration = regexp.MustCompile(`(?m)^(?:resource|data|ephemeral|action) "(\w+)"`)
)

// Match returns the page of each entry that has one, and the pages that are about nothing that the package serves.
// A page belongs to the entry that its file is named for. An entry with no such page takes one whose title names it,
// or whose last example ends with it.
func (t *Tree) Match(p *model.Package) (pages map[*model.Entry]*Page, unused []*Page) {
	pages = map[*model.Entry]*Page{}
	for kind, candidates := range t.pages {
		byName := map[string]*Page{}
		byTitle := map[string]*Page{}
		byExample := map[string]*Page{}
		for _, page := range slices.Backward(candidates) {
			base, _, _ := strings.Cut(path.Base(page.File), ".")
			byName[base] = page
			if declared := declaration.FindAllStringSubmatch(page.Text, -1); declared != nil {
				byExample[declared[len(declared)-1][1]] = page
			}
			for _, line := range title.FindAllString(page.Text, 2) {
				for _, name := range word.FindAllString(strings.ReplaceAll(line, `\_`, "_"), -1) {
					byTitle[name] = page
				}
			}
		}
		used := map[*Page]bool{}
		var rest []*model.Entry
		for _, e := range p.Entries {
			if e.Kind != model.Kind(kind) || e.Name != e.Source {
				continue
			}
			page := byName[e.Name]
			if _, short, _ := strings.Cut(e.Name, "_"); page == nil && e.Kind != model.Function {
				page = byName[short]
			}
			if page == nil {
				rest = append(rest, e)
				continue
			}
			pages[e] = page
			used[page] = true
		}
		// A title that was copied from another page must not hand on a page that has its own entry.
		for _, e := range rest {
			if page := byTitle[e.Name]; page != nil && !used[page] {
				pages[e] = page
			}
		}
		for _, page := range pages {
			used[page] = true
		}
		for _, e := range rest {
			if page := byExample[e.Name]; page != nil && !used[page] && pages[e] == nil {
				pages[e] = page
				used[page] = true
			}
		}
		for _, page := range candidates {
			if !used[page] {
				unused = append(unused, page)
			}
		}
	}
	return pages, unused
}
