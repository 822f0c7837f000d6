package bench

import (
	"os"
	"path/filepath"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// throughAny has the plugin for any provider serve a workload, with its tables cached.
func throughAny(t testing.TB, w workload) workload {
	w.plugin = h.Any(t).With("TFADAPT_CACHE_DIR="+t.TempDir()).Add(t, w.binary)
	return w
}

func BenchmarkAnySchemaAWS(b *testing.B) {
	w := queue(b)
	stack, source := bridgedStack(b, w)
	getSchema := func(plugin string) cost {
		cmd := stack.Command("package", "get-schema", plugin, source[1])
		cmd.Env = append(cmd.Env, "TFADAPT_CACHE_DIR="+b.TempDir())
		printed, err := os.Create(filepath.Join(b.TempDir(), "schema.json"))
		h.Must(b, err)
		defer printed.Close()
		cmd.Stdout = printed
		spent := run(b, cmd)
		h.Contains(b, h.ReadFile(b, printed.Name()), w.token)
		return spent
	}
	spent := medians([]side{ours}, func(side) cost { return getSchema(h.Any(b).Path) })
	spent[bridge] = getSchema(source[0])
	add(row{Work: "Any provider: schema of aws, no cache", Unit: "ms", Figures: spent.wall(), Targets: figures{bridge: 0.2}})
}

func BenchmarkAnyFirstPreviewAWS(b *testing.B) {
	generated := queue(b)
	spent := firstPreview(b, throughAny(b, generated), record(b, generated, h.Object{}))
	add(row{Work: "Any provider: first preview, aws", Unit: "ms", Figures: spent.wall(), Targets: figures{floor: 1.3}})
	add(row{Work: "Any provider: own peak memory, aws", Unit: "MB", Figures: spent.memory(), Targets: figures{bridge: 1.0 / 3}})
}

// The floor of this row is a generated plugin.
func BenchmarkAnyOperationKubernetes(b *testing.B) {
	w := deployment(b)
	clients := map[side]*h.Client{floor: w.open(b, ours), ours: throughAny(b, w).open(b, ours), bridge: w.open(b, bridge)}
	spent := medians(allSides, func(s side) cost { return repeated(b, clients[s].Pid, 30, w.previewing(b, clients[s])) })
	add(row{Work: "Any provider: own CPU, operation, kubernetes (floor: a generated plugin)", Unit: "ms", Figures: spent.cpu()})
}
