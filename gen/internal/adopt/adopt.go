// Package adopt finds the settings under which the generator reproduces a published Pulumi package.
//
// It builds the package, compares it with the published one, adds a setting for each difference, and repeats until
// there is none to add. So it writes only what the naming rules do not give, and reports only what remains.
package adopt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/pulumischema"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

// Input is a provider repo and what was published. Lock, Metadata and Mapping may have no Data.
type Input struct {
	Settings, Lock, Dump      gen.File
	Schema, Metadata, Mapping gen.File
	// NoDocs leaves out descriptions, and what else only documents.
	NoDocs bool
}

// Output is the new tfadapt.yaml and tfadapt.lock, and a report for the maintainer.
type Output struct {
	Settings, Lock []byte
	Report         string
}

// key identifies an entry across builds.
type key struct {
	kind model.Kind
	name string
}

func keyOf(e *model.Entry) key { return key{e.Kind, e.Name} }

type adopter struct {
	*published
	*hints
	model.Input
	noDocs  bool
	matched map[key]*member
	// namesByDefault says that an optional `name` was likely named automatically, and ownOrder that the maintainer has
	// chosen an order of replacement that the bridge never uses.
	namesByDefault, ownOrder bool
	// lasting holds what is found once. The rest starts anew in each pass.
	lasting, notes []note
	changed        bool
	places         []place
}

// Run adopts a package. Settings that are there already stay, and the report says where they differ from it.
func Run(in Input) (*Output, error) {
	a, err := read(in)
	if err != nil {
		return nil, err
	}
	before, err := a.yaml()
	if err != nil {
		return nil, err
	}
	a.adoptPackage()
	p, err := a.converge()
	if err == nil {
		_, err = pulumischema.Bind(pulumischema.Spec(p))
	}
	if err != nil {
		return nil, fmt.Errorf("%w\nNothing was changed. What you set in %s yourself stays, so mend this there and adopt again",
			err, in.Settings.Name)
	}
	out := &Output{Report: a.report(p)}
	after, err := a.yaml()
	if err != nil {
		return nil, err
	}
	if out.Settings, err = merge(in.Settings, before, after); err != nil {
		return nil, err
	}
	out.Lock, err = lock.Write(p.Lock())
	return out, err
}

func read(in Input) (a *adopter, err error) {
	a = &adopter{noDocs: in.NoDocs, Input: model.Input{DumpFile: in.Dump.Name}}
	if a.Settings, err = settings.Read(in.Settings.Name, in.Settings.Data); err != nil {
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

func (a *adopter) yaml() ([]byte, error) { return settings.Write(a.Settings) }

// converge adds settings until the package is as near the published one as they can bring it.
func (a *adopter) converge() (*model.Package, error) {
	// What the maintainer leaves to a fallback gets its settings too, so that it can be opted in later.
	include, exclude, locked := a.Settings.Include, a.Settings.Exclude, a.Lock
	a.Settings.Include = nil
	a.Settings.Exclude = nil
	a.Lock = nil
	p, err := model.Build(a.Input)
	if err != nil {
		a.Settings.Include = include
		a.Settings.Exclude = exclude
		a.Lock = locked
		if p, err = model.Build(a.Input); err != nil {
			return nil, err
		}
	}
	a.match(p)
	if len(a.matched) == 0 && len(a.members) > 0 {
		return nil, fmt.Errorf("nothing in the schema matches a resource or data source of %s: check that both are of one provider", a.DumpFile)
	}
	a.Lock = a.unlock(locked)
	ignored := a.ignore(p)
	a.Settings.Exclude = slices.Concat(a.Settings.Exclude, ignored)
	a.adoptModules(p)
	a.adoptDefaults(p)
	a.changed = true
	for a.changed {
		if p, err = model.Build(a.Input); err != nil {
			return nil, err
		}
		a.pass(p)
	}
	a.Settings.Include = include
	a.Settings.Exclude = exclude
	for _, pattern := range ignored {
		if !slices.Contains(exclude, pattern) {
			a.Settings.Exclude = append(a.Settings.Exclude, pattern)
		}
	}
	return model.Build(a.Input)
}

// unlock drops from the lock what the published package decides: names from an earlier `generate` never reached users.
func (a *adopter) unlock(l *lock.Lock) *lock.Lock {
	if l == nil {
		return nil
	}
	l.Config = lock.Entry{}
	sections := [...]map[string]lock.Entry{l.Resources, l.DataSources, l.Ephemerals, l.Functions, l.Actions}
	for k := range a.matched {
		delete(sections[k.kind], k.name)
	}
	return l
}

// pass compares every entry once. Types are named last, because their names follow from all the others.
func (a *adopter) pass(p *model.Package) {
	a.notes = nil
	a.places = nil
	a.changed = false
	a.adoptEntry(p.Config, a.config)
	for _, e := range p.Entries {
		if m := a.matched[keyOf(e)]; m != nil {
			a.adoptEntry(e, m)
		} else {
			a.note(unpublished, fmt.Sprintf("%s is served as %s", e, e.Token), fmt.Sprintf("exclude: [%s]", pattern(e)))
		}
	}
	if !a.changed {
		a.nameTypes()
	}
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
