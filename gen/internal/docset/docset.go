// Package docset makes the snapshot from upstream's pages, and says what it covers.
package docset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/pages"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
	"github.com/tfadapt/tfadapt/gen/internal/text"
	"github.com/tfadapt/tfadapt/gen/internal/upstream"
)

// indexKey names the provider's own page in the settings.
const indexKey = "index"

// Replacements has the pages that the settings name, by their paths there.
type Replacements map[string]*upstream.Page

// Stamp returns the digests by which a snapshot shows whether it was read for this package and these settings.
func Stamp(p *model.Package, replacements Replacements) snapshot.Source {
	source := snapshot.Source{Entries: snapshot.Digest(slices.Sorted(maps.Keys(p.ByQualifiedName()))...)}
	if edits := p.Settings.Docs.Pages; len(edits) > 0 {
		facts := []string{fmt.Sprintf("%q", edits)}
		for _, name := range slices.Sorted(maps.Keys(replacements)) {
			facts = append(facts, replacements[name].Text)
		}
		source.Edits = snapshot.Digest(facts...)
	}
	return source
}

// Read returns a snapshot whose examples have only their HCL, and the files of the pages that it has no use for.
func Read(p *model.Package, tree *upstream.Tree, replacements Replacements) (file *snapshot.File, unused []string, err error) {
	matched, rest := tree.Match(p)
	matched[p.Config] = tree.Index
	if err := edit(p, matched, replacements); err != nil {
		return nil, nil, err
	}
	file = &snapshot.File{Format: snapshot.Format, Source: Stamp(p, replacements)}
	file.Source.Licence = docs.Text(tree.Licence)
	for _, section := range file.Sections() {
		*section = map[string]*snapshot.Page{}
	}
	for _, e := range append([]*model.Entry{p.Config}, p.Entries...) {
		if matched[e] == nil {
			continue
		}
		page, err := pages.Read(e, matched[e].File, matched[e].Text)
		if err != nil {
			return nil, nil, err
		}
		if e.Kind == model.Config {
			file.Index = page
		} else {
			(*file.Sections()[e.Kind])[e.Name] = page
		}
	}
	for _, page := range rest {
		unused = append(unused, page.File)
	}
	return file, unused, nil
}

// edit applies the settings. One that does nothing is an error, since upstream has then changed under it.
func edit(p *model.Package, matched map[*model.Entry]*upstream.Page, replacements Replacements) error {
	s := p.Settings
	for _, key := range slices.Sorted(maps.Keys(s.Docs.Pages)) {
		change := s.Docs.Pages[key]
		entries := slices.DeleteFunc(slices.Clone(p.Entries), func(e *model.Entry) bool { return !e.Matches(key) })
		if key == indexKey {
			entries = []*model.Entry{p.Config}
		}
		at := []string{"docs", "pages", key}
		if len(entries) == 0 {
			names := []string{indexKey}
			for _, e := range p.Entries {
				names = append(names, e.Name)
			}
			return s.Errorf(at, "the package has nothing of this name%s", text.Suggest(key, names))
		}
		if change.File != "" && len(entries) > 1 {
			return s.Errorf(at, "this names %d pages, and a file replaces one; write it as %s", len(entries), entries[0].Qualified())
		}
		if change.File != "" {
			matched[entries[0]] = replacements[change.File]
		}
		for i, replacement := range change.Edits {
			find := strings.ReplaceAll(replacement.Find, "\r\n", "\n")
			isFound := false
			for _, e := range entries {
				if page := matched[e]; page != nil && find != "" && strings.Contains(page.Text, find) {
					isFound = true
					matched[e] = &upstream.Page{File: page.File, Text: strings.ReplaceAll(page.Text, find, replacement.Replace)}
				}
			}
			if !isFound {
				return s.Errorf(append(at, "edits", strconv.Itoa(i)), "upstream's page does not have this text; mend the edit, or remove it")
			}
		}
	}
	return nil
}

// Pages returns those of a snapshot, the provider's own first. The file may be nil.
func Pages(file *snapshot.File) (all []*snapshot.Page) {
	if file == nil {
		return nil
	}
	all = append(all, file.Index)
	for _, section := range file.Sections() {
		for _, name := range slices.Sorted(maps.Keys(*section)) {
			all = append(all, (*section)[name])
		}
	}
	return slices.DeleteFunc(all, func(page *snapshot.Page) bool { return page == nil })
}

// Examples returns those of a snapshot, which may be nil.
func Examples(file *snapshot.File) (all []*snapshot.Example) {
	for _, page := range Pages(file) {
		all = append(all, page.Examples()...)
	}
	return all
}

func pageOf(file *snapshot.File, e *model.Entry) *snapshot.Page {
	section := *file.Sections()[e.Kind]
	return cmp.Or(section[e.Name], section[e.Source])
}
