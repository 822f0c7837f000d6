package planted

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

var plant = flag.Bool("plant", false, "build the plugins with each fault, and run the oracles")

const (
	stacks   = "stacks"
	requests = "differential"
)

// fault replaces text in a file under runtime/internal. oracle is the one that must catch it.
type fault struct{ name, oracle, file, old, planted string }

var faults = []fault{
	{
		"a trial is answered as a real diff", stacks, "pulumi/server/diff.go",
		"case len(tried) > 0:", "case false:",
	},
	{
		"a trial never finds evidence", stacks, "pulumi/server/trial.go",
		"case len(changing) > 0:", "case false:",
	},
	{
		"a kept dependent is not read", stacks, "pulumi/server/deployment.go",
		"h.spared = true", "h.spared = false",
	},
	{
		"a failed create returns no state", stacks, "pulumi/server/apply.go",
		"if created.Value.IsNull() {", "if failed != nil {",
	},
	{
		"a failed update is reported as done", stacks, "pulumi/server/apply.go",
		"\tstatus := c.prior.Status", "\tfailed = nil\n\tstatus := c.prior.Status",
	},
	{
		"a deadline abandons the apply", stacks, "lifecycle/apply.go",
		"c.ApplyResourceChange(context.WithoutCancel(ctx), request)", "c.ApplyResourceChange(ctx, request)",
	},
	{
		"a refresh withholds an ID", stacks, "pulumi/server/id.go",
		"case !hasNone && !idChanged:\n\t\treturn savedID", "case !hasNone && !idChanged:\n\t\treturn state.NoID",
	},
	{
		"an error is not masked", stacks, "pulumi/server/failure.go",
		"text = s.session.Mask(text)", "",
	},
	{
		"private bytes are not saved", requests, "pulumi/state/save.go",
		"metaOf(r.Version, object.Private)", "metaOf(r.Version, nil)",
	},
	{
		"every diff is an update", requests, "pulumi/server/diff.go",
		"case c.hasStaleOutputs():", "case true:",
	},
	{
		"sets are sent in another order", requests, "value/set.go",
		"return strings.Compare(a.Text, b.Text)", "return strings.Compare(b.Text, a.Text)",
	},
	{
		"the identity is not sent", requests, "lifecycle/identity.go",
		"if r.Identity == nil || identity.IsNull() {", "if true {",
	},
}

// source returns the path of the fault's file, and its text with the fault.
func (f fault) source(t *testing.T) (path, text string) {
	t.Helper()
	path = filepath.Join(tools.Root(), "runtime", "internal", f.file)
	text = h.ReadFile(t, path)
	if count := strings.Count(text, f.old); count != 1 {
		t.Fatalf("%s has %q %d times, want once", f.file, f.old, count)
	}
	return path, strings.Replace(text, f.old, f.planted, 1)
}

// finding matches the first complaint of an oracle, and not a failure to build.
var finding = regexp.MustCompile(`(?m)^ {8}\w+_test\.go:\d+: .{0,200}`)

// Without -plant, this only checks that each fault still fits the source.
func TestOraclesCatchPlantedFaults(t *testing.T) {
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			path, text := f.source(t)
			if !*plant {
				return
			}
			faulty, overlay := filepath.Join(t.TempDir(), "faulty.go"), filepath.Join(t.TempDir(), "overlay.json")
			h.WriteFile(t, faulty, text)
			h.WriteFile(t, overlay, h.JSON(h.Props{"Replace": h.Props{path: faulty}}))
			_, err := tools.Run(tools.Root(), "go", "build", "-overlay", overlay, "./runtime/...")
			h.Must(t, err)

			cmd := exec.CommandContext(t.Context(), "go", "test", "-count=1", "-failfast", "-run", "^TestRandom", "../"+f.oracle)
			cmd.Env = append(os.Environ(), h.OverlayVariable+"="+overlay)
			output, err := cmd.CombinedOutput()
			if err == nil {
				t.Fatalf("%s does not catch it", f.oracle)
			}
			t.Logf("%s: %s", f.oracle, strings.TrimSpace(string(finding.Find(output))))
		})
	}
}
