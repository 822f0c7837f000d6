package docs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestSDKs(t *testing.T) {
	t.Parallel()
	r := timeRepo(t)
	r.tfadapt("sdk")
	if again := r.tfadapt("sdk"); strings.Count(again, "files changed: 0") != 5 {
		t.Errorf("a second run changed files:\n%s", again)
	}
	plugin := h.Generate(t, h.Spec{Name: "time"})
	want := map[string]h.Output{"later": {Value: "2020-02-19T06:36:13Z"}}

	t.Run("npm", func(t *testing.T) {
		dir := t.TempDir()
		h.Must(t, os.Symlink(h.NodeModules(t), r.path("sdk/nodejs/node_modules")))
		run(t, r.path("sdk/nodejs"), nil, "npm", "pack", "--pack-destination", dir)
		h.WriteFile(t, dir+"/package.json", "{}")
		h.WriteFile(t, dir+"/main.js", h.ReadFile(t, "testdata/main.js"))
		run(t, dir, nil, "npm", "install", "--ignore-scripts", "--no-audit", "--prefer-offline", h.PulumiForNode, "./acme-time-0.1.0.tgz")
		h.Equal(t, "outputs", h.Deploy(t, plugin, nil, "node", dir+"/main.js"), want)
		h.Contains(t, h.ReadFile(t, dir+"/node_modules/@acme/time/NOTICE"), "Mozilla Public License")
	})
	t.Run("Go", func(t *testing.T) {
		dir := goModule(t, r)
		h.WriteFile(t, dir+"/main.go", h.ReadFile(t, "testdata/main.go"))
		run(t, dir, nil, "go", "build", "-mod=mod", "-buildvcs=false", "-ldflags=-s -w", "-o", "program")
		h.Equal(t, "outputs", h.Deploy(t, plugin, nil, dir+"/program"), want)
	})
	t.Run("Python", func(t *testing.T) {
		python := filepath.Join(h.Conda(t, "python", "3.12", "pip", "setuptools", "protobuf<7", "grpcio", "dill", "semver", "pyyaml", "debugpy",
			"packaging", "typing_extensions", "opentelemetry-api", "opentelemetry-sdk", "opentelemetry-exporter-otlp-proto-grpc"), "bin", "python")
		site := t.TempDir()
		run(t, site, r.env, python, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation",
			"--target", ".", r.path("sdk/python"))
		pulumi := strings.TrimSpace(run(t, ".", nil, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/pulumi/pulumi/sdk/v3"))
		env := append(h.Env(t), "PYTHONPATH="+site+string(os.PathListSeparator)+pulumi+"/python/lib", "PYTHONDONTWRITEBYTECODE=1")
		h.Equal(t, "registered", run(t, "testdata", env, python, "main.py"), "time:index/offset:Offset 7\n")
	})
	t.Run("each shows its own language", func(t *testing.T) {
		for file, parts := range map[string][]string{
			"nodejs/offset.ts": {"new time.Offset("}, "python/acme_time/offset.py": {"= time.Offset("},
			"go/time/offset.go": {"time.NewOffset("}, "dotnet/Offset.cs": {"new Time.", "namespace Acme.Time"},
			"java/src/main/java/com/acme/time/Offset.java": {"OffsetArgs.builder()"},
		} {
			code := h.ReadFile(t, r.path("sdk/"+file))
			h.Contains(t, code, append(parts, "pulumi import time:index/offset:Offset")...)
			h.Lacks(t, code, "pulumi-lang-", "```yaml", "terraform import")
		}
	})
}
