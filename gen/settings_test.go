package gen_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

const cloud = "format: 1\nname: cloud\n"

func TestWrongSettingsOfLargePackages(t *testing.T) {
	in := fixture(t, "wide")
	in.Imports = []gen.File{
		{Name: "bad.yaml", Data: []byte("\nresources: {cloud_rol: {}}")}, {Name: "nested.yaml", Data: []byte("imports: [bad.yaml]")},
	}
	const tier = "types: {'cloud:index/T:T': {type: string, enum: [{value: a}]}}\n"
	task := func(setting string) string { return cloud + tier + "resources: {cloud_task: {" + setting + "}}" }
	all := func(setting string) string { return cloud + "resources: {'*': {" + setting + "}}" }
	for yaml, want := range map[string]string{
		cloud + "imports: [absent.yaml]":      "tfadapt.yaml:3: imports.0: absent.yaml cannot be read",
		cloud + "imports: [../up.yaml]":       "inside this file's folder",
		cloud + "imports: [./tfadapt.yaml]":   "would be read twice",
		cloud + "imports: [bad.yaml]":         "bad.yaml:2: resources.cloud_rol: the provider has no such resource",
		cloud + "imports: [nested.yaml]":      "nested.yaml:1: imports: an imported file cannot import",
		cloud + "resources: {'sky_*': {}}":    "the pattern matches no resource",
		cloud + "resources: {a: {sameAs: b}}": `the provider has no resource "b"`,

		cloud + "types: {'cloud:index/T:T': {type: string}}":            "and the list `enum`",
		cloud + "types: {'cloud:index/T:T': {type: object, props: {}}}": `unknown field "props"`,
		cloud + "schemaOverlay: {name: other}":                          "use the settings `name` and `version`",
		cloud + "schemaOverlay: {resorces: {}}":                         `unknown field "resorces"`,

		all("name: X"): "a pattern cannot have a token",
		all("properties: {'**.statment': {omit: true}}"): "matches no attribute or block",
		all("properties: {tags: {flatten: true}}"):       "tags.flatten: only a list or set",

		task("sameAs: cloud_role"):                                 "a name of your own",
		task("id: '{role}:{nme}'"):                                 `"nme" is not a top-level string`,
		task("id: '{role}}'"):                                      "a brace that does not enclose",
		task("autoName: {alphabet: aaa}"):                          "suffixLength: 0",
		task("autoName: {suffixLength: 99999}"):                    "at most 255",
		task("properties: {tier: {enum: 'cloud:index/U:U'}}"):      "is no enum under `types`",
		task("properties: {role: {accepts: ['cloud:index/a:A']}}"): "nor the token of a resource",
		task("properties: {role: {outputOnly: true}}"):             "only a computed attribute",
		task("properties: {role: {hash: {attribute: code_hash}}}"): "only an asset or archive",
		task("properties: {delay: {type: number, default: soon}}"): "not of the property's type",

		task("properties: {delay: {type: integer, enum: 'cloud:index/T:T'}}"): "the enum's type is string, and the property's is integer",
	} {
		in.Settings.Data = []byte(yaml)
		refused(t, in, want)
	}
}

func TestImportsAndPatternsGiveWayToWhatIsMoreParticular(t *testing.T) {
	split, whole := fixture(t, "wide"), fixture(t, "wide")
	split.Settings.Data = []byte(cloud + `imports: [one.yaml, more\two.yaml]
resources:
  cloud_role: {autoName: {separator: "+"}}`)
	split.Imports = []gen.File{
		{Name: "one.yaml", Data: []byte(`resources: {"*": {autoName: {separator: _, maxLength: 9}}, cloud_role: {autoName: {separator: x}}}`)},
		{Name: "more/two.yaml", Data: []byte("\ufeffresources:\r\n  cloud_t*: {autoName: {maxLength: 20}, properties: {'*y': {secret: true}}}")},
	}
	whole.Settings.Data = []byte(cloud + `resources:
  cloud_role: {autoName: {separator: "+", maxLength: 9}}
  cloud_task: {autoName: {separator: _, maxLength: 20}, properties: {delay: {secret: true}, sticky: {secret: true}}}`)
	if diff := cmp.Diff(contents(generate(t, whole)), contents(generate(t, split))); diff != "" {
		t.Error(diff)
	}
}

func TestPrune(t *testing.T) {
	in := fixture(t, "wide")
	const kept = cloud + `# Ours.
exclude: [data.cloud_zone]
resources:
  cloud_role:
    properties:
      policy: {secret: true} # It names people.
`
	in.Settings.Data = []byte(strings.Replace(kept, "cloud_zone]", "cloud_zone, cloud_old]", 1) + `      gone: {omit: true}
  cloud_gone: {name: Gone}
  cloud_task:
    properties: {role: {accepts: "cloud:index/gone:Gone"}, "**.gone": {omit: true}}
modules: {cloud_gone: gone}
`)
	refused(t, in, "cloud_gone")
	in.Prune = true
	pruned := generate(t, in)
	in.Prune = false
	in.Settings.Data = must(settings.Remove("tfadapt.yaml", in.Settings.Data, pruned.Report.Pruned))
	if diff := cmp.Diff(kept, string(in.Settings.Data)) + cmp.Diff(pruned.Files, generate(t, in).Files); diff != "" {
		t.Error(diff)
	}
	if report := pruned.Report.Markdown(); !strings.Contains(report, "- `resources: cloud_role: properties: gone`") {
		t.Error(report)
	}

	// These would change IDs or names, or serve what was not served.
	in.Prune = true
	for yaml, want := range map[string]string{
		"resources: {cloud_task: {id: [gone]}}":               `"gone" is not`,
		"resources: {cloud_task: {autoName: {field: title}}}": `"title" is not`,
		"include: [gone]": "nothing that it names",
	} {
		in.Settings.Data = []byte(cloud + yaml)
		refused(t, in, want)
	}
}

// The files in testdata/adopted2 are never edited.
func TestFrozenAdoption(t *testing.T) {
	read := func(name string) gen.File {
		return gen.File{Name: name, Data: must(os.ReadFile("testdata/adopted2/" + name))}
	}
	out := generate(t, gen.Input{
		Settings: read("tfadapt.yaml"), Imports: []gen.File{read("tfadapt.types.yaml")}, Dump: read("provider-schema.json"),
		Lock: read("tfadapt.lock"), Docs: []gen.File{read("adopted-docs.json")}, ImportPath: scratchModule,
	})
	var want, got struct{ Resources, Types, Functions map[string]any }
	if json.Unmarshal(read("schema.json").Data, &want) != nil || json.Unmarshal([]byte(contents(out)["schema.json"]), &got) != nil {
		t.Fatal("no JSON")
	}
	if diff := cmp.Diff(want, got); diff != "" || len(out.Report.Changes) > 0 || len(want.Types) == 0 {
		t.Error(diff, out.Report.Markdown())
	}
}

func TestDocsSplitNoTypeAndKeepExamplesOutOfGo(t *testing.T) {
	in := fixture(t, "wide")
	before := contents(generate(t, in))
	in.Docs = []gen.File{{Name: "docs.json", Data: must(docs.Write(&docs.File{Format: docs.Format, Resources: map[string]*docs.Page{
		"cloud_firewall": {
			Prose:      docs.Prose{Description: "Guards a <span pulumi-lang-go=\"Net\">net</span>.\n\n## Example Usage\n\n```go\nexample()\n```"},
			Properties: map[string]docs.Prose{"statement.match": {Description: "Outer."}, "gone": {Description: "Gone."}},
		},
	}}))}}
	after := contents(generate(t, in))
	code, schema := after["firewall_gen.go"], after["schema.json"]
	if after["tfadapt.lock"] != before["tfadapt.lock"] || !strings.Contains(code, "Guards a net.") || strings.Contains(code, "xample") ||
		!strings.Contains(schema, "example()") || !strings.Contains(schema, "Outer.") {
		t.Error(code)
	}
	for data, want := range map[string]string{`{"format": 2}`: "upgrade tfadapt", "{\n<<<<<<< HEAD": "merge conflict", "{}": "no format"} {
		in.Docs[0].Data = []byte(data)
		refused(t, in, want)
	}
}

// The files in testdata/docs1 are never edited.
func TestFrozenSnapshot(t *testing.T) {
	read := func(name string) gen.File {
		return gen.File{Name: name, Data: must(os.ReadFile("testdata/docs1/" + name))}
	}
	out := generate(t, gen.Input{Settings: read("tfadapt.yaml"), Dump: read("provider-schema.json"), Snapshot: read("provider-docs.json")})
	var want, got struct{ Resources, Types map[string]any }
	if json.Unmarshal(read("schema.json").Data, &want) != nil || json.Unmarshal([]byte(contents(out)["schema.json"]), &got) != nil {
		t.Fatal("no JSON")
	}
	if diff := cmp.Diff(want, got); diff != "" || out.Report.StaleExamples > 0 || len(want.Resources) == 0 {
		t.Error(diff, out.Report.StaleExamples)
	}
}
