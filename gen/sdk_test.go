package gen_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	gosdk "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// writeSDKs generates an SDK from each fixture, in a folder of the fixture's name.
func writeSDKs(t *testing.T, dir string, sdk func(name string, p *schema.Package) (map[string][]byte, error)) {
	for _, name := range []string{"types", "protocol", "names", "settings", "wide", "hostile"} {
		files, err := sdk(name, bind(t, generate(t, fixture(t, name))))
		if err != nil {
			t.Fatal(name, err)
		}
		for path, data := range files {
			write(t, filepath.Join(dir, name, path), data)
		}
	}
}

func need(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

func TestGoSDKCompiles(t *testing.T) {
	module := newModule(t)
	writeSDKs(t, module, func(name string, p *schema.Package) (map[string][]byte, error) {
		p.Language["go"] = gosdk.GoPackageInfo{ImportBasePath: scratchModule + "/" + name + "/" + p.Name}
		return gosdk.GeneratePackage("test", p, nil)
	})
	run(t, module, "go", "build", "-mod=mod", "./...") // The SDK imports more of Pulumi than this module does.
}

func TestPythonSDKParses(t *testing.T) {
	need(t, "python3")
	dir := t.TempDir()
	writeSDKs(t, dir, func(_ string, p *schema.Package) (map[string][]byte, error) {
		return python.GeneratePackage("test", p, nil, nil)
	})
	run(t, dir, "python3", "-m", "compileall", "-q", ".")
}

func TestTypeScriptSDKCompiles(t *testing.T) {
	need(t, "npm")
	// The compiler and Pulumi's types are installed once.
	tools := filepath.Join(must(os.UserCacheDir()), "tfadapt", "typescript-5.9.3-pulumi-3.279.0")
	if _, err := os.Stat(tools + "/node_modules/.package-lock.json"); err != nil {
		write(t, tools+"/package.json", []byte("{}"))
		run(t, tools, "npm", "install", "--ignore-scripts", "--no-audit", "typescript@5.9.3", "@types/node@20", "@pulumi/pulumi@3.279.0")
	}
	dir := t.TempDir()
	if err := os.Symlink(tools+"/node_modules", dir+"/node_modules"); err != nil {
		t.Fatal(err)
	}
	writeSDKs(t, dir, func(_ string, p *schema.Package) (map[string][]byte, error) {
		return nodejs.GeneratePackage("test", p, nil, nil, false, nil)
	})
	write(t, dir+"/tsconfig.json", []byte(`{"compilerOptions":
		{"strict": true, "noEmit": true, "skipLibCheck": true, "target": "es2020", "module": "commonjs", "moduleResolution": "node"}}`))
	run(t, dir, "node", "node_modules/typescript/bin/tsc")
}
