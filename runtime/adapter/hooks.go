package adapter

import (
	"context"

	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Hook is a maintainer's code for the plugin, or an open provider, to run. [On] and the other functions of that prefix make
// them. Several for one resource run in the order in which they are given, each on the result of the last.
type Hook func(*link.Hooks)

// Hooks are the callbacks for resources whose values are T: a generated struct, or [Untyped]. Any may be nil. They run
// concurrently for different objects.
type Hooks[T any] struct {
	// BeforeCheck may change the program's inputs, which hold unknowns in a preview. Its changes are saved.
	BeforeCheck func(ctx context.Context, inputs *T) error
	// ID returns the Pulumi ID of an object that was created or read. Only a plugin calls it.
	ID func(ctx context.Context, state *T) (string, error)
	// AfterRead may change what a refresh, import or get has read.
	AfterRead func(ctx context.Context, state *T) error
	// BeforeUpgrade may change saved state before the provider sees it, which it does on every load.
	BeforeUpgrade func(ctx context.Context, raw *RawState) error
	// AutoName returns the name for a new object that the program gives none, or "" to leave it without. Only a plugin calls it.
	AutoName func(ctx context.Context, naming Naming, inputs *T) (string, error)
	// AfterApply may change what a create or update has returned. If it fails, the object is saved as the provider gave it.
	AfterApply func(ctx context.Context, state *T) error
}

// Naming is what an automatic name is made from.
type Naming struct {
	// Logical is the resource's name in the program.
	Logical string
	// Seed is the only source of chance that a name may have. It is another for the new object of a replacement.
	Seed []byte
	// Proposed is the name that the settings, the stack's configuration and earlier hooks give.
	Proposed string
}

// RawState is saved state as the provider wrote it.
type RawState struct {
	// Version is the schema version that JSON follows.
	Version int64
	// JSON holds secrets in the clear.
	JSON []byte
}

// DataSourceHooks are the callbacks for data sources whose values are T: a generated struct, or [Untyped]. Any may be nil.
type DataSourceHooks[T any] struct {
	// BeforeRead may change the arguments before they are validated.
	BeforeRead func(ctx context.Context, args *T) error
	// AfterRead may change the result.
	AfterRead func(ctx context.Context, result *T) error
}

// On binds hooks to their resource.
func On[T any, P interface {
	Struct[T]
	TFResource() *Resource
}](hooks Hooks[T]) Hook {
	return structView[T, P]().onResources(link.Selector{Name: P(nil).TFResource().Name}, hooks)
}

// OnResources binds hooks to each resource whose Terraform name fits a pattern, such as "*" or "aws_iam_*".
func OnResources(pattern string, hooks Hooks[Untyped]) Hook {
	return untypedView().onResources(link.Selector{Pattern: pattern}, hooks)
}

// OnDataSource binds hooks to their data source.
func OnDataSource[T any, P interface {
	Struct[T]
	TFDataSource() *Function
}](hooks DataSourceHooks[T]) Hook {
	return structView[T, P]().onDataSources(link.Selector{Name: P(nil).TFDataSource().Name}, hooks)
}

// OnDataSources binds hooks to each data source whose Terraform name fits a pattern.
func OnDataSources(pattern string, hooks DataSourceHooks[Untyped]) Hook {
	return untypedView().onDataSources(link.Selector{Pattern: pattern}, hooks)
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
		if hook != nil {
			all.Configure = append(all.Configure, structView[T, P]().edit(hook))
		}
	}
}

// Configure is only for package provider. It hands a typed configuration to open.
func Configure(config Config, open func(*Package, value.Value) error) error {
	return open(config.TFPackage(), pack(config))
}

// ReadConfig fills config, inside a hook, with the settings that the provider has. It reports false if there are none yet.
func ReadConfig(ctx context.Context, config Config) bool {
	host := link.HostOf(ctx)
	if host == nil || !host.Serves(config.TFPackage().Name) || host.Config().IsNull() {
		return false
	}
	unpack(config, host.Config())
	return true
}

// Log shows the user a message from inside a hook. Secrets in it are masked.
func Log(ctx context.Context, message string) {
	if host := link.HostOf(ctx); host != nil {
		host.Log(ctx, message, false)
	}
}

// Warn is [Log] for a warning.
func Warn(ctx context.Context, message string) {
	if host := link.HostOf(ctx); host != nil {
		host.Log(ctx, message, true)
	}
}
