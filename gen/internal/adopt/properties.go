package adopt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// fieldEditor adopts one attribute or block.
type fieldEditor struct {
	*editor
	*model.Field
	path     string
	override *override
	// wanted are the settings that it needs.
	wanted settings.Property
}

func (fe *fieldEditor) report(c *cause, detail string) {
	fe.note(c, strings.TrimSuffix(fmt.Sprintf("%s: %q, %s", fe.key, fe.path, detail), ", "))
}

// adoptObject returns the lock's properties for o.
func (ed *editor) adoptObject(o *model.Object, at level) lock.Properties {
	pairs := ed.pair(ed.entry, o, at)
	pinned := lock.Properties{}
	for _, f := range o.Fields {
		fe := &fieldEditor{editor: ed, Field: f, path: at.prefix + f.Name, override: at.override.field(f.Name)}
		switch pair := pairs[f]; {
		case pair.name == "" && fe.wasHidden(at):
			pinned[f.Name] = lock.Omitted
		case pair.name == "":
		case f.Pulumi == "":
			fe.report(ownSetting, "omitted, though it was published as "+pair.name)
		default:
			pinned[f.Name] = fe.adoptProperty(pair, at)
			fe.saveSettings()
		}
	}
	return pinned
}

// wasHidden tells a field that the package left out from one that is new.
func (fe *fieldEditor) wasHidden(at level) bool {
	_, known := at.known[fe.Name]
	return !fe.IsID && (known || fe.path == "timeouts" && fe.Has(adapter.Block) && !fe.isDynamic())
}

// saveSettings adds the wanted settings that the maintainer has not decided.
func (fe *fieldEditor) saveSettings() {
	if reflect.ValueOf(fe.wanted).IsZero() {
		return
	}
	fe.decisions++
	own := *fe.Given()
	wanted := fe.wanted
	if own.Default != nil || own.Env != nil {
		wanted.Default = nil
		wanted.Env = nil
	}
	if own.Type != "" {
		wanted.Type = ""
	}
	if own.OutputOnly != nil {
		wanted.OutputOnly = nil
	}
	settings.Override(&wanted, fe.given.Properties[fe.path])
	if !reflect.ValueOf(wanted).IsZero() {
		put(&fe.given.Properties, fe.path, wanted)
	}
}

func (fe *fieldEditor) adoptProperty(pair pairing, at level) lock.Property {
	p := at.properties[pair.name]
	top := at.prefix == ""
	published := fe.unwrap(p.TypeSpec)
	pinned := lock.Property{Name: pair.name}
	if name := fe.Given().Name; name != "" && name != pair.name {
		fe.report(ownSetting, "the name, which was "+pair.name)
	}
	if pair.guess {
		fe.report(guessedProperty, "as "+pair.name)
	}
	if fe.override.ForceNew != nil {
		fe.report(forceNew, "")
	}
	isNoInput := top && isOutputOnly(fe.Field, p)
	if top && fe.entry.Kind == model.Resource && fe.outputOnly[fe.Name] && fe.Has(adapter.Computed) && fe.IsInput() && !isNoInput {
		fe.wanted.OutputOnly = new(false)
	}
	pinned.Type = fe.adoptType(p, published, at)
	if fe.IsInput() && !isNoInput {
		fe.adoptDefault(p)
	}
	pinned.Flags = fe.flags(p, top)
	if isNoInput {
		pinned.Flags = append(pinned.Flags, lock.Held(lock.Optional))
	}
	fe.adoptLanguages(at.typeKey, fe.Name, p.Language)
	return pinned
}

// flags holds each fact as it was published. The model drops the holds that make no difference.
func (fe *fieldEditor) flags(p property, top bool) (flags []lock.Flag) {
	hold := func(fact lock.Flag, is bool) {
		flags = append(flags, lock.Held(fact))
		if is {
			flags = append(flags, fact)
		}
	}
	// Where the provider alone calls it a secret, it may have learnt better since, and no program breaks.
	if p.Secret || fe.override.Secret != nil {
		hold(lock.Secret, p.Secret)
	}
	isNamed := top && fe.Name == fe.named
	if isNamed {
		flags = append(flags, lock.AutoNamed)
	}
	hasDefault := fe.wanted.Default != nil || fe.wanted.Env != nil || fe.Default != nil
	isNeeded := fe.Has(adapter.Required) && !hasDefault
	if !top && !strings.HasPrefix(fe.path, "result:") {
		// A nested type has one list for inputs and outputs.
		hold(lock.Required, p.demanded && isNeeded)
		hold(lock.AlwaysSet, p.demanded && !isNeeded)
		return flags
	}
	if p.input && !isNamed {
		hold(lock.Required, p.demanded)
		if !p.demanded && isNeeded && fe.entry.Kind != model.Config {
			fe.report(computedInput, "")
		}
	}
	if p.output {
		hold(lock.AlwaysSet, p.alwaysSet)
	}
	return flags
}

func (ed *editor) adoptLanguages(typeKey, attribute string, published map[string]schema.RawMessage) {
	languages := lock.Languages{}
	for language, options := range published {
		languages[language] = json.RawMessage(options)
	}
	if len(languages) > 0 {
		put(&ed.locked.Language, lock.LanguageKey(typeKey, attribute), languages)
	}
}

// adoptType returns the type for the lock. If the published one does not fit the attribute, that is the attribute's own.
func (fe *fieldEditor) adoptType(p property, published shape, at level) lock.Type {
	own := layersOf(fe.Field)
	flat := fe.Type.IsSequence() && len(published.layers) == len(own)-1
	if flat {
		own = own[1:]
	}
	last := len(own) - 1
	if len(own) != len(published.layers) || !slices.Equal(own[:last], published.layers[:last]) {
		return fe.LockType(fe.Has(adapter.Flatten), fe.Primitive())
	}
	o := fe.Type.Leaf().Object
	if o != nil && published.leaf() == "object" {
		return fe.LockType(flat, "#"+fe.adoptNested(o, published.token, at))
	}
	if o != nil || !fe.adoptPrimitive(settings.Type(published.leaf())) {
		return fe.LockType(flat, fe.Primitive())
	}
	if published.token != "" {
		fe.wanted.Enum = published.token
		fe.wantedTypes = append(fe.wantedTypes, published.token)
	}
	if len(published.others) > 0 && fe.IsInput() {
		fe.adoptUnion(p, published, at)
	}
	return fe.LockType(flat, published.leaf())
}

// adoptPrimitive reports whether the attribute can have a type.
func (fe *fieldEditor) adoptPrimitive(t settings.Type) bool {
	isNumber := t == settings.Integer || t == settings.Number
	switch kind := fe.Type.Leaf().Kind; {
	case kind == adapter.NumberKind && isNumber:
		fe.numbers[string(t)]++
	case kind == adapter.StringKind && (isNumber || t == settings.Boolean),
		kind == adapter.NumberKind && t == settings.String,
		fe.Type.Kind == adapter.StringKind && fe.IsInput() && (t == settings.Asset || t == settings.Archive):
		fe.wanted.Type = t
	default:
		return string(t) == fe.Primitive()
	}
	return true
}

// adoptNested returns the key of the object's type in the lock.
func (fe *fieldEditor) adoptNested(o *model.Object, token string, at level) string {
	typeKey := model.TypeKey(model.Token(cmp.Or(fe.locked.Token, string(fe.entry.Token))), model.Token(token))
	// Settings go by path, so an object that needs any is gone through at each place.
	if fe.plain[visit{o, token}] {
		return typeKey
	}
	before := fe.decisions
	published := fe.objectType(token)
	inside := level{object: published, typeKey: typeKey, prefix: fe.path + ".", override: fe.override, known: at.known[fe.Name].inside()}
	pinned := fe.adoptObject(o, inside)
	maps.Copy(pinned, fe.locked.Types[typeKey])
	put(&fe.locked.Types, typeKey, pinned)
	fe.adoptLanguages(typeKey, "", published.language)
	fe.plain[visit{o, token}] = fe.decisions == before
	return typeKey
}

// adoptUnion writes `accepts`. A union that this cannot say goes into the overlay as it is.
func (fe *fieldEditor) adoptUnion(p property, published shape, at level) {
	isString := published.leaf() == "string" && fe.Type.Leaf().Kind == adapter.StringKind
	isSaid := true
	for _, other := range published.others {
		token := localType(other)
		named, isType := fe.spec.Types[token]
		switch {
		case isType && (named.Type == published.leaf() || isString && named.Enum == nil):
			fe.wanted.Accepts = append(fe.wanted.Accepts, token)
			fe.wantedTypes = append(fe.wantedTypes, token)
		case isString && fe.isMatchedResource(token):
			fe.wanted.Accepts = append(fe.wanted.Accepts, token)
		case isString && token == "" && !isPrimitive(other):
			fe.wanted.Accepts = append(fe.wanted.Accepts, model.AnyJSON)
			isSaid = isSaid && typeText(other) == model.AnyJSON
		default:
			isSaid = false
			if token != "" && !isType {
				fe.report(danglingType, token)
			}
		}
	}
	fe.wanted.Accepts = slices.Compact(fe.wanted.Accepts)
	if !isSaid && fe.Given().Accepts == nil {
		fe.overlayType(at, p)
	}
}

func isPrimitive(t schema.TypeSpec) bool {
	return t.Ref == "" && t.Type != "array" && t.Type != "object"
}

func (a *adopter) isMatchedResource(token string) bool {
	for k, m := range a.matched {
		if k.kind == model.Resource && (m.token == token || slices.Contains(m.twins, token)) {
			return true
		}
	}
	return false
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
		fe.report(computedDefault, "")
	} else if d != nil && value == nil && env == nil {
		value = d.Value
		env = d.EnvVars
	}
	if asset := fe.override.Asset; asset != nil {
		fe.adoptAsset(asset.Kind, asset.HashField)
	}
	switch kind, own := fe.Type.Kind, fe.Given(); {
	case value == nil && len(env) == 0:
	case kind != adapter.StringKind && kind != adapter.NumberKind && kind != adapter.BoolKind:
		fe.report(computedDefault, "")
	case own.Default == nil && own.Env == nil:
		fe.wanted.Default = value
		fe.wanted.Env = env
	case strings.Trim(string(own.Default), `"`) != strings.Trim(string(value), `"`) || !slices.Equal(own.Env, env):
		fe.report(ownSetting, "default or env")
	}
}

// adoptAsset takes the mapping's kind, which is odd for content and even for a path.
func (fe *fieldEditor) adoptAsset(kind int, hashField string) {
	if kind%2 == 1 {
		fe.report(assetContent, "")
	}
	if hashField != "" && fe.entry.Kind == model.Resource && fe.entry.Object.Field(fe.Name) == fe.Field &&
		fe.entry.Object.Field(hashField) != nil {
		fe.wanted.Hash = settings.Hash{Attribute: hashField}
		fe.report(guessedHash, "into "+hashField)
	}
}
