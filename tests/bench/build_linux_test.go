package bench

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// then returns the cost of two steps, one after the other.
func (c cost) then(next cost) cost {
	return cost{c.wall + next.wall, c.cpu + next.cpu, max(c.memory, next.memory)}
}

// getSchema returns the cost of `pulumi package get-schema` with no cache, and the file that has its output.
func getSchema(t testing.TB, stack *h.Stack, plugin, provider string) (spent cost, path string) {
	cmd := stack.Command("package", "get-schema", plugin, provider)
	cmd.Env = append(cmd.Env, "TFADAPT_CACHE_DIR="+t.TempDir())
	printed, err := os.Create(filepath.Join(t.TempDir(), "schema.json"))
	h.Must(t, err)
	defer printed.Close()
	cmd.Stdout = printed
	return run(t, cmd), printed.Name()
}

// awsRepo is a new repo. Go's cache has its dependencies and none of its own code, since it goes by folder.
type awsRepo struct {
	t           testing.TB
	dir, plugin string
}

func (r awsRepo) tfadapt(args ...string) cost {
	cmd := command(r.dir, h.Build(r.t, "gen/cmd/tfadapt"), args...)
	return run(r.t, cmd)
}

func (r awsRepo) build() cost {
	return run(r.t, command(r.dir, "go", "build", "-buildvcs=false", "-o", r.plugin, "./cmd/pulumi-resource-aws"))
}

// newAWSRepo returns the cost of the dump and of generating from it.
func newAWSRepo(t testing.TB) (awsRepo, cost) {
	r := awsRepo{t: t, dir: t.TempDir(), plugin: filepath.Join(t.TempDir(), "plugin")}
	dumped := r.tfadapt("init", ".", "--name", "aws", "--binary", h.Provider(t, "aws", ""), "--module", "example.com/aws",
		"--runtime", tools.Root())
	return r, dumped.then(r.tfadapt("generate"))
}

func BenchmarkGenerateAWS(b *testing.B) {
	w := queue(b) // It also fills Go's cache with the runtime.
	stack, source := bridgedStack(b, w)
	theirs, theirSchema := getSchema(b, stack, source[0], source[1])
	fromAny, anySchema := getSchema(b, stack, h.Any(b).Path, source[1])
	h.Contains(b, h.ReadFile(b, anySchema), w.token)
	repo, generated := newAWSRepo(b)
	builtAll := repo.build()

	against := func(work string, spent cost) {
		both := costs{ours: spent, bridge: theirs}
		add(builds, work, "ms", both.wall())
		add(builds, work+": peak memory", "MB", both.memory())
	}
	against("From the aws binary to a schema: dump and generate", generated)
	against("From the aws binary to a plugin: dump, generate and build", generated.then(builtAll))
	against("Any provider: from the aws binary to a schema", fromAny)
	addSchemaSizes(b, map[side]string{ours: filepath.Join(repo.dir, "generated", "schema.json"), bridge: theirSchema})
	peer, _ := w.bridged(b)
	add(builds, "Plugin binary for aws, unstripped", "MB", figures{ours: megabytes(b, repo.plugin), bridge: megabytes(b, peer.Path)})
}

func addSchemaSizes(t testing.TB, schemas map[side]string) {
	size, types := figures{}, figures{}
	for s, path := range schemas {
		var schema struct{ Types, Resources, Functions map[string]struct{} }
		h.Must(t, json.Unmarshal([]byte(h.ReadFile(t, path)), &schema))
		if len(schema.Resources) < 1659 || len(schema.Functions) < 663 {
			t.Fatalf("the schema of %s has %d resources and %d functions", s, len(schema.Resources), len(schema.Functions))
		}
		size[s] = megabytes(t, path)
		types[s] = float64(len(schema.Types))
	}
	add(builds, "Pulumi schema for aws, size", "MB", size)
	add(builds, "Pulumi schema for aws, types", "", types)
}

func BenchmarkBuildAWS(b *testing.B) {
	queue(b) // It fills Go's cache with the runtime.
	repo, _ := newAWSRepo(b)
	all := repo.build()
	settings := filepath.Join(repo.dir, "tfadapt.yaml")
	h.WriteFile(b, settings, h.ReadFile(b, settings)+"\nresources:\n  aws_sqs_queue:\n    properties:\n      policy: {secret: true}\n")
	repo.tfadapt("generate")
	rebuilt := costs{ours: repo.build(), base: all}
	add(itself, "Build of the aws plugin after one resource changes, against after all do", "ms", rebuilt.wall())

	cold := command(repo.dir, "go", "build", "./generated/...")
	cold.Env = append(os.Environ(), "GOCACHE="+b.TempDir())
	spent := costs{ours: run(b, cold)}
	add(builds, "Cold build of generated aws", "ms", spent.wall())
	add(builds, "Cold build of generated aws: peak memory", "MB", spent.memory())

	// The Go runtime prints a line for each package that has any work to do before main.
	traced := command("", repo.plugin, "--version")
	traced.Env = []string{"GODEBUG=inittrace=1"}
	trace, err := traced.CombinedOutput()
	h.Must(b, err)
	h.Contains(b, string(trace), "init os @")
	h.Equal(b, "generated packages with init code", strings.Count(string(trace), "init example.com/"), 0)
}
