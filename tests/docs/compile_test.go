package docs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

func checkTypeScript(t *testing.T, r *repo, least int) {
	dir := t.TempDir()
	examples := r.examples("typescript", true)
	atLeast(t, "examples in TypeScript", len(examples), least)
	for _, e := range examples {
		h.WriteFile(t, filepath.Join(dir, e.name+".ts"), string(e.Code["typescript"]))
	}
	// This one shows that the SDK's types are in force.
	h.WriteFile(t, filepath.Join(dir, "wrong.ts"), `import * as sdk from "@acme/`+r.name+`"; new sdk.Provider("p", {noSuchSetting: 1}, 2);`)
	h.Must(t, os.CopyFS(filepath.Join(dir, "sdk"), os.DirFS(r.path("sdk/nodejs"))))
	found := h.TypeCheck(t, dir, h.NodeModules(t), h.Props{"@acme/" + r.name: h.List{"sdk"}}, "*.ts")
	h.Contains(t, found, "wrong.ts")
	for line := range strings.Lines(found) {
		if !strings.HasPrefix(line, "wrong.ts") {
			t.Error(line)
		}
	}
}

// goModule returns a user's module, outside the repo, that requires its Go SDK.
func goModule(t *testing.T, r *repo) string {
	dir := t.TempDir()
	pinned := filepath.Join(tools.Root(), "tests", "migration", "programs")
	run(t, pinned, nil, "cp", "-r", "go.mod", "go.sum", "deploy", dir)
	sdk := "example.com/acme/" + r.name + "/sdk"
	run(t, dir, nil, "go", "mod", "edit", "-require", sdk+"@v0.1.0", "-replace", sdk+"="+r.path("sdk"))
	return dir
}

func checkGo(t *testing.T, r *repo, least int) {
	dir := goModule(t, r)
	examples := r.examples("go", true)
	atLeast(t, "examples in Go", len(examples), least)
	// As one package, they need no linking.
	for _, e := range examples {
		code := strings.NewReplacer("package main", "package examples", "func main()", "func Example_"+e.name+"()").Replace(string(e.Code["go"]))
		h.WriteFile(t, filepath.Join(dir, "examples", e.name+".go"), code)
	}
	run(t, dir, nil, "go", "build", "-mod=mod", "-gcflags=-e", "./examples")
}

func TestExamplesCompile(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		open  func(*testing.T) *repo
		least int
	}{"time": {timeRepo, 13}, "random": {randomRepo, 13}, "postgresql": {postgresqlRepo, 36}, "language": {languageRepo, 7}} {
		t.Run(name, func(t *testing.T) {
			r := c.open(t)
			r.tfadapt("sdk", "--language", "nodejs,go")
			checkTypeScript(t, r, c.least)
			checkGo(t, r, c.least)
		})
	}
}
