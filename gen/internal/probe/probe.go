// Package probe takes a dump from a provider's binary.
package probe

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/runtime/provider"
)

// Options say how a dump is taken.
type Options struct {
	Binary string
	// Linked stands in for Binary. It names a Go function that returns the provider's server: PACKAGE.FUNC.
	Linked string
	// Version is the provider's release, if the binary's name does not state it.
	Version        string
	NoDescriptions bool
	// KeepEnv names environment variables for the provider to see.
	KeepEnv []string
}

// basicEnv is what a program needs to start. The rest is withheld, because SDKv2 reports a required attribute as
// optional when a variable gives it a default, and two maintainers would then get different dumps.
var basicEnv = []string{"PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "SYSTEMROOT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"}

// Dump runs the binary and returns its schemas. Source is its address if the binary's path shows that, or else name.
func Dump(ctx context.Context, o Options, name string) (*dump.Provider, error) {
	if o.Linked != "" {
		return dumpLinked(ctx, o, name)
	}
	env := []string{}
	for _, key := range slices.Concat(basicEnv, o.KeepEnv) {
		if value, ok := os.LookupEnv(key); ok {
			env = append(env, key+"="+value)
		}
	}
	described, err := provider.Describe(ctx, provider.Binary(o.Binary), env)
	if err != nil {
		return nil, err
	}
	p := convert(described)
	p.Source = name
	if full, err := filepath.Abs(o.Binary); err == nil {
		if m := installed.FindStringSubmatch(filepath.ToSlash(full)); m != nil && m[2] == name {
			p.Source = m[1]
		}
	}
	p.Extra.ProviderVersion = cmp.Or(strings.TrimPrefix(o.Version, "v"), described.Version)
	if o.NoDescriptions {
		p.StripDescriptions()
	}
	return p, nil
}

// installed is where Terraform and OpenTofu keep a binary: HOST/NAMESPACE/NAME/VERSION/OS_ARCH/FILE.
var installed = regexp.MustCompile(`/([^/]+\.[^/]+/[^/]+/([^/]+))/\d[^/]*/[a-z]+_[a-z0-9]+/[^/]+$`)
