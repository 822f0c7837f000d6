package harness

import (
	"path/filepath"
	"testing"

	"github.com/tfadapt/tfadapt/examples/internal/tools"
)

// DynamicBridge returns the path of the real dynamic bridge, at the version that examples/peer pins.
// Its parameter is the path of a provider's binary, which must be named terraform-provider-NAME.
func DynamicBridge(t testing.TB) string {
	t.Helper()
	const name = "pulumi-resource-terraform-provider"
	dir := cached(t, name, nil, func(dir string) error {
		return goBuild(filepath.Join(tools.Root(), "examples", "peer"), filepath.Join(dir, name), "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic")
	})
	return filepath.Join(dir, name)
}

// Bridged returns the example provider under the real static bridge, set to use this folder.
// examples/peer/depot has its schema, metadata and mapping.
func (d *Depot) Bridged() Plugin {
	d.t.Helper()
	return Plugin{Name: "depot", Path: Build(d.t, "examples/peer/cmd/pulumi-resource-depot")}.With("DEPOT_DIRECTORY=" + d.Dir)
}
