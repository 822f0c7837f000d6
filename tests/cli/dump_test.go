package cli

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// run returns a program's standard output.
func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%.200s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout)
}

// Terraform is the oracle here, since OpenTofu prints no actions or identities.
func TestADumpIsWhatTerraformPrints(t *testing.T) {
	t.Parallel()
	terraform := filepath.Join(h.Conda(t, "terraform", "1.15.5"), "bin", "terraform")
	for name, version := range map[string]string{"local": "", "kubernetes": "", "postgresql": "", "tls": "3.1.0"} {
		t.Run(name, func(t *testing.T) {
			dir, env, binary := t.TempDir(), h.Env(t), h.Provider(t, name, version)
			plugins, installed, _ := strings.Cut(binary, "/plugins/")
			source := strings.Join(strings.Split(installed, "/")[:3], "/")
			required := h.Props{"required_providers": h.Props{name: h.Props{"source": source}}}
			h.WriteFile(t, dir+"/main.tf.json", h.JSON(h.Props{"terraform": required}))
			run(t, dir, env, terraform, "init", "-plugin-dir", plugins+"/plugins")
			run(t, dir, env, h.Build(t, "gen/cmd/tfadapt"), "dump", "--binary", binary)

			var got, want h.Props
			h.Must(t, json.Unmarshal([]byte(run(t, dir, env, terraform, "providers", "schema", "-json")), &want))
			h.Must(t, json.Unmarshal([]byte(h.ReadFile(t, dir+"/provider-schema.json")), &got))
			delete(h.At(got, "provider_schemas", source).(h.Props), "tfadapt")
			actions, _ := h.At(got, "provider_schemas", source, "action_schemas").(h.Props)
			for _, action := range actions {
				delete(action.(h.Props), "version") // Always 0, and Terraform leaves it out.
			}
			h.Equal(t, "dump", got, want)
		})
	}
}
