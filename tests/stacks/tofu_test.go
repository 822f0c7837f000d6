package stacks

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/stacks/provider"
	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// tofu is a working directory of the real OpenTofu.
type tofu struct {
	site
	servers *servers
	path    string
	dir     string
	env     []string
}

func newTofu(t *testing.T, shared *servers) *tofu {
	return &tofu{site: newSite(t), servers: shared, path: shared.binaries.tofu, dir: t.TempDir(), env: append(harness.Env(t), frugalEnv...)}
}

func (o *tofu) up(r run) outcome {
	harness.WriteFile(o.t, filepath.Join(o.dir, "main.tf"), o.configuration(r))
	args := []string{"-auto-approve", "-backup=-"}
	for _, label := range r.targets {
		args = append(args, "-target="+address(r.program.find(label)))
	}
	if r.replace != "" {
		args = append(args, "-replace="+address(r.program.find(r.replace)))
	}
	o.arm(r.faults)
	output, err := o.command("apply", args...)
	result := outcome{succeeded: err == nil, world: o.load()}
	if _, errors, found := strings.Cut(output, "Error: "); found {
		result.diagnostics = errors
	}
	if err != nil && !strings.Contains(output, "Plan: ") {
		o.t.Fatalf("OpenTofu cannot plan: %v\n%s\n%v", err, output, r.program)
	}
	return result
}

func (o *tofu) taint(d *declaration) {
	output, err := o.command("taint", address(d))
	if err != nil {
		o.t.Fatalf("tofu taint: %v\n%s", err, output)
	}
}

func (o *tofu) command(name string, args ...string) (string, error) {
	var output bytes.Buffer
	cmd := exec.CommandContext(o.t.Context(), o.path, append([]string{name, "-lock=false", "-no-color"}, args...)...)
	cmd.Dir = o.dir
	cmd.Env = append(slices.Clone(o.env), o.servers.reattach())
	cmd.Stdout = &output
	cmd.Stderr = &output
	harness.Must(o.t, cmd.Start())

	var err error
	done := make(chan struct{})
	go func() {
		err = cmd.Wait()
		close(done)
	}()
	o.await(done, func() { harness.Must(o.t, cmd.Process.Signal(os.Interrupt)) })
	return output.String(), err
}

func address(d *declaration) string { return d.kind.Name() + "." + d.label }

func (o *tofu) configuration(r run) string {
	var text strings.Builder
	text.WriteString("terraform {\nrequired_providers {\n")
	for _, name := range providerNames {
		fmt.Fprintf(&text, "%s = { source = %q }\n", name, provider.Address(name))
	}
	text.WriteString("}\n}\n")
	for _, name := range providerNames {
		fmt.Fprintf(&text, "provider %q { world = %q }\n", name, o.world)
	}
	for _, d := range r.program {
		text.WriteString(resourceBlock(d, r))
	}
	for label, id := range r.imports {
		fmt.Fprintf(&text, "import {\nto = %s\nid = %q\n}\n", address(r.program.find(label)), id)
	}
	return text.String()
}

func resourceBlock(d *declaration, r run) string {
	var body, rule strings.Builder
	for _, attribute := range slices.Sorted(maps.Keys(d.inputs)) {
		input := d.inputs[attribute]
		text := input.text
		if input.label != "" {
			text = fmt.Sprintf("${%s.%s}%s", address(r.program.find(input.label)), input.attribute, input.text)
		}
		if world.InRule(attribute) {
			fmt.Fprintf(&rule, "%s = %q\n", attribute, text)
		} else {
			fmt.Fprintf(&body, "%s = %q\n", attribute, text)
		}
	}
	if rule.Len() > 0 {
		fmt.Fprintf(&body, "rule {\n%s}\n", &rule)
	}
	for _, operation := range []world.Operation{world.Create, world.Update} {
		if d.kind.Kind == world.Timed && r.hasDeadline(d.label, operation) {
			fmt.Fprintf(&body, "timeouts { %s = %q }\n", operation, deadline)
		}
	}
	return fmt.Sprintf("resource %q %q {\n%s}\n", d.kind.Name(), d.label, &body)
}
