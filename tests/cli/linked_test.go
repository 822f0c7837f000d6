package cli

import (
	"os"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

func TestDumpOfALinkedProvider(t *testing.T) {
	t.Parallel()
	tfadapt, module, dir := h.Build(t, "gen/cmd/tfadapt"), t.TempDir(), t.TempDir()
	h.Must(t, os.CopyFS(module, os.DirFS(tools.Root()+"/examples/linked")))
	run(t, module, nil, "go", "mod", "edit", "-replace", "github.com/tfadapt/tfadapt="+tools.Root())
	h.WriteFile(t, module+"/tfadapt.yaml", "format: 1\nname: time\n")
	h.WriteFile(t, dir+"/tfadapt.yaml", "format: 1\nname: time\n")

	run(t, module, nil, tfadapt, "dump", "--linked", "github.com/hashicorp/terraform-provider-time/shim.NewServer", "--generate")
	run(t, dir, nil, tfadapt, "dump", "--binary", h.Provider(t, "time", ""), "--provider-version", "0.14.2", "--generate")
	for _, name := range []string{"/tfadapt.lock", "/generated/schema.json", "/generated/offset_gen.go"} {
		h.Equal(t, name, h.ReadFile(t, module+name), h.ReadFile(t, dir+name))
	}
	h.Contains(t, h.ReadFile(t, module+"/generated/package_gen.go"), `"0.14.2"`)
}
