package docset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/examples"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

type share struct{ part, whole int }

func (s *share) count(isPart bool) {
	s.whole++
	if isPart {
		s.part++
	}
}

func (s share) String() string {
	if s.whole == 0 {
		return "none"
	}
	return fmt.Sprintf("%d of %d (%d%%)", s.part, s.whole, 100*s.part/s.whole)
}

func hasCode(example *snapshot.Example) bool { return len(example.Code) > 0 }

// Coverage lists what is missing from a snapshot, and then counts what it has. The package must have its docs attached.
func Coverage(p *model.Package, file *snapshot.File, unused []string, run examples.Result) string {
	var out strings.Builder
	var pages, inputs, imports, illustrated, converted share
	for _, e := range p.Entries {
		page := pageOf(file, e)
		pages.count(page != nil)
		if page == nil {
			fmt.Fprintf(&out, "no page: %s\n", e.Qualified())
			page = &snapshot.Page{}
		}
		illustrated.count(slices.ContainsFunc(page.Examples(), hasCode))
		if e.Kind == model.Resource {
			imports.count(slices.ContainsFunc(page.Parts, func(part snapshot.Part) bool { return part.Heading == "## Import" }))
		}
		for _, o := range append([]*model.Object{e.Object}, e.Nested...) {
			for _, f := range o.Fields {
				if f.IsProperty() && f.IsInput() && !o.IsHidden() {
					inputs.count(f.Shown().Description != "")
				}
			}
		}
	}
	for _, name := range unused {
		fmt.Fprintf(&out, "page for nothing in the package: %q\n", name)
	}
	byLanguage := map[string]int{}
	for _, page := range Pages(file) {
		for i, example := range page.Examples() {
			converted.count(hasCode(example))
			for language := range example.Code {
				byLanguage[language]++
			}
			listProblems(&out, fmt.Sprintf("%q, example %d", page.File, i+1), example)
		}
	}
	var languages []string
	for _, language := range snapshot.Languages {
		languages = append(languages, fmt.Sprint(language, " ", byLanguage[language]))
		if err := run.MissingHosts[language]; err != nil {
			fmt.Fprintf(&out, "no new examples in %s: %v\n", language, err)
		}
	}
	fmt.Fprintf(&out, "Resources and functions with a page: %s\n", pages)
	fmt.Fprintf(&out, "Resources and functions with an example: %s\n", illustrated)
	fmt.Fprintf(&out, "Resources with an import section: %s\n", imports)
	fmt.Fprintf(&out, "Inputs with a description: %s\n", inputs)
	fmt.Fprintf(&out, "Examples with code: %s, %d of them new (%s)\n", converted, run.Converted, strings.Join(languages, ", "))
	return out.String()
}

func listProblems(out *strings.Builder, where string, example *snapshot.Example) {
	if example.Problem != "" {
		fmt.Fprintf(out, "left out: %s: %s\n", where, example.Problem)
	}
	var causes []string
	languages := map[string][]string{}
	for _, language := range snapshot.Languages {
		if cause := example.Problems[language]; cause != "" {
			if languages[cause] == nil {
				causes = append(causes, cause)
			}
			languages[cause] = append(languages[cause], language)
		}
	}
	for _, cause := range causes {
		fmt.Fprintf(out, "left out in %s: %s: %s\n", strings.Join(languages[cause], ", "), where, cause)
	}
}
