package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const (
	ownModule = "github.com/tfadapt/tfadapt"
	ownTool   = ownModule + "/gen/cmd/tfadapt"
)

// source is the tfadapt that a repo builds with: a checkout, or a release in the module cache.
// Its fields are those that `go mod download -json` prints.
type source struct {
	Dir                    string
	Version, Sum, GoModSum string
	Error                  string
}

func (s source) String() string {
	if s.Version == "" {
		return "the tfadapt checkout " + s.Dir
	}
	return "tfadapt " + s.Version
}

// findRuntime returns the given checkout, or else what this program was built from.
func findRuntime(ctx context.Context, checkout string) (source, error) {
	if checkout != "" {
		dir, err := filepath.Abs(checkout)
		if err == nil && !isCheckout(dir) {
			err = fmt.Errorf("--runtime: %s is not a checkout of tfadapt: it needs a go.mod for %s", checkout, ownModule)
		}
		return source{Dir: dir}, err
	}
	build, _ := debug.ReadBuildInfo()
	if build != nil && build.Main.Path == ownModule && build.Main.Sum != "" {
		return download(ctx, build.Main.Version)
	}
	_, file, _, _ := runtime.Caller(0)
	if dir := filepath.Join(file, "..", "..", "..", ".."); filepath.IsAbs(dir) && isCheckout(dir) {
		return source{Dir: dir}, nil
	}
	return download(ctx, "latest")
}

func isCheckout(dir string) bool {
	text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	return modfile.ModulePath(text) == ownModule
}

// download uses no network when the module cache has the release, as it does after `go install`.
func download(ctx context.Context, version string) (s source, err error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", "mod", "download", "-json", ownModule+"@"+version)
	cmd.Dir = os.TempDir() // Outside any module, whose go.sum it would change.
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err = errors.Join(err, json.Unmarshal(out, &s)); err != nil {
		return s, fmt.Errorf("cannot fetch %s@%s: %s\nGive --runtime a checkout of it instead", ownModule, version,
			cmp.Or(s.Error, stderr.String(), err.Error()))
	}
	return s, nil
}

// moduleFiles returns a go.mod and a go.sum that build the tool and the plugin as they stand. They take over tfadapt's own
// requirements, which is at once and offline where `go mod tidy` is neither.
func (s source) moduleFiles(path string) (mod, sum []byte, err error) {
	name := filepath.Join(s.Dir, "go.mod")
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, nil, err
	}
	own, err := modfile.ParseLax(name, text, nil)
	if err != nil {
		return nil, nil, err
	}
	if sum, err = os.ReadFile(filepath.Join(s.Dir, "go.sum")); err != nil {
		return nil, nil, err
	}
	f := new(modfile.File)
	err = errors.Join(f.AddModuleStmt(path), f.AddGoStmt(own.Go.Version), f.AddTool(ownTool))
	required := []*modfile.Require{{Mod: module.Version{Path: ownModule, Version: cmp.Or(s.Version, "v0.0.0")}}}
	for _, r := range own.Require {
		required = append(required, &modfile.Require{Mod: r.Mod, Indirect: true})
	}
	f.SetRequireSeparateIndirect(required)
	if s.Version == "" {
		err = errors.Join(err, f.AddReplace(ownModule, "", s.Dir, ""))
	} else {
		sum = fmt.Appendf(sum, "%[1]s %[2]s %[3]s\n%[1]s %[2]s/go.mod %[4]s\n", ownModule, s.Version, s.Sum, s.GoModSum)
	}
	f.Cleanup()
	return modfile.Format(f.Syntax), sum, err
}
