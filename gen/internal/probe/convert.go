package probe

import (
	"cmp"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/runtime/provider"
)

var (
	blockNestings = map[tfprotov6.SchemaNestedBlockNestingMode]dump.Nesting{
		tfprotov6.SchemaNestedBlockNestingModeSingle: dump.Single, tfprotov6.SchemaNestedBlockNestingModeGroup: dump.Group,
		tfprotov6.SchemaNestedBlockNestingModeList: dump.List, tfprotov6.SchemaNestedBlockNestingModeSet: dump.Set,
		tfprotov6.SchemaNestedBlockNestingModeMap: dump.Map,
	}
	objectNestings = map[tfprotov6.SchemaObjectNestingMode]dump.Nesting{
		tfprotov6.SchemaObjectNestingModeSingle: dump.Single, tfprotov6.SchemaObjectNestingModeList: dump.List,
		tfprotov6.SchemaObjectNestingModeSet: dump.Set, tfprotov6.SchemaObjectNestingModeMap: dump.Map,
	}
)

func convert(d *provider.Description) *dump.Provider {
	s := d.Schema
	can := cmp.Or(s.ServerCapabilities, &tfprotov6.ServerCapabilities{})
	return &dump.Provider{
		Extra: &dump.Extra{Protocol: d.Protocol, ProviderMeta: schema(s.ProviderMeta), Capabilities: dump.Capabilities{
			SchemaOptional: can.GetProviderSchemaOptional, PlanDestroy: can.PlanDestroy, MoveState: can.MoveResourceState,
		}},
		Config:      schema(s.Provider),
		Resources:   each(s.ResourceSchemas, schema),
		DataSources: each(s.DataSourceSchemas, schema),
		Ephemerals:  each(s.EphemeralResourceSchemas, schema),
		Lists:       each(s.ListResourceSchemas, schema),
		Actions:     each(s.ActionSchemas, func(a *tfprotov6.ActionSchema) *dump.Schema { return schema(a.Schema) }),
		StateStores: each(s.StateStoreSchemas, schema),
		Functions:   each(s.Functions, function),
		Identities:  each(d.Identities, identity),
	}
}

func each[In, Out any](in map[string]In, convert func(In) Out) map[string]Out {
	out := make(map[string]Out, len(in))
	for name, item := range in {
		out[name] = convert(item)
	}
	return out
}

// schema keeps a schema that is absent apart from one that is empty: only the second makes a host send provider_meta.
func schema(s *tfprotov6.Schema) *dump.Schema {
	if s == nil {
		return nil
	}
	return &dump.Schema{Version: s.Version, Block: block(s.Block)}
}

func doc(description string, kind tfprotov6.StringKind, deprecated bool, message string) dump.Doc {
	d := dump.Doc{Description: description, Deprecated: deprecated, DeprecationMessage: message, DescriptionKind: "plain"}
	if kind == tfprotov6.StringKindMarkdown {
		d.DescriptionKind = "markdown"
	}
	return d
}

func block(b *tfprotov6.SchemaBlock) *dump.Block {
	b = cmp.Or(b, &tfprotov6.SchemaBlock{})
	out := &dump.Block{Attributes: attributes(b.Attributes), Blocks: map[string]*dump.NestedBlock{},
		Doc: doc(b.Description, b.DescriptionKind, b.Deprecated, b.DeprecationMessage)}
	for _, n := range b.BlockTypes {
		out.Blocks[n.TypeName] = &dump.NestedBlock{
			Nesting: blockNestings[n.Nesting], Block: block(n.Block), MinItems: n.MinItems, MaxItems: n.MaxItems,
		}
	}
	return out
}

func attributes(in []*tfprotov6.SchemaAttribute) map[string]*dump.Attribute {
	out := make(map[string]*dump.Attribute, len(in))
	for _, a := range in {
		out[a.Name] = &dump.Attribute{Type: typeOf(a.Type), Doc: doc(a.Description, a.DescriptionKind, a.Deprecated, a.DeprecationMessage),
			Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive, WriteOnly: a.WriteOnly}
		if n := a.NestedType; n != nil {
			out[a.Name].Nested = &dump.Nested{Attributes: attributes(n.Attributes), Nesting: objectNestings[n.Nesting]}
		}
	}
	return out
}

func function(f *tfprotov6.Function) *dump.Function {
	out := &dump.Function{Description: f.Description, Summary: f.Summary, DeprecationMessage: f.DeprecationMessage,
		Return: typeOf(cmp.Or(f.Return, &tfprotov6.FunctionReturn{}).Type), Variadic: parameter(f.VariadicParameter)}
	for _, p := range f.Parameters {
		out.Parameters = append(out.Parameters, parameter(p))
	}
	return out
}

func parameter(p *tfprotov6.FunctionParameter) *dump.Parameter {
	if p == nil {
		return nil
	}
	return &dump.Parameter{Name: p.Name, Description: p.Description, Nullable: p.AllowNullValue, Type: typeOf(p.Type)}
}

func identity(s *tfprotov6.ResourceIdentitySchema) *dump.Identity {
	out := &dump.Identity{Version: s.Version, Attributes: map[string]*dump.IdentityAttribute{}}
	for _, a := range s.IdentityAttributes {
		out.Attributes[a.Name] = &dump.IdentityAttribute{Type: typeOf(a.Type), Description: a.Description,
			RequiredForImport: a.RequiredForImport, OptionalForImport: a.OptionalForImport}
	}
	return out
}

func typeOf(t tftypes.Type) dump.Type {
	if t == nil {
		return nil
	}
	text, _ := t.MarshalJSON() //nolint:staticcheck // Deprecated for providers; a host has no other way. It cannot fail.
	return text
}
