package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// DynamicBridge returns the path of the real dynamic bridge, at the version that tests/peer pins.
// Its parameter comes from [ForBridge]. Any flags go to the go command.
func DynamicBridge(t testing.TB, flags ...string) string {
	t.Helper()
	const name = "pulumi-resource-terraform-provider"
	dir := cached(t, name, flags, func(dir string) error {
		return goBuild(filepath.Join(tools.Root(), "tests", "peer"), filepath.Join(dir, name),
			append(flags, "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic")...)
	})
	return filepath.Join(dir, name)
}

// ForBridge returns a provider's binary under a file name with no version, from which the dynamic bridge takes the
// package's name.
func ForBridge(t testing.TB, name string) string {
	t.Helper()
	binary, file := Provider(t, name, ""), "terraform-provider-"+name
	dir := cached(t, file, []string{binary}, func(dir string) error {
		return cmp.Or(os.RemoveAll(dir), os.MkdirAll(dir, 0o755), os.Symlink(binary, filepath.Join(dir, file)))
	})
	return filepath.Join(dir, file)
}

// Bridged returns the example provider under the real static bridge, set to use this folder.
// tests/peer/depot has its schema, metadata and mapping.
func (d *Depot) Bridged() Plugin {
	d.t.Helper()
	return Plugin{Name: "depot", Path: Build(d.t, "tests/peer/cmd/pulumi-resource-depot")}.With("DEPOT_DIRECTORY=" + d.Dir)
}
