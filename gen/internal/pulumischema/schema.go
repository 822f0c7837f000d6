// Package pulumischema makes the Pulumi package schema, and has Pulumi's own binder check it.
package pulumischema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// Spec returns the schema of p.
func Spec(p *model.Package) (*schema.PackageSpec, error) {
	s, m := p.Settings, p.Settings.Package
	spec := &schema.PackageSpec{
		Name: s.Name, Version: s.Version, DisplayName: m.DisplayName, Keywords: m.Keywords, Homepage: m.Homepage, License: m.License,
		Attribution: strings.TrimSpace(m.Attribution + " " + p.Attribution),
		Repository:  m.Repository, LogoURL: m.LogoURL, PluginDownloadURL: m.PluginDownloadURL,
		Publisher: m.Publisher, Namespace: m.Namespace,
		Description: cmp.Or(m.Description, fmt.Sprintf("A Pulumi package for the Terraform provider %s.", p.Provider)),
		Meta:        &schema.MetadataSpec{ModuleFormat: "(.*)(?:/[^/]*)"},
		Language:    map[string]schema.RawMessage{},
		Types:       map[string]schema.ComplexTypeSpec{},
		Resources:   map[string]schema.ResourceSpec{},
		Functions:   map[string]schema.FunctionSpec{},
	}
	// Without these, SDKs would not ask for the plugin of their own version.
	for _, language := range []string{"csharp", "go", "nodejs", "python"} {
		spec.Language[language] = schema.RawMessage(`{"respectSchemaVersion":true}`)
	}
	maps.Copy(spec.Language, languages(s.Language))
	members := memberNames(p)
	provider(spec, p, members)
	for _, e := range p.Entries {
		w := newWriter(p, e, members)
		w.addTypes(spec)
		if e.Kind == model.Action {
			spec.Resources[e.Function.ResourceToken] = w.actionResource()
		}
		for i, token := range append([]string{string(e.Token)}, e.Legacy...) {
			deprecation := w.deprecation(e.Doc, e.Object)
			if i > 0 {
				deprecation = fmt.Sprintf("%s is now %s.", token, e.Token)
			}
			if e.Kind == model.Resource {
				spec.Resources[token] = w.resource(deprecation, i == 0)
			} else {
				spec.Functions[token] = w.function(deprecation)
			}
		}
	}
	if err := addExtraTypes(spec, s); err != nil {
		return nil, err
	}
	return withOverlay(spec, p)
}

func provider(spec *schema.PackageSpec, p *model.Package, members map[string]string) {
	w := newWriter(p, p.Config, members)
	w.addTypes(spec)
	method := "pulumi:providers:" + spec.Name + "/terraformConfig"
	in, out := w.object(p.Config.Object, inputs), w.object(p.Config.Object, outputs)
	out.Description = w.description(p.Config.Doc, p.Config.Object)
	spec.Provider = &schema.ResourceSpec{
		ObjectTypeSpec: *out, InputProperties: in.Properties, RequiredInputs: in.Required,
		Methods: map[string]string{"terraformConfig": method},
	}
	spec.Functions[method] = schema.FunctionSpec{
		Description: "Returns the provider's configuration with Terraform's names and shapes.",
		Inputs: &schema.ObjectTypeSpec{Type: "object", Required: []string{"__self__"}, Properties: map[string]schema.PropertySpec{
			"__self__": {TypeSpec: schema.TypeSpec{Ref: "#/provider"}},
		}},
		Outputs: &schema.ObjectTypeSpec{Type: "object", Required: []string{"result"}, Properties: map[string]schema.PropertySpec{
			"result": {TypeSpec: schema.TypeSpec{Type: "object", AdditionalProperties: &schema.TypeSpec{Ref: anyRef}}},
		}},
	}
	// SDKs want the types of configuration variables in the config module.
	w.token = func(o *model.Object) string {
		name := model.LowerFirst(cmp.Or(strings.TrimPrefix(o.Token.Name(), "Provider"), "provider"))
		return spec.Name + ":config/" + name + ":" + name
	}
	w.addTypes(spec)
	variables := w.object(p.Config.Object, nested)
	spec.Config = schema.ConfigSpec{Variables: variables.Properties, Required: in.Required}
}

// writer prints one entry.
type writer struct {
	pkg *model.Package
	*model.Entry
	prose
	token func(*model.Object) string
}

func newWriter(p *model.Package, e *model.Entry, members map[string]string) *writer {
	return &writer{pkg: p, Entry: e, prose: newProse(e, members), token: func(o *model.Object) string { return string(o.Token) }}
}

// view picks the properties of an object for one use, and those that are required in it.
type view struct {
	has, requires func(*model.Field) bool
	// input gives properties their defaults.
	input bool
	// unions gives them all that they accept.
	unions bool
}

func always(*model.Field) bool      { return true }
func demanded(f *model.Field) bool  { return f.Demanded }
func alwaysSet(f *model.Field) bool { return f.AlwaysSet }

var (
	inputs = view{has: (*model.Field).IsInput, requires: demanded, input: true, unions: true}
	// outputs has write-only attributes too, which are always null, so that one that turns write-only breaks no build.
	outputs = view{has: always, requires: alwaysSet}
	lookup  = view{has: always, requires: func(*model.Field) bool { return false }, unions: true}
	nested  = view{has: always, requires: func(f *model.Field) bool { return f.Demanded || f.AlwaysSet }, input: true, unions: true}
)

func (w *writer) addTypes(spec *schema.PackageSpec) {
	for _, o := range w.Nested {
		if o.Token == "" {
			continue
		}
		t := *w.object(o, nested)
		if shared, ok := spec.Types[w.token(o)]; ok {
			t = union(shared.ObjectTypeSpec, t)
		}
		spec.Types[w.token(o)] = schema.ComplexTypeSpec{ObjectTypeSpec: t}
	}
}

// union returns a type with the properties of two objects. It requires only what both do.
func union(first, next schema.ObjectTypeSpec) schema.ObjectTypeSpec {
	for name, p := range next.Properties {
		kept, ok := first.Properties[name]
		if !ok {
			kept = p
		}
		kept.Secret = kept.Secret || p.Secret
		kept.Description = cmp.Or(kept.Description, p.Description)
		first.Properties[name] = kept
	}
	first.Required = slices.DeleteFunc(first.Required, func(name string) bool { return !slices.Contains(next.Required, name) })
	return first
}

func (w *writer) resource(deprecation string, current bool) schema.ResourceSpec {
	in := w.object(w.Object, inputs)
	r := schema.ResourceSpec{
		ObjectTypeSpec: *w.object(w.Object, outputs), InputProperties: in.Properties, RequiredInputs: in.Required,
		StateInputs: w.object(w.Object, lookup), DeprecationMessage: deprecation,
	}
	r.Description = w.description(w.Doc, w.Object)
	if w.Query != nil {
		r.ListInputs = w.object(w.Query, inputs)
	}
	if current {
		for _, alias := range w.Aliases {
			r.Aliases = append(r.Aliases, schema.AliasSpec{Type: alias})
		}
	}
	return r
}

func (w *writer) function(deprecation string) schema.FunctionSpec {
	f := schema.FunctionSpec{Description: w.description(w.Doc, w.Object), DeprecationMessage: deprecation}
	if in := w.object(w.Object, inputs); len(in.Properties) > 0 {
		f.Inputs = in
	}
	if out := w.object(cmp.Or(w.Result, w.Object), outputs); w.Kind != model.Action && len(out.Properties) > 0 {
		f.Outputs = out
		for name, property := range out.Properties {
			property.Secret = property.Secret || w.Kind == model.Ephemeral
			out.Properties[name] = property
		}
	}
	return f
}

func (w *writer) object(o *model.Object, v view) *schema.ObjectTypeSpec {
	spec := &schema.ObjectTypeSpec{Type: "object", Properties: map[string]schema.PropertySpec{}, Language: languages(o.Language)}
	for _, f := range o.Fields {
		if !f.IsProperty() || !v.has(f) {
			continue
		}
		t := f.Type
		if f.Has(adapter.Flatten) {
			t = t.Elem
		}
		p := schema.PropertySpec{
			TypeSpec: *w.typeOf(f, t, v), Secret: f.Has(adapter.Sensitive),
			WillReplaceOnChanges: (f.WillReplace || f.Published.WillReplace) && v.input,
			Description:          w.description(f.Doc, o), DeprecationMessage: w.deprecation(f.Doc, o), Language: languages(f.Language),
		}
		// An SDK copies defaults into inputs, where a credential must never be. The runtime applies them in any case.
		if f.Default != nil && v.input && !p.Secret {
			setDefault(&p, f)
		}
		spec.Properties[f.Pulumi] = p
		if v.requires(f) {
			spec.Required = append(spec.Required, f.Pulumi)
		}
	}
	slices.Sort(spec.Required)
	return spec
}

func languages(given map[string]json.RawMessage) map[string]schema.RawMessage {
	if len(given) == 0 {
		return nil
	}
	all := make(map[string]schema.RawMessage, len(given))
	for language, settings := range given {
		all[language] = schema.RawMessage(settings)
	}
	return all
}

func setDefault(p *schema.PropertySpec, f *model.Field) {
	const exactDigits = 15
	d := *f.Default
	isString := f.Primitive() == "string"
	if !isString {
		d.JSON = strings.Trim(d.JSON, `"`) // It may be a Terraform string.
	}
	switch {
	case d.JSON == "":
	case isString && d.JSON[0] != '"':
		p.Default = d.JSON
	case !isString && len(d.JSON) > exactDigits:
		return // An SDK would round it.
	default:
		_ = json.Unmarshal([]byte(d.JSON), &p.Default) // The model has checked it.
	}
	if len(d.Env) > 0 {
		p.DefaultInfo = &schema.DefaultSpec{Environment: d.Env}
	}
}

const anyRef = "pulumi.json#/Any"

var builtins = map[string]string{"any": anyRef, "asset": "pulumi.json#/Asset", "archive": "pulumi.json#/Archive"}

const typeRef = "#/types/"

func (w *writer) typeOf(f *model.Field, t *model.Type, v view) *schema.TypeSpec {
	switch {
	case t.Object != nil:
		return &schema.TypeSpec{Ref: typeRef + w.token(t.Object)}
	case t.IsSequence():
		return &schema.TypeSpec{Type: "array", Items: w.typeOf(f, t.Elem, v)}
	case t.Elem != nil:
		return &schema.TypeSpec{Type: "object", AdditionalProperties: w.typeOf(f, t.Elem, v)}
	case builtins[f.Primitive()] != "":
		return &schema.TypeSpec{Ref: builtins[f.Primitive()]}
	}
	plain := schema.TypeSpec{Type: f.Primitive()}
	if f.Enum != "" {
		plain = schema.TypeSpec{Ref: typeRef + f.Enum}
	}
	if !v.unions || len(f.Accepts) == 0 {
		return &plain
	}
	// SDKs without unions take the outer type.
	all := &schema.TypeSpec{Type: f.Primitive(), OneOf: []schema.TypeSpec{plain}}
	for _, token := range f.Accepts {
		switch {
		case token == model.AnyJSON:
			all.OneOf = append(all.OneOf, schema.TypeSpec{Ref: anyRef})
		case w.pkg.IsExtraType(token):
			all.OneOf = append(all.OneOf, schema.TypeSpec{Ref: typeRef + token})
		default:
			// Bridged packages name a resource as an opaque type, so their SDKs stay as they are.
			all.OneOf = append(all.OneOf, schema.TypeSpec{Type: "string", Ref: typeRef + token})
		}
	}
	return all
}
