package link

import (
	"context"

	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Hooks are a maintainer's callbacks, freed of their struct types, in the order in which they run.
type Hooks struct {
	Configure   []Edit
	Resources   []ResourceHooks
	DataSources []DataSourceHooks
}

// Object is what a hook is given.
type Object struct {
	// Type is Terraform's name for it.
	Type  string
	Value value.Value
	// Index returns the position of an attribute, or -1.
	Index func(attribute string) int
}

// Edit returns a changed copy of an object.
type Edit func(context.Context, Object) (value.Value, error)

// Selector picks Terraform types by name, or else by a pattern for [path.Match].
type Selector struct{ Name, Pattern string }

// Naming is what an automatic name is made from.
type Naming struct {
	Logical  string
	Seed     []byte
	Proposed string
}

// ResourceHooks are callbacks for resources. Each may be nil.
type ResourceHooks struct {
	Selector
	BeforeCheck, AfterRead, AfterApply Edit
	AutoName                           func(context.Context, Naming, Object) (string, error)
	ID                                 func(context.Context, Object) (string, error)
	BeforeUpgrade                      func(ctx context.Context, version int64, json []byte) (int64, []byte, error)
}

// DataSourceHooks are callbacks for data sources. Each may be nil.
type DataSourceHooks struct {
	Selector
	BeforeRead, AfterRead Edit
}

// Host is what runs a hook.
type Host interface {
	// Config returns what the provider was configured with, or null.
	Config() value.Value
	// Serves reports whether the provider is that of a Pulumi package.
	Serves(pkg string) bool
	Log(ctx context.Context, message string, isWarning bool)
}

type hostKey struct{}

// WithHost returns the context for a hook.
func WithHost(ctx context.Context, host Host) context.Context {
	return context.WithValue(ctx, hostKey{}, host)
}

// HostOf returns nil outside a hook.
func HostOf(ctx context.Context) Host {
	host, _ := ctx.Value(hostKey{}).(Host)
	return host
}
