package client

import (
	"context"
	"iter"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func (l *linked) GetProviderSchema(ctx context.Context, r *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	return guarded(ctx, l, "GetProviderSchema", tf.ProviderServer.GetProviderSchema, r)
}

func (l *linked) GetResourceIdentitySchemas(
	ctx context.Context, r *tf.GetResourceIdentitySchemasRequest,
) (*tf.GetResourceIdentitySchemasResponse, error) {
	return guarded(ctx, l, "GetResourceIdentitySchemas", tf.ProviderServer.GetResourceIdentitySchemas, r)
}

func (l *linked) ValidateProviderConfig(
	ctx context.Context, r *tf.ValidateProviderConfigRequest,
) (*tf.ValidateProviderConfigResponse, error) {
	return guarded(ctx, l, "ValidateProviderConfig", tf.ProviderServer.ValidateProviderConfig, r)
}

func (l *linked) ConfigureProvider(ctx context.Context, r *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error) {
	return guarded(ctx, l, "ConfigureProvider", tf.ProviderServer.ConfigureProvider, r)
}

func (l *linked) ValidateResourceConfig(
	ctx context.Context, r *tf.ValidateResourceConfigRequest,
) (*tf.ValidateResourceConfigResponse, error) {
	return guarded(ctx, l, "ValidateResourceConfig", tf.ProviderServer.ValidateResourceConfig, r)
}

func (l *linked) UpgradeResourceState(ctx context.Context, r *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error) {
	return guarded(ctx, l, "UpgradeResourceState", tf.ProviderServer.UpgradeResourceState, r)
}

func (l *linked) UpgradeResourceIdentity(
	ctx context.Context, r *tf.UpgradeResourceIdentityRequest,
) (*tf.UpgradeResourceIdentityResponse, error) {
	return guarded(ctx, l, "UpgradeResourceIdentity", tf.ProviderServer.UpgradeResourceIdentity, r)
}

func (l *linked) MoveResourceState(ctx context.Context, r *tf.MoveResourceStateRequest) (*tf.MoveResourceStateResponse, error) {
	return guarded(ctx, l, "MoveResourceState", tf.ProviderServer.MoveResourceState, r)
}

func (l *linked) ReadResource(ctx context.Context, r *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error) {
	return guarded(ctx, l, "ReadResource", tf.ProviderServer.ReadResource, r)
}

func (l *linked) PlanResourceChange(ctx context.Context, r *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	return guarded(ctx, l, "PlanResourceChange", tf.ProviderServer.PlanResourceChange, r)
}

func (l *linked) ApplyResourceChange(ctx context.Context, r *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	return guarded(ctx, l, "ApplyResourceChange", tf.ProviderServer.ApplyResourceChange, r)
}

func (l *linked) ImportResourceState(ctx context.Context, r *tf.ImportResourceStateRequest) (*tf.ImportResourceStateResponse, error) {
	return guarded(ctx, l, "ImportResourceState", tf.ProviderServer.ImportResourceState, r)
}

func (l *linked) ValidateDataResourceConfig(
	ctx context.Context, r *tf.ValidateDataResourceConfigRequest,
) (*tf.ValidateDataResourceConfigResponse, error) {
	return guarded(ctx, l, "ValidateDataResourceConfig", tf.ProviderServer.ValidateDataResourceConfig, r)
}

func (l *linked) ReadDataSource(ctx context.Context, r *tf.ReadDataSourceRequest) (*tf.ReadDataSourceResponse, error) {
	return guarded(ctx, l, "ReadDataSource", tf.ProviderServer.ReadDataSource, r)
}

func (l *linked) CallFunction(ctx context.Context, r *tf.CallFunctionRequest) (*tf.CallFunctionResponse, error) {
	return guarded(ctx, l, "CallFunction", tf.ProviderServer.CallFunction, r)
}

func (l *linked) ValidateEphemeralResourceConfig(
	ctx context.Context, r *tf.ValidateEphemeralResourceConfigRequest,
) (*tf.ValidateEphemeralResourceConfigResponse, error) {
	return guarded(ctx, l, "ValidateEphemeralResourceConfig", tf.ProviderServer.ValidateEphemeralResourceConfig, r)
}

func (l *linked) OpenEphemeralResource(ctx context.Context, r *tf.OpenEphemeralResourceRequest) (*tf.OpenEphemeralResourceResponse, error) {
	return guarded(ctx, l, "OpenEphemeralResource", tf.ProviderServer.OpenEphemeralResource, r)
}

func (l *linked) RenewEphemeralResource(
	ctx context.Context, r *tf.RenewEphemeralResourceRequest,
) (*tf.RenewEphemeralResourceResponse, error) {
	return guarded(ctx, l, "RenewEphemeralResource", tf.ProviderServer.RenewEphemeralResource, r)
}

func (l *linked) CloseEphemeralResource(
	ctx context.Context, r *tf.CloseEphemeralResourceRequest,
) (*tf.CloseEphemeralResourceResponse, error) {
	return guarded(ctx, l, "CloseEphemeralResource", tf.ProviderServer.CloseEphemeralResource, r)
}

func (l *linked) ValidateListResourceConfig(
	ctx context.Context, r *tf.ValidateListResourceConfigRequest,
) (*tf.ValidateListResourceConfigResponse, error) {
	return guarded(ctx, l, "ValidateListResourceConfig", tf.ListResourceServer.ValidateListResourceConfig, r)
}

func (l *linked) ValidateActionConfig(ctx context.Context, r *tf.ValidateActionConfigRequest) (*tf.ValidateActionConfigResponse, error) {
	return guarded(ctx, l, "ValidateActionConfig", tf.ActionServer.ValidateActionConfig, r)
}

func (l *linked) PlanAction(ctx context.Context, r *tf.PlanActionRequest) (*tf.PlanActionResponse, error) {
	return guarded(ctx, l, "PlanAction", tf.ActionServer.PlanAction, r)
}

// StopProvider tells the provider and then cancels the calls in flight, as tf6server does. Later calls run as usual.
func (l *linked) StopProvider(ctx context.Context, r *tf.StopProviderRequest) (*tf.StopProviderResponse, error) {
	defer l.cancelCalls()
	return guarded(ctx, l, "StopProvider", tf.ProviderServer.StopProvider, r)
}

func (l *linked) ListResource(ctx context.Context, r *tf.ListResourceRequest) (*tf.ListResourceServerStream, error) {
	open := func(ctx context.Context, s tf.ListResourceServer) (iter.Seq[tf.ListResourceResult], error) {
		out, err := s.ListResource(ctx, r)
		if err != nil {
			return nil, err
		}
		return out.Results, nil
	}
	return &tf.ListResourceServerStream{Results: guardedStream(ctx, l, "ListResource", failedListing, open)}, nil
}

func (l *linked) InvokeAction(ctx context.Context, r *tf.InvokeActionRequest) (*tf.InvokeActionServerStream, error) {
	open := func(ctx context.Context, s tf.ActionServer) (iter.Seq[tf.InvokeActionEvent], error) {
		out, err := s.InvokeAction(ctx, r)
		if err != nil {
			return nil, err
		}
		return out.Events, nil
	}
	return &tf.InvokeActionServerStream{Events: guardedStream(ctx, l, "InvokeAction", failedAction, open)}, nil
}
