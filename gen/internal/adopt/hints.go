package adopt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// hints are what the bridge's metadata and mapping say that a schema does not: Terraform's names, above all.
type hints struct {
	// owners has the entry of each token.
	owners map[string]key
	// renamed has Terraform names by the token of a member or type, and then by Pulumi name.
	renamed map[string]map[string]string
	// overrides and known are the settings and the attributes that the bridge had for an entry.
	overrides map[key]*override
	known     map[key]attributes
	// withoutID marks resources that the bridge gave no ID.
	withoutID  map[string]bool
	major      uint64
	hasMapping bool
}

type override struct {
	Name     string
	Secret   *bool
	ForceNew *bool
	Asset    *struct {
		Kind      int
		HashField string
	}
	Default *struct {
		AutoNamed, IsFunc bool
		Value             json.RawMessage
		EnvVars           []string
	}
	Element *override
	Fields  map[string]*override
}

// field returns the override of a field of the object in o, which may be inside collections. It is never nil.
func (o *override) field(name string) *override {
	for ; o != nil; o = o.Element {
		if f := o.Fields[name]; f != nil {
			return f
		}
	}
	return &override{}
}

type attributes map[string]*attribute

type attribute struct {
	Element *struct {
		Schema   *attribute
		Resource attributes
	}
}

// inside returns the attributes of the object in a, which may be inside collections.
func (a *attribute) inside() attributes {
	for ; a != nil && a.Element != nil; a = a.Element.Schema {
		if a.Element.Resource != nil {
			return a.Element.Resource
		}
	}
	return nil
}

// configKey stands for the provider's configuration, whatever the provider's name.
var configKey = key{kind: model.Config}

func readHints(metadata, mapping gen.File, pkg string) (*hints, error) {
	h := &hints{owners: map[string]key{}, overrides: map[key]*override{}, known: map[key]attributes{}, withoutID: map[string]bool{}}
	// The mapping is of the same release as the schema, where the metadata may hold history. So it comes last.
	for _, source := range []struct {
		gen.File
		read func(gen.File) error
	}{{metadata, h.readMetadata}, {mapping, h.readMapping}} {
		if source.Data == nil {
			continue
		}
		if err := source.read(source.File); err != nil {
			return nil, err
		}
		for _, token := range sortedKeys(h.owners) {
			if token != "" && !strings.HasPrefix(token, pkg+":") {
				return nil, fmt.Errorf("%s has the token %q, which is not of the package %q: check the path", source.Name, token, pkg)
			}
		}
	}
	return h, nil
}

func (h *hints) readMetadata(file gen.File) error {
	const what = "a bridge-metadata.json"
	type histories map[string]struct {
		Current      string
		MajorVersion uint64
	}
	var m struct {
		Name     string
		Aliasing struct{ Resources, DataSources histories } `json:"auto-aliasing"`
		Renames  struct {
			Resources, Functions map[string]string
			RenamedProperties    map[string]map[string]string
		}
		Fixups struct {
			Resources map[string]struct {
				Fields    map[string]*override
				ComputeID struct{ Kind string }
			}
		} `json:"default-resource-schema-fixups"`
	}
	if err := decode(file, what, &m); err != nil {
		return err
	}
	if m.Name != "" {
		return fmt.Errorf("%s is a schema or a mapping, and not %s", file.Name, what)
	}
	h.renamed = m.Renames.RenamedProperties
	for kind, names := range []map[string]string{model.Resource: m.Renames.Resources, model.DataSource: m.Renames.Functions} {
		for token, name := range names {
			h.owners[token] = key{model.Kind(kind), name}
		}
	}
	for kind, all := range []histories{model.Resource: m.Aliasing.Resources, model.DataSource: m.Aliasing.DataSources} {
		for _, name := range sortedKeys(all) {
			h.owners[all[name].Current] = key{model.Kind(kind), name}
			h.major = max(h.major, all[name].MajorVersion)
		}
	}
	for name, fixup := range m.Fixups.Resources {
		h.overrides[key{model.Resource, name}], h.withoutID[name] = &override{Fields: fixup.Fields}, fixup.ComputeID.Kind == "missing"
	}
	return nil
}

func (h *hints) readMapping(file gen.File) error {
	const what = "a mapping, as `pulumi package get-mapping terraform` or a bridged plugin's -get-provider-info prints it"
	type members map[string]struct {
		Tok    string
		Fields map[string]*override
	}
	var m struct {
		Config                            map[string]*override
		Resources, DataSources, Functions members
		Provider                          struct {
			Schema                 attributes
			Resources, DataSources map[string]attributes
		}
	}
	if err := decode(file, what, &m); err != nil {
		return err
	}
	h.overrides[configKey] = &override{Fields: m.Config}
	h.known[configKey] = m.Provider.Schema
	for kind, all := range []members{model.Resource: m.Resources, model.DataSource: m.DataSources, model.Function: m.Functions} {
		for _, name := range sortedKeys(all) {
			k := key{model.Kind(kind), name}
			h.owners[all[name].Tok] = k
			h.overrides[k] = &override{Fields: all[name].Fields}
			h.hasMapping = cmp.Or(h.hasMapping, all[name].Tok != "")
		}
	}
	if !h.hasMapping {
		return fmt.Errorf("%s maps no Terraform name to a token, so it is not %s", file.Name, what)
	}
	for kind, all := range []map[string]attributes{model.Resource: m.Provider.Resources, model.DataSource: m.Provider.DataSources} {
		for name, block := range all {
			h.known[key{model.Kind(kind), name}] = block
		}
	}
	return nil
}
