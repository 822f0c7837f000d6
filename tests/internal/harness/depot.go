package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// DepotBinary returns the path of a release of the example provider: 1, 2 or 3.
func DepotBinary(t testing.TB, release int) string {
	t.Helper()
	return Build(t, "tests/depot/cmd/terraform-provider-depot", fmt.Sprintf("-ldflags=-s -w -X main.release=%d", release))
}

// Depot is a folder for the example provider, with its journal turned on.
type Depot struct {
	Dir string

	t testing.TB
}

// NewDepot makes an empty depot.
func NewDepot(t testing.TB) *Depot {
	t.Helper()
	d := &Depot{t: t, Dir: t.TempDir()}
	WriteFile(t, filepath.Join(d.Dir, "journal"), "")
	return d
}

// Linked returns the plugin of tests/depot, which has the provider linked in, set to use this folder.
func (d *Depot) Linked(buildFlags ...string) Plugin {
	d.t.Helper()
	path := Build(d.t, "tests/depot/cmd/pulumi-resource-depot", buildFlags...)
	return Plugin{Name: "depot", Path: path}.With("DEPOT_DIRECTORY=" + d.Dir)
}

// Release returns a plugin made by plain `tfadapt init` from a release's binary, set to use this folder.
func (d *Depot) Release(release int) Plugin {
	d.t.Helper()
	return Generate(d.t, Spec{Name: "depot", Binary: DepotBinary(d.t, release)}).With("DEPOT_DIRECTORY=" + d.Dir)
}

// Drill makes an operation go wrong from now on. An empty mishap ends the drill.
func (d *Depot) Drill(operation, mishap string) {
	d.t.Helper()
	WriteFile(d.t, filepath.Join(d.Dir, "drills", operation), mishap)
}

// DrillObject is like [Depot.Drill] for the one object of that name. It wins over a drill for all, from which
// the mishap "none" spares the object.
func (d *Depot) DrillObject(operation, name, mishap string) {
	d.t.Helper()
	d.Drill(operation+"-"+name, mishap)
}

// Await waits until the journal has a line that begins with prefix, and returns the rest of the first.
func (d *Depot) Await(prefix string) string {
	d.t.Helper()
	Eventually(d.t, "the journal to show "+prefix, func() bool { return len(d.Journal(prefix)) > 0 })
	return d.Journal(prefix)[0]
}

// Journal returns the rest of each line of the journal that begins with prefix.
func (d *Depot) Journal(prefix string) (entries []string) {
	d.t.Helper()
	for line := range strings.Lines(ReadFile(d.t, filepath.Join(d.Dir, "journal"))) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			entries = append(entries, strings.TrimSpace(rest))
		}
	}
	return entries
}

// Path returns the file that holds an object.
func (d *Depot) Path(kind, name string) string { return filepath.Join(d.Dir, kind, name+".json") }

// Names returns the names of the objects of a kind, sorted.
func (d *Depot) Names(kind string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(d.Dir, kind)) // The folder comes with the first object.
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".json"))
	}
	return names
}

// Tamper changes an object behind Pulumi's back, by replacing text in its file.
func (d *Depot) Tamper(kind, name, old, text string) {
	d.t.Helper()
	stored := ReadFile(d.t, d.Path(kind, name))
	if !strings.Contains(stored, old) {
		d.t.Fatalf("the %s %s has no %s: %s", kind, name, old, stored)
	}
	WriteFile(d.t, d.Path(kind, name), strings.Replace(stored, old, text, 1))
}
