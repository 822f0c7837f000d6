// Package adopt makes the generator reproduce a published Pulumi package.
//
// It pairs what was published with what the provider has. Names and shapes go into the lock, prose into a docs file, and
// what changes behaviour into the settings. Then it builds the package, and reports all that still differs.
package adopt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/pulumischema"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

// TypesFile is the settings file for adopted enums and extra types.
const TypesFile = "tfadapt.types.yaml"

// Input is a provider repo and what was published. Lock, Metadata and Mapping may have no Data.
type Input struct {
	Settings, Lock, Dump      gen.File
	Imports                   []gen.File
	Schema, Metadata, Mapping gen.File
	// NoDocs leaves out descriptions, and what else only documents.
	NoDocs bool
}

// Output is the repo's new files, and a report for the maintainer.
type Output struct {
	Settings, Lock []byte
	// Types has no Data, and Docs is nil, if there is nothing for them to hold.
	Types  gen.File
	Docs   []byte
	Report string
}

// key identifies an entry across builds.
type key struct {
	kind model.Kind
	name string
}

func keyOf(e *model.Entry) key {
	if e.Kind == model.Config {
		return configKey
	}
	return key{e.Kind, e.Name}
}

func (k key) String() string {
	if k == configKey {
		return "the provider"
	}
	return fmt.Sprintf("%s %q", k.kind, k.name)
}

type adopter struct {
	*published
	*hints
	model.Input
	noDocs  bool
	matched map[key]*member
	// entries are what the provider has, under the maintainer's own settings. A copy has the entry of its original.
	entries map[key]*model.Entry
	// namesByDefault says that an optional `name` was likely named automatically, and ownOrder that the maintainer has
	// chosen an order of replacement that the bridge never uses.
	namesByDefault, ownOrder bool
	// outputOnly has the attributes that a pattern takes out of the inputs.
	outputOnly map[string]bool
	// wantedTypes are the tokens of the enums and extra types that properties refer to.
	wantedTypes []string
	numbers     map[string]int
	inflected   map[string][]string
	notes       []note
}

// Run adopts a package. Settings that are there already stay, and the report says where they differ from it.
func Run(in Input) (*Output, error) {
	a, err := read(in)
	if err != nil {
		return nil, err
	}
	before, err := a.files()
	if err != nil {
		return nil, err
	}
	a.adoptPackage()
	out, err := a.adopt()
	if err != nil {
		return nil, fmt.Errorf("%w\nNothing was changed. What you set in %s yourself stays, so mend this there and adopt again",
			err, in.Settings.Name)
	}
	if err := a.writeSettings(in, before, out); err != nil {
		return nil, err
	}
	return out, nil
}

func loader(imports []gen.File) settings.Loader {
	return func(name string) ([]byte, error) {
		if i := slices.IndexFunc(imports, func(f gen.File) bool { return f.Name == name }); i >= 0 {
			return imports[i].Data, nil
		}
		return nil, fs.ErrNotExist
	}
}

func read(in Input) (a *adopter, err error) {
	a = &adopter{noDocs: in.NoDocs, Input: model.Input{DumpFile: in.Dump.Name}, numbers: map[string]int{}}
	if a.Settings, err = settings.ReadAll(in.Settings.Name, in.Settings.Data, loader(in.Imports)); err != nil {
		return nil, err
	}
	if a.published, err = readSchema(in.Schema); err != nil {
		return nil, err
	}
	if a.spec.Name != a.Settings.Name {
		return nil, fmt.Errorf(
			"%s is the schema of the package %q, but this repo's is %q: check the path, or run `tfadapt init` with that --name",
			in.Schema.Name, a.spec.Name, a.Settings.Name)
	}
	if a.hints, err = readHints(in.Metadata, in.Mapping, a.spec.Name); err != nil {
		return nil, err
	}
	if a.Lock, err = lock.Read(in.Lock.Name, in.Lock.Data); err != nil {
		return nil, err
	}
	a.Dump, err = dump.Read(in.Dump.Name, in.Dump.Data, cmp.Or(a.Settings.Provider, a.Settings.Name))
	return a, err
}

func (a *adopter) adopt() (*Output, error) {
	// What the maintainer leaves to a fallback is adopted too, so that it can be opted in later.
	include, exclude := a.Settings.Include, a.Settings.Exclude
	a.Settings.Include = nil
	a.Settings.Exclude = nil
	ignored, err := a.adoptEntries()
	if err != nil {
		return nil, err
	}
	a.Settings.Exclude = ignored
	p, err := model.Build(a.Input)
	if err != nil {
		return nil, err
	}
	a.adoptTypes(p)
	prose := a.adoptDocs(p)
	p.Attach(prose)

	a.Settings.Include = include
	a.Settings.Exclude = exclude
	for _, pattern := range ignored {
		if !slices.Contains(exclude, pattern) {
			a.Settings.Exclude = append(a.Settings.Exclude, pattern)
		}
	}
	if len(include)+len(exclude) > 0 {
		a.Lock = p.Lock()
		a.Docs = []*docs.File{prose}
		if p, err = model.Build(a.Input); err != nil {
			return nil, err
		}
	}
	spec, err := pulumischema.Spec(p)
	if err == nil && a.adoptConfigTypes(spec) {
		spec, err = pulumischema.Spec(p)
	}
	if err != nil {
		return nil, err
	}
	a.compare(p, spec)
	out := &Output{Report: a.report()}
	if _, err := pulumischema.Bind(spec); err != nil {
		return nil, err
	}
	if out.Lock, err = lock.Write(p.Lock()); err != nil {
		return nil, err
	}
	if !prose.IsEmpty() {
		out.Docs, err = docs.Write(prose)
	}
	return out, err
}

// adoptEntries writes the lock's entries and the settings. It returns patterns for what must be left out.
func (a *adopter) adoptEntries() (ignored []string, err error) {
	// The first build only has to show the provider's attributes, under the maintainer's own settings.
	p, err := model.Build(model.Input{Dump: a.Dump, DumpFile: a.DumpFile, Settings: a.Settings, Unnamed: true})
	if err != nil {
		return nil, err
	}
	a.match(p)
	if len(a.matched) == 0 && len(a.members) > 0 {
		return nil, fmt.Errorf("nothing in the schema matches a resource or data source of %s: check that both are of one provider", a.DumpFile)
	}
	ignored = a.ignore(p)
	a.adoptModules(p)
	a.adoptDefaults()
	a.adoptOutputOnly()

	// Names from an earlier `generate` never reached users, so adopted entries take their place.
	a.Lock = cmp.Or(a.Lock, &lock.Lock{Major: a.Settings.Major()})
	a.Lock.Config = a.adoptEntry(configKey, p.Config, a.config)
	for _, k := range a.matchedKeys() {
		section := a.Lock.Sections()[k.kind]
		delete(*section, lock.RetiredPrefix+k.name)
		put(section, k.name, a.adoptEntry(k, a.entries[k], a.matched[k]))
	}
	if a.numbers[string(settings.Integer)] > a.numbers[string(settings.Number)] {
		a.Settings.Numbers = cmp.Or(a.Settings.Numbers, settings.Numbers(settings.Integer))
	}
	a.addTypes(a.wantedTypes)
	a.entries = nil
	return ignored, nil
}

func (a *adopter) matchedKeys() []key {
	return slices.SortedFunc(maps.Keys(a.matched), func(x, y key) int {
		return cmp.Or(cmp.Compare(x.kind, y.kind), cmp.Compare(x.name, y.name))
	})
}

// firstVersion is what `tfadapt init` writes, and so not the maintainer's choice.
const firstVersion = "0.1.0"

var goMajor = regexp.MustCompile(`"importBasePath":\s*"[^"]*/v([1-9][0-9]{0,5})/`)

func (a *adopter) adoptPackage() {
	s, spec := a.Settings, a.spec
	// A schema in a source repository has no version.
	version := strings.TrimPrefix(spec.Version, "v")
	if major := goMajor.FindSubmatch(spec.Language["go"]); version == "" && major != nil {
		version = string(major[1]) + ".0.0"
	} else if version == "" && a.major > 0 {
		version = fmt.Sprintf("%d.0.0", a.major)
	}
	if _, err := semver.Parse(version); err == nil && s.Version == firstVersion {
		s.Version = version
	}

	m := &s.Package
	for setting, value := range map[*string]string{
		&m.DisplayName: spec.DisplayName, &m.Description: spec.Description, &m.Homepage: spec.Homepage, &m.License: spec.License,
		&m.Attribution: spec.Attribution, &m.Repository: spec.Repository, &m.LogoURL: spec.LogoURL, &m.Publisher: spec.Publisher,
		&m.PluginDownloadURL: spec.PluginDownloadURL, &m.Namespace: spec.Namespace,
	} {
		*setting = cmp.Or(*setting, tidy(value))
	}
	if m.Keywords == nil {
		m.Keywords = spec.Keywords
	}
	languages := map[string]json.RawMessage{}
	for language, options := range spec.Language {
		languages[language] = json.RawMessage(options)
	}
	maps.Copy(languages, s.Language)
	s.Language = languages
}
