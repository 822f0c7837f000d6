package harness

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Output is one of a stack's outputs, as the Automation API gives it.
type Output struct {
	Value  any
	Secret bool
}

// AutomationCommand returns the command of a program that deploys itself through the Automation API.
func AutomationCommand(t testing.TB, p Plugin, env []string, program string, args ...string) *exec.Cmd {
	t.Helper()
	path := []string{filepath.Dir(p.Path), filepath.Dir(Tool(t, "pulumi")), os.Getenv("PATH")}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = slices.Concat(Env(t), p.Env, env, []string{"PATH=" + strings.Join(path, string(os.PathListSeparator))})
	return cmd
}

// Deploy runs an [AutomationCommand], and returns the outputs that it prints.
func Deploy(t testing.TB, p Plugin, env []string, program string, args ...string) (outputs map[string]Output) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := AutomationCommand(t, p, env, program, args...)
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(printed, &outputs)
	}
	if err != nil {
		t.Fatalf("%v\n%s%s", err, printed, &stderr)
	}
	return outputs
}
