package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
)

// nameFields gives out Pulumi names: first those from the settings and the lock, then those that need no plural,
// then the rest.
func (s *shaper) nameFields(o *Object, prefix string, pinned lock.Properties) {
	owners := s.reserved(o)
	claim := func(f *Field, names ...string) {
		if i := slices.IndexFunc(names, func(name string) bool { return owners[name] == "" && propertyName.MatchString(name) }); i >= 0 {
			f.Pulumi = names[i]
			owners[names[i]] = strconv.Quote(prefix + f.Name)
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
		switch given, pin := f.Given(), pinned[f.Name]; {
		case f.isOmitted():
		case f.IsID:
			f.Pulumi = "id"
		case given.Name != "":
			claim(f, given.Name)
		case pin.Name != "" && !pin.IsOmitted() && pin.Type.IsList() == f.IsList():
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
		if plural := s.inflect.plural(f.Name); o.Field(plural) == nil || o.Field(plural).Given().Name != "" {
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
