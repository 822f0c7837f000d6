package features

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/plugin"
	"github.com/tfadapt/tfadapt/runtime/plugintest"
	"github.com/tfadapt/tfadapt/runtime/provider"
	depot "github.com/tfadapt/tfadapt/tests/depot/generated"
	server "github.com/tfadapt/tfadapt/tests/depot/provider"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// The manual's table of the bridge's overrides has a test for each row. Some are in other files.
var overrides = map[string]string{
	"`Tok`, `Aliases`, `RenameResourceWithAlias`":      "TestOneResourceUnderTwoTokens",
	"`Name`, `MaxItemsOne`, `NestedType`, `Omit`":      "TestStaticPackage",
	"`Secret`, `MarkAsOptional`, `MarkAsComputedOnly`": "TestOutputOnly",
	"`Type`":                                    "TestStringsAsNumbersAndBools",
	"`AltTypes`, `ExtraTypes`":                  "TestTakeover",
	"`TransformJSONDocument`":                   "TestJSONTakesAnObject",
	"`Asset`":                                   "TestAssetsComeBackAndFillAHash",
	"`Default` with a value or variables":       "TestStaticPackage",
	"`AutoName` and its options":                "TestFormsOfAutomaticNames",
	"`AutoName` with a function":                "TestNameHook",
	"`ComputeID`":                               "TestIDTemplate",
	"`DeleteBeforeReplace`, `UniqueNameFields`": "TestFormsOfAutomaticNames",
	"`ForcesProviderReplace`":                   "TestSettings",
	"`PreCheckCallback`, `Transform`, a computed `Default`": "TestHooksForManyResourcesCompose",
	"`PreConfigureCallback`":                                "TestEachHook",
	"`PreStateUpgradeHook`, `TransformFromState`":           "TestEachHook",
	"`TransformOutputs`":                                    "TestAfterApply",
	"Callbacks of a data source":                            "TestDataSourceHooks",
	"`IgnoreMappings`":                                      "TestTheReportNamesWhatDoesNotCarryOver",
	"`SchemaPostProcessor`":                                 "TestFixtures",
	"`ExtraResources`, `ExtraFunctions`, `MuxWith`":         "TestFallbackExample",
	"`Docs`, `DocRules`":                                    "TestDocsSplitNoTypeAndKeepExamplesOutOfGo",
	"`ForceNew`":                                            "TestPostgreSQL",
	"Patches to the upstream provider":                      "TestLinkedExample",
}

func TestEachOverrideInTheManualHasATest(t *testing.T) {
	_, table, _ := strings.Cut(h.ReadFile(t, "../../docs/migrating.md"), "| In `resources.go` | Here |\n|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	var rows []string
	for line := range strings.Lines(table) {
		rows = append(rows, strings.TrimSpace(strings.Split(line, "|")[1]))
	}
	h.Equal(t, "rows", slices.Sorted(slices.Values(rows)), slices.Sorted(maps.Keys(overrides)))
	tests, err := tools.Run(tools.Root(), "git", "grep", "--untracked", "-h", "^func Test", "--", "*_test.go")
	h.Must(t, err)
	for row, name := range overrides {
		if !strings.Contains(tests, "func "+name+"(") {
			t.Errorf("%s: there is no %s", row, name)
		}
	}
}

// withSettings serves the example provider with settings, and needs no build.
func withSettings(t *testing.T, yaml string) (h.Plugin, *h.Depot) {
	shelf, settings := h.NewDepot(t), filepath.Join(t.TempDir(), "settings.yaml")
	h.WriteFile(t, settings, "format: 1\nname: depot\n"+yaml)
	return h.Any(t).With("DEPOT_DIRECTORY="+shelf.Dir, "TMPDIR="+h.ShortTempDir(t)).Add(t, h.DepotBinary(t, 3), "--settings", settings), shelf
}

func TestJSONTakesAnObject(t *testing.T) {
	t.Parallel()
	p, shelf := withSettings(t, "resources: {depot_note: {properties: {text: {accepts: any}}}}")
	c := h.Open(t, p, nil)
	object := func(second any) h.Props {
		return h.Props{"name": "n", "text": h.Props{"b": h.List{1.5, second}, "a": "<x>"}}
	}
	saved := c.Create(note, h.Props{"name": "n", "text": "{ \"b\": [1.50, true],\n\"a\": \"<x>\" }"})
	h.Equal(t, "the same document", c.Diff(saved, object(true)).Op, "same")
	h.Equal(t, "an unknown in it", c.Diff(saved, object(h.Unknown)).Diff, h.Diff{"text": "update"})

	saved = c.Update(saved, object(h.Secret("hunter2")))
	h.Equal(t, "output", saved.Outputs["text"], any(h.Secret(`{"a":"<x>","b":[1.5,"hunter2"]}`)))
	h.Contains(t, h.ReadFile(t, shelf.Path("document", "n")), `[1.5,\"hunter2\"]`)
	shelf.Tamper("document", "n", "[1.5,", "[ 1.5, ")
	read := c.Read(saved)
	h.Equal(t, "inputs after the provider has spaced it", h.JSON(read.Inputs), h.JSON(saved.Inputs))
	h.Equal(t, "the next diff", c.Diff(read, object(h.Secret("hunter2"))).Op, "same")
}

func TestStringsAsNumbersAndBools(t *testing.T) {
	t.Parallel()
	p, shelf := withSettings(t,
		"resources: {depot_note: {properties: {text: {type: integer}}}, depot_bucket: {properties: {tags: {type: boolean}}}}")
	c := h.Open(t, p, nil)
	saved := c.Create(note, h.Props{"name": "n", "text": 30})
	h.Equal(t, "output", saved.Outputs["text"], any(30.0))
	stored := `"30"`
	for _, test := range []struct {
		text  string
		shown any
	}{{"030", 30.0}, {"soon", nil}, {"12345678901234567891", 12345678901234567891.0}, {"", nil}} {
		shelf.Tamper("document", "n", stored, h.JSON(test.text))
		stored = h.JSON(test.text)
		saved = c.Read(saved)
		h.Equal(t, "output for "+stored, saved.Outputs["text"], test.shown)
		h.Equal(t, "the provider gets back "+stored, c.Diff(saved, h.Props{"name": "n", "text": test.text}).Op, "same")
	}
	tags := h.Props{"tags": h.Props{"on": true, "off": false}}
	bucket := c.Create("depot:index/bucket:Bucket", tags)
	h.Equal(t, "tags", bucket.Outputs["tags"], tags["tags"])
	h.Contains(t, h.ReadFile(t, shelf.Path("bucket", bucket.ID)), `"false"`)
	h.Equal(t, "the next diff", c.Diff(bucket, tags).Op, "same")
}

func TestAssetsComeBackAndFillAHash(t *testing.T) {
	t.Parallel()
	p, shelf := withSettings(t, "resources: {depot_file: {properties: {mode: {type: asset, hash: {attribute: content, function: filemd5}}}}}")
	s := h.NewStack(t, p).Program("resources: {f: {type: depot:File, properties: {name: f, mode: {fn::stringAsset: one}}}}")
	for _, text := range []string{"one", "two"} {
		s.Edit("Asset: one", "Asset: "+text).Up()
		h.Contains(t, h.ReadFile(t, shelf.Path("file", "f")), fmt.Sprintf("%x", md5.Sum([]byte(text))))
		s.Settled()
		h.Equal(t, "the output", s.Export().Resource("f")["outputs"].(h.Props)["mode"].(h.Props)["text"], any(text))
	}
	s.Destroy()
	h.Equal(t, "files", shelf.Names("file"), nil)
}

func TestOneResourceUnderTwoTokens(t *testing.T) {
	t.Parallel()
	p, shelf := withSettings(t, `resources:
  depot_file: {aliases: "depot:index/old:Old"}
  depot_old: {sameAs: depot_file, properties: {mirror: {flatten: false}, content: {name: body}}}`)
	s := h.NewStack(t, p).Program("resources: {f: {type: depot:Old, properties: {name: f, body: a, mirrors: [{site: x}]}}}")
	s.Up()
	s.Program(`resources: {f: {type: depot:File, properties: {name: f, content: a, mirror: {site: x}},
  options: {aliases: [{type: "depot:index/old:Old"}]}}}`)
	s.Up().Expect(nil)
	s.Edit("site: x", "site: far").Up().Expect(h.Ops{"f": "update"})
	h.Contains(t, h.ReadFile(t, shelf.Path("file", "f")), "far")
	s.Settled()
}

func TestOutputOnly(t *testing.T) {
	t.Parallel()
	p, _ := withSettings(t, "dataSources: {'*': {properties: {id: {outputOnly: true, secret: true}}}}")
	c := h.Open(t, p, nil)
	c.Create(note, h.Props{"name": "n", "text": "a"})
	_, err := c.TryInvoke("depot:index/getNote:getNote", h.Props{"name": "n", "id": "n"})
	h.Fails(t, err, "the provider sets this property")
	h.Equal(t, "id", c.Invoke("depot:index/getNote:getNote", h.Props{"name": "n"})["id"], any(h.Secret("n")))
}

func TestFormsOfAutomaticNames(t *testing.T) {
	t.Parallel()
	p, shelf := withSettings(t, `resources:
  depot_note: {autoName: {prefix: a., postfix: .z, separator: _, suffixLength: 70, alphabet: xyz, case: upper}, replace: deleteFirst}
  depot_bucket: {autoName: {suffixLength: 0}}`)
	s := h.NewStack(t, p).Program(
		"resources: {memo: {type: depot:Note, properties: {text: a}}, logs: {type: depot:Bucket, properties: {region: north}}}")
	s.Up()
	if names := shelf.Names("document"); !regexp.MustCompile(`^A\.MEMO_[XYZ]{70}\.Z$`).MatchString(names[0]) {
		t.Error(names)
	}
	// With no suffix the new object has the old one's name.
	up := s.Edit("north", "south").Up().Expect(h.Ops{"logs": "replace"})
	h.Equal(t, "deleted first", up.DeletedFirst("logs"), true)
	h.Equal(t, "buckets", shelf.Names("bucket"), []string{"logs"})
}

func TestIDTemplate(t *testing.T) {
	t.Parallel()
	p, _ := withSettings(t, `resources: {depot_lease: {id: "lease:{holder}__{name},"}}`)
	h.Equal(t, "ID", h.Open(t, p, nil).Create("depot:index/lease:Lease", h.Props{"holder": "a", "name": "b"}).ID, "lease:a__b,")
}

func TestNameHook(t *testing.T) {
	t.Parallel()
	shelf := h.NewDepot(t)
	p := start(t, shelf.Dir, adapter.On(adapter.Hooks[depot.Note]{
		AutoName: func(_ context.Context, naming adapter.Naming, inputs *depot.Note) (string, error) {
			if inputs.Text.Get() == "bad" {
				return "", errors.New("no name suits it")
			}
			return fmt.Sprintf("%s.%s.%x", inputs.Text.Get(), naming.Logical, naming.Seed[:2]), nil
		},
	}), adapter.OnResources("depot_n*", adapter.Hooks[adapter.Untyped]{
		AutoName: func(_ context.Context, naming adapter.Naming, _ *adapter.Untyped) (string, error) {
			return naming.Proposed + ".txt", nil
		},
	}))
	memo, err := p.Create(t.Context(), note, "memo", plugintest.Properties{"text": "a"})
	noError(t, err)
	_, err = p.Update(t.Context(), memo, plugintest.Properties{"text": "b"})
	noError(t, err)
	if names := shelf.Names("document"); len(names) != 1 || !regexp.MustCompile(`^a\.memo\.\w{4}\.txt$`).MatchString(names[0]) {
		t.Error(names)
	}
	_, err = p.Create(t.Context(), note, "memo", plugintest.Properties{"text": "bad"})
	h.Fails(t, err, "AutoName hook: no name suits it")
}

func TestHooksForManyResourcesCompose(t *testing.T) {
	t.Parallel()
	shelf := h.NewDepot(t)
	tag := func(key string) adapter.Hook {
		return adapter.OnResources("*", adapter.Hooks[adapter.Untyped]{BeforeCheck: func(ctx context.Context, inputs *adapter.Untyped) error {
			var config depot.Config
			if !inputs.Has("tags") || !adapter.ReadConfig(ctx, &config) {
				return nil
			}
			tags := adapter.Entries(adapter.Attribute[adapter.Map[adapter.String]](inputs, "tags"))
			tags[key] = adapter.StringOf(fmt.Sprint(len(tags), " ", inputs.Type(), " ", config.Directory.Get() == shelf.Dir))
			adapter.SetAttribute(inputs, "tags", adapter.MapOf(tags))
			return nil
		}})
	}
	p := plugintest.StartWith(t, &depot.Package, plugintest.Properties{"directory": shelf.Dir},
		plugin.WithProvider(provider.Linked6(server.Server(server.Latest))), plugin.WithHooks(tag("first")), plugin.WithHooks(tag("second")))
	bucket, err := p.Create(t.Context(), "depot:index/bucket:Bucket", "b", plugintest.Properties{"tags": h.Props{"own": "x"}})
	noError(t, err)
	h.Contains(t, h.ReadFile(t, shelf.Path("bucket", bucket.ID)), "1 depot_bucket true", "2 depot_bucket true")
	_, err = p.Create(t.Context(), note, "n", plugintest.Properties{"text": "a"})
	noError(t, err)

	for name, want := range map[string]string{"text": "a string, a value of another type", "colour": `no attribute "colour"`} {
		p := start(t, shelf.Dir, adapter.OnResources("*", adapter.Hooks[adapter.Untyped]{
			BeforeCheck: func(_ context.Context, inputs *adapter.Untyped) error {
				adapter.SetAttribute(inputs, name, adapter.BoolOf(true))
				return nil
			},
		}))
		_, err = p.Create(t.Context(), note, "n", plugintest.Properties{"text": "a"})
		h.Fails(t, err, want)
	}
	_, _, err = plugin.NewServer(&depot.Package, t.Output(), plugin.WithHooks(adapter.OnResources("aws_*", adapter.Hooks[adapter.Untyped]{})))
	h.Fails(t, err, `"aws_*" fit no resource`)
}

func TestAfterApply(t *testing.T) {
	t.Parallel()
	shelf := h.NewDepot(t)
	var warnings []string
	broken := true
	hook := adapter.On(adapter.Hooks[depot.Note]{AfterApply: func(ctx context.Context, state *depot.Note) error {
		if broken {
			panic("not yet")
		}
		adapter.Warn(ctx, "saved "+state.Text.Get())
		state.Text = adapter.StringOf(state.Text.Get() + "!")
		return nil
	}})
	p, err := provider.OpenWith(t.Context(), provider.Linked6(server.Server(server.Latest)),
		&depot.Config{Directory: adapter.StringOf(shelf.Dir)},
		provider.Options{Hooks: []adapter.Hook{hook}, OnWarning: func(_ context.Context, d provider.Diagnostic) {
			warnings = append(warnings, d.String())
		}})
	noError(t, err)
	defer p.Close()
	notes := depot.NoteAdapter{Provider: p}
	c := adapter.Change[depot.Note]{Config: &depot.Note{Name: adapter.StringOf("n"), Text: adapter.Secret(adapter.StringOf("hunter2hunter2"))}}
	noError(t, notes.Plan(t.Context(), &c))
	h.Fails(t, notes.Apply(t.Context(), &c), "AfterApply hook: not yet")
	h.Equal(t, "the object is kept, and is not to be replaced", []any{c.New.Value.ID.Get(), c.New.Tainted}, []any{"n", false})

	broken = false
	c.Prior = c.New
	noError(t, notes.Plan(t.Context(), &c))
	noError(t, notes.Apply(t.Context(), &c))
	h.Equal(t, "text", []any{c.New.Value.Text.Get(), adapter.IsSecret(c.New.Value.Text)}, []any{"hunter2hunter2!", true})
	h.Equal(t, "warnings", warnings, []string{"saved [secret]"})
}

func TestDataSourceHooks(t *testing.T) {
	t.Parallel()
	p := start(t, t.TempDir(), adapter.OnDataSource(adapter.DataSourceHooks[depot.GetNote]{
		BeforeRead: func(_ context.Context, args *depot.GetNote) error {
			args.Name = adapter.StringOf(strings.ToLower(args.Name.Get()))
			return nil
		},
		// The hook follows a note to the one that it names. Its own call runs no hook.
		AfterRead: func(ctx context.Context, result *depot.GetNote) error {
			open, err := provider.Current(ctx)
			if err != nil {
				return err
			}
			next := depot.GetNote{Name: result.Text}
			err = depot.GetNoteAdapter{Provider: open}.Read(ctx, &next)
			result.Text = next.Text
			return err
		},
	}), adapter.OnDataSources("*", adapter.DataSourceHooks[adapter.Untyped]{
		AfterRead: func(_ context.Context, result *adapter.Untyped) error {
			adapter.SetAttribute(result, "text", adapter.StringOf(adapter.Attribute[adapter.String](result, "text").Get()+"!"))
			return nil
		},
	}))
	for name, text := range map[string]string{"a": "b", "b": "end"} {
		_, err := p.Create(t.Context(), note, name, plugintest.Properties{"name": name, "text": text})
		noError(t, err)
	}
	result, err := p.Invoke(t.Context(), "depot:index/getNote:getNote", plugintest.Properties{"name": "A"})
	noError(t, err)
	h.Equal(t, "text", result["text"], any("end!"))
	_, err = provider.Current(t.Context())
	h.Fails(t, err, "only a hook")
}
