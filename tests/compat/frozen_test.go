package compat

import (
	"path/filepath"
	"testing"

	"github.com/tfadapt/tfadapt/gen"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

func TestSettingsDumpsAndLocksMakeTheSamePackage(t *testing.T) {
	for _, repo := range []string{"protocol", "random", "settings", "types"} {
		repo = "../frozen/format1/" + repo
		read := func(name string) gen.File {
			return gen.File{Name: repo + "/" + name, Data: []byte(h.ReadFile(t, repo+"/"+name))}
		}
		out, err := gen.Generate(gen.Input{
			Settings: read("tfadapt.yaml"), Dump: read("provider-schema.json"), Lock: read("tfadapt.lock"), ImportPath: "example.com/p",
		})
		if err != nil {
			t.Fatal(err)
		}
		h.Equal(t, "changes in "+repo, out.Report.Changes, nil)
	}
}

func TestGeneratedCodeAndProgramsCompile(t *testing.T) {
	_, err := tools.Run("../frozen", "go", "build", "./...")
	h.Must(t, err)
}

func TestOldGeneratedCodeServesAnOldStack(t *testing.T) {
	plugin := h.Plugin{Name: "random", Path: h.Build(t, "tests/frozen/format1/random/pulumi-resource-random")}
	s := h.NewStack(t, plugin.Serving(h.Provider(t, "random", "3.9.0"))).Program(h.ReadFile(t, "../frozen/format1/random/program.yaml"))
	saved, err := filepath.Abs("../frozen/format1/random/stack.json")
	if err != nil {
		t.Fatal(err)
	}
	s.Run("stack", "import", "--file", saved)
	s.Settled()
	s.Up().Expect(nil)
	h.Equal(t, "outputs", s.Outputs(), h.Props{"pet": "pet/old-totally-sound-newt", "password": "vHx0DmmaM4JJ", "huge": "9007199254740993"})
	s.Edit("length: 12", "length: 13").Up().Expect(h.Ops{"password": "replace"})
	s.Destroy()
}
