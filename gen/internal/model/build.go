package model

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// Input is what a package is built from.
type Input struct {
	Dump *dump.Provider
	// DumpFile stands in messages.
	DumpFile string
	Settings *settings.Settings
	// Lock may be nil.
	Lock *lock.Lock
	// Docs are in the order in which they apply: the last that says anything of a thing wins.
	Docs []*docs.File
	// Prune passes over settings for what the dump does not have.
	Prune bool
	// Unnamed stops before types are named, and lets tokens clash. Such a package only shows what the provider has.
	Unnamed bool
	// Lenient passes over settings that do not fit the dump, which may be of another release.
	Lenient bool
}

type builder struct {
	*Package
	old            *lock.Lock
	lenient, prune bool
	// rules are the settings of all properties.
	rules []*propertyRule
	// resourceTokens are those that are served, and filteredOut has the names of the resources that are not.
	resourceTokens, filteredOut []string
	// prefix is the first word of Terraform names.
	prefix  string
	errs    []error
	inflect inflections
}

// Build decides every name and shape.
func Build(in Input) (*Package, error) {
	b := &builder{old: cmp.Or(in.Lock, &lock.Lock{}), lenient: in.Lenient, prune: in.Prune, inflect: inflections{}, Package: &Package{
		Settings: in.Settings, Dump: in.Dump, Provider: ProviderName(in.Settings), GoName: goPackage(in.Settings.Name),
	}}
	if err := b.convert(in.Dump); err != nil {
		return nil, fmt.Errorf("%s: %w", in.DumpFile, err)
	}
	b.noteUnserved(in.Dump)
	b.nameEntries()
	b.readTypes()
	if in.Unnamed {
		b.errs = nil
		b.lenient = true
	}
	for _, e := range b.all() {
		b.shape(e)
	}
	b.checkRules()
	if field := in.Settings.Defaults.AutoName.Field; field != "" &&
		!slices.ContainsFunc(b.Entries, func(e *Entry) bool { return e.Kind == Resource && e.Object.Field(field) != nil }) {
		b.stale([]string{"defaults", "autoName", "field"}, "%q fits no resource", field)
	}
	if len(b.errs) == 0 && !in.Unnamed {
		b.nameTypes()
		b.nameActionResources()
		b.nameGo()
		for _, file := range in.Docs {
			b.Attach(file)
		}
	}
	const shown = 20
	if len(b.errs) > shown {
		b.errs = append(b.errs[:shown], fmt.Errorf("and %d more", len(b.errs)-shown))
	}
	if len(b.errs) > 0 {
		return nil, errors.Join(b.errs...)
	}
	return b.Package, nil
}

// ProviderName returns the Terraform provider's name, as it stands in that of its binary.
func ProviderName(s *settings.Settings) string { return path.Base(cmp.Or(s.Provider, s.Name)) }

// Source returns the provider's address. It is a bare name if neither the settings nor the dump say more.
func (p *Package) Source() string {
	given := p.Settings.Provider
	if !strings.Contains(given, "/") || strings.HasSuffix(p.Dump.Source, "/"+given) {
		return p.Dump.Source
	}
	if strings.Count(given, "/") == 1 {
		return "registry.terraform.io/" + given
	}
	return given
}

func (p *Package) all() []*Entry { return append([]*Entry{p.Config}, p.Entries...) }

// fail notes a wrong setting.
func (b *builder) fail(at []string, format string, args ...any) {
	b.errs = append(b.errs, b.Settings.Errorf(at, format, args...))
}

// misfit notes a setting that would be right for another dump.
func (b *builder) misfit(at []string, format string, args ...any) {
	if !b.lenient {
		b.fail(at, format, args...)
	}
}

// stale notes a setting for what the dump does not have.
func (b *builder) stale(at []string, format string, args ...any) {
	b.staleAs(at, at, format, args...)
}

// staleAs takes the path to remove, whose last step may be the value of a list's item.
func (b *builder) staleAs(remove, at []string, format string, args ...any) {
	if b.prune {
		b.Stale = append(b.Stale, remove)
	} else {
		b.misfit(at, format, args...)
	}
}

// clash notes that two things have one name, with the YAML that gives the one at a place another.
func (b *builder) clash(problem string, at []string, value string) {
	yaml := ""
	for depth, key := range at {
		if !plainKey.MatchString(key) {
			key = strconv.Quote(key)
		}
		yaml += "\n" + strings.Repeat("  ", depth) + key + ":"
	}
	b.fail(at, "%s; choose another name, for example:\n%s %s\n", problem, yaml, value)
}

// at returns the place of a setting of e.
func (e *Entry) at(keys ...string) []string {
	if e.Kind == Config {
		return append([]string{kinds[Config].section}, keys...)
	}
	return append([]string{kinds[e.Kind].section, e.Name}, keys...)
}

func (e *Entry) String() string { return fmt.Sprintf("%s %q", e.Kind, e.Name) }

// convert makes an entry of all that the dump holds and the settings include.
func (b *builder) convert(d *dump.Provider) error {
	b.Config = &Entry{Kind: Config, Name: b.Provider, Source: b.Provider}
	b.Config.settings.Description = b.Settings.Config.Description
	b.Config.rules = b.newRules(b.Config.at("properties"), b.Settings.Config.Properties, false)
	b.recall(b.Config, b.old.Config)
	if err := b.Config.fromSchema(cmp.Or(d.Config, &dump.Schema{})); err != nil {
		return fmt.Errorf("%s: %w", Config, err)
	}
	fromSchemas := func(schemas map[string]*dump.Schema) func(*Entry) error {
		return func(e *Entry) error { return e.fromSchema(schemas[e.Source]) }
	}
	sections := [...]struct {
		names    []string
		settings map[string]settings.Resource
		convert  func(*Entry) error
	}{
		Resource:   {sortedKeys(d.Resources), b.Settings.Resources, func(e *Entry) error { return e.fromResource(d) }},
		DataSource: {sortedKeys(d.DataSources), widen(b.Settings.DataSources), fromSchemas(d.DataSources)},
		Ephemeral:  {sortedKeys(d.Ephemerals), widen(b.Settings.Ephemerals), fromSchemas(d.Ephemerals)},
		Function:   {sortedKeys(d.Functions), widen(b.Settings.Functions), func(e *Entry) error { return e.fromFunction(d.Functions[e.Source]) }},
		Action:     {sortedKeys(d.Actions), widen(b.Settings.Actions), fromSchemas(d.Actions)},
	}
	var found []*Entry
	for kind, section := range sections {
		found = append(found, b.entriesOf(Kind(kind), section.names, section.settings)...)
	}
	b.prefix = cmp.Or(strings.TrimSuffix(b.Settings.Prefix, "_"), sharedPrefix(sections[Resource].names), b.Provider)
	b.Entries = b.filter(slices.Clone(found))
	b.retire(found)
	for _, e := range b.Entries {
		if e.Name == "" || len(e.Name) > MaxName {
			return fmt.Errorf("the name %.40q is empty or longer than the limit of %d bytes", e.Name, MaxName)
		}
		section := *b.old.Sections()[e.Kind]
		locked, retired := section[e.Name], section[lock.RetiredPrefix+e.Name]
		if retired.Adopted && locked.Token == "" {
			locked = retired
		}
		b.recall(e, locked)
		e.locked.Aliases = slices.Concat(e.locked.Aliases, retired.Aliases)
		if err := sections[e.Kind].convert(e); err != nil {
			return fmt.Errorf("%s: %w", e, err)
		}
	}
	return nil
}

func (b *builder) recall(e *Entry, locked lock.Entry) {
	e.locked = locked
	if b.old.Major == b.Settings.Major() || locked.Adopted {
		e.pinned = locked
	}
}

func widen(members map[string]settings.Member) map[string]settings.Resource {
	resources := make(map[string]settings.Resource, len(members))
	for name, member := range members {
		resources[name] = settings.Resource{Member: member}
	}
	return resources
}

func sharedPrefix(names []string) (prefix string) {
	for i, name := range names {
		first, _, _ := strings.Cut(name, "_")
		if i > 0 && first != prefix {
			return ""
		}
		prefix = first
	}
	return prefix
}

// Matches reports whether a pattern covers the entry's name, with or without its kind's qualifier.
func (e *Entry) Matches(pattern string) bool {
	pattern = strings.TrimPrefix(pattern, kinds[e.Kind].qualifier)
	return fits(pattern, e.Name) || e.Source != e.Name && fits(pattern, e.Source)
}

// filter returns the entries to serve, having checked that each pattern and module rule matches something.
func (b *builder) filter(entries []*Entry) []*Entry {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	check := func(pattern string, matches func(*Entry, string) bool, remove []string, at ...string) {
		if _, err := path.Match(pattern, ""); err != nil {
			b.fail(at, "%q is not a valid pattern", pattern)
		} else if !slices.ContainsFunc(entries, func(e *Entry) bool { return matches(e, pattern) }) {
			b.staleAs(remove, at, "%+q matches nothing%s", pattern, text.Suggest(pattern, names))
		}
	}
	for i, pattern := range b.Settings.Include {
		check(pattern, (*Entry).Matches, []string{"include", pattern}, "include", strconv.Itoa(i))
	}
	for i, pattern := range b.Settings.Exclude {
		check(pattern, (*Entry).Matches, []string{"exclude", pattern}, "exclude", strconv.Itoa(i))
	}
	for _, rule := range sortedKeys(b.Settings.Modules) {
		check(rule, (*Entry).follows, []string{"modules", rule}, "modules", rule)
		b.checkModule(b.Settings.Modules[rule], []string{"modules", rule})
	}
	if b.Settings.Prefix != "" {
		check(b.prefix, (*Entry).follows, []string{"prefix"}, "prefix")
	}
	// To prune the last of them would include everything.
	if include := b.Settings.Include; b.prune && len(include) > 0 &&
		!slices.ContainsFunc(entries, func(e *Entry) bool { return slices.ContainsFunc(include, e.Matches) }) {
		b.fail([]string{"include"}, "nothing that it names is left")
	}
	return slices.DeleteFunc(entries, func(e *Entry) bool {
		included := len(b.Settings.Include) == 0 || slices.ContainsFunc(b.Settings.Include, e.Matches)
		return !included || slices.ContainsFunc(b.Settings.Exclude, e.Matches)
	})
}

func (b *builder) noteUnserved(d *dump.Provider) {
	note := func(what string, names []string, served map[string]*dump.Schema) {
		for _, name := range names {
			if served[name] == nil {
				b.Unserved = append(b.Unserved, fmt.Sprintf(what, name))
			}
		}
	}
	note("state store %q", sortedKeys(d.StateStores), nil)
	note("list resource %q, which has no resource", sortedKeys(d.Lists), d.Resources)
	note("identity %q, which has no resource", sortedKeys(d.Identities), d.Resources)
	note("unknown key %q", d.Unknown, nil)
}
