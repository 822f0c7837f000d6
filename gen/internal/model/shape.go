package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/text"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// shaper applies the settings and the lock to the tree of one entry, and merges its equal subtrees.
type shaper struct {
	*builder
	*Entry
	shapes map[string]*Object
	// paths has every property's path, if the entry has settings for any.
	paths map[string]bool
}

func (b *builder) shape(e *Entry) {
	s := &shaper{builder: b, Entry: e, shapes: map[string]*Object{}, paths: map[string]bool{}}
	e.override(e.settings.Description, e.settings.Deprecated)
	s.object(e.Object, "", e.pinned.Properties)
	if e.Query != nil {
		s.object(e.Query, "list:", e.pinned.Query)
	}
	if e.Result != nil {
		s.object(e.Result, "result:", e.pinned.Result)
	}
	if e.Identity != nil {
		e.Identity.hidden = true
		s.object(e.Identity, "identity:", nil)
	}
	for _, path := range sortedKeys(e.settings.Properties) {
		if !s.paths[path] {
			b.misfit(e.at("properties", path), "%s has no such attribute or block%s", e, text.Suggest(path, sortedKeys(s.paths)))
		}
	}
	if e.Kind == Resource {
		b.lifecycle(e)
	}
	if e.Kind == Action {
		e.Function.Triggers = b.triggersName(e)
	}
}

func (d *Doc) override(description, deprecation string) {
	d.Description, d.OwnDescription = cmp.Or(description, d.Description), description != ""
	d.Deprecation, d.OwnDeprecation = cmp.Or(deprecation, d.Deprecation), deprecation != ""
}

// object shapes o, whose fields' paths start with prefix, and all below it.
func (s *shaper) object(o *Object, prefix string, pinned lock.Properties) {
	for _, f := range o.Fields {
		path := prefix + f.Name
		if len(s.settings.Properties) > 0 {
			s.paths[path] = true
		}
		given := s.settings.Properties[path]
		s.field(o, f, given, pinned[f.Name], func(key string) []string { return s.at("properties", path, key) })
		if leaf := f.Type.Leaf(); leaf.Object != nil {
			child := leaf.Object
			child.hidden, child.given, child.Language = o.hidden || given.Omit, given.TypeName, given.TypeLanguage
			pin := pinned[f.Name].Type.Object()
			if child.given == "" && !child.hidden {
				child.pinned = pin
			}
			s.object(child, path+".", s.pinned.Types[pin])
			leaf.Object = s.intern(child, f.Name)
		}
	}
	s.nameFields(o, prefix, pinned)
}

// field applies the settings of one property.
func (s *shaper) field(o *Object, f *Field, given settings.Property, pinned lock.Property, at func(string) []string) {
	require := func(fits bool, key, what string) bool {
		if !fits {
			s.misfit(at(key), "only %s can have this setting", what)
		}
		return fits
	}
	top := o == s.Object
	if top && s.Kind == Resource && f.Name == "id" && f.Type.Kind == adapter.StringKind && f.Has(adapter.Computed) &&
		given.Name == "" && pinned.Name == "" {
		f.IsID, f.Is = true, f.Is&^adapter.Optional
	}
	f.override(given.Description, given.Deprecated)
	f.Is |= when(flattens(f, given.Flatten, pinned.Type), adapter.Flatten)
	require(given.Flatten == nil || f.Type.IsSequence(), "flatten", "a list or set")
	if given.Secret != nil {
		f.Is = f.Is&^adapter.Sensitive | when(*given.Secret, adapter.Sensitive)
		require(*given.Secret || !f.Has(adapter.WriteOnly), "secret", "an attribute that is not write-only")
	}
	switch given.Type {
	case settings.Integer, settings.String:
		if require(f.Type.Leaf().Kind == adapter.NumberKind, "type", "a number or a collection of numbers") {
			f.Integer = given.Type == settings.Integer
			f.Is |= when(!f.Integer, adapter.NumberAsString)
		}
	case settings.Asset, settings.Archive:
		if require(f.Type.Kind == adapter.StringKind && f.IsInput(), "type", "a string input") {
			f.Is |= when(given.Type == settings.Asset, adapter.Asset) | when(given.Type == settings.Archive, adapter.Archive)
		}
	}
	if given.Default != nil || len(given.Env) > 0 {
		var err error
		if f.Default, err = defaultOf(f, given); err != nil {
			s.misfit(at("default"), "%v", err)
		}
	}
	if given.ReplacesProvider && require(top && s.Kind == Config, "replacesProvider", "a top-level provider setting") {
		f.Is |= adapter.ReplacesProvider
	}
	require(!given.Omit || !f.Has(adapter.Required) || f.Default != nil, "omit", "an input that is optional or has a default, or an output,")
	require(given.TypeName == "" || f.Type.Leaf().Object != nil, "typeName", "an object or a collection of objects")
	require(given.TypeLanguage == nil || f.Type.Leaf().Object != nil, "typeLanguage", "an object or a collection of objects")
	require(given.Required == nil || f.IsInput(), "required", "an input")
	if name := given.TypeName; name != "" && !identifier.MatchString(name) {
		s.checkToken(name, at("typeName"))
	}
	f.WillReplace, f.Language = given.WillReplace, given.Language
	needed := f.Has(adapter.Required) && f.Default == nil
	if s.Kind == Config {
		// A provider may take a required setting from its environment, so it decides whether it has enough.
		// What a nested type has published as required stays so, or its type would change in SDKs.
		needed = needed && !top && pinned.Is(lock.Required)
	}
	f.Demanded = f.IsInput() && or(given.Required, needed)
	// A nested type serves inputs and outputs with one list of required properties, so only a root can promise more.
	f.AlwaysSet = or(given.AlwaysSet, o == s.Result ||
		top && (s.Kind == Resource || s.Kind == DataSource || s.Kind == Ephemeral) &&
			f.Has(adapter.Required|adapter.Computed) && !f.Has(adapter.WriteOnly))
}

func or[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}

// flattens decides whether a list shows as its element. What was published as an object stays one.
func flattens(f *Field, given *bool, pinned lock.Type) bool {
	switch {
	case !f.Type.IsSequence():
		return false
	case given != nil:
		return *given
	case pinned.IsList():
		return false
	}
	return f.Max == 1 || pinned != pinned.Shown() || strings.HasPrefix(string(pinned), "#") && f.Type.Elem.Object != nil
}

// intern returns the one object of the entry that equals o and stands under a field of the same name.
func (s *shaper) intern(o *Object, holder string) *Object {
	if o.given != "" {
		holder = "" // One name from the settings joins objects under any fields.
	}
	key := fmt.Appendf(nil, "%t %t %q %q %q %q\n", o.Tuple, o.hidden, holder, o.given, o.pinned, o.Language)
	for _, f := range o.Fields {
		key = f.AppendKey(key, func(child *Object) string { return strconv.Itoa(child.id) })
		key = fmt.Appendln(key, f.Demanded, f.AlwaysSet, f.Integer, f.WillReplace, f.OwnDescription, f.OwnDeprecation, f.Language)
	}
	if twin := s.shapes[string(key)]; twin != nil {
		return twin
	}
	o.id = len(s.shapes)
	s.shapes[string(key)] = o
	return o
}

// AppendKey appends text that is equal for fields with equal Go code, given such text for an object.
func (f *Field) AppendKey(key []byte, object func(*Object) string) []byte {
	for _, s := range [...]string{f.Name, f.Pulumi, f.Description, f.Deprecation} {
		key = append(append(strconv.AppendInt(key, int64(len(s)), 10), ':'), s...)
	}
	key = fmt.Append(key, f.Is, f.Min, f.Max)
	if f.Default != nil {
		key = fmt.Appendf(key, "%q", *f.Default)
	}
	for t := f.Type; t != nil; t = t.Elem {
		key = append(key, ' ', 'a'+byte(t.Kind))
		if t.Object != nil {
			key = append(key, object(t.Object)...)
		}
	}
	return append(key, ';')
}

// nameFields gives out Pulumi names: first those from the settings and the lock, then those that need no plural,
// then the rest.
func (s *shaper) nameFields(o *Object, prefix string, pinned lock.Properties) {
	owners := s.reserved(o)
	claim := func(f *Field, names ...string) {
		if i := slices.IndexFunc(names, func(name string) bool { return owners[name] == "" && propertyName.MatchString(name) }); i >= 0 {
			f.Pulumi, owners[names[i]] = names[i], strconv.Quote(prefix+f.Name)
			return
		}
		problem := fmt.Sprintf("%q is not a letter and then letters and digits", names[0])
		if owner := owners[names[0]]; owner != "" {
			problem = fmt.Sprintf("%q is the name of %s", names[0], owner)
		}
		s.clash(problem, s.at("properties", prefix+f.Name, "name"), Camel(names[0]+"_value"))
	}
	var kept, singles, lists []*Field
	for _, f := range o.Fields {
		switch given, pin := s.settings.Properties[prefix+f.Name], pinned[f.Name]; {
		case given.Omit:
		case f.IsID:
			f.Pulumi = "id"
		case given.Name != "":
			claim(f, given.Name)
		case pin.Name != "" && pin.Type.IsList() == f.IsList():
			kept = append(kept, f)
		case f.IsList() && !o.Tuple && s.inflect.plural(f.Name) != f.Name:
			lists = append(lists, f)
		default:
			singles = append(singles, f)
		}
	}
	for _, f := range kept {
		claim(f, pinned[f.Name].Name)
	}
	for _, f := range singles {
		claim(f, s.spellings(f.Name, owners)...)
	}
	for _, f := range lists {
		names := s.spellings(f.Name, owners)
		if plural := s.inflect.plural(f.Name); o.Field(plural) == nil || s.settings.Properties[prefix+plural].Name != "" {
			names = slices.Insert(names, 0, Camel(plural))
		}
		claim(f, names...)
	}
}

const pulumisOwn = "one of Pulumi's own properties"

// reserved returns the names that Pulumi does not allow in o.
func (s *shaper) reserved(o *Object) map[string]string {
	names := map[string]string{"pulumi": pulumisOwn}
	if o == s.Object && (s.Kind == Resource || s.Kind == Config) {
		names["id"], names["urn"] = pulumisOwn, pulumisOwn
		if s.Kind == Config {
			names["version"], names["pluginDownloadURL"], names["terraformConfig"] = pulumisOwn, pulumisOwn, pulumisOwn
		}
	}
	if o == s.Object && s.Kind == Action {
		for _, name := range s.reservedInAction(s.Entry) {
			names[name] = pulumisOwn
		}
	}
	return names
}

// spellings returns the Pulumi names for a Terraform name, best first.
func (s *shaper) spellings(name string, owners map[string]string) []string {
	camel := Camel(name)
	if owners[camel] != pulumisOwn {
		return []string{camel, name}
	}
	names := []string{s.Provider + "_" + name}
	switch kind := strings.TrimPrefix(s.Name, s.prefix+"_"); camel {
	case "pulumi":
		names = []string{"pulumi_info", names[0]}
	case "id":
		names = []string{kind + "_id", s.Provider + "_" + kind + "_id", "resource_id", names[0]}
	}
	// A sibling keeps its natural name, even if its turn comes later.
	names = slices.DeleteFunc(names, func(name string) bool { return s.Object.Field(name) != nil })
	for i := range names {
		names[i] = Camel(names[i])
	}
	return append(names, camel)
}
