package cli

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	modzip "golang.org/x/mod/zip"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

var release = module.Version{Path: "github.com/tfadapt/tfadapt", Version: "v0.1.0"}

// archive returns the checkout as a module proxy would serve it.
func archive(t *testing.T) []byte {
	var packed bytes.Buffer
	h.Must(t, modzip.CreateFromDir(&packed, release, tools.Root()))
	return packed.Bytes()
}

// asUser runs a test in the environment of someone with no checkout. Other modules come from this machine's module cache.
// The user's own is a separate one, so that a made-up release never gets into the real one.
func asUser(t *testing.T, proxy string, test func(env []string)) {
	run(t, tools.Root(), nil, "go", "mod", "graph") // It fetches the go.mod files that `go install` will ask for.
	build, modules, _ := strings.Cut(strings.TrimSpace(run(t, "", nil, "go", "env", "GOCACHE", "GOMODCACHE")), "\n")
	h.Build(t, "gen/cmd/tfadapt") // And this, their code.
	pulumi, yaml, gopath := h.Tool(t, "pulumi"), h.Tool(t, "pulumi-language-yaml"), t.TempDir()
	_, err := tools.InCache("modules", "user", func(cache string) error {
		owner := filepath.Dir(release.Path)
		for _, made := range []string{owner, "cache/download/" + owner, "cache/vcs"} {
			h.Must(t, os.RemoveAll(filepath.Join(cache, made)))
		}
		test(append(h.Env(t),
			"PATH="+strings.Join([]string{gopath + "/bin", filepath.Dir(pulumi), filepath.Dir(yaml), os.Getenv("PATH")}, ":"),
			"GOPATH="+gopath, "GOCACHE="+build, "GOMODCACHE="+cache, "GOSUMDB=off", "GOTOOLCHAIN=local",
			"GOPROXY=file://"+proxy+",file://"+modules+"/cache/download",
			"GODEBUG=goindex=0", // The index takes a release to be fixed, and the made-up one changes with the checkout.
			// As `tfadapt package` builds, so that all share one set of compiled packages.
			"CGO_ENABLED=0", "GOFLAGS=-trimpath -modcacherw",
			"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com"))
		return nil
	})
	h.Must(t, err)
}

func shell(t *testing.T, dir string, env []string, script string) string {
	t.Helper()
	return run(t, dir, env, "bash", "-euxo", "pipefail", "-c", script)
}

// This is also the test of an install from a module archive, and of `tfadapt package` under the real CLI.
func TestTheTutorial(t *testing.T) {
	t.Parallel()
	var script string
	for _, block := range regexp.MustCompile("(?ms)^```sh\n(.*?)^```$").FindAllStringSubmatch(h.ReadFile(t, "../../docs/tutorial.md"), -1) {
		script += block[1]
	}
	proxy, dir := t.TempDir(), t.TempDir()
	versions := filepath.Join(proxy, release.Path, "@v")
	h.WriteFile(t, versions+"/list", release.Version+"\n")
	h.WriteFile(t, versions+"/"+release.Version+".info", fmt.Sprintf(`{"Version": %q}`, release.Version))
	h.WriteFile(t, versions+"/"+release.Version+".mod", h.ReadFile(t, "../../go.mod"))
	h.WriteFile(t, versions+"/"+release.Version+".zip", string(archive(t)))

	asUser(t, proxy, func(env []string) {
		output := shell(t, dir, append(env, "OLD="+h.Provider(t, "random", "3.1.0"), "NEW="+h.Provider(t, "random", "3.9.0")), script)
		names := regexp.MustCompile(`(?m)^acme(-[a-z]+){3}$`).FindAllString(output, -1)
		if len(names) != 2 || names[0] != names[1] {
			t.Errorf("want one pet's name, twice, in:\n%s", output)
		}
		h.Contains(t, h.ReadFile(t, dir+"/report.md"), "random:index/bytes:Bytes")
		h.Lacks(t, h.ReadFile(t, dir+"/pulumi-random/go.mod"), "replace")
		h.Equal(t, "uncommitted files", shell(t, dir+"/pulumi-random", env, "git status --porcelain"), "")
		h.Contains(t, shell(t, dir, env, "tfadapt version"), "tfadapt "+release.Version)
		installed := shell(t, dir, env, "$PULUMI_HOME/plugins/resource-random-v0.2.0/pulumi-resource-random -version")
		h.Equal(t, "the packaged version", installed, "0.2.0\n")
	})
}

func TestInstallFromGit(t *testing.T) {
	t.Parallel()
	packed, origin, dir := archive(t), t.TempDir(), t.TempDir()
	files, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	h.Must(t, err)
	h.Must(t, os.CopyFS(origin, files))
	origin = filepath.Join(origin, release.String())

	binary := h.Provider(t, "random", "")
	asUser(t, t.TempDir(), func(env []string) {
		shell(t, origin, env, "git init --quiet && git add --force . && git commit --quiet -m release && git tag "+release.Version)
		shell(t, dir, append(env, "GOPRIVATE="+release.Path, "GIT_ALLOW_PROTOCOL=file", "BINARY="+binary,
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+origin+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+release.Path), `
			go install github.com/tfadapt/tfadapt/gen/cmd/tfadapt@latest
			tfadapt init . --name random --binary "$BINARY" --module example.com/p
			go generate ./...
			go build ./cmd/pulumi-resource-random
			ln -s "$BINARY" .`)
	})
	h.Contains(t, h.ReadFile(t, dir+"/go.mod"), release.Path+" "+release.Version)
	plugin := h.Plugin{Name: "random", Path: dir + "/pulumi-resource-random"}
	h.Contains(t, h.Open(t, plugin, nil).Create(pet, h.Props{"prefix": "git"}).ID, "git-")
}
