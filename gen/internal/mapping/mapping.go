// Package mapping makes the reply to GetMapping for the key "terraform", with which `pulumi convert` and
// `pulumi import --from terraform` turn Terraform's names and shapes into the package's.
package mapping

import (
	"encoding/json"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

type provider struct {
	Name            string `json:"name"`
	Version         string `json:"version"`
	ProviderVersion string `json:"tfProviderVersion,omitempty"`
	Schemas         struct {
		Config      block            `json:"schema,omitempty"`
		Resources   map[string]block `json:"resources,omitempty"`
		DataSources map[string]block `json:"dataSources,omitempty"`
	} `json:"provider"`
	Config      overrides         `json:"config,omitempty"`
	Resources   map[string]member `json:"resources,omitempty"`
	DataSources map[string]member `json:"dataSources,omitempty"`
	Functions   map[string]member `json:"functions,omitempty"`
	// SkipFixups tells the reader that reserved names have been dealt with.
	SkipFixups bool `json:"skipDefaultFixups"`
}

type member struct {
	Token  model.Token `json:"tok"`
	Fields overrides   `json:"fields,omitempty"`
}

type block map[string]*shape

type shape struct {
	Type      int      `json:"type"`
	Optional  bool     `json:"optional,omitempty"`
	Required  bool     `json:"required,omitempty"`
	Computed  bool     `json:"computed,omitempty"`
	Sensitive bool     `json:"sensitive,omitempty"`
	MaxItems  int32    `json:"maxItems,omitempty"`
	Element   *element `json:"element,omitempty"`
}

type element struct {
	Shape *shape `json:"schema,omitempty"`
	Block block  `json:"resource,omitzero"`
}

type overrides map[string]*override

// override says what does not follow from a field's shape and Terraform name.
type override struct {
	Name        string    `json:"name,omitempty"`
	MaxItemsOne *bool     `json:"maxItemsOne,omitempty"`
	Asset       *asset    `json:"asset,omitempty"`
	Default     *fallback `json:"default,omitempty"`
	Element     *override `json:"element,omitempty"`
	Fields      overrides `json:"fields,omitempty"`
}

type asset struct{ Kind, Format int }

type fallback struct {
	AutoNamed bool            `json:"autonamed,omitempty"`
	Value     json.RawMessage `json:"value,omitempty"`
	Env       []string        `json:"envvars,omitempty"`
}

// typeCodes are the format's. An object is a map whose element is a block.
var typeCodes = map[adapter.Kind]int{
	adapter.BoolKind: 1, adapter.NumberKind: 3, adapter.StringKind: 4, adapter.ListKind: 5,
	adapter.MapKind: 6, adapter.ObjectKind: 6, adapter.TupleKind: 6, adapter.SetKind: 7, adapter.DynamicKind: 8,
}

// JSON returns the mapping of p.
func JSON(p *model.Package) ([]byte, error) {
	m := provider{
		Name: p.Provider, Version: p.Settings.Version, SkipFixups: true,
		Resources: map[string]member{}, DataSources: map[string]member{}, Functions: map[string]member{},
	}
	if p.Dump.Extra != nil {
		m.ProviderVersion = p.Dump.Extra.ProviderVersion
	}
	m.Schemas.Resources = map[string]block{}
	m.Schemas.DataSources = map[string]block{}
	done := converted{}
	m.Schemas.Config, m.Config = done.object(p.Config.Object)
	for _, e := range p.Entries {
		if e.Source != e.Name {
			continue // A Terraform name maps to one token.
		}
		shapes, fields := done.object(e.Object)
		switch e.Kind {
		case model.Resource:
			m.Schemas.Resources[e.Name] = shapes
			m.Resources[e.Name] = member{e.Token, fields}
		case model.DataSource:
			m.Schemas.DataSources[e.Name] = shapes
			m.DataSources[e.Name] = member{e.Token, fields}
		case model.Function:
			m.Functions[e.Name] = member{Token: e.Token}
		default: // The format has no place for the other kinds.
		}
	}
	return json.Marshal(m)
}

// converted holds each shared object once. The format has no references, so its JSON repeats them.
type converted map[*model.Object]struct {
	block
	overrides
}

func (c converted) object(o *model.Object) (block, overrides) {
	done, ok := c[o]
	if ok {
		return done.block, done.overrides
	}
	done.block = block{}
	done.overrides = overrides{}
	for _, f := range o.Fields {
		if f.Pulumi == "" {
			continue
		}
		s, v := c.typeOf(f.Type)
		s.Optional = f.Has(adapter.Optional)
		s.Required = f.Has(adapter.Required)
		s.Computed = f.Has(adapter.Computed)
		s.Sensitive = f.Has(adapter.Sensitive)
		s.MaxItems = f.Max
		v.describe(f)
		if v.Fields != nil || v.Element != nil || v.Name != "" || v.MaxItemsOne != nil || v.Asset != nil || v.Default != nil {
			done.overrides[f.Name] = v
		}
		done.block[f.Name] = s
	}
	if len(done.overrides) == 0 {
		done.overrides = nil
	}
	c[o] = done
	return done.block, done.overrides
}

func (v *override) describe(f *model.Field) {
	// A reader would put the name of a list in the plural, unless it ends in s.
	if f.Pulumi != model.Camel(f.Name) || f.IsList() && f.Name[len(f.Name)-1] != 's' {
		v.Name = f.Pulumi
	}
	if flat := f.Has(adapter.Flatten); flat != (f.Max == 1) {
		v.MaxItemsOne = &flat
	}
	switch {
	case f.Has(adapter.Asset):
		v.Asset = &asset{}
	case f.Has(adapter.Archive):
		v.Asset = &asset{Kind: 2, Format: 3} // The path of a zip file.
	case f.AutoNamed:
		v.Default = &fallback{AutoNamed: true}
	case f.Default != nil && !f.Has(adapter.Sensitive):
		v.Default = &fallback{Env: f.Default.Env, Value: json.RawMessage(f.Default.JSON)}
	}
}

func (c converted) typeOf(t *model.Type) (*shape, *override) {
	s, v := &shape{Type: typeCodes[t.Kind]}, &override{}
	switch {
	case t.Object != nil:
		s.Element = &element{}
		s.Element.Block, v.Fields = c.object(t.Object)
	case t.Elem != nil:
		elem, inner := c.typeOf(t.Elem)
		if s.Element = (&element{Shape: elem}); t.IsSequence() && t.Elem.Object != nil {
			s.Element = elem.Element
		}
		if inner.Fields != nil || inner.Element != nil {
			v.Element = inner
		}
	}
	return s, v
}
