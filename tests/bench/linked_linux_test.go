package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// Both plugins hold the provider, so their CPU and memory include its own.
func BenchmarkLinked(b *testing.B) {
	depot := h.NewDepot(b)
	h.Must(b, os.Remove(filepath.Join(depot.Dir, "journal")))
	sides := []side{ours, static}
	built := map[side]h.Plugin{ours: depot.Linked(), static: depot.Bridged()}
	w := workload{token: "depot:index/note:Note", inputs: h.Props{"name": "greeting", "text": "hello"}}

	first := medians(sides, func(s side) cost {
		return within(b, func(t testing.TB) cost {
			return repeated(t, 0, 1, func() { w.previewing(t, h.Open(t, built[s], nil))() })
		})
	})
	add(linked, "First preview, linked provider", "ms", first.wall())

	clients, saved := map[side]*h.Client{}, map[side]h.Object{}
	for _, s := range sides {
		clients[s] = h.Open(b, built[s], nil)
		saved[s] = clients[s].Create(w.token, w.inputs)
		clients[s].Delete(saved[s])
	}
	const n = 300
	operation := medians(sides, func(s side) cost { return repeated(b, clients[s].Pid, n, w.previewing(b, clients[s])) })
	together := medians(sides, func(s side) cost {
		return atOnce(b, clients[s].Pid, callers, n/callers, func(caller int) func() { return w.of(caller).previewing(b, clients[s]) })
	})
	diff := medians(sides, func(s side) cost { return repeated(b, clients[s].Pid, n, w.diffing(b, clients[s], saved[s])) })
	add(linked, "Operation, linked provider", "ms", operation.wall())
	add(linked, fmt.Sprintf("Operation, %d at once, linked provider", callers), "ms", together.wall())
	add(linked, "Diff, linked provider", "ms", diff.wall())
	add(linked, "Peak memory, linked provider", "MB", diff.memory())
	size := figures{ours: megabytes(b, built[ours].Path), static: megabytes(b, built[static].Path)}
	add(linked, "Plugin binary, linked provider", "MB", size)
}
