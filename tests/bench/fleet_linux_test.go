package bench

import (
	"fmt"
	"os/exec"
	"strconv"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// A driver returns a preview of a fleet that does not exist yet.
type driver func(t testing.TB, f fleet) func() cost

func toCreate(f fleet) string { return fmt.Sprintf("%d to create", f.size+1) }

func yamlProgram(env ...string) driver {
	return func(t testing.TB, f fleet) func() cost {
		stack := f.stack(t, ours)
		stack.Env = append(stack.Env, env...)
		return printing(t, toCreate(f), stack.Command, "preview")
	}
}

func inlineProgram(t testing.TB, f fleet) func() cost {
	program := h.Build(t, "tests/migration/programs/fleet")
	automation := func(args ...string) *exec.Cmd { return h.AutomationCommand(t, f.plugin, nil, program, args...) }
	return printing(t, toCreate(f), automation, strconv.Itoa(f.size), f.token)
}

func tofuPlan(t testing.TB, f fleet) func() cost {
	return printing(t, fmt.Sprintf("%d to add", f.size), f.workspace(t).Command, "plan")
}

// The plugin does the same work in each of Pulumi's rows, so what differs in their growth is the language's or the engine's.
func BenchmarkFleet(b *testing.B) {
	measure := func(name string, rounds int, drive driver) {
		previews := map[side]func() cost{}
		for s, scale := range scales {
			previews[s] = drive(b, passwords(b, 100*scale))
		}
		spent := mediansOf(rounds, []side{base, ours}, func(s side) cost { return previews[s]() })
		add(growth, "Preview of 1,000 new passwords, "+name, "ms", spent.wall())
	}
	measure("YAML program", 1, yamlProgram())
	measure("inline Go program", 1, inlineProgram)
	measure("YAML program, no checkpoints", 3, yamlProgram("PULUMI_SKIP_CHECKPOINTS=true"))
	measure("OpenTofu", 3, tofuPlan)
}
