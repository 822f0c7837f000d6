package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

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
	add(row{Work: "First preview, aws", Unit: "ms", Figures: spent.wall(), Targets: figures{floor: 1.25, bridge: 0.2}})
	add(row{Work: "Plugin's own peak memory, aws", Unit: "MB", Figures: spent.memory(), Targets: figures{bridge: 0.2}})
}

func BenchmarkFirstPreviewRandom(b *testing.B) {
	w := password(b)
	spent := firstPreview(b, w, record(b, w, h.Object{}))
	add(row{Work: "First preview, random", Unit: "ms", Figures: spent.wall(), Targets: figures{bridge: 1.0 / 3}})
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

// steady returns the costs of one operation and of one Diff, each as the mean of n in a row.
func steady(t testing.TB, w workload, saved map[side]h.Object, n int) (preview, diff costs) {
	messages, provider := record(t, w, saved[ours]), startDirect(t, w)
	provider.replay(t, messages.configure)
	clients := map[side]*h.Client{ours: w.open(t, ours), bridge: w.open(t, bridge)}
	measure := func(calls []exchange, operation func(side) func()) costs {
		return medians(allSides, func(s side) cost {
			if s == floor {
				return repeated(t, 0, n, func() { provider.replay(t, calls) })
			}
			return repeated(t, clients[s].Pid, n, operation(s))
		})
	}
	return measure(messages.preview, func(s side) func() { return w.previewing(t, clients[s]) }),
		measure(messages.diff, func(s side) func() { return w.diffing(t, clients[s], saved[s]) })
}

func BenchmarkOperationRandom(b *testing.B) {
	w := password(b)
	preview, diff := steady(b, w, create(b, w), 300)
	add(row{Work: "Plugin's own CPU, operation, random", Unit: "ms", Figures: preview.cpu(), Targets: figures{bridge: 0.2}})
	add(row{Work: "Wall time, operation, random", Unit: "ms", Figures: preview.wall()})
	add(row{Work: "Plugin's own CPU, Diff, random", Unit: "ms", Figures: diff.cpu()})
	add(row{Work: "Wall time, Diff, random", Unit: "ms", Figures: diff.wall()})
}

func BenchmarkOperationKubernetes(b *testing.B) {
	w := deployment(b)
	saved := within(b, func(t testing.TB) map[side]h.Object {
		connected := w
		connected.env = h.StartKubernetes(t).Env()
		return create(t, connected)
	})
	preview, diff := steady(b, w, saved, 30)
	add(row{Work: "Plugin's own CPU, operation, kubernetes", Unit: "ms", Figures: preview.cpu(), Targets: figures{bridge: 0.05}})
	add(row{Work: "Wall time, operation, kubernetes", Unit: "ms", Figures: preview.wall(), Targets: figures{floor: 1.15}})
	add(row{Work: "Plugin's own CPU, Diff, kubernetes", Unit: "ms", Figures: diff.cpu()})
	add(row{Work: "Wall time, Diff, kubernetes", Unit: "ms", Figures: diff.wall()})
}

// bridgedStack returns a stack that finds the bridge, and the arguments that name the bridged package to the CLI.
func bridgedStack(t testing.TB, w workload) (s *h.Stack, source []string) {
	plugin, provider := w.bridged(t)
	s = h.NewStack(t)
	path := []string{filepath.Dir(plugin.Path), filepath.Dir(h.Tool(t, "pulumi-language-yaml")), os.Getenv("PATH")}
	s.Env = append(s.Env, "PATH="+strings.Join(path, ":"))
	return s, []string{plugin.Path, provider}
}

func BenchmarkPulumiPreview(b *testing.B) {
	w := password(b)
	for _, n := range []int{100, 1000} {
		var program strings.Builder
		program.WriteString("resources:\n")
		for i := range n {
			fmt.Fprintf(&program, "  password%d: {type: %q, properties: %s}\n", i, w.token, h.JSON(w.inputs))
		}
		theirs, source := bridgedStack(b, w)
		theirs.Program(program.String()).Run(append([]string{"package", "add"}, source...)...)
		stacks := map[side]*h.Stack{ours: h.NewStack(b, w.plugin).Program(program.String()), bridge: theirs}
		spent := medians(plugins, func(s side) cost {
			return repeated(b, 0, 1, func() { h.Contains(b, stacks[s].Run("preview"), fmt.Sprintf("%d to create", n+1)) })
		})
		add(row{Work: "`pulumi preview`, " + number(float64(n)) + " resources", Unit: "ms", Figures: spent.wall()})
	}
}
