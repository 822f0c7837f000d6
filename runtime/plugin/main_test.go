package plugin_test

import (
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Main never returns, so the example runs as a process of its own.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pulumi-resource-random": Example}) }

func TestExampleRuns(t *testing.T) {
	version, err := exec.CommandContext(t.Context(), "pulumi-resource-random", "-version").Output()
	if err != nil || string(version) != "1.2.3\n" {
		t.Errorf("got %q, %v", version, err)
	}
}
