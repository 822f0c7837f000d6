package gen_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"golang.org/x/tools/txtar"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/output"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

var update = flag.Bool("update", false, "rewrite the expected files")

const scratchModule = "example.com/scratch"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func input(settings, dump string) gen.Input {
	return gen.Input{
		Settings:   gen.File{Name: "tfadapt.yaml", Data: []byte(settings)},
		Dump:       gen.File{Name: "provider-schema.json", Data: []byte(dump)},
		Lock:       gen.File{Name: "tfadapt.lock"},
		ImportPath: scratchModule,
	}
}

func generate(t testing.TB, in gen.Input) *gen.Output {
	t.Helper()
	out, err := gen.Generate(in)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// fixture returns the input in testdata/NAME.txtar. If that has an old/ folder, the lock is the one made from it.
func fixture(t testing.TB, name string) gen.Input {
	files := must(txtar.FS(must(txtar.ParseFile("testdata/" + name + ".txtar"))))
	read := func(folder string) gen.Input {
		return input(string(must(fs.ReadFile(files, folder+"tfadapt.yaml"))), string(must(fs.ReadFile(files, folder+"provider-schema.json"))))
	}
	in := read("")
	if _, err := fs.Stat(files, "old"); err == nil {
		in.Lock.Data = generate(t, read("old/")).Lock
	}
	in.ImportPath += "/" + name
	return in
}

// contents returns the output by name, with the list of files, the lock and the report.
func contents(out *gen.Output) map[string]string {
	all := map[string]string{"tfadapt.lock": string(out.Lock), "report.md": out.Report.Markdown()}
	for _, f := range out.Files {
		all["files"] += f.Name + "\n"
		all[f.Name] = string(f.Data)
	}
	return all
}

// folded indents JSON, but keeps a short value on one line.
func folded(data []byte, indent string) string {
	var compact bytes.Buffer
	var members map[string]json.RawMessage
	_ = json.Compact(&compact, data)
	if compact.Len() < 130 || json.Unmarshal(data, &members) != nil {
		return compact.String()
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(members)) {
		lines = append(lines, indent+` "`+key+`": `+folded(members[key], indent+" "))
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n" + indent + "}"
}

// bind checks a schema as `pulumi package gen-sdk` does.
func bind(t *testing.T, out *gen.Output) *schema.Package {
	t.Helper()
	var spec schema.PackageSpec
	if err := json.Unmarshal([]byte(contents(out)["schema.json"]), &spec); err != nil {
		t.Fatal(err)
	}
	// Only the fixture of that name has an input that takes a resource, which is an opaque type.
	bound, diagnostics, err := schema.BindSpec(spec, schema.NewNullLoader(),
		schema.ValidationOptions{AllowDanglingReferences: spec.Name == "cloud"})
	if err != nil || diagnostics.HasErrors() {
		t.Fatal(err, diagnostics.Errs())
	}
	return bound
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

// newModule returns a Go module that has this checkout and its dependencies.
func newModule(t *testing.T) string {
	const self = "github.com/tfadapt/tfadapt"
	dir := t.TempDir()
	mod := strings.Replace(string(must(os.ReadFile("../go.mod"))), self, scratchModule, 1)
	write(t, dir+"/go.mod", []byte(mod+"\nrequire "+self+" v0.0.0\nreplace "+self+" => "+must(filepath.Abs(".."))+"\n"))
	write(t, dir+"/go.sum", must(os.ReadFile("../go.sum")))
	return dir
}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
}

// save checks what must hold for every output, and writes it to dir.
func save(t *testing.T, in gen.Input, out *gen.Output, dir string) {
	t.Helper()
	bind(t, out)
	for _, f := range out.Files {
		if !filepath.IsLocal(f.Name) || !output.Owns(f.Name, f.Data) {
			t.Fatalf("%q is outside the folder or not recognized as generated", f.Name)
		}
		if strings.HasSuffix(f.Name, ".go") && !bytes.Equal(must(format.Source(f.Data)), f.Data) {
			t.Errorf("gofmt would change %s", f.Name)
		}
		write(t, filepath.Join(dir, f.Name), f.Data)
	}
	in.Lock.Data = out.Lock
	again := generate(t, in)
	if diff := cmp.Diff(out.Files, again.Files) + cmp.Diff(string(out.Lock), string(again.Lock)); diff != "" || len(again.Report.Changes) > 0 {
		t.Errorf("a second run is not the same: %s\n%s", again.Report.Markdown(), diff)
	}
}

func TestFixtures(t *testing.T) {
	module := newModule(t)
	for _, path := range must(filepath.Glob("testdata/*.txtar")) {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			in := fixture(t, name)
			out := generate(t, in)
			save(t, in, out, filepath.Join(module, name))
			archive, all := must(txtar.ParseFile(path)), contents(out)
			all["mapping.json"] = string(must(gen.Mapping(in)))
			for i, file := range archive.Files {
				wanted, ok := strings.CutPrefix(file.Name, "want/")
				got := all[wanted]
				if strings.Contains(wanted, ".json") {
					got = folded([]byte(got), "") + "\n"
				}
				switch diff := cmp.Diff(string(file.Data), got); {
				case !ok:
				case got == "":
					t.Errorf("there is no %s among\n%s", wanted, all["files"])
				case *update:
					archive.Files[i].Data = []byte(got)
					write(t, path, txtar.Format(archive))
				case diff != "":
					t.Errorf("%s (-want +got; run with -update if that is right):\n%s", wanted, diff)
				}
			}
		})
	}
	run(t, module, "go", "vet", "./...")
}

func TestSettingsSchemaIsCurrent(t *testing.T) {
	const path = "../docs/tfadapt.schema.json"
	current := must(settings.JSONSchema())
	if *update {
		write(t, path, current)
	}
	if !output.Matches(path, current, must(os.ReadFile(path))) {
		t.Errorf("%s is stale; run this test with -update", path)
	}
}
