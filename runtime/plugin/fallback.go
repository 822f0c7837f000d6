package plugin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfadapt/tfadapt/internal/providerfile"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/route"
)

type fallback struct {
	openers []route.Opener
	only    func(string) bool
}

// WithFallback links in a second provider of the same package, which serves all that the adapters do not: the resources
// that have not moved from the bridge yet, or hand-written ones. See docs/fallback.md.
//
// newServer is called once, at the engine's first call. It gets the address to send log messages to.
func WithFallback(newServer func(engineAddress string) (pulumirpc.ResourceProviderServer, error)) Option {
	return func(c *config) {
		c.wrap = routed
		c.fallback.openers = append(c.fallback.openers, route.Linked(newServer))
	}
}

// WithFallbackBinary is [WithFallback] for a provider that is a plugin of its own: the one that TFADAPT_<NAME>_FALLBACK
// names, or else the file "fallback" beside this plugin, where `tfadapt package --fallback` puts it.
//
// Any parameters go to its Parameterize call, as the arguments of `pulumi package add` would.
func WithFallbackBinary(parameters ...string) Option {
	return func(c *config) {
		c.wrap = routed
		c.fallback.openers = append(c.fallback.openers, func(engineAddress string) (*route.Fallback, error) {
			path, err := findFallback(c.Package.Name)
			if err != nil {
				return nil, err
			}
			return route.Binary(path, parameters)(engineAddress)
		})
	}
}

// Only has the adapters serve just the Terraform types that serves accepts, and the fallback the rest. It is asked about
// each resource, data source, ephemeral resource, action and provider function, by its Terraform name.
func Only(serves func(terraformType string) bool) Option {
	return func(c *config) {
		c.wrap = routed
		c.fallback.only = serves
	}
}

func routed(own pulumirpc.ResourceProviderServer, c *config) (pulumirpc.ResourceProviderServer, func(), error) {
	switch len(c.fallback.openers) {
	case 0:
		return nil, nil, errors.New("plugin.Only needs a fallback; to leave types out of the package, use `exclude` in tfadapt.yaml")
	case 1:
		s := route.New(own, c.Package, c.fallback.only, c.fallback.openers[0], c.Engine)
		return s, s.Close, nil
	}
	return nil, nil, errors.New("more than one fallback is given; a plugin can have only one")
}

func findFallback(pkg string) (string, error) {
	variable := "TFADAPT_" + providerfile.EnvName(pkg) + "_FALLBACK"
	if path := os.Getenv(variable); path != "" {
		return filepath.Abs(path)
	}
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	path := filepath.Join(filepath.Dir(self), "fallback")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return "", fmt.Errorf("the fallback provider is missing: %w; put it there, or set %s to its path", err, variable)
	}
	return path, nil
}
