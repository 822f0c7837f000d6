package adopt

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// fieldEditor changes the settings of one attribute or block.
type fieldEditor struct {
	*editor
	*model.Field
	path     string
	given    settings.Property
	override *override
}

func (ed *editor) editField(f *model.Field, path string, change func(*fieldEditor)) {
	fe := &fieldEditor{editor: ed, Field: f, path: path, given: ed.given.Properties[path]}
	change(fe)
	if !reflect.ValueOf(fe.given).IsZero() {
		put(&ed.given.Properties, path, fe.given)
	}
}

// report notes something about the field, and the setting that mends it if key is not empty.
func (fe *fieldEditor) report(in section, problem, key, value string) {
	fix := ""
	if key != "" {
		fix = fe.setting(value, "properties", fe.path, key)
	}
	fe.note(in, fmt.Sprintf("%s: %q %s", fe.entry, fe.path, problem), fix)
}

// want sets a key whose value makes a difference, unless the maintainer has set it.
func want[T comparable](fe *fieldEditor, key string, slot *T, value T, shown string) {
	if !fill(fe.editor, slot, value) {
		fe.report(differs, "has another `"+key+"` in your settings", key, shown)
	}
}

func wantFlag(fe *fieldEditor, key string, slot **bool, got, published bool) {
	if got != published {
		want(fe, key, slot, &published, fmt.Sprint(published))
	}
}

func (ed *editor) adoptObject(o *model.Object, at level) {
	pairs, paired := ed.pair(ed.entry, o, at), map[string]bool{}
	for _, f := range o.Fields {
		ed.editField(f, at.prefix+f.Name, func(fe *fieldEditor) {
			fe.override = at.override.field(f.Name)
			paired[pairs[f].name] = true
			switch name := pairs[f].name; {
			case name == "":
				fe.adoptAbsence(at)
			case fe.given.Omit:
				fe.report(differs, "is omitted by your settings, and was published as "+name, "omit", "false")
			default:
				fe.adoptProperty(pairs[f], at)
			}
		})
	}
	for _, name := range sortedKeys(at.properties) {
		switch {
		case paired[name]:
		case name == "id" && at.prefix == "":
			ed.note(differs, at.token+" has no `id`. The bridge lists one for every data source, even where the provider has none", "")
		default:
			const problem = "%s: the property %s matches nothing in the dump, which may be of an earlier release. If it has a Terraform name"
			ed.note(unserved, fmt.Sprintf(problem, at.token, name), ed.setting(name, "properties", at.prefix+"NAME", "name"))
		}
	}
}

// adoptAbsence deals with a field that the package did not publish: it was hidden, or it is new.
func (fe *fieldEditor) adoptAbsence(at level) {
	_, hidden := at.known[fe.Name]
	hidden = hidden || fe.path == "timeouts" && fe.Has(adapter.Block) && !fe.isDynamic()
	switch {
	case !fe.IsProperty():
	case fe.Has(adapter.Required) && fe.Default == nil:
		fe.report(differs, "was not published, and the provider requires it, so programs must now give it. If it was renamed", "name", "NAME")
	case hidden && fe.given.Name == "":
		fill(fe.editor, &fe.given.Omit, true)
	default:
		fe.report(unpublished, "is served as "+fe.Pulumi, "omit", "true")
	}
}

func (fe *fieldEditor) adoptProperty(pair pairing, at level) {
	p, top, edits := at.properties[pair.name], at.prefix == "", fe.edits
	layers, inner, narrowed := fe.unwrap(p.TypeSpec)
	reshaped := fe.adoptType(layers)
	if narrowed {
		fe.report(differs, "had an enum or a union for its type, and now has the plain one", "", "")
	}
	// Flattening changes the default name, which may then be right.
	if fe.Pulumi != pair.name && (!reshaped || pair.guess) {
		want(fe, "name", &fe.given.Name, pair.name, pair.name)
	}
	if pair.guess {
		fe.noteOnce(guessed, fmt.Sprintf("%s: the property %s is taken to be %q", fe.entry, pair.name, fe.path), "")
	}
	fe.adoptSecrecy(p.Secret)
	fe.adoptDocs(fe.Doc, &fe.given.Description, &fe.given.Deprecated, p.Description, p.DeprecationMessage)
	if p.WillReplaceOnChanges && !fe.noDocs {
		fill(fe.editor, &fe.given.WillReplace, true)
	}
	fe.adoptLanguages(&fe.given.Language, p.Language)
	if fe.override.ForceNew != nil {
		fe.report(unrecovered, "had the bridge's ForceNew. The provider now decides, and programs can use replaceOnChanges", "", "")
	}
	if fe.IsInput() {
		fe.adoptDefault(p)
	} else if p.input && top && !fe.IsID {
		fe.report(differs, "was an input, and the provider does not take it as one", "", "")
	}
	// Defaults and automatic names change what is required, so those must have settled.
	if fe.edits == edits && !fe.renaming {
		fe.adoptRequired(p, top)
	}
	if o := fe.Type.Leaf().Object; o != nil && inner != nil {
		fe.adoptLanguages(&fe.given.TypeLanguage, inner.language)
		fe.places = append(fe.places, place{fe.entry, fe.Field, fe.path, model.Token(inner.token)})
		fe.adoptObject(o, level{object: *inner, prefix: fe.path + ".", override: fe.override, known: at.known[fe.Name].inside()})
	}
}

func (ed *editor) adoptLanguages(given *map[string]json.RawMessage, published map[string]schema.RawMessage) {
	for language, options := range published {
		if (*given)[language] == nil {
			put(given, language, json.RawMessage(options))
			ed.edits++
		}
	}
}

// adoptType sets the flattening and the primitive type, and reports whether it changed the flattening.
func (fe *fieldEditor) adoptType(published []string) (reshaped bool) {
	own := layersOf(fe.Field)
	flat := fe.Type.IsSequence() && len(published) == len(own)-1
	if flat {
		own = own[1:]
	}
	last := len(own) - 1
	if len(own) == len(published) && slices.Equal(own[:last], published[:last]) {
		reshaped = flat != fe.Has(adapter.Flatten) && fe.given.Flatten == nil
		wantFlag(fe, "flatten", &fe.given.Flatten, fe.Has(adapter.Flatten), flat)
		t, kind := settings.Type(published[last]), fe.Type.Leaf().Kind
		switch {
		case own[last] == published[last]:
			return reshaped
		case kind == adapter.NumberKind && (t == settings.Integer || t == settings.String),
			fe.Type.Kind == adapter.StringKind && fe.IsInput() && (t == settings.Asset || t == settings.Archive):
			want(fe, "type", &fe.given.Type, t, string(t))
			return reshaped
		}
	}
	fe.report(differs, fmt.Sprintf("was published as %s, and is %s",
		strings.Join(published, " of "), strings.Join(layersOf(fe.Field), " of ")), "", "")
	return reshaped
}

func (fe *fieldEditor) adoptSecrecy(published bool) {
	switch secret := fe.Has(adapter.Sensitive); {
	case published == secret:
	case published, fe.override.Secret != nil && !fe.Has(adapter.WriteOnly):
		wantFlag(fe, "secret", &fe.given.Secret, secret, published)
	default:
		// The provider may have learnt better since, and no program breaks.
		fe.report(differs, "is a secret, as the provider or its name says, and was not published as one", "secret", "false")
	}
}

func (fe *fieldEditor) adoptDefault(p property) {
	var value json.RawMessage
	var env []string
	if p.Default != nil {
		value, _ = json.Marshal(p.Default) // It came from JSON.
	}
	if p.DefaultInfo != nil {
		env = p.DefaultInfo.Environment
	}
	if d := fe.override.Default; d != nil && d.IsFunc && !d.AutoNamed {
		fe.report(unrecovered, "had a default that is computed. Set it in a "+fe.hook()+" hook", "", "")
	} else if d != nil && value == nil && env == nil {
		value = d.Value
		env = d.EnvVars
	}
	if asset := fe.override.Asset; asset != nil && (asset.Kind%2 == 1 || asset.HashField != "") {
		fe.report(unrecovered,
			"passed the provider an asset's content or hash, and now passes its path. Convert it in a "+fe.hook()+" hook", "", "")
	}
	switch kind := fe.Type.Kind; {
	case value == nil && len(env) == 0:
	case kind != adapter.StringKind && kind != adapter.NumberKind && kind != adapter.BoolKind:
		fe.report(unrecovered, "had a default, which settings can give only to a string, number or bool. Set it in a "+fe.hook()+" hook", "", "")
	case fe.given.Default == nil && fe.given.Env == nil:
		fe.given.Default = value
		fe.given.Env = env
		fe.edits++
	case strings.Trim(string(fe.given.Default), `"`) != strings.Trim(string(value), `"`) || !slices.Equal(fe.given.Env, env):
		fe.report(differs, "has another `default` or `env` in your settings", "", "")
	}
}

func (fe *fieldEditor) hook() string {
	if fe.entry.Kind == model.Config {
		return "adapter.OnConfigure"
	}
	return "BeforeCheck"
}

func (fe *fieldEditor) adoptRequired(p property, top bool) {
	if !top && !strings.HasPrefix(fe.path, "result:") {
		// A nested type has one list for both.
		if p.demanded && !fe.Demanded {
			wantFlag(fe, "alwaysSet", &fe.given.AlwaysSet, fe.AlwaysSet, true)
		} else if !p.demanded {
			wantFlag(fe, "required", &fe.given.Required, fe.Demanded, false)
		}
		return
	}
	if p.input && fe.IsInput() {
		wantFlag(fe, "required", &fe.given.Required, fe.Demanded, p.demanded)
		if !p.demanded && fe.Has(adapter.Required) && fe.Default == nil && !fe.AutoNamed && fe.entry.Kind != model.Config {
			fe.report(unrecovered, "is optional, though the provider requires it, so the bridge computed it. Set it in a "+fe.hook()+" hook, or",
				"default", "VALUE")
		}
	}
	if p.output {
		wantFlag(fe, "alwaysSet", &fe.given.AlwaysSet, fe.AlwaysSet, p.alwaysSet)
	}
}
