// Command pulumi-resource-tfadapt is the Pulumi plugin for any Terraform provider. See docs/any-provider.md.
package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/cache"
	"github.com/tfadapt/tfadapt/gen/internal/dynamic"
	"github.com/tfadapt/tfadapt/internal/parameterize"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

// The linker sets these for a release.
var version, downloadURL string

func main() {
	p, err := identify()
	if err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-tfadapt:", err)
		os.Exit(1)
	}
	plugin.MainParameterized(parameterize.Plugin{
		Name: p.Name, Version: p.Version, Description: "Use any Terraform provider with Pulumi.", Load: p.Load,
	})
}

func identify() (dynamic.Plugin, error) {
	p := dynamic.Plugin{Name: "tfadapt", Version: cmp.Or(version, "0.0.0-dev"), DownloadURL: downloadURL, Build: version}
	// This is the name that it was started by, which may be a link's.
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "pulumi-resource-"+dynamic.BridgeName {
		p.Name = dynamic.BridgeName
		p.DownloadURL = ""
		// Pulumi warns of a plugin that is older than the version that it was installed as.
		if installed, ok := strings.CutPrefix(filepath.Base(filepath.Dir(os.Args[0])), "resource-"+dynamic.BridgeName+"-v"); ok {
			p.Version = installed
		}
	}
	if version != "" {
		return p, nil
	}
	self, err := os.Executable()
	if err != nil {
		return p, err
	}
	p.Build, err = cache.Stamp(self)
	return p, err
}
