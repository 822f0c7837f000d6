package bench

import (
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// throughAny has the plugin for any provider serve a workload, with its tables cached.
func throughAny(t testing.TB, w workload) workload {
	w.plugin = h.Any(t).With("TFADAPT_CACHE_DIR="+t.TempDir()).Add(t, w.binary)
	return w
}

func BenchmarkAnyFirstPreviewAWS(b *testing.B) {
	generated := queue(b)
	spent := firstPreview(b, throughAny(b, generated), record(b, generated, h.Object{}))
	add(calls, "Any provider: first preview, aws", "ms", spent.wall())
	add(calls, "Any provider: plugin's own peak memory, aws", "MB", spent.memory())
}

func BenchmarkAnyOperationKubernetes(b *testing.B) {
	w := deployment(b)
	clients := map[side]*h.Client{ours: throughAny(b, w).open(b, ours), bridge: w.open(b, bridge)}
	spent := medians(plugins, func(s side) cost { return repeated(b, clients[s].Pid, 30, w.previewing(b, clients[s])) })
	add(calls, "Any provider: operation, kubernetes: plugin's own CPU", "ms", spent.cpu())
}
