package migration

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	gosdk "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// adoptedRandom returns a plugin that has adopted pulumi-random's published schema, which is not in this repository.
func adoptedRandom(t *testing.T) h.Plugin {
	text := h.ReadFile(t, h.Shared(t, "published/random/schema.json"))
	return h.Generate(t, h.Spec{
		Name: "random", Files: map[string]string{"schema.json": text}, Commands: [][]string{{"adopt", "--schema", "schema.json"}},
	})
}

func checkRandom(t *testing.T, outputs map[string]h.Output) {
	pet, _ := outputs["pet"].Value.(string)
	password, _ := outputs["password"].Value.(string)
	shuffled, _ := outputs["shuffled"].Value.(h.List)
	h.Equal(t, "words, characters and elements", []int{len(strings.Split(pet, "+")), len(password), len(shuffled)}, []int{3, 20, 2})
	h.Equal(t, "the password is secret", outputs["password"].Secret, true)
	h.Equal(t, "number", outputs["number"], h.Output{Value: 7.0})
}

func TestPublishedGoSDK(t *testing.T) {
	t.Parallel()
	checkRandom(t, h.Deploy(t, adoptedRandom(t), nil, h.Build(t, "tests/migration/programs/published")))
}

func TestPublishedNodeSDK(t *testing.T) {
	t.Parallel()
	plugin := adoptedRandom(t)
	program := filepath.Join(tools.Root(), "tests", "migration", "programs", "published.js")
	checkRandom(t, h.Deploy(t, plugin, []string{"NODE_PATH=" + h.NodeModules(t, "@pulumi/random@4.21.6")}, "node", program))
}

func TestGeneratedGoSDK(t *testing.T) {
	t.Parallel()
	var spec schema.PackageSpec
	if err := json.Unmarshal([]byte(h.ReadFile(t, "../depot/generated/schema.json")), &spec); err != nil {
		t.Fatal(err)
	}
	spec.Language["go"] = schema.RawMessage(`{"importBasePath": "example.com/programs/sdk/depot"}`)
	pkg, err := schema.ImportSpec(spec, map[string]schema.Language{"go": gosdk.Importer}, schema.NewNullLoader(), schema.ValidationOptions{})
	if err != nil {
		t.Fatal(err)
	}
	files, err := gosdk.GeneratePackage("test", pkg, nil)
	if err != nil {
		t.Fatal(err)
	}
	// An overlay puts the SDK and its program in the module that pins Pulumi's libraries, and leaves the checkout alone.
	module := filepath.Join(tools.Root(), "tests", "migration", "programs")
	dir, err := tools.InCache("builds", "generated-sdk", func(dir string) error {
		overlay := h.Props{filepath.Join(module, "generated", "main.go"): filepath.Join(module, "testdata", "generated.go")}
		for name, data := range files {
			h.WriteFile(t, filepath.Join(dir, name), string(data))
			overlay[filepath.Join(module, "sdk", name)] = filepath.Join(dir, name)
		}
		h.WriteFile(t, filepath.Join(dir, "overlay.json"), h.JSON(h.Props{"Replace": overlay}))
		_, err := tools.Run(module, "go", "build", "-buildvcs=false", "-ldflags=-s -w",
			"-overlay", filepath.Join(dir, "overlay.json"), "-o", filepath.Join(dir, "program"), "./generated")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	d := h.NewDepot(t)
	h.Equal(t, "outputs", h.Deploy(t, d.Linked(), nil, filepath.Join(dir, "program")), map[string]h.Output{
		"days": {Value: 40.0}, "site": {Value: "south"}, "content": {Value: h.Props{"some_key": h.List{1.0, "a"}}},
		"buckets":   {Value: h.List{"logs"}},
		"directory": {Value: d.Dir, Secret: true},
	})
	h.Equal(t, "buckets", d.Names("bucket"), []string{"logs"})
}
