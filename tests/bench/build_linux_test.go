package bench

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// generate returns the cost of a first `tfadapt generate` from a dump, and the folder that it wrote.
func generate(t testing.TB, name, dump string) (spent cost, output string) {
	repo := t.TempDir()
	h.WriteFile(t, filepath.Join(repo, "go.mod"), "module example.com/"+name+"\n")
	h.WriteFile(t, filepath.Join(repo, "tfadapt.yaml"), "format: 1\nname: "+name+"\nversion: 0.1.0\n")
	h.Copy(t, dump, filepath.Join(repo, "provider-schema.json"))
	return run(t, command(repo, h.Build(t, "gen/cmd/tfadapt"), "generate")), filepath.Join(repo, "generated")
}

func BenchmarkGenerateAWS(b *testing.B) {
	w := queue(b)
	schemas := map[side]string{bridge: filepath.Join(b.TempDir(), "schema.json")}
	spent := medians([]side{ours}, func(side) cost {
		spent, output := generate(b, w.name, filepath.Join(w.plugin.Repo, "provider-schema.json"))
		schemas[ours] = filepath.Join(output, "schema.json")
		return spent
	})
	stack, source := bridgedStack(b, w)
	getSchema := stack.Command(append([]string{"package", "get-schema"}, source...)...)
	printed, err := os.Create(schemas[bridge])
	h.Must(b, err)
	defer printed.Close()
	getSchema.Stdout = printed
	spent[bridge] = run(b, getSchema)
	add(row{Work: "Generating aws, time", Unit: "ms", Figures: spent.wall(), Targets: figures{bridge: 0.2}})
	add(row{Work: "Generating aws, peak memory", Unit: "MB", Figures: spent.memory(), Targets: figures{bridge: 0.5}})

	size, types, longest := figures{}, figures{}, figures{}
	for s, path := range schemas {
		var schema struct{ Types, Resources, Functions map[string]struct{} }
		h.Must(b, json.Unmarshal([]byte(h.ReadFile(b, path)), &schema))
		if len(schema.Resources) < 1659 || len(schema.Functions) < 663 {
			b.Fatalf("the schema of %s has %d resources and %d functions", s, len(schema.Resources), len(schema.Functions))
		}
		size[s], types[s] = megabytes(b, path), float64(len(schema.Types))
		for token := range schema.Types {
			longest[s] = max(longest[s], float64(len(token)-strings.LastIndex(token, ":")-1))
		}
	}
	add(row{Work: "Pulumi schema for aws, size", Unit: "MB", Figures: size, Targets: figures{bridge: 0.25}})
	add(row{Work: "Pulumi schema for aws, types", Figures: types})
	add(row{Work: "Pulumi schema for aws, longest type name", Figures: longest, Under: 120})
}

func BenchmarkBuildAWS(b *testing.B) {
	w, binary := queue(b), filepath.Join(b.TempDir(), "plugin")
	run(b, command(w.plugin.Repo, "go", "build", "-buildvcs=false", "-o", binary, "./cmd/pulumi-resource-aws"))
	peer, _ := w.bridged(b)
	sizes := figures{ours: megabytes(b, binary), bridge: megabytes(b, peer.Path)}
	add(row{Work: "Plugin binary for aws, unstripped", Unit: "MB", Figures: sizes, Targets: figures{bridge: 0.5}})

	cold := command(w.plugin.Repo, "go", "build", "./generated/...")
	cold.Env = append(os.Environ(), "GOCACHE="+b.TempDir())
	spent := costs{ours: run(b, cold)}
	add(row{Work: "Cold build of generated aws, time", Unit: "ms", Figures: spent.wall(), Under: 60_000})
	add(row{Work: "Cold build of generated aws, peak memory", Unit: "MB", Figures: spent.memory()})

	// The Go runtime prints a line for each package that has any work to do before main.
	traced := command("", binary, "--version")
	traced.Env = []string{"GODEBUG=inittrace=1"}
	trace, err := traced.CombinedOutput()
	h.Must(b, err)
	h.Contains(b, string(trace), "init os @")
	inits := float64(strings.Count(string(trace), "init example.com/"))
	add(row{Work: "Generated aws packages with init code", Figures: figures{ours: inits}, Under: 1})
}
