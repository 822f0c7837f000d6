package client

import (
	"context"
	"iter"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func (l *linked) GetProviderSchema(ctx context.Context, r *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return guarded(ctx, l, "GetProviderSchema", tfprotov6.ProviderServer.GetProviderSchema, r)
}

func (l *linked) GetResourceIdentitySchemas(ctx context.Context, r *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return guarded(ctx, l, "GetResourceIdentitySchemas", tfprotov6.ProviderServer.GetResourceIdentitySchemas, r)
}

func (l *linked) ValidateProviderConfig(ctx context.Context, r *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return guarded(ctx, l, "ValidateProviderConfig", tfprotov6.ProviderServer.ValidateProviderConfig, r)
}

func (l *linked) ConfigureProvider(ctx context.Context, r *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return guarded(ctx, l, "ConfigureProvider", tfprotov6.ProviderServer.ConfigureProvider, r)
}

func (l *linked) ValidateResourceConfig(ctx context.Context, r *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return guarded(ctx, l, "ValidateResourceConfig", tfprotov6.ProviderServer.ValidateResourceConfig, r)
}

func (l *linked) UpgradeResourceState(ctx context.Context, r *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return guarded(ctx, l, "UpgradeResourceState", tfprotov6.ProviderServer.UpgradeResourceState, r)
}

func (l *linked) UpgradeResourceIdentity(ctx context.Context, r *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return guarded(ctx, l, "UpgradeResourceIdentity", tfprotov6.ProviderServer.UpgradeResourceIdentity, r)
}

func (l *linked) MoveResourceState(ctx context.Context, r *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error) {
	return guarded(ctx, l, "MoveResourceState", tfprotov6.ProviderServer.MoveResourceState, r)
}

func (l *linked) ReadResource(ctx context.Context, r *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return guarded(ctx, l, "ReadResource", tfprotov6.ProviderServer.ReadResource, r)
}

func (l *linked) PlanResourceChange(ctx context.Context, r *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return guarded(ctx, l, "PlanResourceChange", tfprotov6.ProviderServer.PlanResourceChange, r)
}

func (l *linked) ApplyResourceChange(ctx context.Context, r *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return guarded(ctx, l, "ApplyResourceChange", tfprotov6.ProviderServer.ApplyResourceChange, r)
}

func (l *linked) ImportResourceState(ctx context.Context, r *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	return guarded(ctx, l, "ImportResourceState", tfprotov6.ProviderServer.ImportResourceState, r)
}

func (l *linked) ValidateDataResourceConfig(ctx context.Context, r *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return guarded(ctx, l, "ValidateDataResourceConfig", tfprotov6.ProviderServer.ValidateDataResourceConfig, r)
}

func (l *linked) ReadDataSource(ctx context.Context, r *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	return guarded(ctx, l, "ReadDataSource", tfprotov6.ProviderServer.ReadDataSource, r)
}

func (l *linked) CallFunction(ctx context.Context, r *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	return guarded(ctx, l, "CallFunction", tfprotov6.ProviderServer.CallFunction, r)
}

func (l *linked) ValidateEphemeralResourceConfig(ctx context.Context, r *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return guarded(ctx, l, "ValidateEphemeralResourceConfig", tfprotov6.ProviderServer.ValidateEphemeralResourceConfig, r)
}

func (l *linked) OpenEphemeralResource(ctx context.Context, r *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	return guarded(ctx, l, "OpenEphemeralResource", tfprotov6.ProviderServer.OpenEphemeralResource, r)
}

func (l *linked) RenewEphemeralResource(ctx context.Context, r *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	return guarded(ctx, l, "RenewEphemeralResource", tfprotov6.ProviderServer.RenewEphemeralResource, r)
}

func (l *linked) CloseEphemeralResource(ctx context.Context, r *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return guarded(ctx, l, "CloseEphemeralResource", tfprotov6.ProviderServer.CloseEphemeralResource, r)
}

func (l *linked) ValidateListResourceConfig(ctx context.Context, r *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	return guarded(ctx, l, "ValidateListResourceConfig", tfprotov6.ListResourceServer.ValidateListResourceConfig, r)
}

func (l *linked) ValidateActionConfig(ctx context.Context, r *tfprotov6.ValidateActionConfigRequest) (*tfprotov6.ValidateActionConfigResponse, error) {
	return guarded(ctx, l, "ValidateActionConfig", tfprotov6.ActionServer.ValidateActionConfig, r)
}

func (l *linked) PlanAction(ctx context.Context, r *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	return guarded(ctx, l, "PlanAction", tfprotov6.ActionServer.PlanAction, r)
}

// StopProvider tells the provider and then cancels the calls in flight, as tf6server does. Later calls run as usual.
func (l *linked) StopProvider(ctx context.Context, r *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	defer l.cancelCalls()
	return guarded(ctx, l, "StopProvider", tfprotov6.ProviderServer.StopProvider, r)
}

func (l *linked) ListResource(ctx context.Context, r *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	results := guardedStream(ctx, l, "ListResource", failedListing, func(ctx context.Context, s tfprotov6.ListResourceServer) (iter.Seq[tfprotov6.ListResourceResult], error) {
		out, err := s.ListResource(ctx, r)
		if err != nil {
			return nil, err
		}
		return out.Results, nil
	})
	return &tfprotov6.ListResourceServerStream{Results: results}, nil
}

func (l *linked) InvokeAction(ctx context.Context, r *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	events := guardedStream(ctx, l, "InvokeAction", failedAction, func(ctx context.Context, s tfprotov6.ActionServer) (iter.Seq[tfprotov6.InvokeActionEvent], error) {
		out, err := s.InvokeAction(ctx, r)
		if err != nil {
			return nil, err
		}
		return out.Events, nil
	})
	return &tfprotov6.InvokeActionServerStream{Events: events}, nil
}
