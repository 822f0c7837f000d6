package gen_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
)

func TestANewAttributeAddsAFewLinesToOneGoFile(t *testing.T) {
	in := fixture(t, "names")
	before := generate(t, in)
	p := must(dump.Read("dump", in.Dump.Data, ""))
	p.Resources["lab_website"].Block.Attributes["a_very_long_new_attribute"] = &dump.Attribute{Type: dump.Type(`"bool"`), Optional: true}
	in.Dump.Data, in.Lock.Data = must(dump.Write(p)), before.Lock
	after := generate(t, in)
	added := 0
	for name, code := range contents(after) {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		lines := strings.SplitAfter(code, "\n")
		kept := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.Contains(line, "VeryLongNewAttribute") })
		added += len(lines) - len(kept)
		if diff := cmp.Diff(contents(before)[name], strings.Join(kept, "")); diff != "" {
			t.Error(name, diff)
		}
	}
	const want = `{"changes":[{"kind":"added","breaking":false,"token":"lab:index/website:Website","property":"aVeryLongNewAttribute"}]}`
	if got := string(must(json.Marshal(after.Report))); added != 4 || got != want || after.Report.Summary() != "0 breaking, 1 added" {
		t.Error(added, got, after.Report.Summary())
	}
}

func TestDiffPassesOverSettingsForWhatIsGone(t *testing.T) {
	in := input(labSettings+"resources: {lab_x: {properties: {a: {name: renamed}}}}", dumpOf("{}"))
	report := must(gen.Diff(gen.File{Data: []byte(dumpOf(`{"attributes":{"a":{"type":"bool","optional":true}}}`))}, in))
	want := []gen.Change{{Kind: "removed", Breaking: true, Token: "lab:index/x:X", Property: "renamed"}}
	if diff := cmp.Diff(want, report.Changes); diff != "" || !report.Breaking() {
		t.Error(diff)
	}
}

func TestProgressReachesItsTotal(t *testing.T) {
	in, left := fixture(t, "names"), map[string]int{}
	in.Progress = func(stage string, done, total int) { left[stage] = total - done }
	generate(t, in)
	if diff := cmp.Diff(map[string]int{"reading": 0, "generating": 0}, left); diff != "" {
		t.Error(diff)
	}
}

// randomBlock draws from few names, so that shapes repeat and names clash.
func randomBlock(t *rapid.T, depth int) *dump.Block {
	names := []string{"id", "name", "rule", "rule_match", "match", "state", "urn", "fields", "result", "list_query"}
	types := []string{`"string"`, `"number"`, `"dynamic"`, `["set","bool"]`, `["list",["object",{"a":"string"}]]`, `["tuple",["bool"]]`}
	b := &dump.Block{Attributes: map[string]*dump.Attribute{}, Blocks: map[string]*dump.NestedBlock{}}
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 0, 4, rapid.ID).Draw(t, "names") {
		if mode := rapid.IntRange(0, 5).Draw(t, "mode"); mode < 3 || depth == 0 {
			b.Attributes[name] = &dump.Attribute{
				Type: dump.Type(rapid.SampledFrom(types).Draw(t, "type")), Required: mode == 0, Optional: mode == 1, Computed: mode > 0,
			}
		} else {
			nesting := rapid.SampledFrom([]dump.Nesting{dump.Single, dump.Group, dump.List, dump.Set, dump.Map}).Draw(t, "nesting")
			b.Blocks[name] = &dump.NestedBlock{Nesting: nesting, MaxItems: int64(mode - 3), Block: randomBlock(t, depth-1)}
		}
	}
	return b
}

var randomDump = rapid.Custom(func(t *rapid.T) []byte {
	p := &dump.Provider{Source: "lab", Config: &dump.Schema{Block: randomBlock(t, 2)}}
	for _, section := range []*map[string]*dump.Schema{&p.Resources, &p.DataSources, &p.Lists} {
		*section = map[string]*dump.Schema{}
		for _, name := range []string{"lab_a", "lab_a_rule", "lab_a_adapter", "lab_arule"} {
			if rapid.IntRange(0, 3).Draw(t, "absent") < 3 {
				(*section)[name] = &dump.Schema{Block: randomBlock(t, 3)}
			}
		}
	}
	return must(dump.Write(p))
})

// Each schema is the next release of the one before.
func TestRandomReleasesCompileAndKeepTheirTokens(t *testing.T) {
	module, in := newModule(t), input(labSettings, "")
	for seed := range 25 {
		in.Dump.Data = randomDump.Example(seed)
		out := generate(t, in)
		save(t, in, out, fmt.Sprintf("%s/release%d", module, seed))
		for _, change := range out.Report.Changes {
			if change.Kind == "renamed" && change.Property == "" {
				t.Errorf("seed %d: %v", seed, change)
			}
		}
		in.Lock.Data = out.Lock
	}
	run(t, module, "go", "vet", "./...")
}

// BenchmarkScaling shows that the cost of a resource does not grow with their number.
func BenchmarkScaling(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			in := fixture(b, "types")
			p := must(dump.Read("dump", in.Dump.Data, ""))
			for i := range count {
				p.Resources[fmt.Sprint("lab_thing", i)] = p.Resources["lab_thing"]
			}
			in.Dump.Data = must(dump.Write(p))
			for b.Loop() {
				generate(b, in)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/resource")
		})
	}
}
