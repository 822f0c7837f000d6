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

func generate(t *testing.T, settings, dump gen.File, lock []byte) (schema, newLock []byte) {
	t.Helper()
	out, err := gen.Generate(gen.Input{
		Settings: settings, Dump: dump, Lock: gen.File{Name: "tfadapt.lock", Data: lock}, ImportPath: "example.com/p",
	})
	if err != nil {
		t.Fatalf("%v\n%s", err, settings.Data)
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
	in.Settings.Data, in.Lock.Data = out.Settings, out.Lock
	schema, lock := generate(t, in.Settings, in.Dump, out.Lock)
	if string(lock) != string(out.Lock) {
		t.Error("generate changes the lock that adopt wrote")
	}
	if again := must(adopt.Run(in)); string(again.Settings) != string(out.Settings) || string(again.Lock) != string(out.Lock) {
		t.Errorf("a second run changes the settings from\n%s\nto\n%s", out.Settings, again.Settings)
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
