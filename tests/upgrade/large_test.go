//go:build large

package upgrade

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/tests/internal/harness"
)

// This takes minutes and downloads gigabytes, so it runs only with -tags large.
func TestLargeProvidersBindAndCompile(t *testing.T) {
	const self = "github.com/tfadapt/tfadapt"
	checkout, err := filepath.Abs("../..")
	harness.Must(t, err)
	mod := strings.Replace(harness.ReadFile(t, "../../go.mod"), self, "example.com/large", 1) +
		"\nrequire " + self + " v0.0.0\nreplace " + self + " => " + checkout + "\n"
	for name, version := range map[string]string{
		"aws": "6.46.0", "kubernetes": "3.1.0", "google": "7.33.0", "azurerm": "4.74.0", "oci": "8.3.0", "vault": "5.9.0", "helm": "3.1.2",
	} {
		t.Run(name, func(t *testing.T) {
			out, _, _ := whole(t, name, version)
			dir := t.TempDir()
			harness.WriteFile(t, dir+"/go.mod", mod)
			harness.WriteFile(t, dir+"/go.sum", harness.ReadFile(t, "../../go.sum"))
			for _, f := range out.Files {
				harness.Must(t, os.WriteFile(filepath.Join(dir, f.Name), f.Data, 0o644))
			}
			goTool := func(args ...string) string {
				command := exec.Command("go", args...)
				command.Dir = dir
				output, err := command.CombinedOutput()
				if err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
				return string(output)
			}
			goTool("build", "-o", "package.a", ".")
			// The compiler always emits init, if only as a return.
			code := goTool("tool", "objdump", "-s", `^example\.com/large\.init`, "package.a")
			if !strings.Contains(code, "RET") || strings.Contains(code, "MOV") || strings.Contains(code, "CALL") {
				t.Errorf("the package must have no init code, and has\n%.2000s", code)
			}
		})
	}
}
