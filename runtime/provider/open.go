package provider

import (
	"context"
	"log/slog"
	"os"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Provider is an open, configured provider for generated adapters to call. It is safe for concurrent use.
type Provider interface {
	adapter.Provider
	// Close closes ephemeral resources and ends the provider.
	Close()
}

type opened struct{ lifecycle.Typed }

func (o opened) Close() { o.Session.Close() }

// Open starts a provider and configures it with its generated Config struct. The provider's warnings, the progress
// of actions and, if TF_LOG is set, its logs go to the default [slog.Logger].
func Open(ctx context.Context, source Source, config adapter.Config) (Provider, error) {
	scope := &diag.Scope{Emit: func(level diag.Level, text string) {
		if level == diag.Warning {
			slog.Warn(text)
		} else {
			slog.Info(text)
		}
	}}
	options := client.Options{LogLevel: os.Getenv("TF_LOG"), Log: func(line string) { scope.Say(diag.Debug, line) }}
	var session *lifecycle.Session
	err := adapter.Configure(config, func(pkg *adapter.Package, settings value.Value) error {
		session = lifecycle.Start(pkg, client.Source(source), options, link.Hooks{})
		return session.Configure(diag.With(ctx, scope), plan.WithSensitive(settings, pkg.Config))
	})
	if err != nil {
		session.Close()
		return nil, scope.MaskError(err)
	}
	return opened{lifecycle.Typed{Session: session, Scope: scope}}, nil
}
