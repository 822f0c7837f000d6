package client

import (
	"context"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func (c *remote) GetProviderSchema(ctx context.Context, _ *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	return call(ctx, c, c.pick("GetSchema", "GetProviderSchema"), nil, func(o *tf.GetProviderSchemaResponse) layout {
		return layout{
			1: one(&o.Provider, c.schema), 2: keyed(&o.ResourceSchemas, c.schema), 3: keyed(&o.DataSourceSchemas, c.schema),
			4: diagnostics(&o.Diagnostics), 5: one(&o.ProviderMeta, c.schema), 6: one(&o.ServerCapabilities, capabilities),
			7: keyed(&o.Functions, function), 8: keyed(&o.EphemeralResourceSchemas, c.schema),
			9: keyed(&o.ListResourceSchemas, c.schema), 10: keyed(&o.StateStoreSchemas, c.schema),
			11: keyed(&o.ActionSchemas, func(a *tf.ActionSchema) layout { return layout{1: one(&a.Schema, c.schema)} }),
		}
	})
}

func (c *remote) GetResourceIdentitySchemas(
	ctx context.Context, _ *tf.GetResourceIdentitySchemasRequest,
) (*tf.GetResourceIdentitySchemasResponse, error) {
	return call(ctx, c, "GetResourceIdentitySchemas", nil, func(o *tf.GetResourceIdentitySchemasResponse) layout {
		return layout{1: keyed(&o.IdentitySchemas, identitySchema), 2: diagnostics(&o.Diagnostics)}
	})
}

func capabilities(c *tf.ServerCapabilities) layout {
	return layout{1: flag(&c.PlanDestroy), 2: flag(&c.GetProviderSchemaOptional), 3: flag(&c.MoveResourceState),
		4: flag(&c.GenerateResourceConfig)}
}

func (c *remote) schema(s *tf.Schema) layout {
	return layout{1: integer(&s.Version), 2: one(&s.Block, c.block)}
}

func (c *remote) block(b *tf.SchemaBlock) layout {
	return layout{1: integer(&b.Version), 2: many(&b.Attributes, c.attribute), 3: many(&b.BlockTypes, c.nestedBlock),
		4: text(&b.Description), 5: integer(&b.DescriptionKind), 6: flag(&b.Deprecated), 7: text(&b.DeprecationMessage)}
}

func (c *remote) nestedBlock(b *tf.SchemaNestedBlock) layout {
	return layout{1: text(&b.TypeName), 2: one(&b.Block, c.block), 3: integer(&b.Nesting), 4: integer(&b.MinItems),
		5: integer(&b.MaxItems)}
}

func (c *remote) attribute(a *tf.SchemaAttribute) layout {
	l := layout{1: text(&a.Name), 2: typeOf(&a.Type), 3: text(&a.Description), 4: flag(&a.Required), 5: flag(&a.Optional),
		6: flag(&a.Computed), 7: flag(&a.Sensitive), 8: integer(&a.DescriptionKind), 9: flag(&a.Deprecated),
		10: one(&a.NestedType, c.object), 11: flag(&a.WriteOnly), 12: text(&a.DeprecationMessage)}
	if c.info.Protocol == 5 { // It has no nested type, and numbers what follows one lower.
		return append(l[:10], l[11:]...)
	}
	return l
}

func (c *remote) object(o *tf.SchemaObject) layout {
	return layout{1: many(&o.Attributes, c.attribute), 3: integer(&o.Nesting)}
}

func function(f *tf.Function) layout {
	return layout{1: many(&f.Parameters, parameter), 2: one(&f.VariadicParameter, parameter),
		3: one(&f.Return, func(r *tf.FunctionReturn) layout { return layout{1: typeOf(&r.Type)} }),
		4: text(&f.Summary), 5: text(&f.Description), 6: integer(&f.DescriptionKind), 7: text(&f.DeprecationMessage)}
}

func parameter(p *tf.FunctionParameter) layout {
	return layout{1: text(&p.Name), 2: typeOf(&p.Type), 3: flag(&p.AllowNullValue), 4: flag(&p.AllowUnknownValues),
		5: text(&p.Description), 6: integer(&p.DescriptionKind)}
}

func identitySchema(s *tf.ResourceIdentitySchema) layout {
	return layout{1: integer(&s.Version), 2: many(&s.IdentityAttributes, func(a *tf.ResourceIdentitySchemaAttribute) layout {
		return layout{1: text(&a.Name), 2: typeOf(&a.Type), 3: flag(&a.RequiredForImport), 4: flag(&a.OptionalForImport),
			5: text(&a.Description)}
	})}
}

func typeOf(dst *tftypes.Type) reader {
	return func(b []byte, _ uint64) (err error) {
		*dst, err = tftypes.ParseJSONType(b) //nolint:staticcheck // Deprecated for providers; a host has no other way.
		return err
	}
}
