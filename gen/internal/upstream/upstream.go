// Package upstream finds the docs in a Terraform provider's source tree.
package upstream

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// The limits, in bytes.
const (
	MaxPage  = 4 << 20
	maxTotal = 512 << 20
)

// Page is a Markdown file.
type Page struct {
	// File is the path below the tree's root.
	File string
	Text string
}

// Tree is the docs of a provider.
type Tree struct {
	// Index is the provider's own page, and may be nil.
	Index *Page
	// Licence is empty if the tree has none.
	Licence string

	// pages are by kind, in the order in which they are tried.
	pages [model.Config][]*Page
}

// folders has the kinds of both layouts.
var folders = map[string]model.Kind{
	"r": model.Resource, "resources": model.Resource, "d": model.DataSource, "data-sources": model.DataSource,
	"ephemeral-resources": model.Ephemeral, "functions": model.Function, "actions": model.Action,
}

var (
	// pageName has the root, the layout's folder and the kind's.
	pageName    = regexp.MustCompile(`^(|.*?/)(website/docs|docs)/(?:([a-z-]+)/[^/.][^/]*|index(?:\.html)?)\.(?:md|markdown)$`)
	licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying)(\.txt|\.md)?$`)
)

func isWanted(name string) bool {
	if match := pageName.FindStringSubmatch(name); match != nil {
		_, known := folders[match[3]]
		return known || match[3] == ""
	}
	return licenceName.MatchString(path.Base(name))
}

// Read reads a folder, a .tar.gz or a .zip. shown is its name in messages.
func Read(location, shown string) (*Tree, error) {
	info, err := os.Stat(location)
	if err != nil {
		return nil, err
	}
	found := &collection{files: map[string][]byte{}}
	if info.IsDir() {
		err = found.readFolder(location)
	} else {
		err = found.readArchive(location)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shown, err)
	}
	tree, err := newTree(found.files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shown, err)
	}
	return tree, nil
}

func newTree(files map[string][]byte) (*Tree, error) {
	names := slices.Sorted(maps.Keys(files))
	// An archive has one folder or more above the root, and a tree may hold other trees below it.
	var roots []string
	size := map[string]int{}
	for _, name := range names {
		if match := pageName.FindStringSubmatch(name); match != nil && match[3] != "" {
			roots = append(roots, match[1])
			size[match[1]+match[2]]++
		}
	}
	if roots == nil {
		return nil, errors.New("it has no page in docs/resources, website/docs/r or their like; give the root of the provider's source")
	}
	root := slices.MinFunc(roots, func(a, b string) int { return cmp.Compare(len(a), len(b)) })

	// A provider may be half way from one layout to the other, or keep docs/ for its contributors.
	layouts := []string{"docs", "website/docs"}
	slices.SortStableFunc(layouts, func(a, b string) int { return size[root+b] - size[root+a] })
	tree := &Tree{}
	for _, layout := range layouts {
		for _, name := range names {
			match := pageName.FindStringSubmatch(name)
			if match == nil || match[1] != root || match[2] != layout || size[root+layout] == 0 {
				continue
			}
			page, err := NewPage(strings.TrimPrefix(name, root), files[name])
			if err != nil {
				return nil, err
			}
			if kind, ok := folders[match[3]]; ok {
				tree.pages[kind] = append(tree.pages[kind], page)
			} else {
				tree.Index = cmp.Or(tree.Index, page)
			}
		}
	}
	for _, name := range names {
		if tree.Licence == "" && name == root+path.Base(name) && licenceName.MatchString(path.Base(name)) {
			licence, err := NewPage(path.Base(name), files[name])
			if err != nil {
				return nil, err
			}
			tree.Licence = strings.TrimSpace(licence.Text)
		}
	}
	return tree, nil
}

// lineEnds makes one of the three that Markdown has.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// NewPage decodes a file.
func NewPage(file string, data []byte) (*Page, error) {
	data, err := text.Decode(file, data, MaxPage)
	return &Page{File: file, Text: strings.ToValidUTF8(lineEnds.Replace(string(data)), "\uFFFD")}, err
}
