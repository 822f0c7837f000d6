package gen_test

import (
	"bytes"
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

const labSettings = "format: 1\nname: lab\n"

// dumpOf returns a dump whose one resource, lab_x, has a block.
func dumpOf(block string) string {
	return `{"format_version":"1.0","provider_schemas":{"test/lab":{"resource_schemas":{"lab_x":{"block":` + block + `}}}}}`
}

func refused(t *testing.T, in gen.Input, want string) {
	t.Helper()
	if _, err := gen.Generate(in); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestWrongSettings(t *testing.T) {
	in := fixture(t, "settings")
	const top = "format: 1\nname: shop\n"
	const order = top + "resources:\n  store_order:\n    "
	const property = order + "properties:\n      "
	for yaml, want := range map[string]string{
		"":                            "tfadapt.yaml: the file is empty",
		"name: shop":                  "`format` is missing",
		"format: 2\nfuture: true":     "tfadapt.yaml:1: format: this tfadapt reads format 1, not 2",
		"format: 1\nname: 9lives":     `tfadapt.yaml:2: name: "9lives" cannot name a Pulumi package`,
		"format: 1\nname: “shop”":     "curly quotes",
		"format: 1\nname: caf\xe9":    "not in UTF-8",
		top + "provider: Store.":      "not a provider's name",
		"```yaml\n" + top:             "Markdown fence",
		"format:\u00a01\nname: a":     "no-break spaces",
		top + "version: 1.0":          `:3: version: "1.0" is not a semantic version`,
		top + "name: again":           ":3: name: the key is given twice",
		top + "resouces: {}":          `:3: resouces: unknown key "resouces"; the nearest is "resources"`,
		top + "resources: [a]":        ":3: resources: must be a mapping",
		top + "package:\n\tlicense: ": "not tabs",
		top + "---\nname: b":          "more than one YAML document",
		top + "language: &a {go: *a}": "64 levels",
		top + "package: {<<: text}":   ":3: package: `<<` takes a mapping",

		top + "exclude:\n- store_order\n- store_ordr": `:5: exclude.1: "store_ordr" matches nothing; the nearest is "store_order"`,
		top + "include: [action.store_order]":         "matches nothing",
		top + "include: ['store_[']":                  "not a valid pattern",
		top + "modules: {store_sto: a}":               `"store_sto" matches nothing`,
		top + "modules: {store_stock: config}":        "cannot name a module",
		top + "modules: {store_stock: func}":          "cannot name a module",
		top + "prefix: stor":                          `"stor" matches nothing`,
		top + "resources:\n  store_ordr: {}":          `no such resource; the nearest is "store_order"`,
		top + "defaults: {autoName: {field: titel}}":  `"titel" fits no resource`,

		order + "replace: first":                   `:5: resources.store_order.replace: "first" is not one of`,
		order + "refreshBeforeUpdate: perhaps":     "must be true or false",
		order + "token: other:index/a:A":           "is not a token such as shop:index/thing:Thing",
		order + "token: shop:index/a/b:B":          "nested modules under index",
		order + "id: [pin]":                        `"pin" is not a top-level string, number or bool that is no secret`,
		order + "autoName: {field: count}":         `"count" is not a top-level string input`,
		order + "name: StockItem":                  "for example:\n\nresources:\n  store_stock_item:\n    name: StockItemOther\n",
		property + "adress.city: {}":               `no such attribute or block; the nearest is "address.city"`,
		property + "nte: {}":                       ":6: resources.store_order.properties.nte: ",
		property + "note: {flatten: true}":         "only a list or set",
		property + "note: {type: string}":          "only a number",
		property + "note: {typeName: Note}":        "only an object",
		property + "note: {name: __note}":          "is not a letter and then",
		property + "note: {name: urn}":             "one of Pulumi's own properties",
		property + "note: {replacesProvider: yes}": "only a top-level provider setting",
		property + "note: {env: $NOTE}":            "bare names",
		property + "count: {default: hunter2}":     "the default is not of the property's type",
		property + "address: {default: x}":         "only a string, number or bool input",
		property + "title: {omit: true}":           "only an input that is optional or has a default",
		property + "note: {name: title}":           "resources:\n  store_order:\n    properties:\n      title:\n        name: titleValue\n",

		property + "address: {typeName: Ab}\n      billing: {typeName: AB}": "      billing:\n        typeName: ABOther\n",
	} {
		in.Settings.Data = []byte(yaml)
		refused(t, in, want)
	}
}

func TestMergeKeysAreMerged(t *testing.T) {
	merged, plain := fixture(t, "settings"), fixture(t, "settings")
	merged.Settings.Data = []byte(`
format: 1
name: shop
language:
  nodejs: &common {<<: *common, respectSchemaVersion: true, packageName: a}
  python: {packageName: b, <<: *common}
resources:
  store_order: &first {replace: createFirst, failedCreate: update}
  store_stock_item:
    <<: [{replace: deleteFirst}, *first]
`)
	plain.Settings.Data = []byte(`
format: 1
name: shop
language:
  nodejs: {respectSchemaVersion: true, packageName: a}
  python: {packageName: b, respectSchemaVersion: true}
resources:
  store_order: {replace: createFirst, failedCreate: update}
  store_stock_item: {replace: deleteFirst, failedCreate: update}
`)
	if diff := cmp.Diff(contents(generate(t, plain)), contents(generate(t, merged))); diff != "" {
		t.Error(diff)
	}
}

// The parser's tree for any of these would take gigabytes.
func TestHugeSettingsAreRefusedBeforeTheyAreParsed(t *testing.T) {
	for settings, want := range map[string]string{
		"exclude:\n" + strings.Repeat("- a\n", 15<<20):    "limit of 48 MiB",
		"exclude:\n" + strings.Repeat("- a\n", 10<<20):    "more than 2000000 keys and list items",
		"exclude: [" + strings.Repeat("a,", 20<<20) + "]": "more than 2000000 keys and list items",
	} {
		in := input(labSettings+settings, dumpOf("{}"))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refused(t, in, want)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 4*uint64(len(settings)) {
			t.Errorf("refusing %d bytes took %d", len(settings), allocated)
		}
	}
}

func TestSuggestedSettingsMendTheClash(t *testing.T) {
	const list = `"rule":{"type":["list","string"],"optional":true}`
	in := input(labSettings, dumpOf(`{"attributes":{`+list+`,"rules":{"type":"bool","optional":true}}}`))
	in.Lock.Data = generate(t, input(labSettings, dumpOf(`{"attributes":{`+list+`}}`))).Lock
	_, err := gen.Generate(in)
	if err == nil {
		t.Fatal("a new attribute took a published name")
	}
	_, yaml, _ := strings.Cut(err.Error(), "for example:\n")
	in.Settings.Data = []byte(labSettings + yaml)
	if lock := string(generate(t, in).Lock); !strings.Contains(lock, `"rule": "rules `) || !strings.Contains(lock, `"rules": "rulesValue `) {
		t.Error(lock)
	}
}

func TestWrongDumps(t *testing.T) {
	good := dumpOf("{}")
	nest := func(open, leaf, end string, n int) string {
		return strings.Repeat(open, n) + leaf + strings.Repeat(end, n)
	}
	for data, want := range map[string]string{
		" \n":                            "provider-schema.json: the file is empty",
		good[:60]:                        "cut off",
		"Warning: old provider\n" + good: "text stands ahead of the JSON",
		"resource \"a\" \"b\" {}":        "not JSON",
		"{\n\"a\": 1,\n}":                "line 3: not valid JSON",
		"[]":                             "not a schema dump",
		"\x7fELF\x00":                    "binary",
		string(text.Gzip([]byte(good))):  "end its name in .gz",
		`{"format_version":"1.0"}`:       "holds no provider_schemas",

		`{"version":4,"terraform_version":"1.9.0","resources":[]}`:                    "Terraform state",
		`{"format_version":"1.2","terraform_version":"1.9.0","planned_values":{}}`:    "Terraform plan",
		`{"format_version":"2.0","provider_schemas":{"a":{}}}`:                        `format_version is "2.0"`,
		`{"format_version":"1.0","provider_schemas":{"x/a":{},"x/b":{}}}`:             `one of ["x/a" "x/b"]`,
		`{"format_version":"1.0","provider_schemas":{"a":{"tfadapt":{"format":2}}}}`:  "upgrade tfadapt",
		`{"format_version":"1.0","provider_schemas":{"a":{"functions":{"f":null}}}}`:  `function "f": the schema is null`,
		dumpOf(`{"attributes":{"a":null}}`):                                           `resource "lab_x": "a": the schema is null`,
		dumpOf(`{"attributes":{"a":{}}}`):                                             "no type",
		dumpOf(`{"attributes":{"a":{"type":["list"]}}}`):                              "unknown type",
		dumpOf(`{"attributes":{"a":{"type":["object",{"b":null}]}}}`):                 `"a": "b": unknown type`,
		dumpOf(`{"block_types":{"a":{"nesting_mode":"heap"}}}`):                       `unknown nesting_mode "heap"`,
		dumpOf(`{"attributes":{"a":{"type":"bool"}},"block_types":{"a":{}}}`):         "both an attribute and a block",
		dumpOf(`{"attributes":{"` + strings.Repeat("a", 201) + `":{"type":"bool"}}}`): "limit of 200 bytes",

		dumpOf(`{"attributes":{"a":{"type":` + nest(`["list",`, `"bool"`, "]", 65) + `}}}`):  "limit of 64 levels",
		dumpOf(nest(`{"block_types":{"a":{"nesting_mode":"list","block":`, "{}", "}}}", 65)): "limit of 64 levels",
		dumpOf(nest("[", "", "]", 1e6)): "exceeded max depth",
	} {
		refused(t, input(labSettings, data), want)
	}
	in := input(labSettings, "")
	in.Dump.Data = make([]byte, dump.MaxSize+1)
	refused(t, in, "limit of 256 MiB")
	in.Dump = gen.File{Name: "dump.json.gz", Data: text.Gzip([]byte(good))[:30]}
	refused(t, in, "not a whole gzip file")
}

func TestWrongLocks(t *testing.T) {
	in := input(labSettings, dumpOf("{}"))
	for data, want := range map[string]string{
		"":                          "tfadapt.lock: the lock cannot be read",
		"{}":                        "tfadapt.lock: the lock cannot be read",
		`{"format":3,"future":[]}`:  "upgrade tfadapt",
		"{\n<<<<<<< HEAD\n=======}": "merge conflict",
	} {
		in.Lock.Data = append([]byte{}, data...)
		refused(t, in, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := fixture(t, "settings")
	want := generate(t, clean)
	clean.Lock.Data = want.Lock
	same := func(t *testing.T, in gen.Input) {
		t.Helper()
		if diff := cmp.Diff(want.Files, generate(t, in).Files); diff != "" {
			t.Error(diff)
		}
	}
	for name, resave := range map[string]func([]byte) []byte{
		"mark": func(b []byte) []byte { return append([]byte("\ufeff"), b...) },
		"crlf": func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r\n")) },
		"utf16": func(b []byte) []byte {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(b))
		},
		"big.gz": func(b []byte) []byte {
			return text.Gzip(must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(b)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := clean
			for _, f := range []*gen.File{&in.Settings, &in.Dump, &in.Lock} {
				*f = gen.File{Name: f.Name + "." + name, Data: resave(f.Data)}
			}
			same(t, in)
		})
	}
	t.Run("keys in another order", func(t *testing.T) {
		in, tree := clean, map[string]any{}
		if err := json.Unmarshal(in.Dump.Data, &tree); err != nil {
			t.Fatal(err)
		}
		in.Dump.Data = must(json.Marshal(tree))
		same(t, in)
	})
	t.Run("several providers", func(t *testing.T) {
		in := clean
		in.Dump.Data = bytes.Replace(in.Dump.Data, []byte(`"provider_schemas": {`), []byte(`"provider_schemas": {"a/restore": {},`), 1)
		same(t, in)
	})
	t.Run("written by tfadapt", func(t *testing.T) {
		in := clean
		in.Dump.Data = must(dump.Write(must(dump.Read("dump", in.Dump.Data, ""))))
		in.Settings.Data = must(settings.Write(must(settings.Read("settings", in.Settings.Data))))
		same(t, in)
	})
}

func TestAProviderMayBeNamedNull(t *testing.T) {
	s := must(settings.Read("tfadapt.yaml", []byte("format: 1\nname: null\nprovider:\n")))
	got := []string{s.Name, s.Version, model.ProviderName(s), s.Dump, s.Output}
	if diff := cmp.Diff([]string{"null", "0.1.0", "null", "provider-schema.json", "generated"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestStrippedDumpsKeepFactsAndLoseProse(t *testing.T) {
	for name, prose := range map[string]string{"types": "A thing", "protocol": "Parses a key", "hostile": "Ends"} {
		in := fixture(t, name)
		want := generate(t, in).Lock
		p := must(dump.Read("dump", in.Dump.Data, ""))
		p.StripDescriptions()
		in.Dump.Data = must(dump.Write(p))
		if bytes.Contains(in.Dump.Data, []byte(prose)) || !bytes.Equal(generate(t, in).Lock, want) {
			t.Errorf("%s: %s", name, in.Dump.Data)
		}
	}
}
