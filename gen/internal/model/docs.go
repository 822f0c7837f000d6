package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
)

// Attach gives the entries their prose. It comes after objects are shared, so that it splits and renames none.
func (p *Package) Attach(file *docs.File) {
	p.Config.attach(file.Config)
	for _, e := range p.Entries {
		pages := *file.Sections()[e.Kind]
		e.attach(cmp.Or(pages[e.Name], pages[e.Source]))
	}
}

func (e *Entry) attach(page *docs.Page) {
	if page == nil {
		return
	}
	e.publish(page.Prose)
	// Of the places that share an object, the shallowest comes last, and so wins.
	paths := sortedKeys(page.Properties)
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
	for _, path := range slices.Backward(paths) {
		if f := e.FieldAt(path); f != nil {
			f.publish(page.Properties[path])
		}
	}
}

func (d *Doc) publish(p docs.Prose) {
	d.Published = docs.Prose{
		Description: cmp.Or(p.Description, d.Published.Description),
		Deprecated:  cmp.Or(p.Deprecated, d.Published.Deprecated),
		WillReplace: p.WillReplace || d.Published.WillReplace,
	}
}

// FieldAt returns the field at a path as the settings spell it, or nil.
func (e *Entry) FieldAt(path string) (f *Field) {
	o := e.Object
	if rest, ok := strings.CutPrefix(path, "list:"); ok {
		o, path = e.Query, rest
	} else if rest, ok := strings.CutPrefix(path, "result:"); ok {
		o, path = e.Result, rest
	}
	for name := range strings.SplitSeq(path, ".") {
		if o == nil {
			return nil
		}
		f = o.Field(name)
		if f == nil {
			return nil
		}
		o = f.Type.Leaf().Object
	}
	return f
}

// PathOf returns the first path to a field of one of the entry's objects.
func (e *Entry) PathOf(o *Object, f *Field) string {
	switch o {
	case e.Object:
		return f.Name
	case e.Query:
		return "list:" + f.Name
	case e.Result:
		return "result:" + f.Name
	}
	return o.Path + "." + f.Name
}

// IsHidden reports whether Pulumi never sees o.
func (o *Object) IsHidden() bool { return o.hidden }

// Qualified returns the entry's name with its kind, as patterns spell it. The provider's configuration is "provider".
func (e *Entry) Qualified() string {
	if e.Kind == Config {
		return "provider"
	}
	return kinds[e.Kind].qualifier + e.Name
}

// ByQualifiedName returns the entries and the provider's configuration.
func (p *Package) ByQualifiedName() map[string]*Entry {
	entries := make(map[string]*Entry, len(p.Entries)+1)
	for _, e := range p.all() {
		entries[e.Qualified()] = e
	}
	return entries
}

// PropertyNames returns the Pulumi name of each Terraform name anywhere in the entry. The shallowest wins.
func (e *Entry) PropertyNames() map[string]string {
	names := map[string]string{}
	for _, o := range append(e.Roots(), e.Nested...) {
		for _, f := range o.Fields {
			if names[f.Name] == "" && f.IsProperty() {
				names[f.Name] = f.Pulumi
			}
		}
	}
	return names
}

// PulumiPath returns a path as the settings spell it, with Pulumi's names.
func (e *Entry) PulumiPath(path string) string {
	var names []string
	steps := strings.Split(path, ".")
	for i, step := range steps {
		if f := e.FieldAt(strings.Join(steps[:i+1], ".")); f != nil && f.Pulumi != "" {
			step = strings.TrimSuffix(step, f.Name) + f.Pulumi
		}
		names = append(names, step)
	}
	return strings.Join(names, ".")
}
