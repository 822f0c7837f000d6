package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/text"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

var orders = map[settings.Order]adapter.Order{
	settings.DeleteFirst:            adapter.DeleteFirst,
	settings.CreateFirst:            adapter.CreateFirst,
	settings.CreateFirstUnlessNamed: adapter.CreateFirstUnlessNamed,
}

// lifecycle fills in what the settings say of a resource as a whole.
func (b *builder) lifecycle(e *Entry) {
	own, all := e.settings.Lifecycle, b.Settings.Defaults
	e.Resource.Order = orders[cmp.Or(own.Replace, all.Replace)]
	e.Resource.UpdateAfterFailedCreate = cmp.Or(own.FailedCreate, all.FailedCreate) == settings.UpdateFailed
	e.Resource.RefreshBeforeUpdate = or(cmp.Or(own.RefreshBeforeUpdate, all.RefreshBeforeUpdate), false)
	e.Resource.ID = e.settings.ID
	fitsID := func(f *Field) bool { return f.Type.isPrimitive() && !f.Has(adapter.Sensitive) }
	for i, name := range e.settings.ID {
		if f := e.Object.Field(name); f == nil || !fitsID(f) {
			b.misfit(e.at("id", strconv.Itoa(i)), "%q is not a top-level string, number or bool that is no secret%s",
				name, text.Suggest(name, e.Object.names(fitsID)))
		}
	}
	b.autoName(e, own.AutoName, all.AutoName)
}

func (b *builder) autoName(e *Entry, own, all settings.AutoName) {
	asked := own != settings.AutoName{}
	if !or(own.Enabled, asked || or(all.Enabled, true)) {
		return
	}
	fits := func(f *Field) bool {
		return f.Type.Kind == adapter.StringKind && f.IsInput() && f.IsProperty() && f.Default == nil &&
			!f.Has(adapter.WriteOnly|adapter.Asset|adapter.Archive)
	}
	name := cmp.Or(own.Field, all.Field, "name")
	f := e.Object.Field(name)
	if f == nil || !fits(f) {
		if asked {
			b.misfit(e.at("autoName", "field"), "%q is not a top-level string input without a default%s",
				name, text.Suggest(name, e.Object.names(fits)))
		}
		return
	}
	// To start naming a published resource, because upstream gave it a name attribute, would replace its objects.
	if !asked && all.Enabled == nil && all.Field == "" && e.pinned.Token != "" && !e.pinned.Properties[name].Is(lock.AutoNamed) {
		return
	}
	f.AutoNamed = true
	f.Demanded = or(e.settings.Properties[name].Required, false)
	e.Resource.AutoName = &adapter.AutoName{
		Field: name, Separator: or(cmp.Or(own.Separator, all.Separator), "-"), MaxLength: cmp.Or(own.MaxLength, all.MaxLength, 255),
	}
}

func (t *Type) isPrimitive() bool {
	return t.Kind == adapter.StringKind || t.Kind == adapter.NumberKind || t.Kind == adapter.BoolKind
}

func (o *Object) names(keep func(*Field) bool) (names []string) {
	for _, f := range o.Fields {
		if keep(f) {
			names = append(names, f.Name)
		}
	}
	return names
}

var (
	envName       = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)
	integerForm   = regexp.MustCompile(`^-?(0|[1-9][0-9]*)$`)
	numberForm    = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?$`)
	errNotLiteral = errors.New("the default is not of the property's type")
)

// defaultOf reads a default as the field's type, however YAML took it. Its errors never quote it.
func defaultOf(f *Field, given settings.Property) (*adapter.Default, error) {
	if !f.Type.isPrimitive() || !f.IsInput() || f.Has(adapter.Asset|adapter.Archive) {
		return nil, errors.New("only a string, number or bool input can have a default or env")
	}
	if slices.ContainsFunc(given.Env, func(name string) bool { return !envName.MatchString(name) }) {
		return nil, errors.New("env takes the bare names of environment variables, such as PGHOST")
	}
	d := &adapter.Default{Env: given.Env, JSON: string(given.Default)}
	if d.JSON == "" {
		return d, nil
	}
	if d.JSON == "null" || d.JSON[0] == '[' || d.JSON[0] == '{' {
		return nil, errNotLiteral
	}
	_ = json.Unmarshal(given.Default, &d.JSON) // This takes the quotes off a string, and leaves the rest.
	switch kind := f.Type.Kind; {
	case kind == adapter.StringKind:
		quoted, err := json.Marshal(d.JSON)
		d.JSON = string(quoted)
		return d, err
	case kind == adapter.BoolKind && (d.JSON == "true" || d.JSON == "false"),
		kind == adapter.NumberKind && (integerForm.MatchString(d.JSON) || !f.Integer && numberForm.MatchString(d.JSON)):
		return d, nil
	}
	return nil, errNotLiteral
}
