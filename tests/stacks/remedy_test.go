package stacks

import (
	"testing"

	"github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// family is a parent that refuses deletion, and a child that refers to its ID.
func family(parent, child world.Type) program {
	return program{
		{label: "parent", kind: parent, inputs: map[string]expression{
			"label": {text: "parent"}, "name": {text: "main"}, "on_delete": {text: world.Refuse}, "zone": {text: "red"},
		}},
		{label: "child", kind: child, inputs: map[string]expression{
			"label": {text: "child"}, "parent": {label: "parent", attribute: "id"},
		}},
	}
}

func findType(t *testing.T, name string) world.Type {
	for _, candidate := range world.Types {
		if candidate.Name() == name {
			return candidate
		}
	}
	t.Fatalf("there is no type %s", name)
	return world.Type{}
}

func mustDeploy(t *testing.T, stack *pulumi, r run) {
	t.Helper()
	result := stack.up(r)
	if !result.succeeded {
		t.Fatalf("the run failed:\n%s", result.diagnostics)
	}
	harness.Equal(t, "differences from the program", r.program.mismatches(result.world, r.targets), nil)
}

func mustBeBlocked(t *testing.T, stack *pulumi, p program) {
	t.Helper()
	before := stack.load()
	result := stack.up(run{program: p})
	if result.succeeded || len(result.events(world.InTheWay)) == 0 {
		t.Fatalf("the child did not block its parent: %q\n%s", result.world.Log, result.diagnostics)
	}
	harness.Equal(t, "objects", result.world.Objects, before.Objects)
}

func TestReplaceWithClearsAChildOutOfTheWay(t *testing.T) {
	b := build(t)
	for name, p := range map[string]program{
		"another provider":       family(findType(t, "east_timed"), findType(t, "west_legacy")),
		"an ID that is the name": family(findType(t, "east_legacy"), findType(t, "east_framework")),
	} {
		t.Run(name, func(t *testing.T) {
			stack := newPulumi(t, newServers(t, b))
			mustDeploy(t, stack, run{program: p})
			p.find("parent").inputs["zone"] = expression{text: "blue"}
			mustBeBlocked(t, stack, p)

			// The engine looks for the option in the state, so it does nothing until a run has saved it.
			p.find("child").replaceWith = []string{"parent"}
			mustBeBlocked(t, stack, p)
			mustDeploy(t, stack, run{program: p, targets: []string{"child"}})
			mustDeploy(t, stack, run{program: p})
		})
	}
}

func TestTargetMovesAChildOutOfTheWay(t *testing.T) {
	stack := newPulumi(t, newServers(t, build(t)))
	p := family(findType(t, "east_timed"), findType(t, "west_legacy"))
	mustDeploy(t, stack, run{program: p})
	p.find("parent").inputs["zone"] = expression{text: "blue"}
	delete(p.find("child").inputs, "parent")

	// The child's replacement is created first, so its old object stays until the end of the run.
	result := stack.up(run{program: p})
	if result.succeeded || len(result.events(world.InTheWay)) == 0 {
		t.Fatalf("the child did not block its parent: %q\n%s", result.world.Log, result.diagnostics)
	}
	mustDeploy(t, stack, run{program: p, targets: []string{"child"}})
	mustDeploy(t, stack, run{program: p})
}
