package cli

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

func TestOtherPlatforms(t *testing.T) {
	t.Parallel()
	tfadapt, repo := h.Build(t, "gen/cmd/tfadapt"), tools.Root()+"/examples/random"
	for _, target := range []struct{ os, arch, exe string }{{"darwin", "arm64", ""}, {"windows", "amd64", ".exe"}} {
		t.Run(target.os, func(t *testing.T) {
			// Given several packages, go build links nothing. With the flags of `package`, the two share their work.
			env := append(os.Environ(), "CGO_ENABLED=0", "GOOS="+target.os, "GOARCH="+target.arch)
			run(t, tools.Root(), env, "go", "build", "-trimpath", "./gen/cmd/tfadapt", "./runtime/plugin")

			dir := t.TempDir()
			pack := func(args ...string) string {
				args = append([]string{"package", "--os", target.os, "--arch", target.arch, "--version", "v1.2.3", "-o", dir}, args...)
				return strings.TrimSpace(run(t, repo, nil, tfadapt, args...))
			}
			// Any executable for the target can stand in for the provider and the fallback.
			h.WriteFile(t, dir+"/stand-in.go", "package main\nfunc main() {}")
			run(t, dir, env, "go", "build", "-trimpath", "-o", "stand-in", "stand-in.go")
			flags := []string{"--binary", dir + "/stand-in", "--fallback", dir + "/stand-in", "--include", "tfadapt.yaml"}
			path := pack(flags...)
			h.Equal(t, "archive", path, dir+"/pulumi-resource-random-v1.2.3-"+target.os+"-"+target.arch+".tar.gz")
			h.Equal(t, "contents", strings.Fields(run(t, dir, nil, "tar", "-tzf", path)), []string{
				"fallback" + target.exe, "pulumi-resource-random" + target.exe, "terraform-provider-random_v3.9.0" + target.exe, "tfadapt.yaml",
			})
			if target.os == "darwin" && h.ReadFile(t, path) != h.ReadFile(t, pack(flags...)) {
				t.Error("a second run gave other bytes")
			}

			wrong := exec.CommandContext(t.Context(), tfadapt, "package", "--os", target.os, "--arch", "386", "--binary", dir+"/stand-in")
			wrong.Dir = repo
			refusal, _ := wrong.CombinedOutput()
			h.Contains(t, string(refusal), "is built for "+target.os+"/"+target.arch)
		})
	}
}

func TestAPackagedFallbackIsFound(t *testing.T) {
	t.Parallel()
	built := withFallback(t, "binary")
	dir := t.TempDir()
	path := run(t, tools.Root()+"/examples/random", nil, h.Build(t, "gen/cmd/tfadapt"),
		"package", "--binary", h.Provider(t, "random", ""), "--fallback", built.Path, "-o", dir)
	run(t, dir, nil, "tar", "-xzf", strings.TrimSpace(path))
	run(t, dir, nil, "cp", built.Path, "pulumi-resource-random") // The example's own main asks for no fallback.
	c := h.Open(t, h.Plugin{Name: "random", Path: dir + "/pulumi-resource-random"}.With("SETUP=binary"), nil)
	h.Equal(t, "the fallback's ID", c.Create(echo, h.Props{"text": "x"}).ID, "by-hand")
	h.Contains(t, c.Create(pet, h.Props{"prefix": "own"}).ID, "own-")
}

func TestArchivesOfThePluginForAnyProvider(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	own := runtime.GOOS + "-" + runtime.GOARCH
	run(t, tools.Root(), nil, "make", "plugin", "VERSION=v1.2.3", "DIST="+dir, "PLATFORMS="+own)
	stem := dir + "/pulumi-resource-tfadapt-v1.2.3-"
	h.Equal(t, "contents", run(t, dir, nil, "tar", "-tzf", stem+own+".tar.gz"), "pulumi-resource-tfadapt\nLICENSE\n")

	s := h.NewStack(t)
	s.Run("plugin", "install", "resource", "tfadapt", "1.2.3", "--file", stem+own+".tar.gz")
	s.Run("package", "add", "tfadapt@1.2.3", h.Provider(t, "random", ""))
	s.Program("resources: {pet: {type: random:Pet}}").Up().Expect(h.Ops{"pet": "create"})
	h.Contains(t, h.JSON(s.Export().Resource("default_3_9_0_github_/api.github.com/tfadapt/tfadapt")), `"version":"1.2.3"`)
}
