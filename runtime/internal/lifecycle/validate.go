package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Prepare turns inputs into the configuration that Terraform would send, with the maintainer's defaults, and makes
// the checks that Terraform makes itself.
func Prepare(inputs value.Value, t *adapter.Type) (value.Value, error) {
	config, err := tfconfig.WithDefaults(inputs, t)
	if err == nil {
		err = tfconfig.Check(config, t)
	}
	return tfconfig.Complete(config, t), err
}

// PrepareSaved is [Prepare] for inputs that have been validated, perhaps by an earlier release. It makes no checks.
func PrepareSaved(inputs value.Value, t *adapter.Type) value.Value {
	config, _ := tfconfig.WithDefaults(inputs, t) // A default that does not fit is null.
	return tfconfig.Complete(config, t)
}

// Validate prepares inputs, which may hold unknowns, and has the provider check them. It returns the configuration.
func (s *Session) Validate(ctx context.Context, r *adapter.Resource, inputs value.Value) (value.Value, error) {
	config, err := Prepare(inputs, r.Encoder)
	if err != nil {
		return config, err
	}
	err = s.validate(ctx, r, config)
	if err == nil {
		return config, nil
	}
	typed, guessed := tfconfig.TypeUnknowns(config, value.Value{}, r.Encoder)
	if guessed && s.validate(ctx, r, typed) == nil {
		return config, nil
	}
	return config, err
}

func (s *Session) validate(ctx context.Context, r *adapter.Resource, config value.Value) error {
	return s.matching(ctx, managed, r.Name, r.Encoder, func() error {
		reply, err := query(ctx, s, client.Client.ValidateResourceConfig, &tfprotov6.ValidateResourceConfigRequest{
			TypeName: r.Name, Config: s.encode(config, r.Encoder),
			ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
		})
		if err != nil {
			return err
		}
		return diag.Report(ctx, reply.Diagnostics, config, r.Encoder)
	})
}
