// Package dynamic is the plugin for any provider. From an address or a path it makes, at run time, the tables that
// `tfadapt generate` would have compiled in.
package dynamic

import (
	"cmp"
	"context"
	"fmt"

	"github.com/blang/semver"

	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/internal/parameterize"
)

// Plugin is the executable as it was built and installed.
type Plugin struct {
	// Name and Version are what SDKs ask Pulumi for, and DownloadURL is where Pulumi then finds it.
	Name, Version, DownloadURL string
	// Build differs between executables whose tables may differ.
	Build string
}

// job is the making of one package.
type job struct {
	plugin    Plugin
	parameter *parameter
	provider  located
	// name and version are the package's.
	name, version string
	// isNew says that the parameter was made from arguments just now.
	isNew bool
}

// Load answers the engine's Parameterize call.
func (pl Plugin) Load(ctx context.Context, r parameterize.Request) (result parameterize.Result, err error) {
	j := job{plugin: pl, isNew: len(r.Value) == 0}
	if j.isNew {
		j.parameter, err = pl.parseArgs(r.Args)
	} else {
		j.parameter, err = readParameter(r.Value)
	}
	if err != nil {
		return result, err
	}
	if j.provider, err = j.locate(ctx, r); err != nil {
		return result, err
	}
	if err := j.nameThePackage(r); err != nil {
		return result, err
	}
	made, err := j.cachedOrBuilt(ctx, r.Status)
	if err != nil {
		return result, err
	}
	if pinned := j.parameter.Names; pinned != "" && pinned != made.names && j.provider.isVerified {
		return result, fmt.Errorf("%s %s gives other names here than when its SDK was made, so the program would be misread; "+
			"use the plugin's version that made the SDK, or run `pulumi package add` again", j.name, j.version)
	}
	return parameterize.Result{Package: made.pkg, Binary: j.provider.binary}, nil
}

// nameThePackage keeps the name and version that an SDK has, which the engine insists on.
func (j *job) nameThePackage(r parameterize.Request) error {
	given := cmp.Or(j.parameter.Settings, &settings.Settings{})
	j.name = cmp.Or(r.Name, j.parameter.ProviderName, given.Name, j.provider.name)
	j.version = cmp.Or(r.Version, j.provider.version)
	if _, err := semver.Parse(j.version); err != nil {
		j.version = "0.0.0"
	}
	if err := settings.CheckName(j.name); err != nil && j.isNew {
		return fmt.Errorf("%w; give another with --provider-name", err)
	}
	return nil
}
