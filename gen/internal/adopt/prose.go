package adopt

import (
	"maps"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// adoptDocs keeps the published prose that says more, or other, than the provider's own.
func (a *adopter) adoptDocs(p *model.Package) *docs.File {
	file := &docs.File{Format: docs.Format, Config: a.page(p.Config, a.config)}
	for _, e := range p.Entries {
		if m := a.matched[keyOf(e)]; m != nil {
			if page := a.page(e, m); page != nil {
				put(file.Sections()[e.Kind], e.Name, page)
			}
		}
	}
	return file
}

// page returns nil if there is nothing to keep.
func (a *adopter) page(e *model.Entry, m *member) *docs.Page {
	page := &docs.Page{Prose: a.prose(e.Doc, m.description, m.deprecation)}
	add := func(o *model.Object, published object) {
		for _, f := range o.Fields {
			p, ok := published.properties[f.Pulumi]
			prose := a.prose(f.Doc, p.Description, p.DeprecationMessage)
			prose.WillReplace = p.WillReplaceOnChanges && !a.noDocs
			if ok && prose != (docs.Prose{}) {
				put(&page.Properties, e.PathOf(o, f), prose)
			}
		}
	}
	add(e.Object, m.object)
	if e.Result != nil {
		add(e.Result, m.object)
	}
	// Of objects with one type, the first has the prose for all. Only a property that it lacks needs any more.
	told := map[model.Token]map[string]bool{}
	for _, o := range e.Nested {
		published := a.objectType(string(o.Token))
		maps.DeleteFunc(published.properties, func(name string, _ property) bool { return told[o.Token][name] })
		add(o, published)
		if told[o.Token] == nil {
			told[o.Token] = map[string]bool{}
		}
		for _, f := range o.Fields {
			told[o.Token][f.Pulumi] = true
		}
	}
	if page.Prose == (docs.Prose{}) && page.Properties == nil {
		return nil
	}
	return page
}

func (a *adopter) prose(own model.Doc, description, deprecation string) (kept docs.Prose) {
	if !a.noDocs && description != "" && (own.Description == "" || letters(docs.Plain(description)) != letters(own.Description)) {
		kept.Description = docs.Text(tidy(description))
	}
	if deprecation != "" && deprecation != own.Deprecation {
		kept.Deprecated = tidy(strings.Join(strings.Fields(docs.Plain(deprecation)), " "))
	}
	return kept
}
