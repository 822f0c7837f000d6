package client

import (
	"context"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Each call's field numbers, request first and reply second.

func (c *remote) ValidateProviderConfig(
	ctx context.Context, r *tf.ValidateProviderConfigRequest,
) (*tf.ValidateProviderConfigResponse, error) {
	return call(ctx, c, c.pick("PrepareProviderConfig", "ValidateProviderConfig"), request(nil).value(1, r.Config),
		func(o *tf.ValidateProviderConfigResponse) layout {
			return layout{2: diagnostics(&o.Diagnostics)}
		})
}

func (c *remote) ConfigureProvider(ctx context.Context, r *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error) {
	in := deferral(named(r.TerraformVersion).value(2, r.Config), 3, r.ClientCapabilities)
	return check[tf.ConfigureProviderResponse](ctx, c, c.pick("Configure", "ConfigureProvider"), in)
}

func (c *remote) StopProvider(ctx context.Context, _ *tf.StopProviderRequest) (*tf.StopProviderResponse, error) {
	return call(ctx, c, c.pick("Stop", "StopProvider"), nil,
		func(o *tf.StopProviderResponse) layout { return layout{1: text(&o.Error)} })
}

func (c *remote) ValidateResourceConfig(
	ctx context.Context, r *tf.ValidateResourceConfigRequest,
) (*tf.ValidateResourceConfigResponse, error) {
	in := named(r.TypeName, r.Config).value(2, r.Config)
	if r.ClientCapabilities != nil {
		in = in.nested(3, request(nil).flag(2, r.ClientCapabilities.WriteOnlyAttributesAllowed))
	}
	return check[tf.ValidateResourceConfigResponse](ctx, c, c.pick("ValidateResourceTypeConfig", "ValidateResourceConfig"), in)
}

func (c *remote) UpgradeResourceState(ctx context.Context, r *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error) {
	in := named(r.TypeName).integer(2, r.Version).rawState(3, r.RawState)
	return call(ctx, c, "UpgradeResourceState", in, func(o *tf.UpgradeResourceStateResponse) layout {
		return layout{1: value(&o.UpgradedState), 2: diagnostics(&o.Diagnostics)}
	})
}

func (c *remote) UpgradeResourceIdentity(
	ctx context.Context, r *tf.UpgradeResourceIdentityRequest,
) (*tf.UpgradeResourceIdentityResponse, error) {
	in := named(r.TypeName).integer(2, r.Version).rawState(3, r.RawIdentity)
	return call(ctx, c, "UpgradeResourceIdentity", in, func(o *tf.UpgradeResourceIdentityResponse) layout {
		return layout{1: identity(&o.UpgradedIdentity), 2: diagnostics(&o.Diagnostics)}
	})
}

func (c *remote) MoveResourceState(ctx context.Context, r *tf.MoveResourceStateRequest) (*tf.MoveResourceStateResponse, error) {
	in := named(r.SourceProviderAddress).text(2, r.SourceTypeName).integer(3, r.SourceSchemaVersion).rawState(4, r.SourceState).
		text(5, r.TargetTypeName).bytes(6, r.SourcePrivate).rawState(7, r.SourceIdentity).integer(8, r.SourceIdentitySchemaVersion)
	return call(ctx, c, "MoveResourceState", in, func(o *tf.MoveResourceStateResponse) layout {
		return layout{1: value(&o.TargetState), 2: diagnostics(&o.Diagnostics), 3: raw(&o.TargetPrivate), 4: identity(&o.TargetIdentity)}
	})
}

func (c *remote) ReadResource(ctx context.Context, r *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error) {
	in := named(r.TypeName, r.CurrentState).value(2, r.CurrentState).bytes(3, r.Private).value(4, r.ProviderMeta)
	in = deferral(in, 5, r.ClientCapabilities).identity(6, r.CurrentIdentity)
	return call(ctx, c, "ReadResource", in, func(o *tf.ReadResourceResponse) layout {
		return layout{1: value(&o.NewState), 2: diagnostics(&o.Diagnostics), 3: raw(&o.Private), 4: deferred(&o.Deferred),
			5: identity(&o.NewIdentity)}
	})
}

func (c *remote) PlanResourceChange(ctx context.Context, r *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	in := named(r.TypeName, r.PriorState, r.ProposedNewState, r.Config).value(2, r.PriorState).value(3, r.ProposedNewState).
		value(4, r.Config).bytes(5, r.PriorPrivate).value(6, r.ProviderMeta)
	in = deferral(in, 7, r.ClientCapabilities).identity(8, r.PriorIdentity)
	return call(ctx, c, "PlanResourceChange", in, func(o *tf.PlanResourceChangeResponse) layout {
		return layout{1: value(&o.PlannedState),
			2: attributePath(func(p *tftypes.AttributePath) { o.RequiresReplace = append(o.RequiresReplace, p) }),
			3: raw(&o.PlannedPrivate), 4: diagnostics(&o.Diagnostics),
			5: flag(&o.UnsafeToUseLegacyTypeSystem), //nolint:staticcheck // A host must honour it.
			6: deferred(&o.Deferred), 7: identity(&o.PlannedIdentity)}
	})
}

func (c *remote) ApplyResourceChange(ctx context.Context, r *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	in := named(r.TypeName, r.PriorState, r.PlannedState, r.Config).value(2, r.PriorState).value(3, r.PlannedState).
		value(4, r.Config).bytes(5, r.PlannedPrivate).value(6, r.ProviderMeta).identity(7, r.PlannedIdentity)
	return call(ctx, c, "ApplyResourceChange", in, func(o *tf.ApplyResourceChangeResponse) layout {
		return layout{1: value(&o.NewState), 2: raw(&o.Private), 3: diagnostics(&o.Diagnostics),
			4: flag(&o.UnsafeToUseLegacyTypeSystem), //nolint:staticcheck // A host must honour it.
			5: identity(&o.NewIdentity)}
	})
}

func (c *remote) ImportResourceState(ctx context.Context, r *tf.ImportResourceStateRequest) (*tf.ImportResourceStateResponse, error) {
	in := deferral(named(r.TypeName).text(2, r.ID), 3, r.ClientCapabilities).identity(4, r.Identity)
	imported := func(i *tf.ImportedResource) layout {
		return layout{1: text(&i.TypeName), 2: value(&i.State), 3: raw(&i.Private), 4: identity(&i.Identity)}
	}
	return call(ctx, c, "ImportResourceState", in, func(o *tf.ImportResourceStateResponse) layout {
		return layout{1: many(&o.ImportedResources, imported), 2: diagnostics(&o.Diagnostics), 3: deferred(&o.Deferred)}
	})
}

func (c *remote) ValidateDataResourceConfig(
	ctx context.Context, r *tf.ValidateDataResourceConfigRequest,
) (*tf.ValidateDataResourceConfigResponse, error) {
	in := named(r.TypeName).value(2, r.Config)
	return check[tf.ValidateDataResourceConfigResponse](ctx, c, c.pick("ValidateDataSourceConfig", "ValidateDataResourceConfig"), in)
}

func (c *remote) ReadDataSource(ctx context.Context, r *tf.ReadDataSourceRequest) (*tf.ReadDataSourceResponse, error) {
	in := deferral(named(r.TypeName).value(2, r.Config).value(3, r.ProviderMeta), 4, r.ClientCapabilities)
	return call(ctx, c, "ReadDataSource", in, func(o *tf.ReadDataSourceResponse) layout {
		return layout{1: value(&o.State), 2: diagnostics(&o.Diagnostics), 3: deferred(&o.Deferred)}
	})
}

func (c *remote) CallFunction(ctx context.Context, r *tf.CallFunctionRequest) (*tf.CallFunctionResponse, error) {
	in := named(r.Name)
	for _, argument := range r.Arguments {
		in = in.value(2, argument)
	}
	failed := func(e *tf.FunctionError) layout {
		return layout{1: text(&e.Text), 2: func(_ []byte, n uint64) error { e.FunctionArgument = new(int64(n)); return nil }}
	}
	return call(ctx, c, "CallFunction", in, func(o *tf.CallFunctionResponse) layout {
		return layout{1: value(&o.Result), 2: one(&o.Error, failed)}
	})
}

func (c *remote) ValidateEphemeralResourceConfig(
	ctx context.Context, r *tf.ValidateEphemeralResourceConfigRequest,
) (*tf.ValidateEphemeralResourceConfigResponse, error) {
	in := named(r.TypeName).value(2, r.Config)
	return check[tf.ValidateEphemeralResourceConfigResponse](ctx, c, "ValidateEphemeralResourceConfig", in)
}

func (c *remote) OpenEphemeralResource(ctx context.Context, r *tf.OpenEphemeralResourceRequest) (*tf.OpenEphemeralResourceResponse, error) {
	in := deferral(named(r.TypeName).value(2, r.Config), 3, r.ClientCapabilities)
	return call(ctx, c, "OpenEphemeralResource", in, func(o *tf.OpenEphemeralResourceResponse) layout {
		return layout{1: diagnostics(&o.Diagnostics), 2: timestamp(&o.RenewAt), 3: value(&o.Result), 4: raw(&o.Private),
			5: deferred(&o.Deferred)}
	})
}

func (c *remote) RenewEphemeralResource(
	ctx context.Context, r *tf.RenewEphemeralResourceRequest,
) (*tf.RenewEphemeralResourceResponse, error) {
	return call(ctx, c, "RenewEphemeralResource", named(r.TypeName).bytes(2, r.Private), func(o *tf.RenewEphemeralResourceResponse) layout {
		return layout{1: diagnostics(&o.Diagnostics), 2: timestamp(&o.RenewAt), 3: raw(&o.Private)}
	})
}

func (c *remote) CloseEphemeralResource(
	ctx context.Context, r *tf.CloseEphemeralResourceRequest,
) (*tf.CloseEphemeralResourceResponse, error) {
	return check[tf.CloseEphemeralResourceResponse](ctx, c, "CloseEphemeralResource", named(r.TypeName).bytes(2, r.Private))
}

func (c *remote) ValidateListResourceConfig(
	ctx context.Context, r *tf.ValidateListResourceConfigRequest,
) (*tf.ValidateListResourceConfigResponse, error) {
	in := named(r.TypeName).value(2, r.Config).value(3, r.IncludeResourceObject).value(4, r.Limit)
	return check[tf.ValidateListResourceConfigResponse](ctx, c, "ValidateListResourceConfig", in)
}

func (c *remote) ListResource(ctx context.Context, r *tf.ListResourceRequest) (*tf.ListResourceServerStream, error) {
	in := named(r.TypeName).value(2, r.Config).flag(3, r.IncludeResource).integer(4, r.Limit)
	results := stream(ctx, c, "ListResource", in, failedListing, func(e *tf.ListResourceResult) layout {
		return layout{1: identity(&e.Identity), 2: text(&e.DisplayName), 3: value(&e.Resource), 4: diagnostics(&e.Diagnostics)}
	})
	return &tf.ListResourceServerStream{Results: results}, nil
}

func (c *remote) ValidateActionConfig(ctx context.Context, r *tf.ValidateActionConfigRequest) (*tf.ValidateActionConfigResponse, error) {
	return check[tf.ValidateActionConfigResponse](ctx, c, "ValidateActionConfig", named(r.ActionType).value(2, r.Config))
}

func (c *remote) PlanAction(ctx context.Context, r *tf.PlanActionRequest) (*tf.PlanActionResponse, error) {
	in := deferral(named(r.ActionType).value(2, r.Config), 3, r.ClientCapabilities)
	return call(ctx, c, "PlanAction", in, func(o *tf.PlanActionResponse) layout {
		return layout{1: diagnostics(&o.Diagnostics), 2: deferred(&o.Deferred)}
	})
}

func (c *remote) InvokeAction(ctx context.Context, r *tf.InvokeActionRequest) (*tf.InvokeActionServerStream, error) {
	in := named(r.ActionType).value(2, r.Config)
	if r.ClientCapabilities != nil {
		in = in.nested(3, nil)
	}
	events := stream(ctx, c, "InvokeAction", in, failedAction, func(e *tf.InvokeActionEvent) layout {
		return layout{
			1: func(b []byte, _ uint64) error {
				var progress tf.ProgressInvokeActionEventType
				err := layout{1: text(&progress.Message)}.read(b, 0)
				e.Type = progress
				return err
			},
			2: func(b []byte, _ uint64) error {
				var completed tf.CompletedInvokeActionEventType
				err := layout{1: diagnostics(&completed.Diagnostics)}.read(b, 0)
				e.Type = completed
				return err
			},
		}
	})
	return &tf.InvokeActionServerStream{Events: events}, nil
}
