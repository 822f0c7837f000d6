package bench

import (
	"fmt"
	"os/exec"
	"strconv"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// firstPreviews returns a preview of a fleet that does not exist yet, by what drives it.
func (f fleet) firstPreviews(t testing.TB) (yaml, inline, opentofu func() cost) {
	created := fmt.Sprintf("%d to create", f.size+1)
	program := h.Build(t, "tests/migration/programs/fleet")
	automation := func(args ...string) *exec.Cmd { return h.AutomationCommand(t, f.plugin, nil, program, args...) }
	return printing(t, created, f.stack(t, ours).Command, "preview"),
		printing(t, created, automation, strconv.Itoa(f.size), f.token),
		printing(t, fmt.Sprintf("%d to add", f.size), f.workspace(t).Command, "plan")
}

// The plugin does the same work under both programs, so what differs in their growth is the language's.
func BenchmarkFleet(b *testing.B) {
	yaml, inline, opentofu := map[side]func() cost{}, map[side]func() cost{}, map[side]func() cost{}
	for s, scale := range scales {
		yaml[s], inline[s], opentofu[s] = passwords(b, 100*scale).firstPreviews(b)
	}
	measure := func(driver string, rounds int, previews map[side]func() cost) {
		spent := mediansOf(rounds, []side{base, ours}, func(s side) cost { return previews[s]() })
		add(growth, "Preview of 1,000 new passwords, "+driver, "ms", spent.wall())
	}
	measure("YAML program", 1, yaml)
	measure("inline Go program", 3, inline)
	measure("OpenTofu", 3, opentofu)
}
