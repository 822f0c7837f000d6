package adapter

import (
	"context"

	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Hook is a maintainer's code for the plugin, or an open provider, to run. [On] and [OnConfigure] make them.
type Hook func(*link.Hooks)

// Hooks are the callbacks for the resource whose generated struct is T. Any may be nil. They run concurrently.
type Hooks[T any] struct {
	// BeforeCheck may change the program's inputs, which hold unknowns in a preview. Its changes are saved.
	BeforeCheck func(ctx context.Context, inputs *T) error
	// ID returns the Pulumi ID of an object that was created or read. Only a plugin calls it.
	ID func(ctx context.Context, state *T) (string, error)
	// AfterRead may change what a refresh, import or get has read.
	AfterRead func(ctx context.Context, state *T) error
	// BeforeUpgrade may change saved state before the provider sees it, which it does on every load.
	BeforeUpgrade func(ctx context.Context, raw *RawState) error
}

// RawState is saved state as the provider wrote it.
type RawState struct {
	// Version is the schema version that JSON follows.
	Version int64
	// JSON holds secrets in the clear.
	JSON []byte
}

// On binds hooks to their resource.
func On[T any, P interface {
	Struct[T]
	TFResource() *Resource
}](hooks Hooks[T]) Hook {
	bound := link.ResourceHooks{BeforeCheck: edit[T, P](hooks.BeforeCheck), AfterRead: edit[T, P](hooks.AfterRead)}
	if hooks.ID != nil {
		bound.ID = func(ctx context.Context, v value.Value) (string, error) {
			var state T
			unpack(P(&state), v)
			return hooks.ID(ctx, &state)
		}
	}
	if hooks.BeforeUpgrade != nil {
		bound.BeforeUpgrade = func(ctx context.Context, version int64, json []byte) (int64, []byte, error) {
			raw := RawState{Version: version, JSON: json}
			err := hooks.BeforeUpgrade(ctx, &raw)
			return raw.Version, raw.JSON, err
		}
	}
	return func(all *link.Hooks) {
		name := P(nil).TFResource().Name
		if _, taken := all.Resources[name]; taken {
			all.Twice = append(all.Twice, name)
		}
		all.Resources[name] = bound
	}
}

// Config is a pointer to a provider's generated configuration struct.
type Config interface {
	Fielder
	TFPackage() *Package
}

// OnConfigure makes a hook that may change the provider's configuration before the provider sees it.
// Its changes are not saved.
func OnConfigure[T any, P interface {
	*T
	Config
}](hook func(ctx context.Context, config *T) error) Hook {
	return func(all *link.Hooks) {
		if all.Configure != nil {
			all.Twice = append(all.Twice, "the provider's configuration")
		}
		all.Configure = edit[T, P](hook)
	}
}

// Configure is only for package provider. It hands a typed configuration to open.
func Configure(config Config, open func(*Package, value.Value) error) error {
	return open(config.TFPackage(), pack(config))
}

func edit[T any, P Struct[T]](hook func(context.Context, *T) error) link.Edit {
	if hook == nil {
		return nil
	}
	return func(ctx context.Context, v value.Value) (value.Value, error) {
		var typed T
		unpack(P(&typed), v)
		err := hook(ctx, &typed)
		return pack(P(&typed)), err
	}
}
