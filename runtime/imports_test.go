package runtime_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/tfadapt/tfadapt/"

func load(t *testing.T, patterns ...string) []*packages.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps}, patterns...)
	if err != nil || len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %v: %v", patterns, err)
	}
	return loaded
}

func TestRuntimeStaysLight(t *testing.T) {
	packages.Visit(load(t, "./..."), nil, func(p *packages.Package) {
		for _, heavy := range []string{
			module + "gen", module + "templates", module + "examples", "github.com/dave/jennifer", "golang.org/x/tools",
			"github.com/pulumi/pulumi/pkg", "github.com/pulumi/pulumi/sdk/v3/go", "github.com/pulumi/pulumi-terraform-bridge",
			"github.com/hashicorp/terraform-plugin-sdk", "github.com/hashicorp/terraform-plugin-framework",
		} {
			if strings.HasPrefix(p.PkgPath, heavy) {
				t.Errorf("the runtime depends on %s", p.PkgPath)
			}
		}
	})
}

// A lifecycle fix must rebuild no generated package.
func TestGeneratedCodeReachesOnlyValuesAndTables(t *testing.T) {
	generated := load(t, module+"generated/...")
	for _, p := range generated {
		for path := range p.Imports {
			if strings.Contains(path, ".") && path != module+"runtime/adapter" && !strings.HasPrefix(path, module+"generated/") {
				t.Errorf("%s imports %s", p.PkgPath, path)
			}
		}
	}
	packages.Visit(generated, nil, func(p *packages.Package) {
		name, ours := strings.CutPrefix(p.PkgPath, module+"runtime/")
		if ours && name != "adapter" && name != "internal/value" && name != "internal/link" {
			t.Errorf("generated code depends on %s", p.PkgPath)
		}
	})
}
