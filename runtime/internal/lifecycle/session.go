// Package lifecycle calls a provider in Terraform's order of work: configure, upgrade, validate, plan, apply, read.
// The plugin and typed Go callers both go through it. It knows nothing of Pulumi's messages.
package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// terraformVersion is what providers are told. Some refuse features to versions older than the feature.
const terraformVersion = "1.14.0"

// Session is one provider with one configuration. It is safe for concurrent use.
type Session struct {
	pkg   *adapter.Package
	hooks link.Hooks

	pool   pool
	live   liveSchema
	leases leases
	// accepted is the configuration that the provider took, which each later process gets too.
	accepted atomic.Pointer[tfprotov6.DynamicValue]

	mu sync.Mutex
	// validated is the last configuration that passed; validating is slow on large SDKv2 providers.
	validated value.Value
	config    value.Value
}

// Start launches the provider in the background. A failure shows in the first call that needs it.
func Start(pkg *adapter.Package, source client.Source, options client.Options, hooks link.Hooks) *Session {
	s := &Session{pkg: pkg, hooks: hooks}
	options.Name = pkg.Provider
	s.pool.launch = func(ctx context.Context) (client.Client, error) { return source(ctx, options) }
	s.pool.prepare = s.prepareProcess
	s.pool.life, s.pool.endLife = context.WithCancel(context.Background())
	s.pool.open = map[*process]bool{}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	s.pool.start(primary, true)
	return s
}

// prepareProcess takes a later process through the calls that the first has had.
func (s *Session) prepareProcess(ctx context.Context, c client.Client, isFirst bool) error {
	if isFirst {
		return s.checkVersion(ctx, c)
	}
	if s.live.reply.Load() != nil {
		if _, err := c.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{}); err != nil {
			return err
		}
	}
	config := s.accepted.Load()
	if config == nil {
		return nil
	}
	if _, err := c.ValidateProviderConfig(ctx, &tfprotov6.ValidateProviderConfigRequest{Config: config}); err != nil {
		return err
	}
	reply, err := c.ConfigureProvider(ctx, configureRequest(config))
	if err != nil {
		return err
	}
	return diag.Report(ctx, reply.Diagnostics, value.Value{}, s.pkg.Config)
}

// Close ends ephemeral resources, and then the provider.
func (s *Session) Close() {
	s.CloseEphemerals()
	s.pool.close()
}

// ErrCancelled is the cause with which to cancel operations that the user has interrupted.
var ErrCancelled = errors.New("the operation was cancelled")

// Hooks returns a resource type's hooks.
func (s *Session) Hooks(r *adapter.Resource) link.ResourceHooks { return s.hooks.Resources[r.Name] }

// Prepare turns inputs into the configuration that Terraform would send, with the maintainer's defaults, and makes
// the checks that Terraform makes itself.
func Prepare(ctx context.Context, inputs value.Value, t *adapter.Type) (value.Value, error) {
	config, err := plan.WithDefaults(inputs, t, os.Getenv)
	diag.From(ctx).Hide(config)
	if err == nil {
		err = plan.CheckConfig(config, t)
	}
	return plan.Complete(config, t), err
}

// PrepareSaved is [Prepare] for inputs that have been validated, perhaps by an earlier release. It makes no checks.
func PrepareSaved(ctx context.Context, inputs value.Value, t *adapter.Type) value.Value {
	config, _ := plan.WithDefaults(inputs, t, os.Getenv) // A default that does not fit is null.
	diag.From(ctx).Hide(config)
	return plan.Complete(config, t)
}

// ValidateConfig checks the provider's own settings, which may hold unknowns, and returns them as it will get them.
func (s *Session) ValidateConfig(ctx context.Context, inputs value.Value) (value.Value, error) {
	t := s.pkg.Config
	inputs, err := plan.WithDefaults(inputs, t, os.Getenv)
	if err == nil && s.hooks.Configure != nil {
		if !inputs.Known() {
			return inputs, nil // The hook may supply what is missing, and cannot run on unknowns.
		}
		diag.From(ctx).Hide(inputs)
		inputs, err = RunHook(ctx, "OnConfigure", s.hooks.Configure, inputs, t)
		if err == nil {
			inputs, err = plan.WithDefaults(inputs, t, os.Getenv) // The hook may have cleared a setting.
		}
	}
	if err != nil {
		return inputs, err
	}
	diag.From(ctx).Hide(inputs)
	config := plan.Complete(inputs, t)
	err = plan.CheckProviderConfig(inputs, t)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || value.Equal(config, s.validated) {
		return config, err
	}
	err = s.matching(ctx, providerConfig, "", t, func() error {
		reply, err := call(ctx, s, client.Client.ValidateProviderConfig, &tfprotov6.ValidateProviderConfigRequest{Config: encode(config, t)})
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

// Configure validates and configures the provider.
func (s *Session) Configure(ctx context.Context, inputs value.Value) error {
	if !inputs.Known() {
		return errors.New("the provider's configuration is not known yet")
	}
	config, err := s.ValidateConfig(ctx, inputs)
	if err != nil {
		return err
	}
	encoded := encode(config, s.pkg.Config)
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

// RunHook runs a maintainer's hook on an object. What was secret stays so.
func RunHook(ctx context.Context, name string, hook link.Edit, v value.Value, t *adapter.Type) (value.Value, error) {
	edited, err := hook(ctx, v)
	if err != nil {
		return v, fmt.Errorf("the package's %s hook: %w", name, err)
	}
	edited = plan.WithSecretsOf(plan.WithSensitive(edited, t), v, t)
	diag.From(ctx).Hide(edited)
	return edited, nil
}

func encode(v value.Value, t *adapter.Type) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: wire.Encode(v, t)}
}

func decode(ctx context.Context, from *tfprotov6.DynamicValue, t *adapter.Type) (v value.Value, err error) {
	switch {
	case from == nil:
	case len(from.MsgPack) == 0 && len(from.JSON) > 0:
		v, err = wire.DecodeJSON(from.JSON, t)
	default:
		v, err = wire.Decode(from.MsgPack, t)
	}
	if err != nil {
		return v, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	diag.From(ctx).Hide(v)
	return v, nil
}

// providerMeta is the null that Terraform sends to a provider that has a provider_meta schema.
func (s *Session) providerMeta() *tfprotov6.DynamicValue {
	if s.pkg.Capabilities&adapter.HasProviderMeta == 0 {
		return nil
	}
	return encode(value.Value{}, &adapter.DynamicType)
}

// errDeferred answers a provider that defers, which it may only do if asked.
var errDeferred = errors.New("the provider put the operation off until more is known, which Pulumi cannot do")
