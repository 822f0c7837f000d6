package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	b.id(e)
	b.autoName(e)
	b.hashes(e)
}

var placeholder = regexp.MustCompile(`\{([^{}]*)\}`)

func (b *builder) id(e *Entry) {
	names := e.settings.ID
	var between []string
	if len(names) == 1 && e.Object.Field(names[0]) == nil && placeholder.MatchString(names[0]) {
		template := names[0]
		names = nil
		between = placeholder.Split(template, -1)
		for _, match := range placeholder.FindAllStringSubmatch(template, -1) {
			names = append(names, match[1])
		}
		if strings.ContainsAny(strings.Join(between, ""), "{}") {
			b.fail(e.at("id"), "the template has a brace that does not enclose an attribute's name, as those of {name} do")
		}
	}
	fitsID := func(f *Field) bool { return f.Type.isPrimitive() && !f.Has(adapter.Sensitive) }
	for i, name := range names {
		if f := e.Object.Field(name); f == nil || !fitsID(f) {
			b.misfit(e.at("id", strconv.Itoa(i)), "%q is not a top-level string, number or bool that is no secret%s",
				name, text.Suggest(name, e.Object.names(fitsID)))
		}
	}
	e.Resource.ID = names
	e.Resource.IDText = between
}

// isPlainString reports whether the runtime can fill f with text of its own.
func isPlainString(f *Field) bool {
	return f.Type.Kind == adapter.StringKind && f.IsInput() && f.IsProperty() && f.Default == nil &&
		!f.Has(adapter.WriteOnly|adapter.Asset|adapter.Archive|adapter.StringAsNumber|adapter.StringAsBool)
}

func (b *builder) hashes(e *Entry) {
	for _, f := range e.Object.Fields {
		given := f.Given().Hash
		at := e.at("properties", f.Name, "hash")
		switch target := e.Object.Field(given.Attribute); {
		case given == settings.Hash{}:
		case !f.Has(adapter.Asset|adapter.Archive) || !f.IsProperty():
			b.misfit(at, "only an asset or archive can have this setting; give it a `type`")
		case target == nil || !isPlainString(target):
			b.stale(at, "%q is not a top-level string input without a default%s",
				given.Attribute, text.Suggest(given.Attribute, e.Object.names(isPlainString)))
		default:
			target.Demanded = or(target.Given().Required, false)
			e.Resource.Hashes = append(e.Resource.Hashes, adapter.Hash{
				Asset: f.Name, Attribute: target.Name,
				MD5: given.Function == settings.MD5, Base64: cmp.Or(given.Function, settings.Base64SHA256) == settings.Base64SHA256,
			})
		}
	}
}

const maxSuffix = 255

func (b *builder) autoName(e *Entry) {
	all, own := b.Settings.Defaults.AutoName, e.settings.AutoName
	// Under a pattern, the form of a name does not ask for one.
	byName := b.Settings.Resources[e.Name].AutoName != settings.AutoName{}
	asked := byName || own.Enabled != nil || own.Field != ""
	if !or(own.Enabled, asked || or(all.Enabled, true)) {
		return
	}
	rule := all
	settings.Override(&rule, own)
	name := cmp.Or(rule.Field, "name")
	f := e.Object.Field(name)
	if f == nil || !isPlainString(f) {
		// Pruned, the setting would give way to the defaults, which may name another attribute and so replace objects.
		if byName {
			b.misfit(e.at("autoName", "field"), "%q is not a top-level string input without a default%s",
				name, text.Suggest(name, e.Object.names(isPlainString)))
		}
		return
	}
	// To start naming a published resource, because upstream gave it a name attribute, would replace its objects.
	if !asked && all.Enabled == nil && all.Field == "" && e.pinned.Token != "" && !e.pinned.Properties[name].Is(lock.AutoNamed) {
		return
	}
	f.AutoNamed = true
	f.Demanded = or(f.Given().Required, false)
	made := &adapter.AutoName{
		Field: name, Separator: or(rule.Separator, "-"), MaxLength: cmp.Or(rule.MaxLength, 255),
		Prefix: or(rule.Prefix, ""), Postfix: or(rule.Postfix, ""), Alphabet: rule.Alphabet,
		Lower: rule.Case == settings.Lower, Upper: rule.Case == settings.Upper,
	}
	if rule.SuffixLength != nil {
		made.SuffixLength = cmp.Or(*rule.SuffixLength, -1)
	}
	if made.SuffixLength > maxSuffix {
		b.fail(e.at("autoName", "suffixLength"), "must be at most %d", maxSuffix)
	}
	if letters := []rune(strings.ToLower(rule.Alphabet)); len(slices.Compact(letters)) == 1 {
		b.fail(e.at("autoName", "alphabet"), "needs two characters or more; for no random suffix, set `suffixLength: 0`")
	}
	e.Resource.AutoName = made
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
	case f.Has(adapter.StringAsNumber) && !numberForm.MatchString(d.JSON),
		f.Has(adapter.StringAsBool) && d.JSON != "true" && d.JSON != "false":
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
