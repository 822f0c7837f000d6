// Package client reaches a Terraform provider: as a child process, as one already running, or linked in.
package client

import (
	"context"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// Client is the part of protocol 6 that the runtime speaks, whichever protocol the provider does.
// It is safe for concurrent use. A reply is nil only with an error.
// A call that the provider does not implement fails with [errors.ErrUnsupported].
type Client interface {
	GetProviderSchema(context.Context, *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error)
	GetResourceIdentitySchemas(context.Context, *tf.GetResourceIdentitySchemasRequest) (*tf.GetResourceIdentitySchemasResponse, error)
	ValidateProviderConfig(context.Context, *tf.ValidateProviderConfigRequest) (*tf.ValidateProviderConfigResponse, error)
	ConfigureProvider(context.Context, *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error)
	StopProvider(context.Context, *tf.StopProviderRequest) (*tf.StopProviderResponse, error)

	ValidateResourceConfig(context.Context, *tf.ValidateResourceConfigRequest) (*tf.ValidateResourceConfigResponse, error)
	UpgradeResourceState(context.Context, *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error)
	UpgradeResourceIdentity(context.Context, *tf.UpgradeResourceIdentityRequest) (*tf.UpgradeResourceIdentityResponse, error)
	MoveResourceState(context.Context, *tf.MoveResourceStateRequest) (*tf.MoveResourceStateResponse, error)
	ReadResource(context.Context, *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error)
	PlanResourceChange(context.Context, *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error)
	ApplyResourceChange(context.Context, *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error)
	ImportResourceState(context.Context, *tf.ImportResourceStateRequest) (*tf.ImportResourceStateResponse, error)

	ValidateDataResourceConfig(context.Context, *tf.ValidateDataResourceConfigRequest) (*tf.ValidateDataResourceConfigResponse, error)
	ReadDataSource(context.Context, *tf.ReadDataSourceRequest) (*tf.ReadDataSourceResponse, error)
	CallFunction(context.Context, *tf.CallFunctionRequest) (*tf.CallFunctionResponse, error)

	ValidateEphemeralResourceConfig(
		context.Context, *tf.ValidateEphemeralResourceConfigRequest,
	) (*tf.ValidateEphemeralResourceConfigResponse, error)
	OpenEphemeralResource(context.Context, *tf.OpenEphemeralResourceRequest) (*tf.OpenEphemeralResourceResponse, error)
	RenewEphemeralResource(context.Context, *tf.RenewEphemeralResourceRequest) (*tf.RenewEphemeralResourceResponse, error)
	CloseEphemeralResource(context.Context, *tf.CloseEphemeralResourceRequest) (*tf.CloseEphemeralResourceResponse, error)

	ValidateListResourceConfig(context.Context, *tf.ValidateListResourceConfigRequest) (*tf.ValidateListResourceConfigResponse, error)
	// ListResource and InvokeAction report a broken stream as a last event with an error diagnostic.
	ListResource(context.Context, *tf.ListResourceRequest) (*tf.ListResourceServerStream, error)
	ValidateActionConfig(context.Context, *tf.ValidateActionConfigRequest) (*tf.ValidateActionConfigResponse, error)
	PlanAction(context.Context, *tf.PlanActionRequest) (*tf.PlanActionResponse, error)
	InvokeAction(context.Context, *tf.InvokeActionRequest) (*tf.InvokeActionServerStream, error)

	// Info says what is at the other end.
	Info() Info
	// Close ends a child process and waits for it. It may be called more than once.
	Close()
}

// Info describes a provider for messages and dumps.
type Info struct {
	// Origin is the binary's path, or a few words for a provider that is linked or was running already.
	Origin string
	// Version is the release that the binary's file name states, without the "v", or empty.
	Version string
	// Protocol is 5 or 6.
	Protocol int
}

// Source starts or reaches a provider.
type Source func(context.Context, Options) (Client, error)

// Options are what every Source is told.
type Options struct {
	// Name is the Terraform provider's name, such as "random". It may be empty for a binary given by path.
	Name string
	// Package is the Pulumi package's name, the NAME of TFADAPT_<NAME>_BINARY. It is empty outside a plugin.
	Package string
	// Env is a child process's environment. Nil means this process's.
	Env []string
	// LogLevel is as TF_LOG. Empty turns the provider's logging off.
	LogLevel string
	// Log gets each line that the provider logs or prints while LogLevel is set.
	Log func(line string)
}
