package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// ValidateConfig checks the provider's own settings, which may hold unknowns, and returns them as it will get them.
func (s *Session) ValidateConfig(ctx context.Context, inputs value.Value) (value.Value, error) {
	t := s.pkg.Config
	inputs, err := tfconfig.WithDefaults(inputs, t)
	if err != nil {
		return inputs, err
	}
	if len(s.hooks.Configure) > 0 {
		if !inputs.Known() {
			return inputs, nil // The hook may supply what is missing, and cannot run on unknowns.
		}
		if inputs, err = s.onConfigure(ctx, inputs); err != nil {
			return inputs, err
		}
	}
	config := tfconfig.Complete(inputs, t)
	err = tfconfig.CheckProvider(inputs, t)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || value.Equal(config, s.validated) {
		return config, err
	}
	err = s.matching(ctx, providerConfig, "", t, func() error {
		reply, err := call(ctx, s, client.Client.ValidateProviderConfig, &tfprotov6.ValidateProviderConfigRequest{Config: s.encode(config, t)})
		if err != nil {
			return err
		}
		return diag.Report(ctx, reply.Diagnostics, config, t)
	})
	if err == nil {
		s.validated = config
	}
	return config, err
}

func (s *Session) onConfigure(ctx context.Context, inputs value.Value) (value.Value, error) {
	edited, err := s.runEdits(ctx, "OnConfigure", s.hooks.Configure, hooked{s.pkg.Provider, s.pkg.Config}, inputs)
	if err != nil {
		return inputs, err
	}
	return tfconfig.WithDefaults(edited, s.pkg.Config) // The hook may have cleared a setting.
}

// Configure validates and configures the provider.
func (s *Session) Configure(ctx context.Context, inputs value.Value) error {
	if !inputs.Known() {
		return errors.New("the provider's configuration is not known yet")
	}
	config, err := s.ValidateConfig(ctx, inputs)
	if err != nil {
		return err
	}
	s.secrets.Configure(config)
	encoded := s.encode(config, s.pkg.Config)
	reply, err := call(ctx, s, client.Client.ConfigureProvider, configureRequest(encoded))
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.config = config
	s.mu.Unlock()
	if err := diag.Report(ctx, reply.Diagnostics, config, s.pkg.Config); err != nil {
		return err
	}
	s.accepted.Store(encoded)
	return nil
}

func configureRequest(config *tfprotov6.DynamicValue) *tfprotov6.ConfigureProviderRequest {
	return &tfprotov6.ConfigureProviderRequest{
		TerraformVersion: terraformVersion, Config: config, ClientCapabilities: &tfprotov6.ConfigureProviderClientCapabilities{},
	}
}

// Config returns what the provider was configured with, or null.
func (s *Session) Config() value.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.config
}
