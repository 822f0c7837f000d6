package provider

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Provider is an open, configured provider for generated adapters to call. It is safe for concurrent use.
type Provider interface {
	adapter.Provider
	// Close closes ephemeral resources and ends the provider.
	Close()
}

// Options are for [OpenWith]. The zero Options are those of [Open].
type Options struct {
	// Hooks run as they do in a plugin, all but ID and AutoName.
	Hooks []adapter.Hook
	// OnWarning gets each warning in place of the default logger, with the context of the call. It may be called concurrently.
	OnWarning func(context.Context, Diagnostic)
}

// Open starts a provider and configures it with its generated Config struct. The provider's warnings, the progress
// of actions and, if TF_LOG is set, its logs go to the default [slog.Logger].
func Open(ctx context.Context, source Source, config adapter.Config) (Provider, error) {
	return OpenWith(ctx, source, config, Options{})
}

// OpenWith is [Open] with options.
func OpenWith(ctx context.Context, source Source, config adapter.Config, options Options) (Provider, error) {
	p := &opened{onWarning: options.OnWarning}
	err := adapter.Configure(config, func(pkg *adapter.Package, settings value.Value) error {
		renamed := *pkg
		renamed.Config = types.WithTerraformNames(pkg.Config)
		logs := client.Options{LogLevel: os.Getenv("TF_LOG"), Log: func(line string) { slog.Info(line) }}
		var err error
		if p.session, err = lifecycle.Start(&renamed, client.Source(source), logs, options.Hooks); err != nil {
			return err
		}
		if err = p.session.Configure(p.withSink(ctx), secrets.WithSensitive(settings, renamed.Config)); err != nil {
			p.Close()
		}
		return p.export(err)
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Current returns, inside a hook, the provider that runs it, for generated adapters to call. Those calls run no hooks.
func Current(ctx context.Context) (adapter.Provider, error) {
	session, _ := link.HostOf(ctx).(*lifecycle.Session)
	if session == nil || !session.IsConfigured() {
		return nil, errors.New("only a hook of a resource or data source has a configured provider")
	}
	return &opened{session: session}, nil
}
