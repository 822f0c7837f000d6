// Package plugin serves generated adapters as a Pulumi resource provider.
//
//	func main() { plugin.Main(&generated.Package) }
package plugin

import (
	"cmp"
	"context"
	"io"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/server"
	"github.com/tfadapt/tfadapt/runtime/provider"
)

// Option changes how [Main] serves a package.
type Option func(*config)

type config struct {
	server.Options
	fallback fallback
	// wrap, if set, puts another server in front of the package's own. The function that it returns ends that.
	wrap func(own pulumirpc.ResourceProviderServer, c *config) (pulumirpc.ResourceProviderServer, func(), error)
}

// WithProvider says where the Terraform provider is. Without it, the provider is the binary that
// TFADAPT_<NAME>_BINARY names, or else terraform-provider-<name>, with or without a version, beside the plugin.
func WithProvider(source provider.Source) Option {
	return func(c *config) { c.Source = client.Source(source) }
}

// WithHooks adds the maintainer's hooks.
func WithHooks(hooks ...adapter.Hook) Option {
	return func(c *config) { c.Hooks = append(c.Hooks, hooks...) }
}

// WithVersion sets the plugin's version in place of the one in tfadapt.yaml. An empty version is ignored, so that
// a variable for the linker to set can be passed as it is.
func WithVersion(version string) Option {
	return func(c *config) { c.Version = version }
}

func newConfig(pkg *adapter.Package, options []Option) *config {
	c := &config{Options: server.Options{Package: pkg, Source: client.Discover}}
	for _, option := range options {
		option(c)
	}
	return c
}

// Main serves a package until the engine is done with it. It does not return.
func Main(pkg *adapter.Package, options ...Option) {
	c := newConfig(pkg, options)
	program{name: pkg.Name, version: cmp.Or(c.Version, pkg.Version), serve: c.serve}.main()
}

// NewServer returns what [Main] would serve, for calls from this process, and a function that ends it. Warnings go to logs.
func NewServer(pkg *adapter.Package, logs io.Writer, options ...Option) (_ pulumirpc.ResourceProviderServer, end func(), _ error) {
	return newConfig(pkg, options).open(server.Options{Logs: logs})
}

func (c *config) serve(ctx context.Context, o server.Options) error {
	s, end, err := c.open(o)
	if err != nil {
		return err
	}
	defer end()
	return serve(ctx, s)
}

func (c *config) open(o server.Options) (_ pulumirpc.ResourceProviderServer, end func(), _ error) {
	o.Package = c.Package
	o.Source = c.Source
	o.Hooks = c.Hooks
	o.Version = c.Version
	c.Options = o
	own, err := server.New(o)
	if err != nil {
		return nil, nil, err
	}
	if c.wrap == nil {
		return own, own.Close, nil
	}
	wrapped, unwrap, err := c.wrap(own, c)
	if err != nil {
		own.Close()
		return nil, nil, err
	}
	return wrapped, func() {
		unwrap()
		own.Close()
	}, nil
}
