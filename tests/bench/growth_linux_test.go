package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

var scales = map[side]int{base: 1, ours: 10}

func addGrowth(work string, spent costs) {
	add(growth, work+", CPU", "ms", spent.cpu())
	add(growth, work+", peak memory", "MB", spent.memory())
}

// collection returns n items in an order that depends on the edition. Between two editions, one in ten changes.
func collection(n, edition int, item func(name string, i int) any) h.List {
	items := make(h.List, n)
	for at, i := range rand.New(rand.NewPCG(uint64(edition), 0)).Perm(n) {
		name := fmt.Sprint("item-", i)
		if i%10 == 0 {
			name += fmt.Sprint("-", edition)
		}
		items[at] = item(name, i)
	}
	return items
}

func mirrorPlugin(b *testing.B) h.Plugin {
	return h.Generate(b, h.Spec{Name: "mirror", Binary: h.Build(b, "tests/bench/terraform-provider-mirror")})
}

func BenchmarkGrowthOfValues(b *testing.B) {
	plugin := mirrorPlugin(b)
	for _, job := range []struct {
		work   string
		inputs func(scale, edition int) h.Props
	}{
		{"Set of 10,000 strings", func(scale, edition int) h.Props {
			return h.Props{"words": collection(1000*scale, edition, func(name string, _ int) any { return name })}
		}},
		{"Set of 10,000 blocks with computed fields", func(scale, edition int) h.Props {
			return h.Props{"members": collection(1000*scale, edition, func(name string, i int) any {
				return []h.Props{{"name": name}, {"name": name, "role": "reader"}, {"name": h.Secret(name)}}[i%3]
			})}
		}},
		{"Set of 10,000 blocks that differ only in nested blocks", func(scale, edition int) h.Props {
			return h.Props{"teams": collection(1000*scale, edition, func(name string, _ int) any {
				return h.Props{"members": h.List{h.Props{"name": "everyone"}, h.Props{"name": name}}}
			})}
		}},
		{"Map of 10,000 strings", func(scale, edition int) h.Props {
			labels := h.Props{}
			collection(1000*scale, edition, func(name string, i int) any { labels[fmt.Sprint("key-", i)] = name; return nil })
			return h.Props{"labels": labels}
		}},
		{"String of 10 MB", func(scale, edition int) h.Props {
			return h.Props{"text": strings.Repeat(fmt.Sprintf("edition %d\n", edition), 100_000*scale)}
		}},
	} {
		addGrowth(job.work, medians([]side{base, ours}, func(s side) cost {
			return within(b, func(t testing.TB) cost {
				c, before, after := h.Open(t, plugin, nil), job.inputs(scales[s], 1), job.inputs(scales[s], 2)
				return repeated(t, c.Pid, 1, func() {
					created := c.Create("mirror:index/thing:Thing", before)
					h.Equal(t, "step for a change", c.Diff(created, after).Op, "update")
					h.Equal(t, "step after an update and a refresh", c.Diff(c.Read(c.Update(created, after)), after).Op, "same")
				})
			})
		}))
	}
}

func BenchmarkGrowthOfIgnoredPaths(b *testing.B) {
	plugin := mirrorPlugin(b)
	addGrowth("ignoreChanges with 10,000 indexed paths", medians([]side{base, ours}, func(s side) cost {
		members := func(role string) h.Props {
			return h.Props{"members": collection(1000*scales[s], 1, func(name string, _ int) any { return h.Props{"name": name, "role": role} })}
		}
		var ignored []string
		for i := range 1000 * scales[s] {
			ignored = append(ignored, fmt.Sprintf("members[%d].role", i))
		}
		return within(b, func(t testing.TB) cost {
			c := h.Open(t, plugin, nil)
			created := c.Create("mirror:index/thing:Thing", members("reader"))
			return repeated(t, c.Pid, 1, func() { h.Equal(t, "step", c.Diff(created, members("writer"), ignored...).Op, "same") })
		})
	}))
}

// Each line of the log is masked against every secret so far.
func BenchmarkGrowthOfSecretsInLogs(b *testing.B) {
	plugin := h.Example(b, "tls").With("TF_LOG=debug")
	addGrowth("500 private keys under TF_LOG=debug", medians([]side{base, ours}, func(s side) cost {
		return within(b, func(t testing.TB) cost {
			c := h.Open(t, plugin, nil)
			return repeated(t, c.Pid, 1, func() {
				for range 50 * scales[s] {
					c.Create("tls:index/privateKey:PrivateKey", h.Props{"algorithm": "ED25519"})
				}
			})
		})
	}))
}

func BenchmarkGrowthOfSchemas(b *testing.B) {
	w, dumps := deployment(b), map[side]string{}
	for s, copies := range scales {
		dumps[s] = filepath.Join(b.TempDir(), "dump.json")
		h.WriteFile(b, dumps[s], multiplied(b, h.ReadFile(b, filepath.Join(w.plugin.Repo, "provider-schema.json")), copies))
	}
	addGrowth("Generating ten times kubernetes", medians([]side{base, ours}, func(s side) cost {
		return generate(b, w.name, dumps[s])
	}))
}

// generate returns the cost of a first `tfadapt generate` from a dump.
func generate(t testing.TB, name, dump string) cost {
	repo := t.TempDir()
	h.WriteFile(t, filepath.Join(repo, "go.mod"), "module example.com/"+name+"\n")
	h.WriteFile(t, filepath.Join(repo, "tfadapt.yaml"), "format: 1\nname: "+name+"\nversion: 0.1.0\n")
	h.Copy(t, dump, filepath.Join(repo, "provider-schema.json"))
	return run(t, command(repo, h.Build(t, "gen/cmd/tfadapt"), "generate"))
}

// multiplied returns a dump that has each resource and data source under several names.
func multiplied(t testing.TB, text string, copies int) string {
	var dump h.Props
	h.Must(t, json.Unmarshal([]byte(text), &dump))
	for _, provider := range dump["provider_schemas"].(h.Props) {
		for _, kind := range []string{"resource_schemas", "data_source_schemas", "resource_identity_schemas"} {
			all := h.Props{}
			for name, schema := range h.At(provider, kind).(h.Props) {
				for n := range copies {
					all[fmt.Sprintf("%s_copy%d", name, n)] = schema
				}
			}
			provider.(h.Props)[kind] = all
		}
	}
	return h.JSON(dump)
}
