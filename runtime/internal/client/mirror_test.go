package client

import (
	"context"
	"slices"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// mirror is a provider that requires each request to be the sample for the call's seed, and replies with a sample.
type mirror struct{ tf.ProviderServer }

func (mirror) GetProviderSchema(ctx context.Context, r *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	return answer[tf.GetProviderSchemaResponse](ctx, r)
}

func (mirror) GetResourceIdentitySchemas(
	ctx context.Context, r *tf.GetResourceIdentitySchemasRequest,
) (*tf.GetResourceIdentitySchemasResponse, error) {
	return answer[tf.GetResourceIdentitySchemasResponse](ctx, r)
}

func (mirror) ValidateProviderConfig(ctx context.Context, r *tf.ValidateProviderConfigRequest) (*tf.ValidateProviderConfigResponse, error) {
	return answer[tf.ValidateProviderConfigResponse](ctx, r)
}

func (mirror) ConfigureProvider(ctx context.Context, r *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error) {
	return answer[tf.ConfigureProviderResponse](ctx, r)
}

func (mirror) StopProvider(ctx context.Context, r *tf.StopProviderRequest) (*tf.StopProviderResponse, error) {
	return answer[tf.StopProviderResponse](ctx, r)
}

func (mirror) ValidateResourceConfig(ctx context.Context, r *tf.ValidateResourceConfigRequest) (*tf.ValidateResourceConfigResponse, error) {
	return answer[tf.ValidateResourceConfigResponse](ctx, r)
}

func (mirror) UpgradeResourceState(ctx context.Context, r *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error) {
	return answer[tf.UpgradeResourceStateResponse](ctx, r)
}

func (mirror) UpgradeResourceIdentity(
	ctx context.Context, r *tf.UpgradeResourceIdentityRequest,
) (*tf.UpgradeResourceIdentityResponse, error) {
	return answer[tf.UpgradeResourceIdentityResponse](ctx, r)
}

func (mirror) MoveResourceState(ctx context.Context, r *tf.MoveResourceStateRequest) (*tf.MoveResourceStateResponse, error) {
	return answer[tf.MoveResourceStateResponse](ctx, r)
}

func (mirror) ReadResource(ctx context.Context, r *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error) {
	return answer[tf.ReadResourceResponse](ctx, r)
}

func (mirror) PlanResourceChange(ctx context.Context, r *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	return answer[tf.PlanResourceChangeResponse](ctx, r)
}

func (mirror) ApplyResourceChange(ctx context.Context, r *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	return answer[tf.ApplyResourceChangeResponse](ctx, r)
}

func (mirror) ImportResourceState(ctx context.Context, r *tf.ImportResourceStateRequest) (*tf.ImportResourceStateResponse, error) {
	return answer[tf.ImportResourceStateResponse](ctx, r)
}

func (mirror) ValidateDataResourceConfig(
	ctx context.Context, r *tf.ValidateDataResourceConfigRequest,
) (*tf.ValidateDataResourceConfigResponse, error) {
	return answer[tf.ValidateDataResourceConfigResponse](ctx, r)
}

func (mirror) ReadDataSource(ctx context.Context, r *tf.ReadDataSourceRequest) (*tf.ReadDataSourceResponse, error) {
	return answer[tf.ReadDataSourceResponse](ctx, r)
}

func (mirror) CallFunction(ctx context.Context, r *tf.CallFunctionRequest) (*tf.CallFunctionResponse, error) {
	return answer[tf.CallFunctionResponse](ctx, r)
}

func (mirror) ValidateEphemeralResourceConfig(
	ctx context.Context, r *tf.ValidateEphemeralResourceConfigRequest,
) (*tf.ValidateEphemeralResourceConfigResponse, error) {
	return answer[tf.ValidateEphemeralResourceConfigResponse](ctx, r)
}

func (mirror) OpenEphemeralResource(ctx context.Context, r *tf.OpenEphemeralResourceRequest) (*tf.OpenEphemeralResourceResponse, error) {
	return answer[tf.OpenEphemeralResourceResponse](ctx, r)
}

func (mirror) RenewEphemeralResource(ctx context.Context, r *tf.RenewEphemeralResourceRequest) (*tf.RenewEphemeralResourceResponse, error) {
	return answer[tf.RenewEphemeralResourceResponse](ctx, r)
}

func (mirror) CloseEphemeralResource(ctx context.Context, r *tf.CloseEphemeralResourceRequest) (*tf.CloseEphemeralResourceResponse, error) {
	return answer[tf.CloseEphemeralResourceResponse](ctx, r)
}

func (mirror) ValidateListResourceConfig(
	ctx context.Context, r *tf.ValidateListResourceConfigRequest,
) (*tf.ValidateListResourceConfigResponse, error) {
	return answer[tf.ValidateListResourceConfigResponse](ctx, r)
}

func (mirror) ValidateActionConfig(ctx context.Context, r *tf.ValidateActionConfigRequest) (*tf.ValidateActionConfigResponse, error) {
	return answer[tf.ValidateActionConfigResponse](ctx, r)
}

func (mirror) PlanAction(ctx context.Context, r *tf.PlanActionRequest) (*tf.PlanActionResponse, error) {
	return answer[tf.PlanActionResponse](ctx, r)
}

func (mirror) ListResource(ctx context.Context, r *tf.ListResourceRequest) (*tf.ListResourceServerStream, error) {
	results, err := answer[[]tf.ListResourceResult](ctx, r)
	return &tf.ListResourceServerStream{Results: slices.Values(*results)}, err
}

func (mirror) InvokeAction(ctx context.Context, r *tf.InvokeActionRequest) (*tf.InvokeActionServerStream, error) {
	events, err := answer[[]tf.InvokeActionEvent](ctx, r)
	return &tf.InvokeActionServerStream{Events: slices.Values(*events)}, err
}
