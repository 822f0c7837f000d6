// Package lifecycle calls a provider in Terraform's order of work: configure, upgrade, validate, plan, apply, read.
// It runs the maintainer's hooks, hands over timeouts, and marks the secrets of each value that it returns.
//
// It has two callers, the Pulumi server and the typed adapters, and knows nothing of either.
package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// terraformVersion is what providers are told. Some refuse features to versions older than the feature.
const terraformVersion = "1.14.0"

// Session is one provider with one configuration. It is safe for concurrent use.
type Session struct {
	pkg   *adapter.Package
	hooks boundHooks
	// secrets sees each value that goes to the provider, comes from it, or passes through a hook.
	secrets secrets.Keeper

	pool    pool
	live    liveSchema
	leases  leases
	guesses guesses
	// accepted is the configuration that the provider took, which each later process gets too.
	accepted atomic.Pointer[tfprotov6.DynamicValue]

	mu sync.Mutex
	// validated is the last configuration that passed; validating is slow on large SDKv2 providers.
	validated value.Value
	config    value.Value
}

// Start returns a session. The first call that needs the provider launches it, so one that is only asked for a schema starts none.
// The lines that go to options.Log are masked.
func Start(pkg *adapter.Package, source client.Source, options client.Options, hooks []adapter.Hook) (*Session, error) {
	bound, err := bind(pkg, hooks)
	if err != nil {
		return nil, err
	}
	s := &Session{pkg: pkg, hooks: bound}
	if log := options.Log; log != nil {
		options.Log = func(line string) { log(s.Mask(line)) }
	}
	options.Name = pkg.Provider
	s.pool.launch = func(ctx context.Context) (client.Client, error) { return source(ctx, options) }
	s.pool.prepare = s.prepareProcess
	s.pool.life, s.pool.endLife = context.WithCancel(context.Background())
	s.pool.open = map[*process]bool{}
	s.guesses.wasRight = map[string]bool{}
	return s, nil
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

// Mask returns text without any secret that the session has seen. All text that leaves the process goes through it.
func (s *Session) Mask(text string) string { return s.secrets.Mask(text) }

// ExposesMirror reports whether a saved object has a computed copy, in the clear, of what is now a secret input or setting.
func (s *Session) ExposesMirror(r *adapter.Resource, saved, inputs value.Value) bool {
	return s.secrets.ExposesMirror(saved, inputs, r.Encoder)
}

func (s *Session) encode(v value.Value, t *adapter.Type) *tfprotov6.DynamicValue {
	s.secrets.Remember(v)
	return &tfprotov6.DynamicValue{MsgPack: wire.Encode(v, t)}
}

func (s *Session) decode(from *tfprotov6.DynamicValue, t *adapter.Type) (v value.Value, err error) {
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
	s.secrets.Remember(v)
	return v, nil
}

// providerMeta is the null that Terraform sends to a provider that has a provider_meta schema.
func (s *Session) providerMeta() *tfprotov6.DynamicValue {
	if s.pkg.Capabilities&adapter.HasProviderMeta == 0 {
		return nil
	}
	return s.encode(value.Value{}, &adapter.DynamicType)
}

// errDeferred answers a provider that defers, which it may only do if asked.
var errDeferred = errors.New("the provider put the operation off until more is known, which Pulumi cannot do")
