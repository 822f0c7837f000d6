package harness

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// Plugin is a built Pulumi plugin.
type Plugin struct {
	// Name is the package's, and Path the executable's.
	Name, Path string
	// Env is added to the environment of whatever starts it.
	Env []string
	// Repo is the provider repo that it was built from. Tests share it and must not write to it.
	Repo string
	// Parameterization is set for a package that a plugin makes at run time.
	Parameterization *Parameterization
}

// Serving returns the plugin set to run another provider binary.
func (p Plugin) Serving(binary string) Plugin {
	return p.With("TFADAPT_" + strings.ToUpper(strings.ReplaceAll(p.Name, "-", "_")) + "_BINARY=" + binary)
}

// With returns the plugin with more environment variables.
func (p Plugin) With(env ...string) Plugin {
	p.Env = slices.Concat(p.Env, env)
	return p
}

var builds sync.Map

// cached runs build once in this process, in a cache folder of this checkout's own. The go command then leaves alone
// an executable that is up to date, so a second run links nothing.
func cached(t testing.TB, name string, key []string, build func(dir string) error) string {
	t.Helper()
	folder := fmt.Sprintf("%s-%.6x", name, sha256.Sum256(fmt.Appendf(nil, "%q%q", tools.Root(), key)))
	once, _ := builds.LoadOrStore(folder, sync.OnceValues(func() (string, error) { return tools.InCache("builds", folder, build) }))
	dir, err := once.(func() (string, error))()
	Must(t, err)
	return dir
}

func goBuild(dir, output string, flags ...string) error {
	// Leaving out debug information halves the time to link.
	_, err := tools.Run(dir, "go", append([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", output}, flags...)...)
	return err
}

// Build builds the command in a folder of the checkout, such as "gen/cmd/tfadapt", and returns its path.
// The folder may be in a module of its own.
func Build(t testing.TB, folder string, flags ...string) string {
	t.Helper()
	name := filepath.Base(folder)
	dir := cached(t, name, append([]string{folder}, flags...), func(dir string) error {
		return goBuild(filepath.Join(tools.Root(), folder), filepath.Join(dir, name), flags...)
	})
	return filepath.Join(dir, name)
}

// Example returns the plugin of examples/NAME, set to run the usual release of its provider.
func Example(t testing.TB, name string) Plugin {
	t.Helper()
	binary := Provider(t, name, "")
	repo := filepath.Join(tools.Root(), "examples", name)
	command := "cmd/pulumi-resource-" + name
	if _, err := os.Stat(filepath.Join(repo, command, "hooks.go")); ThroughAny && err != nil {
		return anyFromRepo(t, repo, binary)
	}
	return Plugin{Name: name, Path: Build(t, "examples/"+name+"/"+command), Repo: repo}.Serving(binary)
}

// Spec says how [Generate] makes a plugin. Only Name is required.
type Spec struct {
	Name string
	// Version picks a release of the real provider Name. Binary is any other provider.
	Version, Binary string
	// Settings are top-level keys of tfadapt.yaml. They replace or join those that init wrote.
	Settings string
	// Files are written into the repo after init, by relative path.
	Files map[string]string
	// Commands are runs of tfadapt before generate, such as {"adopt", "--schema", "schema.json"}.
	Commands [][]string
}

// OverlayVariable names a file for `go build -overlay`, with which [Generate] plants a fault in its plugins.
const OverlayVariable = "TFADAPT_TEST_OVERLAY"

// Generate makes a plugin with `tfadapt init`, `tfadapt generate` and `go build`. The repo is kept until tfadapt or
// the provider changes. Its module is example.com/NAME.
func Generate(t testing.TB, spec Spec) Plugin {
	t.Helper()
	if spec.Binary == "" {
		spec.Binary = Provider(t, spec.Name, spec.Version)
	}
	if ThroughAny && spec.Files == nil && spec.Commands == nil {
		return anyFromSpec(t, spec)
	}
	tfadapt, command := Build(t, "gen/cmd/tfadapt"), "pulumi-resource-"+spec.Name
	dir := cached(t, command, []string{fmt.Sprintf("%q", spec)}, func(dir string) error {
		repo, stampFile := filepath.Join(dir, "repo"), filepath.Join(dir, "stamp")
		stamp, err := stampOf(tfadapt, spec.Binary)
		if err != nil {
			return err
		}
		if old, _ := os.ReadFile(stampFile); string(old) != stamp {
			// The stamp goes first and comes back last, so a repo that is half made never counts.
			if err := cmp.Or(os.RemoveAll(stampFile), os.RemoveAll(repo), os.MkdirAll(dir, 0o755)); err != nil {
				return err
			}
			if err := spec.scaffold(tfadapt, repo); err != nil {
				return err
			}
			if err := os.WriteFile(stampFile, []byte(stamp), 0o644); err != nil {
				return err
			}
		}
		return goBuild(filepath.Join(repo, "cmd", command), filepath.Join(dir, command), "-overlay="+os.Getenv(OverlayVariable))
	})
	return Plugin{Name: spec.Name, Path: filepath.Join(dir, command), Repo: filepath.Join(dir, "repo")}.Serving(spec.Binary)
}

// stampOf changes when one of the Go executables does.
func stampOf(executables ...string) (stamp string, err error) {
	for _, path := range executables {
		id, err := tools.Run("", "go", "tool", "buildid", path)
		if err != nil {
			return "", err
		}
		stamp += id + "\n"
	}
	return stamp, nil
}

func (s Spec) scaffold(tfadapt, repo string) error {
	_, err := tools.Run("", tfadapt, "init", repo,
		"--name", s.Name, "--binary", s.Binary, "--module", "example.com/"+s.Name, "--runtime", tools.Root())
	if err != nil {
		return err
	}
	for name, text := range s.Files {
		if err := writeFile(filepath.Join(repo, name), text); err != nil {
			return err
		}
	}
	if s.Settings != "" {
		if err := mergeSettings(filepath.Join(repo, "tfadapt.yaml"), s.Settings); err != nil {
			return err
		}
	}
	for _, args := range slices.Concat(s.Commands, [][]string{{"generate"}}) {
		if _, err := tools.Run(repo, tfadapt, args...); err != nil {
			return err
		}
	}
	return nil
}

func mergeSettings(path, more string) error {
	written, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var settings, added map[string]yaml.Node
	if err := cmp.Or(yaml.Unmarshal(written, &settings), yaml.Unmarshal([]byte(more), &added)); err != nil {
		return err
	}
	maps.Copy(settings, added)
	merged, err := yaml.Marshal(settings)
	if err != nil {
		return err
	}
	return writeFile(path, string(merged))
}
