package harness

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// Tofu is a working directory of the real OpenTofu.
type Tofu struct {
	Dir string
	// Env is the whole environment of each command. Entries appended to it win.
	Env []string

	t testing.TB
}

// NewTofu returns an empty directory in which hashicorp/NAME is a binary, with no `tofu init`.
func NewTofu(t testing.TB, name, binary string) *Tofu {
	t.Helper()
	settings := filepath.Join(t.TempDir(), "tofurc")
	WriteFile(t, settings, fmt.Sprintf("provider_installation {\ndev_overrides { %q = %q }\n}", "hashicorp/"+name, filepath.Dir(binary)))
	return &Tofu{t: t, Dir: t.TempDir(), Env: append(Env(t), "TF_CLI_CONFIG_FILE="+settings)}
}

// Command returns a command, not yet started, that asks for no input.
func (o *Tofu) Command(args ...string) *exec.Cmd {
	program := filepath.Join(Conda(o.t, "opentofu", "1.11.5"), "bin", "tofu")
	cmd := exec.CommandContext(o.t.Context(), program, slices.Concat(args, []string{"-no-color", "-input=false"})...)
	cmd.Dir = o.Dir
	cmd.Env = o.Env
	return cmd
}
