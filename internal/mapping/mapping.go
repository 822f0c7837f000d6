// Package mapping makes the reply to GetMapping for the key "terraform", with which `pulumi convert` and
// `pulumi import --from terraform` turn Terraform's names and shapes into the package's.
package mapping

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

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
	Token  string    `json:"tok"`
	Fields overrides `json:"fields,omitempty"`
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

// JSON returns the mapping of p, at a version of the package.
func JSON(p *adapter.Package, version string) ([]byte, error) {
	m := provider{
		Name: p.Provider, Version: version, ProviderVersion: p.ProviderVersion, SkipFixups: true,
		Resources: map[string]member{}, DataSources: map[string]member{}, Functions: map[string]member{},
	}
	m.Schemas.Resources = map[string]block{}
	m.Schemas.DataSources = map[string]block{}
	done := converted{}
	m.Schemas.Config, m.Config = done.object(p.Config, nil)
	// A Terraform name maps to one token, so copies are left out.
	for _, r := range p.Resources {
		if !r.Copy {
			shapes, fields := done.object(r.Encoder, r.AutoName)
			m.Schemas.Resources[r.Name] = shapes
			m.Resources[r.Name] = member{r.Token, fields}
		}
	}
	for _, f := range p.Functions {
		switch {
		case f.Copy:
		case f.Kind == adapter.DataSource:
			shapes, fields := done.object(f.Encoder, nil)
			m.Schemas.DataSources[f.Name] = shapes
			m.DataSources[f.Name] = member{f.Token, fields}
		case f.Kind == adapter.ProviderFunction:
			m.Functions[f.Name] = member{Token: f.Token}
		default: // The format has no place for the other kinds.
		}
	}
	return json.Marshal(m)
}

// converted holds each shared object once. The format has no references, so its JSON repeats them.
type converted map[*adapter.Type]struct {
	block
	overrides
}

func (c converted) object(t *adapter.Type, autoName *adapter.AutoName) (block, overrides) {
	done, ok := c[t]
	if ok || t == nil {
		return done.block, done.overrides
	}
	done.block = block{}
	done.overrides = overrides{}
	for i := range t.Fields {
		f := &t.Fields[i]
		if f.Pulumi == "" {
			continue
		}
		name := f.Name()
		if t.Kind == adapter.TupleKind {
			name = "t" + strconv.Itoa(i)
		}
		s, v := c.typeOf(f.Type)
		s.Optional = f.Is&adapter.Optional != 0
		s.Required = f.Is&adapter.Required != 0
		s.Computed = f.Is&adapter.Computed != 0
		s.Sensitive = f.Is&adapter.Sensitive != 0
		s.MaxItems = f.Max
		v.describe(f, name, autoName != nil && autoName.Field == name)
		if v.Fields != nil || v.Element != nil || v.Name != "" || v.MaxItemsOne != nil || v.Asset != nil || v.Default != nil {
			done.overrides[name] = v
		}
		done.block[name] = s
	}
	if len(done.overrides) == 0 {
		done.overrides = nil
	}
	c[t] = done
	return done.block, done.overrides
}

func (v *override) describe(f *adapter.Field, name string, autoNamed bool) {
	flat := f.Is&adapter.Flatten != 0
	// A reader would put the name of a list in the plural, unless it ends in s.
	if f.Pulumi != camel(name) || isSequence(f.Type) && !flat && !strings.HasSuffix(name, "s") {
		v.Name = f.Pulumi
	}
	if flat != (f.Max == 1) {
		v.MaxItemsOne = &flat
	}
	switch {
	case f.Is&adapter.Asset != 0:
		v.Asset = &asset{}
	case f.Is&adapter.Archive != 0:
		v.Asset = &asset{Kind: 2, Format: 3} // The path of a zip file.
	case autoNamed:
		v.Default = &fallback{AutoNamed: true}
	case f.Default != nil && f.Is&adapter.Sensitive == 0:
		v.Default = &fallback{Env: f.Default.Env, Value: json.RawMessage(f.Default.JSON)}
	}
}

var snakeCase = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)

// camel returns the name that any reader makes of a plain Terraform name. It is empty for other names.
func camel(name string) string {
	if !snakeCase.MatchString(name) {
		return ""
	}
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

func isSequence(t *adapter.Type) bool { return t.Kind == adapter.ListKind || t.Kind == adapter.SetKind }

func isObject(t *adapter.Type) bool {
	return t.Kind == adapter.ObjectKind || t.Kind == adapter.TupleKind
}

func (c converted) typeOf(t *adapter.Type) (*shape, *override) {
	s, v := &shape{Type: typeCodes[t.Kind]}, &override{}
	switch {
	case isObject(t):
		s.Element = &element{}
		s.Element.Block, v.Fields = c.object(t, nil)
	case t.Elem != nil:
		elem, inner := c.typeOf(t.Elem)
		s.Element = &element{Shape: elem}
		if isSequence(t) && isObject(t.Elem) {
			s.Element = elem.Element
		}
		if inner.Fields != nil || inner.Element != nil {
			v.Element = inner
		}
	}
	return s, v
}
