package runtime_test

import (
	"os"
	"regexp"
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
			module + "gen", module + "templates", module + "examples", module + "tests", "github.com/dave/jennifer", "golang.org/x/tools",
			"github.com/pulumi/pulumi/pkg", "github.com/pulumi/pulumi/sdk/v3/go", "github.com/pulumi/pulumi-terraform-bridge",
			"github.com/hashicorp/terraform-plugin-sdk", "github.com/hashicorp/terraform-plugin-framework",
		} {
			if strings.HasPrefix(p.PkgPath, heavy) {
				t.Errorf("the runtime depends on %s", p.PkgPath)
			}
		}
	})
}

func TestArchitecturePageListsPackagesAboveTheirImports(t *testing.T) {
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for i, row := range regexp.MustCompile("(?m)^\\| `((?:gen|runtime|templates|internal)[a-z/-]*)` \\|").FindAllSubmatch(page, -1) {
		rows[module+string(row[1])] = i + 1
	}
	loaded := load(t, module+"gen/...", module+"templates/...", module+"internal/...", "./...")
	if len(rows) != len(loaded)-1 { // This package has no code.
		t.Errorf("the page lists %d packages of %d", len(rows), len(loaded)-1)
	}
	for _, p := range loaded {
		if rows[p.PkgPath] == 0 && p.PkgPath != module+"runtime" {
			t.Errorf("the page lacks %s", p.PkgPath)
		}
		for path := range p.Imports {
			if strings.HasPrefix(path, module) && rows[path] <= rows[p.PkgPath] {
				t.Errorf("%s imports %s, which is not below it", p.PkgPath, path)
			}
		}
	}
}

// Only the packages that make a plugin may know of Pulumi.
func TestTerraformSideKnowsNothingOfPulumi(t *testing.T) {
	packages.Visit(load(t, "./provider", "./providertest"), nil, func(p *packages.Package) {
		if strings.Contains(p.PkgPath, "pulumi") {
			t.Errorf("typed adapters depend on %s", p.PkgPath)
		}
	})
}

// `tfadapt init` gives each provider repo the requirements of this module.
func TestModuleRequiresNothingOfTheSuites(t *testing.T) {
	text, err := os.ReadFile("../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"terraform-plugin-sdk", "terraform-plugin-framework", "lib/pq"} {
		if strings.Contains(string(text), unwanted) {
			t.Errorf("go.mod requires %s", unwanted)
		}
	}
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
