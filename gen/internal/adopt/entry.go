package adopt

import (
	"fmt"
	"reflect"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// sections has each kind's key in the settings, and its qualifier in patterns.
var sections = [...]struct{ key, qualifier string }{
	model.Resource: {"resources", "resource."}, model.DataSource: {"dataSources", "data."},
	model.Ephemeral: {"ephemeralResources", "ephemeral."},
	model.Function:  {"functions", "function."}, model.Action: {"actions", "action."}, model.Config: {key: "config"},
}

func pattern(e *model.Entry) string { return sections[e.Kind].qualifier + e.Name }

func (a *adopter) membersOf(kind model.Kind) *map[string]settings.Member {
	s := a.Settings
	return [...]*map[string]settings.Member{
		model.DataSource: &s.DataSources, model.Ephemeral: &s.Ephemerals, model.Function: &s.Functions, model.Action: &s.Actions,
	}[kind]
}

func (a *adopter) settingsOf(k key) settings.Resource {
	switch config := a.Settings.Config; k.kind {
	case model.Resource:
		return a.Settings.Resources[k.name]
	case model.Config:
		return settings.Resource{Member: settings.Member{Description: config.Description, Properties: config.Properties}}
	default:
		return settings.Resource{Member: (*a.membersOf(k.kind))[k.name]}
	}
}

func (a *adopter) setSettingsOf(k key, given settings.Resource) {
	switch {
	case reflect.ValueOf(given).IsZero():
	case k.kind == model.Resource:
		put(&a.Settings.Resources, k.name, given)
	case k.kind == model.Config:
		a.Settings.Config.Properties = given.Properties
	default:
		put(a.membersOf(k.kind), k.name, given.Member)
	}
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

// editor makes the lock's entry and the settings for one member.
type editor struct {
	*adopter
	key    key
	entry  *model.Entry
	member *member
	given  settings.Resource
	locked lock.Entry
	// named is the attribute that is named automatically.
	named string
	// plain has the pairs of an object and its published type that need no settings at any depth.
	plain map[visit]bool
	// decisions counts the settings that properties have needed.
	decisions int
}

type visit struct {
	object *model.Object
	token  string
}

func (a *adopter) adoptEntry(k key, e *model.Entry, m *member) lock.Entry {
	ed := &editor{adopter: a, key: k, entry: e, member: m, given: a.settingsOf(k), plain: map[visit]bool{}}
	ed.locked = lock.Entry{Adopted: true}
	if k != configKey {
		ed.locked.Token = m.token
		ed.locked.Aliases = m.aliases
		ed.locked.Legacy = m.twins
		if a.isNamed(k) && string(e.Token) != m.token {
			a.note(ownSetting, fmt.Sprintf("%s: the token, which was %s", k, m.token))
		}
	}
	if e.Kind == model.Resource {
		ed.named = ed.adoptLifecycle(m)
	}
	root := a.rootOf(e, m)
	if e.Result != nil {
		ed.locked.Result = ed.adoptObject(e.Result, resultOf(m))
	}
	ed.locked.Properties = ed.adoptObject(e.Object, root)
	a.setSettingsOf(k, ed.given)
	return ed.locked
}

func (a *adopter) rootOf(e *model.Entry, m *member) level {
	source := keyOf(e)
	if e.Kind != model.Config {
		source.name = e.Source
	}
	root := level{object: m.object, override: a.overrides[source], known: a.known[source]}
	if m.original != nil {
		root.override = nil // It is that of the original's shapes.
	}
	if e.Result != nil {
		root.object = m.only(func(p property) bool { return p.input })
	}
	return root
}

func resultOf(m *member) level {
	return level{prefix: "result:", object: m.only(func(p property) bool { return p.output })}
}

func (o object) only(keep func(property) bool) object {
	kept := object{token: o.token, properties: map[string]property{}}
	for name, p := range o.properties {
		if keep(p) {
			kept.properties[name] = p
		}
	}
	return kept
}

// isOutputOnly reports whether the package has published, as an output alone, what the provider also takes as an input.
func isOutputOnly(f *model.Field, p property) bool {
	return p.output && !p.input && f.Has(adapter.Computed) && !f.IsID && (f.Has(adapter.Optional) || f.Given().OutputOnly != nil)
}

// adoptOutputOnly writes one pattern for each attribute that is an output alone in nearly all resources, such as tags_all.
// It then holds for the resources that upstream adds.
func (a *adopter) adoptOutputOnly() {
	const least, share = 5, 0.9
	only, all := map[string]float64{}, map[string]float64{}
	for k, m := range a.matched {
		e := a.entries[k]
		for _, f := range e.Object.Fields {
			if p, published := m.properties[f.Pulumi]; published && k.kind == model.Resource && f.Has(adapter.Computed) && f.IsInput() {
				all[f.Name]++
				if isOutputOnly(f, p) {
					only[f.Name]++
				}
			}
		}
	}
	everyone := key{model.Resource, "*"}
	given := a.settingsOf(everyone)
	for name, count := range only {
		if property := given.Properties[name]; count >= least && count >= share*all[name] && property.OutputOnly == nil {
			property.OutputOnly = new(true)
			put(&given.Properties, name, property)
			put(&a.outputOnly, name, true)
		}
	}
	a.setSettingsOf(everyone, given)
}
