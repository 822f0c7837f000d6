package adopt_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/adopt"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func file(name, text string) gen.File { return gen.File{Name: name, Data: []byte(text)} }

func load(path string) gen.File { return gen.File{Name: path, Data: must(os.ReadFile(path))} }

const (
	examples = "../../../examples/"
	tests    = "../../../tests/"
)

// fresh is the repo in a folder as `tfadapt init` would leave it.
func fresh(dir string) adopt.Input {
	name := path.Base(dir)
	return adopt.Input{
		Settings: file("tfadapt.yaml", "format: 1\nname: "+name+"\nversion: 0.1.0\n"), Lock: gen.File{Name: "tfadapt.lock"},
		Dump: load(dir + "/provider-schema.json"),
	}
}

// repoOf returns the generator's input after an adoption.
func repoOf(in adopt.Input, out *adopt.Output) gen.Input {
	repo := gen.Input{
		Settings: file(in.Settings.Name, string(out.Settings)), Imports: in.Imports, Dump: in.Dump,
		Lock: file("tfadapt.lock", string(out.Lock)), ImportPath: "example.com/p",
	}
	if out.Types.Data != nil {
		repo.Imports = append([]gen.File{out.Types}, repo.Imports...)
	}
	if out.Docs != nil {
		repo.Docs = []gen.File{{Name: "adopted-docs.json", Data: out.Docs}}
	}
	return repo
}

func generate(t *testing.T, in gen.Input) (schema, lock []byte) {
	t.Helper()
	in.ImportPath = "example.com/p"
	out, err := gen.Generate(in)
	if err != nil {
		t.Fatalf("%v\n%s", err, in.Settings.Data)
	}
	return out.Files[slices.IndexFunc(out.Files, func(f gen.File) bool { return f.Name == "schema.json" })].Data, out.Lock
}

// run adopts, and returns also the schema that `tfadapt generate` then writes. It checks what must always hold.
func run(t *testing.T, in adopt.Input) (*adopt.Output, []byte) {
	t.Helper()
	out, err := adopt.Run(in)
	if err != nil {
		t.Fatal(err)
	}
	repo := repoOf(in, out)
	schema, lock := generate(t, repo)
	if diff := cmp.Diff(string(out.Lock), string(lock)); diff != "" {
		t.Errorf("generate changes the lock that adopt wrote:\n%s", diff)
	}
	in.Settings, in.Imports, in.Lock = repo.Settings, repo.Imports, repo.Lock
	again := must(adopt.Run(in))
	if diff := cmp.Diff(repo, repoOf(in, again), cmp.Transformer("text", func(b []byte) string { return string(b) })); diff != "" {
		t.Errorf("a second run changes the repo:\n%s", diff)
	}
	return out, schema
}

var outputOrState = regexp.MustCompile(`^ resources \S+ (stateInputs )?properties \S+$`)

// facts lists what a schema promises to programs, one JSON path and value a line. It leaves out prose, and what the
// bridge repeats from inputs where it has no effect.
func facts(schema []byte) (lines []string) {
	var walk func(path string, v any)
	walk = func(path string, v any) {
		switch v := v.(type) {
		case map[string]any:
			for key, child := range v {
				_, prose := child.(string)
				switch {
				case prose && key == "description", key == "type" && child == "object":
				case strings.Contains(path, " stateInputs ") && key == "willReplaceOnChanges":
				case (key == "default" || key == "defaultInfo") && outputOrState.MatchString(path):
				case prose && key == "deprecationMessage":
					lines = append(lines, path+" deprecated")
				default:
					walk(path+" "+key, child)
				}
			}
		case []any:
			for _, child := range v {
				walk(path, child)
			}
		default:
			text := fmt.Sprint(v)
			if strings.HasSuffix(path, "$ref") {
				text = must(url.PathUnescape(text))
			}
			lines = append(lines, path[1:]+" = "+text)
		}
	}
	var tree map[string]any
	if err := json.Unmarshal(schema, &tree); err != nil {
		panic(err)
	}
	// The method is the plugin's own, and not the provider's.
	delete(tree["functions"].(map[string]any), fmt.Sprintf("pulumi:providers:%s/terraformConfig", tree["name"]))
	walk("", tree)
	slices.Sort(lines)
	return lines
}

// lacks returns the facts of want that got does not have.
func lacks(got, want []byte) []string {
	have := facts(got)
	return slices.DeleteFunc(facts(want), func(fact string) bool { return slices.Contains(have, fact) })
}

func expectLines(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n%s\nwant:\n%s", what, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

var update = flag.Bool("update", false, "rewrite the expected files")

// golden compares got with a file in an archive.
func golden(t *testing.T, path, name, got string) {
	t.Helper()
	archive := must(txtar.ParseFile(path))
	want := &archive.Files[slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == name })].Data
	if *update {
		*want = []byte(got)
		must(0, os.WriteFile(path, txtar.Format(archive), 0o644))
	}
	expectLines(t, name, []string{got}, string(*want))
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
