package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// PulumiForNode is the release of Pulumi's SDK that Node.js programs get.
const PulumiForNode = "@pulumi/pulumi@3.279.0"

// NodeModules returns a node_modules folder with Pulumi's SDK, TypeScript and some other packages. Tests must not write to it.
func NodeModules(t testing.TB, others ...string) string {
	t.Helper()
	if _, err := exec.LookPath("npm"); err != nil {
		Skip(t, err.Error())
	}
	packages := append([]string{PulumiForNode, "typescript@5.9.3", "@types/node@20"}, others...)
	dir, err := tools.InCache("npm", strings.ReplaceAll(strings.Join(packages, ""), "/", "-"), func(dir string) error {
		if _, err := os.Stat(filepath.Join(dir, "node_modules", ".package-lock.json")); err == nil {
			return nil
		}
		WriteFile(t, filepath.Join(dir, "package.json"), "{}")
		_, err := tools.Run(dir, "npm", append([]string{"install", "--ignore-scripts", "--no-audit"}, packages...)...)
		return err
	})
	Must(t, err)
	return filepath.Join(dir, "node_modules")
}

// TypeCheck has TypeScript check a folder, or some files of it, and returns what it finds wrong.
func TypeCheck(t testing.TB, dir, nodeModules string, paths Props, include ...string) string {
	t.Helper()
	Must(t, os.Symlink(nodeModules, filepath.Join(dir, "node_modules")))
	WriteFile(t, filepath.Join(dir, "tsconfig.json"), JSON(Props{"include": include, "compilerOptions": Props{
		"strict": true, "noEmit": true, "skipLibCheck": true, "target": "es2020", "module": "commonjs", "moduleResolution": "node",
		"baseUrl": ".", "paths": paths,
	}}))
	cmd := exec.CommandContext(t.Context(), "node", "node_modules/typescript/bin/tsc")
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil && len(out) == 0 {
		t.Fatal(err)
	}
	return string(out)
}

// Shared returns the path of other people's work that is kept beside the checkout.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(tools.Root(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		Skip(t, err.Error())
	}
	return path
}
