package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestAProvidersChildCanStartProvidersOfItsOwn(t *testing.T) {
	t.Parallel()
	terraform := filepath.Join(h.Conda(t, "terraform", "1.15.5"), "bin", "terraform")
	prefix, installed, _ := strings.Cut(h.Provider(t, "random", ""), "/plugins/")
	source := strings.Join(strings.Split(installed, "/")[:3], "/")
	module := t.TempDir()
	h.WriteFile(t, module+"/main.tf.json", h.JSON(Props{
		"terraform": Props{"required_providers": Props{"random": Props{"source": source}}},
		"resource":  Props{"random_pet": Props{"pet": Props{"length": 2}}},
	}))

	// The test's own temporary folder may be too long for a socket.
	temp, err := os.MkdirTemp("/tmp", "")
	h.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	c := h.Open(t, h.Example(t, "local").With("TMPDIR="+temp), nil)
	run := func(arguments ...any) string {
		result := c.Invoke("local:index/getCommand:getCommand", Props{"command": terraform, "arguments": arguments, "workingDirectory": module})
		return h.JSON(result["stdout"])
	}
	run("init", "-plugin-dir", prefix+"/plugins")
	h.Contains(t, run("validate", "-no-color"), "The configuration is valid")

	left, err := filepath.Glob(temp + "/plugin*")
	h.Must(t, err)
	h.Equal(t, "sockets and their folders", left, nil)
}

// startError returns what a user sees when the plugin first needs its provider.
func startError(t *testing.T, plugin h.Plugin) error {
	c := h.Launch(t, plugin)
	if err := c.TryConfigure(nil); err != nil {
		return err
	}
	_, err := c.TryCreate("random:index/pet:Pet", nil, h.Options{})
	return err
}

func TestAProviderWithALongerNameIsNotLaunched(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plugin := h.Plugin{Name: "random", Path: filepath.Join(dir, "pulumi-resource-random")}
	h.Copy(t, h.Example(t, "random").Path, plugin.Path)
	h.Must(t, os.Symlink(h.Provider(t, "random", ""), filepath.Join(dir, "terraform-provider-randomcc_v1.0.0")))
	h.Fails(t, startError(t, plugin), "the Terraform provider is missing: put terraform-provider-random in")
}

func TestAMissingTemporaryFolderIsNamed(t *testing.T) {
	t.Parallel()
	const missing = "/tmp/tfadapt-has-no-such-folder"
	err := startError(t, h.Example(t, "random").With("TMPDIR="+missing))
	h.Fails(t, err, missing, "set TMPDIR")
	h.Lacks(t, err.Error(), "executable")
}
