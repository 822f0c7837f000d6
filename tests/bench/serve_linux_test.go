package bench

import (
	"fmt"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

var (
	allSides = []side{floor, ours, bridge}
	plugins  = []side{ours, bridge}
)

// script holds the floor's messages.
type script struct{ configure, preview, diff []exchange }

// record has our plugin make the floor's messages. There are none for Diff unless an object is saved.
func record(t testing.TB, w workload, saved h.Object) script {
	return within(t, func(t testing.TB) (s script) {
		recorded, w := startRecorder(t, w)
		c := w.open(t, ours)
		s.configure = recorded.take(t, "ValidateProviderConfig", "ConfigureProvider")
		w.previewing(t, c)()
		s.preview = recorded.take(t, "ValidateResourceConfig", "PlanResourceChange")
		if saved.ID != "" {
			w.diffing(t, c, saved)()
			s.diff = recorded.take(t, "UpgradeResourceState", "PlanResourceChange")
		}
		return s
	})
}

func firstPreview(t testing.TB, w workload, messages script) costs {
	return medians(allSides, func(s side) cost {
		return within(t, func(t testing.TB) cost {
			if s == floor {
				return repeated(t, 0, 1, func() {
					provider := startDirect(t, w)
					provider.replay(t, messages.configure)
					provider.replay(t, messages.preview)
				})
			}
			var c *h.Client
			spent := repeated(t, 0, 1, func() {
				c = w.open(t, s)
				w.previewing(t, c)()
			})
			// Memory has only reached its peak once the heap has had to be collected.
			spent.memory = repeated(t, c.Pid, 100, w.previewing(t, c)).memory
			return spent
		})
	})
}

func BenchmarkFirstPreviewAWS(b *testing.B) {
	w := queue(b)
	spent := firstPreview(b, w, record(b, w, h.Object{}))
	add(calls, "First preview, aws", "ms", spent.wall())
	add(calls, "Plugin's own peak memory, aws", "MB", spent.memory())
}

func BenchmarkFirstPreviewRandom(b *testing.B) {
	w := password(b)
	spent := firstPreview(b, w, record(b, w, h.Object{}))
	add(calls, "First preview, random", "ms", spent.wall())
}

// create has each plugin make the object and save it in its own way.
func create(t testing.TB, w workload) map[side]h.Object {
	saved := map[side]h.Object{}
	for _, s := range plugins {
		saved[s] = within(t, func(t testing.TB) h.Object {
			c := w.open(t, s)
			object := c.Create(w.token, w.inputs)
			c.Delete(object)
			return object
		})
	}
	return saved
}

// callers is how many calls are made at once. The engine's default is four for each core.
const callers = 32

// addSteady adds the rows of a plugin that is up and running. Each sample is the mean of n calls.
func addSteady(t testing.TB, w workload, saved map[side]h.Object, n int) {
	messages := record(t, w, saved[ours])
	provider := startDirect(t, w)
	provider.replay(t, messages.configure)
	clients := map[side]*h.Client{ours: w.open(t, ours), bridge: w.open(t, bridge)}
	pids := map[side]int{ours: clients[ours].Pid, bridge: clients[bridge].Pid}
	preview := func(s side, w workload) func() {
		if s == floor {
			return func() { provider.replay(t, messages.preview) }
		}
		return w.previewing(t, clients[s])
	}
	diff := func(s side) func() {
		if s == floor {
			return func() { provider.replay(t, messages.diff) }
		}
		return w.diffing(t, clients[s], saved[s])
	}
	measure := func(work string, sample func(side) cost) {
		spent := medians(allSides, sample)
		add(calls, work+", "+w.name, "ms", spent.wall())
		add(calls, work+", "+w.name+": plugin's own CPU", "ms", spent.cpu())
	}

	measure("Operation", func(s side) cost { return repeated(t, pids[s], n, preview(s, w)) })
	measure(fmt.Sprintf("Operation, %d at once", callers), func(s side) cost {
		return atOnce(t, pids[s], callers, max(n/callers, 2), func(caller int) func() { return preview(s, w.of(caller)) })
	})
	measure("Diff", func(s side) cost { return repeated(t, pids[s], n, diff(s)) })
}

func BenchmarkOperationRandom(b *testing.B) {
	w := password(b)
	addSteady(b, w, create(b, w), 300)
}

func BenchmarkOperationKubernetes(b *testing.B) {
	w := deployment(b)
	saved := within(b, func(t testing.TB) map[side]h.Object {
		connected := w
		connected.env = h.StartKubernetes(t).Env()
		return create(t, connected)
	})
	addSteady(b, w, saved, 30)
}

// A YAML program starts one plugin only to ask for its schema.
func BenchmarkSchemaOnlyAWS(b *testing.B) {
	w := queue(b)
	memory := func(c *h.Client) (total cost) {
		for _, pid := range append(children(b, c.Pid), c.Pid) {
			total.memory += usage(b, pid).memory
		}
		return total
	}
	spent := medians([]side{ours, base}, func(s side) cost {
		return within(b, func(t testing.TB) cost {
			if s == base {
				return memory(w.open(t, ours))
			}
			c := h.Launch(t, w.plugin)
			schema, err := c.RPC.GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{})
			h.Must(t, err)
			h.Contains(t, schema.GetSchema(), w.token)
			return memory(c)
		})
	})
	add(itself, "Memory of an aws plugin that gives its schema, against one that is configured", "MB", spent.memory())
}
