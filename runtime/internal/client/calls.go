package client

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Each call's field numbers, request first and reply second.

func (c *remote) ValidateProviderConfig(ctx context.Context, r *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return call(ctx, c, c.pick("PrepareProviderConfig", "ValidateProviderConfig"), request(nil).value(1, r.Config),
		func(o *tfprotov6.ValidateProviderConfigResponse) layout {
			return layout{2: diagnostics(&o.Diagnostics)}
		})
}

func (c *remote) ConfigureProvider(ctx context.Context, r *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	in := deferral(named(r.TerraformVersion).value(2, r.Config), 3, r.ClientCapabilities)
	return check[tfprotov6.ConfigureProviderResponse](ctx, c, c.pick("Configure", "ConfigureProvider"), in)
}

func (c *remote) StopProvider(ctx context.Context, _ *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return call(ctx, c, c.pick("Stop", "StopProvider"), nil,
		func(o *tfprotov6.StopProviderResponse) layout { return layout{1: text(&o.Error)} })
}

func (c *remote) ValidateResourceConfig(ctx context.Context, r *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	in := named(r.TypeName, r.Config).value(2, r.Config)
	if r.ClientCapabilities != nil {
		in = in.nested(3, request(nil).flag(2, r.ClientCapabilities.WriteOnlyAttributesAllowed))
	}
	return check[tfprotov6.ValidateResourceConfigResponse](ctx, c, c.pick("ValidateResourceTypeConfig", "ValidateResourceConfig"), in)
}

func (c *remote) UpgradeResourceState(ctx context.Context, r *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	in := named(r.TypeName).integer(2, r.Version).rawState(3, r.RawState)
	return call(ctx, c, "UpgradeResourceState", in, func(o *tfprotov6.UpgradeResourceStateResponse) layout {
		return layout{1: value(&o.UpgradedState), 2: diagnostics(&o.Diagnostics)}
	})
}

func (c *remote) UpgradeResourceIdentity(ctx context.Context, r *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	in := named(r.TypeName).integer(2, r.Version).rawState(3, r.RawIdentity)
	return call(ctx, c, "UpgradeResourceIdentity", in, func(o *tfprotov6.UpgradeResourceIdentityResponse) layout {
		return layout{1: identity(&o.UpgradedIdentity), 2: diagnostics(&o.Diagnostics)}
	})
}

func (c *remote) MoveResourceState(ctx context.Context, r *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error) {
	in := named(r.SourceProviderAddress).text(2, r.SourceTypeName).integer(3, r.SourceSchemaVersion).rawState(4, r.SourceState).
		text(5, r.TargetTypeName).bytes(6, r.SourcePrivate).rawState(7, r.SourceIdentity).integer(8, r.SourceIdentitySchemaVersion)
	return call(ctx, c, "MoveResourceState", in, func(o *tfprotov6.MoveResourceStateResponse) layout {
		return layout{1: value(&o.TargetState), 2: diagnostics(&o.Diagnostics), 3: raw(&o.TargetPrivate), 4: identity(&o.TargetIdentity)}
	})
}

func (c *remote) ReadResource(ctx context.Context, r *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	in := named(r.TypeName, r.CurrentState).value(2, r.CurrentState).bytes(3, r.Private).value(4, r.ProviderMeta)
	in = deferral(in, 5, r.ClientCapabilities).identity(6, r.CurrentIdentity)
	return call(ctx, c, "ReadResource", in, func(o *tfprotov6.ReadResourceResponse) layout {
		return layout{1: value(&o.NewState), 2: diagnostics(&o.Diagnostics), 3: raw(&o.Private), 4: deferred(&o.Deferred),
			5: identity(&o.NewIdentity)}
	})
}

func (c *remote) PlanResourceChange(ctx context.Context, r *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	in := named(r.TypeName, r.PriorState, r.ProposedNewState, r.Config).value(2, r.PriorState).value(3, r.ProposedNewState).
		value(4, r.Config).bytes(5, r.PriorPrivate).value(6, r.ProviderMeta)
	in = deferral(in, 7, r.ClientCapabilities).identity(8, r.PriorIdentity)
	return call(ctx, c, "PlanResourceChange", in, func(o *tfprotov6.PlanResourceChangeResponse) layout {
		return layout{1: value(&o.PlannedState),
			2: attributePath(func(p *tftypes.AttributePath) { o.RequiresReplace = append(o.RequiresReplace, p) }),
			3: raw(&o.PlannedPrivate), 4: diagnostics(&o.Diagnostics),
			5: flag(&o.UnsafeToUseLegacyTypeSystem), //nolint:staticcheck // A host must honour it.
			6: deferred(&o.Deferred), 7: identity(&o.PlannedIdentity)}
	})
}

func (c *remote) ApplyResourceChange(ctx context.Context, r *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	in := named(r.TypeName, r.PriorState, r.PlannedState, r.Config).value(2, r.PriorState).value(3, r.PlannedState).
		value(4, r.Config).bytes(5, r.PlannedPrivate).value(6, r.ProviderMeta).identity(7, r.PlannedIdentity)
	return call(ctx, c, "ApplyResourceChange", in, func(o *tfprotov6.ApplyResourceChangeResponse) layout {
		return layout{1: value(&o.NewState), 2: raw(&o.Private), 3: diagnostics(&o.Diagnostics),
			4: flag(&o.UnsafeToUseLegacyTypeSystem), //nolint:staticcheck // A host must honour it.
			5: identity(&o.NewIdentity)}
	})
}

func (c *remote) ImportResourceState(ctx context.Context, r *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	in := deferral(named(r.TypeName).text(2, r.ID), 3, r.ClientCapabilities).identity(4, r.Identity)
	imported := func(i *tfprotov6.ImportedResource) layout {
		return layout{1: text(&i.TypeName), 2: value(&i.State), 3: raw(&i.Private), 4: identity(&i.Identity)}
	}
	return call(ctx, c, "ImportResourceState", in, func(o *tfprotov6.ImportResourceStateResponse) layout {
		return layout{1: many(&o.ImportedResources, imported), 2: diagnostics(&o.Diagnostics), 3: deferred(&o.Deferred)}
	})
}

func (c *remote) ValidateDataResourceConfig(ctx context.Context, r *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	in := named(r.TypeName).value(2, r.Config)
	return check[tfprotov6.ValidateDataResourceConfigResponse](ctx, c, c.pick("ValidateDataSourceConfig", "ValidateDataResourceConfig"), in)
}

func (c *remote) ReadDataSource(ctx context.Context, r *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	in := deferral(named(r.TypeName).value(2, r.Config).value(3, r.ProviderMeta), 4, r.ClientCapabilities)
	return call(ctx, c, "ReadDataSource", in, func(o *tfprotov6.ReadDataSourceResponse) layout {
		return layout{1: value(&o.State), 2: diagnostics(&o.Diagnostics), 3: deferred(&o.Deferred)}
	})
}

func (c *remote) CallFunction(ctx context.Context, r *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	in := named(r.Name)
	for _, argument := range r.Arguments {
		in = in.value(2, argument)
	}
	failed := func(e *tfprotov6.FunctionError) layout {
		return layout{1: text(&e.Text), 2: func(_ []byte, n uint64) error { e.FunctionArgument = new(int64(n)); return nil }}
	}
	return call(ctx, c, "CallFunction", in, func(o *tfprotov6.CallFunctionResponse) layout {
		return layout{1: value(&o.Result), 2: one(&o.Error, failed)}
	})
}

func (c *remote) ValidateEphemeralResourceConfig(ctx context.Context, r *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	in := named(r.TypeName).value(2, r.Config)
	return check[tfprotov6.ValidateEphemeralResourceConfigResponse](ctx, c, "ValidateEphemeralResourceConfig", in)
}

func (c *remote) OpenEphemeralResource(ctx context.Context, r *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	in := deferral(named(r.TypeName).value(2, r.Config), 3, r.ClientCapabilities)
	return call(ctx, c, "OpenEphemeralResource", in, func(o *tfprotov6.OpenEphemeralResourceResponse) layout {
		return layout{1: diagnostics(&o.Diagnostics), 2: timestamp(&o.RenewAt), 3: value(&o.Result), 4: raw(&o.Private),
			5: deferred(&o.Deferred)}
	})
}

func (c *remote) RenewEphemeralResource(ctx context.Context, r *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	return call(ctx, c, "RenewEphemeralResource", named(r.TypeName).bytes(2, r.Private), func(o *tfprotov6.RenewEphemeralResourceResponse) layout {
		return layout{1: diagnostics(&o.Diagnostics), 2: timestamp(&o.RenewAt), 3: raw(&o.Private)}
	})
}

func (c *remote) CloseEphemeralResource(ctx context.Context, r *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return check[tfprotov6.CloseEphemeralResourceResponse](ctx, c, "CloseEphemeralResource", named(r.TypeName).bytes(2, r.Private))
}

func (c *remote) ValidateListResourceConfig(ctx context.Context, r *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	in := named(r.TypeName).value(2, r.Config).value(3, r.IncludeResourceObject).value(4, r.Limit)
	return check[tfprotov6.ValidateListResourceConfigResponse](ctx, c, "ValidateListResourceConfig", in)
}

func (c *remote) ListResource(ctx context.Context, r *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	in := named(r.TypeName).value(2, r.Config).flag(3, r.IncludeResource).integer(4, r.Limit)
	results := stream(ctx, c, "ListResource", in, failedListing, func(e *tfprotov6.ListResourceResult) layout {
		return layout{1: identity(&e.Identity), 2: text(&e.DisplayName), 3: value(&e.Resource), 4: diagnostics(&e.Diagnostics)}
	})
	return &tfprotov6.ListResourceServerStream{Results: results}, nil
}

func (c *remote) ValidateActionConfig(ctx context.Context, r *tfprotov6.ValidateActionConfigRequest) (*tfprotov6.ValidateActionConfigResponse, error) {
	return check[tfprotov6.ValidateActionConfigResponse](ctx, c, "ValidateActionConfig", named(r.ActionType).value(2, r.Config))
}

func (c *remote) PlanAction(ctx context.Context, r *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	in := deferral(named(r.ActionType).value(2, r.Config), 3, r.ClientCapabilities)
	return call(ctx, c, "PlanAction", in, func(o *tfprotov6.PlanActionResponse) layout {
		return layout{1: diagnostics(&o.Diagnostics), 2: deferred(&o.Deferred)}
	})
}

func (c *remote) InvokeAction(ctx context.Context, r *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	in := named(r.ActionType).value(2, r.Config)
	if r.ClientCapabilities != nil {
		in = in.nested(3, nil)
	}
	events := stream(ctx, c, "InvokeAction", in, failedAction, func(e *tfprotov6.InvokeActionEvent) layout {
		return layout{
			1: func(b []byte, _ uint64) error {
				var progress tfprotov6.ProgressInvokeActionEventType
				err := layout{1: text(&progress.Message)}.read(b, 0)
				e.Type = progress
				return err
			},
			2: func(b []byte, _ uint64) error {
				var completed tfprotov6.CompletedInvokeActionEventType
				err := layout{1: diagnostics(&completed.Diagnostics)}.read(b, 0)
				e.Type = completed
				return err
			},
		}
	})
	return &tfprotov6.InvokeActionServerStream{Events: events}, nil
}
