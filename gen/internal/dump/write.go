package dump

import (
	"bytes"
	"encoding/json"
)

// Write returns p as a dump, indented so that it can be reviewed. Equal providers give equal bytes.
func Write(p *Provider) ([]byte, error) {
	if p.Extra != nil {
		p.Extra.Format = Format
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	err := encoder.Encode(struct {
		Format    string               `json:"format_version"`
		Providers map[string]*Provider `json:"provider_schemas"`
	}{"1.0", map[string]*Provider{p.Source: p}})
	return out.Bytes(), err
}

// StripDescriptions removes the provider's prose. What was deprecated stays so, without its message.
func (p *Provider) StripDescriptions() {
	p.Config.strip()
	if p.Extra != nil {
		p.Extra.ProviderMeta.strip()
	}
	for _, schemas := range []map[string]*Schema{p.Resources, p.DataSources, p.Ephemerals, p.Lists, p.Actions, p.StateStores} {
		for _, schema := range schemas {
			schema.strip()
		}
	}
	for _, function := range p.Functions {
		function.Description = ""
		function.Summary = ""
		if function.DeprecationMessage != "" {
			function.DeprecationMessage = "Deprecated." // A function has no flag for it.
		}
		for _, parameter := range function.Parameters {
			parameter.Description = ""
		}
		if function.Variadic != nil {
			function.Variadic.Description = ""
		}
	}
	for _, identity := range p.Identities {
		for _, attribute := range identity.Attributes {
			attribute.Description = ""
		}
	}
}

func (d *Doc) strip() { *d = Doc{Deprecated: d.Deprecated || d.DeprecationMessage != ""} }

func (s *Schema) strip() {
	if s != nil {
		s.Block.strip()
	}
}

func (b *Block) strip() {
	if b == nil {
		return
	}
	b.Doc.strip()
	stripAttributes(b.Attributes)
	for _, nested := range b.Blocks {
		nested.Block.strip()
	}
}

func stripAttributes(attributes map[string]*Attribute) {
	for _, attribute := range attributes {
		attribute.strip()
		if attribute.Nested != nil {
			stripAttributes(attribute.Nested.Attributes)
		}
	}
}
