package harness

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Result is what one operation of the engine did.
type Result struct {
	// Output is all that the user saw.
	Output string
	// Err holds Output too.
	Err error
	// Steps are in the order of their ends, and leave out the stack itself.
	Steps    []Step
	Warnings []string

	t testing.TB
}

// Step is one step of the engine.
type Step struct {
	// Op is same, create, update, delete, read, import, replace, create-replacement or delete-replaced.
	// A refresh gives same, update or delete.
	Op         string
	Name, Type string
	Diff       Diff
	// Outputs have "[secret]" for each secret.
	Outputs Props
}

// Diff maps property paths to add, delete or update, each with "-replace" if it forces replacement.
type Diff = map[string]string

// Ops maps logical names to create, update, replace, delete or import.
type Ops = map[string]string

type stepEvent struct {
	Metadata struct {
		Op, URN, Type string
		DetailedDiff  map[string]struct{ DiffKind string }
		New           struct{ Outputs Props }
	}
}

func (r *Result) readEvents(path string) error {
	log, err := os.Open(path)
	if err != nil {
		return err
	}
	defer log.Close()
	for decoder := json.NewDecoder(log); decoder.More(); {
		var event struct {
			ResOutputsEvent *stepEvent
			DiagnosticEvent *struct{ Severity, Message string }
		}
		if err := decoder.Decode(&event); err != nil {
			return err
		}
		if d := event.DiagnosticEvent; d != nil && d.Severity == "warning" && !strings.Contains(d.Message, "from $PATH") {
			r.Warnings = append(r.Warnings, d.Message)
		}
		if event.ResOutputsEvent == nil || event.ResOutputsEvent.Metadata.Type == "pulumi:pulumi:Stack" {
			continue
		}
		m := event.ResOutputsEvent.Metadata
		step := Step{Op: m.Op, Name: nameOf(m.URN), Type: m.Type, Diff: Diff{}, Outputs: m.New.Outputs}
		for path, change := range m.DetailedDiff {
			step.Diff[path] = change.DiffKind
		}
		r.Steps = append(r.Steps, step)
	}
	return nil
}

// Ops returns what changed, providers aside.
func (r *Result) Ops() Ops {
	ops := Ops{}
	for _, step := range r.Steps {
		switch {
		case strings.HasPrefix(step.Type, "pulumi:") || slices.Contains([]string{"same", "refresh", "read"}, step.Op):
		case strings.Contains(step.Op, "replace"):
			ops[step.Name] = "replace"
		default:
			ops[step.Name] = step.Op
		}
	}
	return ops
}

// Expect requires these changes and no others.
func (r *Result) Expect(want Ops) *Result {
	r.t.Helper()
	if diff := cmp.Diff(want, r.Ops(), cmpopts.EquateEmpty()); diff != "" {
		r.t.Errorf("changes (-want +got):\n%s\n%s", diff, r.Output)
	}
	return r
}

// ExpectDiff requires exactly this detailed diff of a resource.
func (r *Result) ExpectDiff(name string, want Diff) *Result {
	r.t.Helper()
	if diff := cmp.Diff(want, r.Step(name).Diff, cmpopts.EquateEmpty()); diff != "" {
		r.t.Errorf("detailed diff of %s (-want +got):\n%s\n%s", name, diff, r.Output)
	}
	return r
}

// Step returns a resource's last step, which follows any refresh. Of a replacement's three, it is the one that creates.
func (r *Result) Step(name string) Step {
	r.t.Helper()
	for _, step := range slices.Backward(r.Steps) {
		if step.Name == name && step.Op != "replace" && step.Op != "delete-replaced" {
			return step
		}
	}
	r.t.Fatalf("no step for %s:\n%s", name, r.Output)
	return Step{}
}

// ExpectWarning requires a warning that holds all of parts.
func (r *Result) ExpectWarning(parts ...string) *Result {
	r.t.Helper()
	for _, warning := range r.Warnings {
		lacks := func(part string) bool { return !strings.Contains(warning, part) }
		if !slices.ContainsFunc(parts, lacks) {
			return r
		}
	}
	r.t.Errorf("no warning holds %q:\n%s", parts, r.Output)
	return r
}

// Order returns the steps that changed something, each as its op and its name, in the order of their ends.
func (r *Result) Order() (order []string) {
	for _, step := range r.Steps {
		if !strings.HasPrefix(step.Type, "pulumi:") && !slices.Contains([]string{"same", "refresh", "read", "replace"}, step.Op) {
			order = append(order, step.Op+" "+step.Name)
		}
	}
	return order
}

// DeletedFirst reports whether a replaced resource was deleted before its successor was made.
func (r *Result) DeletedFirst(name string) bool {
	i := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Name == name })
	return i >= 0 && r.Steps[i].Op == "delete-replaced"
}
