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

	// client and startErr are set before started is closed.
	started  chan struct{}
	abort    context.CancelFunc
	client   client.Client
	startErr error

	live   liveSchema
	leases leases
	// calls counts the requests that the provider is working on.
	calls atomic.Int32

	mu sync.Mutex
	// validated is the last configuration that passed; validating is slow on large SDKv2 providers.
	validated value.Value
	config    value.Value
}

// Start launches the provider in the background. A failure shows in the first call that needs it.
func Start(pkg *adapter.Package, source client.Source, options client.Options, hooks link.Hooks) *Session {
	ctx, abort := context.WithCancel(context.Background())
	s := &Session{pkg: pkg, hooks: hooks, started: make(chan struct{}), abort: abort}
	options.Name = pkg.Provider
	go func() {
		defer close(s.started)
		if s.client, s.startErr = source(ctx, options); s.startErr == nil {
			s.startErr = s.greet(ctx)
		}
	}()
	return s
}

// Close ends ephemeral resources, and then the provider.
func (s *Session) Close() {
	s.CloseEphemerals()
	s.abort()
	if <-s.started; s.client != nil {
		s.client.Close()
	}
}

// ErrStopped is the cause with which to cancel operations after Stop. An apply then still waits for its reply.
var ErrStopped = errors.New("the operation was cancelled")

// Stop asks the provider to cut short all that it is doing.
func (s *Session) Stop(ctx context.Context) error {
	if s.calls.Load() == 0 {
		return nil
	}
	reply, err := s.client.StopProvider(ctx, &tfprotov6.StopProviderRequest{})
	if err == nil && reply.Error != "" {
		return errors.New(reply.Error)
	}
	return err
}

// call makes one request once the provider is up.
func call[Request, Reply any](
	ctx context.Context, s *Session, method func(client.Client, context.Context, *Request) (*Reply, error), request *Request,
) (*Reply, error) {
	select {
	case <-s.started:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if s.startErr != nil {
		return nil, s.startErr
	}
	s.calls.Add(1)
	defer s.calls.Add(-1)
	return method(s.client, ctx, request)
}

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
	}
	if err != nil {
		return inputs, err
	}
	config, err := Prepare(ctx, inputs, t)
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
	reply, err := call(ctx, s, client.Client.ConfigureProvider, &tfprotov6.ConfigureProviderRequest{
		TerraformVersion: terraformVersion, Config: encode(config, s.pkg.Config),
		ClientCapabilities: &tfprotov6.ConfigureProviderClientCapabilities{},
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.config = config
	return diag.Report(ctx, reply.Diagnostics, config, s.pkg.Config)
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
