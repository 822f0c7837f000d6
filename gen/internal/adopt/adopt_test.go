package adopt_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/adopt"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/tables"
	"github.com/tfadapt/tfadapt/gen/internal/text"
	"github.com/tfadapt/tfadapt/internal/mapping"
)

// The schemas are other people's, and so not in this repository.
func TestPublishedPackages(t *testing.T) {
	for _, name := range []string{"random", "tls", "postgresql"} {
		t.Run(name, func(t *testing.T) {
			dir := "../../../../shared/published/" + name
			if _, err := os.Stat(dir); err != nil && os.Getenv("CI") == "true" {
				t.Fatal(err)
			} else if err != nil {
				t.Skip(err)
			}
			in := fresh(examples + name)
			in.Schema = load(dir + "/schema.json")
			out, schema := run(t, in)
			expectLines(t, "published, and lost", lacks(schema, in.Schema.Data))
			expectLines(t, "new", slices.DeleteFunc(lacks(in.Schema.Data, schema), func(fact string) bool {
				return strings.Contains(fact, ":index/open") || strings.HasPrefix(fact, "version ") || strings.Contains(fact, " inputs properties id ")
			}))
			contains(t, out.Report, "!Published, and not served", "!Not as published", "!Guessed")
			if _, err := os.Stat(dir + "/bridge-metadata.json"); err == nil {
				in.Metadata = load(dir + "/bridge-metadata.json")
				if hinted, _ := run(t, in); !bytes.Equal(hinted.Settings, out.Settings) {
					t.Errorf("the metadata changes the settings:\n%s", hinted.Settings)
				}
			}
		})
	}
}

// bridged is the example provider's repo, and the schema that the real static bridge made of it.
func bridged() adopt.Input {
	in := fresh(tests + "depot")
	in.Schema = load(tests + "peer/depot/schema.json")
	return in
}

func hinted() adopt.Input {
	in := bridged()
	in.Metadata, in.Mapping = load(tests+"peer/depot/bridge-metadata.json"), load(tests+"peer/depot/mapping.json")
	return in
}

func TestStaticPackage(t *testing.T) {
	in := hinted()
	in.NoDocs = true
	out, _ := run(t, in)
	golden(t, "testdata/depot.txtar", "tfadapt.yaml", string(out.Settings))
	golden(t, "testdata/depot.txtar", "report", out.Report)

	out, schema := run(t, hinted())
	const inventory = "functions depot:index/getInventory:getInventory outputs "
	expectLines(t, "published, and lost", lacks(schema, in.Schema.Data), inventory+"properties id type = string", inventory+"required = id")
	// The names of the schema alone lead to the same settings, with a word on each guess.
	alone, _ := run(t, bridged())
	expectLines(t, "settings", []string{string(alone.Settings)}, string(out.Settings))
	contains(t, alone.Report, `depot:storage/textFile:TextFile is resource "depot_file"`, `"content", as body`)
}

// Whatever settings made a package, its schema and mapping must lead back to it.
func TestRoundTrip(t *testing.T) {
	for _, path := range []string{
		"testdata/modules", "../../testdata/types", "../../testdata/protocol", "../../testdata/settings", "../../testdata/wide",
	} {
		t.Run(path[strings.LastIndex(path, "/")+1:], func(t *testing.T) {
			files := must(txtar.FS(must(txtar.ParseFile(path + ".txtar"))))
			read := func(name string) gen.File { return gen.File{Name: name, Data: must(fs.ReadFile(files, name))} }
			s := must(settings.Read("tfadapt.yaml", read("tfadapt.yaml").Data))
			in := adopt.Input{
				Settings: file("tfadapt.yaml", "format: 1\nname: '"+s.Name+"'\nprovider: '"+s.Provider+"'\n"),
				Dump:     read("provider-schema.json"),
			}
			for _, f := range must(gen.Generate(gen.Input{Settings: read("tfadapt.yaml"), Dump: in.Dump, ImportPath: "example.com/p"})).Files {
				if f.Name == "schema.json" {
					in.Schema = f
				}
			}
			provider := must(dump.Read("dump", in.Dump.Data, model.ProviderName(s)))
			built := must(model.Build(model.Input{Settings: s, Dump: provider}))
			in.Mapping = gen.File{Name: "mapping.json", Data: must(mapping.JSON(tables.Build(built), s.Version))}
			out, schema := run(t, in)
			expectLines(t, "published, and lost", lacks(schema, in.Schema.Data))
			if _, err := fs.Stat(files, "adopted.yaml"); err == nil {
				golden(t, path+".txtar", "adopted.yaml", string(out.Settings))
				in.Mapping = gen.File{}
				alone, _ := run(t, in)
				expectLines(t, "settings without the mapping", []string{string(alone.Settings)}, string(out.Settings))
			}
		})
	}
}

func TestTheMaintainersSettingsStay(t *testing.T) {
	const own = `# Our package.
format: 1
name: depot # Not ours to change.
version: 3.0.0
exclude: [depot_lease]
resources:
  # Notes are delicate.
  depot_note: &delicate
    replace: deleteFirst
  depot_document: *delicate
  depot_file:
    properties:
      content: {name: text} # We prefer this.
dataSources:
`
	in := hinted()
	in.Settings.Data = []byte(strings.ReplaceAll(own, "\n", "\r\n"))
	out, schema := run(t, in)
	written := string(out.Settings)
	if strings.Count(written, "\n") != strings.Count(written, "\r\n") {
		t.Errorf("mixed line ends in %q", written)
	}
	contains(t, written, "# Our package.", "name: depot # Not ours to change.", "version: 3.0.0", "# Notes are delicate.", "# We prefer this.",
		"exclude: [depot_lease]")
	contains(t, string(out.Lock), "retired.depot_lease", "leaseName")
	if strings.Count(written, "deleteFirst") != 2 {
		t.Errorf("what an anchor shared was lost, or has spread:\n%s", written)
	}
	contains(t, strings.Join(facts(schema), "\n"), "TextFile inputProperties text type", "!Lease")
	contains(t, out.Report, `"content", the name, which was body`, "leaves these out", "- depot:index/lease:Lease")
}

func TestAnEarlierGenerateLeavesNoTrace(t *testing.T) {
	in := hinted()
	want, _ := run(t, in)
	_, in.Lock.Data = generate(t, gen.Input{Settings: in.Settings, Dump: in.Dump})
	got, _ := run(t, in)
	expectLines(t, "settings and lock", []string{string(got.Settings), string(got.Lock)}, string(want.Settings), string(want.Lock))
}

// edited changes a JSON file.
func edited(f gen.File, change func(at func(path ...string) map[string]any)) gen.File {
	var tree map[string]any
	if err := json.Unmarshal(f.Data, &tree); err != nil {
		panic(err)
	}
	change(func(path ...string) map[string]any {
		node := tree
		for _, key := range path {
			node = node[key].(map[string]any)
		}
		return node
	})
	return gen.File{Name: f.Name, Data: must(json.Marshal(tree))}
}

func TestTheReportNamesWhatDoesNotCarryOver(t *testing.T) {
	const bucket, document = "depot:storage/bucket:Bucket", "depot:index/document:Document"
	type object = map[string]any
	in := hinted()
	in.Schema = edited(in.Schema, func(at func(...string) object) {
		at("resources")["depot:index/extra:Extra"] = object{"inputProperties": object{"name": object{"type": "string"}}}
		delete(at("resources"), document)
		at("resources", bucket, "inputProperties")["colour"] = object{"type": "string"}
		at("resources", bucket, "inputProperties")["tags"] = object{"type": "boolean"}
		delete(at("resources", "depot:index/lease:Lease"), "requiredInputs")
		delete(at("provider", "inputProperties", "token"), "secret")
	})
	in.Mapping = edited(in.Mapping, func(at func(...string) object) {
		delete(at("resources"), "depot_document")
		at("config")["token"] = object{"default": object{"isFunc": true}}
	})
	out, schema := run(t, in)
	contains(t, out.Report,
		"plugin.WithFallback", "- depot:index/extra:Extra\n",
		"give it a name of its own\n  - resource \"depot_document\"",
		"{name: NAME}}}}\n  - depot:storage/bucket:Bucket: colour",
		"tags was boolean, and is map of string",
		"{default: VALUE}}}}\n  - resource \"depot_lease\": \"holder\"",
		"{secret: false}}}}\n  - pulumi:providers:depot: token",
		"adapter.OnConfigure\n  - the provider: \"token\"")
	contains(t, strings.Join(facts(schema), "\n"), "provider inputProperties token secret = true", "!Document")
}

func TestAdoptedNamesOutliveAMajorVersionAndAnExclusion(t *testing.T) {
	in := hinted()
	out, want := run(t, in)
	repo := repoOf(in, out)
	later := strings.Replace(string(out.Settings), "version: ", "version: 9", 1)
	later = strings.Replace(later, "version: 90", "version: 9", 1)
	repo.Settings.Data = []byte(later + "exclude: [depot_file]\n")
	without, lock := generate(t, repo)
	contains(t, string(without), "!TextFile")
	repo.Settings.Data, repo.Lock.Data = []byte(later), lock
	got, _ := generate(t, repo)
	expectLines(t, "lost", slices.DeleteFunc(lacks(got, want), func(fact string) bool { return strings.HasPrefix(fact, "version ") }))
}

func TestAnAdoptedPropertyFollowsTheProvider(t *testing.T) {
	in := hinted()
	out, _ := run(t, in)
	repo := repoOf(in, out)
	repo.Dump = edited(repo.Dump, func(at func(...string) map[string]any) {
		for source := range at("provider_schemas") {
			attributes := at("provider_schemas", source, "resource_schemas", "depot_bucket", "block", "attributes")
			attributes["tags"] = map[string]any{"type": []string{"map", "string"}, "required": true, "sensitive": true}
			attributes["ratio"] = map[string]any{"type": "number", "optional": true}
		}
	})
	contains(t, must(gen.Generate(repo)).Report.Markdown(),
		"### Newly required\n\n- `depot:storage/bucket:Bucket`: `tags`", "### Newly secret",
		"### New number\n\n- `depot:storage/bucket:Bucket`: `ratio`")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, _ := run(t, hinted())
	for name, save := range map[string]func(gen.File) gen.File{
		"PowerShell": func(f gen.File) gen.File {
			crlf := bytes.ReplaceAll(f.Data, []byte("\n"), []byte("\r\n"))
			return gen.File{Name: f.Name, Data: must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf))}
		},
		"byte-order mark": func(f gen.File) gen.File { return file(f.Name, "\uFEFF"+string(f.Data)) },
		"gzip":            func(f gen.File) gen.File { return gen.File{Name: f.Name + ".gz", Data: text.Gzip(f.Data)} },
	} {
		in := hinted()
		in.Schema, in.Metadata, in.Mapping = save(in.Schema), save(in.Metadata), save(in.Mapping)
		expectLines(t, name, []string{string(must(adopt.Run(in)).Settings)}, string(want.Settings))
	}
}

func TestBadInput(t *testing.T) {
	for message, spoil := range map[string]func(*adopt.Input){
		"s.json:1: not JSON":                   func(in *adopt.Input) { in.Schema = file("s.json", "warning: using a plugin from $PATH\n{}") },
		"s.json:2: not JSON":                   func(in *adopt.Input) { in.Schema = file("s.json", "{\n\"name\":") },
		"empty.json:1: not JSON":               func(in *adopt.Input) { in.Mapping = file("empty.json", "") },
		"s.json has no name or no tokens":      func(in *adopt.Input) { in.Schema = file("s.json", "null") },
		"metadata.json has no name":            func(in *adopt.Input) { in.Schema = in.Metadata },
		"mapping.json has no name":             func(in *adopt.Input) { in.Schema = in.Mapping },
		"provider-schema.json has no name":     func(in *adopt.Input) { in.Schema = in.Dump },
		"schema.json is a schema or a mapping": func(in *adopt.Input) { in.Metadata = in.Schema },
		"metadata.json maps no Terraform name": func(in *adopt.Input) { in.Mapping = in.Metadata },
		`but this repo's is "time"`:            func(in *adopt.Input) { in.Settings = fresh(examples + "time").Settings },
		"nothing in the schema matches":        func(in *adopt.Input) { in.Dump = fresh(examples + "time").Dump },
		`which is not of the package "depot"`: func(in *adopt.Input) {
			in.Mapping.Data = bytes.ReplaceAll(in.Mapping.Data, []byte(`"depot:`), []byte(`"other:`))
		},
	} {
		in := hinted()
		spoil(&in)
		if _, err := adopt.Run(in); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}
