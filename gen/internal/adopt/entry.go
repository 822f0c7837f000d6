package adopt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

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

func (a *adopter) settingsOf(e *model.Entry) settings.Resource {
	switch config := a.Settings.Config; e.Kind {
	case model.Resource:
		return a.Settings.Resources[e.Name]
	case model.Config:
		return settings.Resource{Member: settings.Member{Description: config.Description, Properties: config.Properties}}
	default:
		return settings.Resource{Member: (*a.membersOf(e.Kind))[e.Name]}
	}
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

// editor changes the settings of one entry.
type editor struct {
	*adopter
	entry *model.Entry
	given settings.Resource
	edits int
	// renaming says that this pass has changed what is named automatically.
	renaming bool
}

func (a *adopter) edit(e *model.Entry, change func(*editor)) {
	ed := &editor{adopter: a, entry: e, given: a.settingsOf(e)}
	change(ed)
	if ed.edits == 0 {
		return
	}
	a.changed = true
	switch e.Kind {
	case model.Resource:
		put(&a.Settings.Resources, e.Name, ed.given)
	case model.Config:
		a.Settings.Config.Description = ed.given.Description
		a.Settings.Config.Properties = ed.given.Properties
	default:
		put(a.membersOf(e.Kind), e.Name, ed.given.Member)
	}
}

// fill gives a setting that has no value one, and reports whether it did. So the maintainer's own always stand.
func fill[T comparable](ed *editor, slot *T, value T) bool {
	var unset T
	if *slot != unset || value == unset {
		return false
	}
	*slot = value
	ed.edits++
	return true
}

// setting returns the YAML that sets a key of the entry.
func (ed *editor) setting(value string, keys ...string) string {
	if ed.entry.Kind != model.Config {
		keys = slices.Insert(keys, 0, ed.entry.Name)
	}
	return setting(value, slices.Insert(keys, 0, sections[ed.entry.Kind].key)...)
}

func (a *adopter) adoptEntry(e *model.Entry, m *member) {
	a.edit(e, func(ed *editor) {
		k := configKey
		if e.Kind != model.Config {
			k = keyOf(e)
			ed.adoptToken(m)
		}
		ed.adoptDocs(e.Doc, &ed.given.Description, &ed.given.Deprecated, m.description, m.deprecation)
		root := level{object: m.object, override: a.overrides[k], known: a.known[k]}
		if e.Kind == model.Resource {
			ed.adoptLifecycle(m)
		}
		if e.Result != nil {
			result := level{prefix: "result:", object: m.only(func(p property) bool { return p.output })}
			ed.adoptObject(e.Result, result)
			root.object = m.only(func(p property) bool { return p.input })
		}
		ed.adoptObject(e.Object, root)
	})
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

func (ed *editor) adoptToken(m *member) {
	e, given, token := ed.entry, &ed.given, model.Token(m.token)
	plain := fmt.Sprintf("%s:%s/%s:%s", ed.spec.Name, e.Token.Module(), model.LowerFirst(token.Name()), token.Name())
	switch {
	case e.Token == token:
	case given.Token != "" || given.Name != "" || given.Module != "" && plain != m.token:
		ed.note(differs, fmt.Sprintf("%s has the token %s from your settings", e, e.Token), ed.setting(fmt.Sprintf("%q", token), "token"))
	case plain == m.token:
		fill(ed, &given.Name, token.Name())
	default:
		fill(ed, &given.Token, m.token)
	}
	for _, earlier := range slices.Concat(m.twins, m.aliases) {
		list := &given.Aliases
		if slices.Contains(m.twins, earlier) {
			list = &given.LegacyTokens
		}
		if !slices.Contains(*list, earlier) && earlier != m.token {
			*list = append(*list, earlier)
			ed.edits++
		}
	}
}

// markup is how the bridge spells a name for each language.
var markup = regexp.MustCompile(`<span pulumi-lang-[^>]*>|</span>`)

// adoptDocs keeps published prose where it says more, or other, than the provider's own.
func (ed *editor) adoptDocs(doc model.Doc, description, deprecated *string, published, deprecation string) {
	differ := func(published, own string) bool {
		return letters(markup.ReplaceAllString(published, "")) != letters(own)
	}
	if !ed.noDocs && *description == "" && differ(published, doc.Description) {
		fill(ed, description, tidy(published))
	}
	if differ(deprecation, doc.Deprecation) {
		fill(ed, deprecated, tidy(strings.Join(strings.Fields(markup.ReplaceAllString(deprecation, "")), " ")))
	}
}

// autoNamed returns the fields that the bridge surely named by itself. For all that the schema says, it may also
// have named `name` if open is true.
func (a *adopter) autoNamed(e *model.Entry, m *member) (fields []string, open bool) {
	k := keyOf(e)
	pairs := a.pair(e, e.Object, level{object: m.object, override: a.overrides[k]})
	for _, f := range e.Object.Fields {
		p, published := m.properties[pairs[f].name]
		if !published || !f.IsInput() || f.Type.Kind != adapter.StringKind || p.demanded || p.Default != nil || p.DefaultInfo != nil {
			continue
		}
		switch d := a.overrides[k].field(f.Name).Default; {
		case a.hasMapping:
			if d != nil && d.AutoNamed {
				fields = append(fields, f.Name)
			}
		case f.Has(adapter.Required) && strings.Contains(f.Name, "name"):
			fields = append(fields, f.Name)
		case f.Name == "name":
			open = pairs[f].name == "name"
		}
	}
	return fields, open
}

// isSDK reports whether the bridge's SDKv2 flavour served a resource. It alone hides an `id` that can be set.
func (a *adopter) isSDK(e *model.Entry) bool {
	block := a.Dump.Resources[e.Name].Block
	return !a.isDynamic() && block != nil && block.Attributes["id"] != nil &&
		block.Attributes["id"].Optional && block.Attributes["id"].Computed
}

func (p *published) isDynamic() bool { return p.spec.Parameterization != nil }

// adoptDefaults sets for all resources what holds for most.
func (a *adopter) adoptDefaults(p *model.Package) {
	var named, unnamed, sdk int
	for _, e := range p.Entries {
		m := a.matched[keyOf(e)]
		if m == nil || e.Kind != model.Resource {
			continue
		}
		if fields, open := a.autoNamed(e, m); len(fields) > 0 {
			named++
		} else if !open && e.Resource.AutoName != nil {
			unnamed++
		}
		if a.isSDK(e) {
			sdk++
		} else {
			sdk--
		}
	}
	defaults := &a.Settings.Defaults
	a.namesByDefault = named > 0 || unnamed == 0
	if defaults.AutoName.Enabled == nil && !a.namesByDefault {
		defaults.AutoName.Enabled = new(false)
	}
	switch {
	case defaults.Replace != "":
		a.ownOrder = defaults.Replace != settings.CreateFirst && defaults.Replace != settings.CreateFirstUnlessNamed
	case sdk > 0:
		defaults.Replace = settings.CreateFirstUnlessNamed
	default:
		defaults.Replace = settings.CreateFirst
	}
}

func (ed *editor) adoptLifecycle(m *member) {
	e, auto := ed.entry, &ed.given.AutoName
	fields, open := ed.autoNamed(e, m)
	// Where it cannot be told, naming is the safe side: without it, an object that the bridge named would be replaced.
	if len(fields) == 0 && open && ed.namesByDefault {
		fields = []string{"name"}
	}
	var want, got string
	if len(fields) > 0 {
		want = fields[max(0, slices.Index(fields, "name"))]
	}
	if e.Resource.AutoName != nil {
		got = e.Resource.AutoName.Field
	}
	edits := ed.edits
	switch {
	case got == want:
	case want == "" && fill(ed, &auto.Enabled, new(false)):
	case want != "" && want != cmp.Or(auto.Field, ed.Settings.Defaults.AutoName.Field, "name") && fill(ed, &auto.Field, want):
	case want != "" && fill(ed, &auto.Enabled, new(true)):
	default:
		ed.note(differs, fmt.Sprintf("%s: your settings name %q automatically, and the package named %q", e, got, want), "")
	}
	ed.renaming = ed.edits > edits
	if len(fields) > 1 {
		ed.note(unrecovered,
			fmt.Sprintf("%s: the bridge named %q automatically, and only one can be. Fill the others in a BeforeCheck hook", e, fields), "")
	}

	// The two orders differ only for what can be named automatically.
	order := settings.CreateFirst
	if ed.isSDK(e) {
		order = settings.CreateFirstUnlessNamed
	}
	if want != "" && !ed.ownOrder && order != ed.Settings.Defaults.Replace {
		fill(ed, &ed.given.Replace, order)
	}
	if id := e.Object.Field("id"); id == nil && ed.given.ID == nil && !ed.isDynamic() && !ed.withoutID[e.Name] {
		ed.note(unrecovered, fmt.Sprintf("%s has no `id`, so the bridge may have had a ComputeID. Write an ID hook, or", e),
			ed.setting("[ATTRIBUTE]", "id"))
	}
}
