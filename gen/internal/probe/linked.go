package probe

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
)

// serveLinked takes an import path and a function's name. It compiles only if the function suits provider.Linked5 or Linked6.
const serveLinked = `package main

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	linked %q
)

func serve[Func func() tfprotov5.ProviderServer | func() tfprotov6.ProviderServer](newServer Func) {
	switch newServer := any(newServer).(type) {
	case func() tfprotov5.ProviderServer:
		_ = tf5server.Serve("linked", newServer)
	case func() tfprotov6.ProviderServer:
		_ = tf6server.Serve("linked", newServer)
	}
}

func main() { serve(linked.%s) }
`

// dumpLinked builds a throwaway binary in the current module, so the provider has the versions and patches of the plugin's.
func dumpLinked(ctx context.Context, o Options, name string) (*dump.Provider, error) {
	dot := strings.LastIndexByte(o.Linked, '.')
	function := o.Linked[dot+1:]
	if dot < 1 || !token.IsIdentifier(function) || !token.IsExported(function) {
		return nil, fmt.Errorf("--linked: %q is not a package and an exported function, such as ./shim.NewServer", o.Linked)
	}
	importPath, err := goCommand(ctx, "list", "--", o.Linked[:dot])
	if err != nil {
		return nil, fmt.Errorf("--linked: %w", err)
	}
	scratch, err := os.MkdirTemp("", "tfadapt-linked")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	o.Binary = filepath.Join(scratch, "linked.exe")
	if err := buildMain(ctx, fmt.Appendf(nil, serveLinked, importPath, function), o.Binary); err != nil {
		return nil, fmt.Errorf("--linked: %s must take nothing and return a tfprotov5 or tfprotov6 ProviderServer, "+
			"in a package other than main: %w", o.Linked, err)
	}
	o.Linked = ""
	o.Version = cmp.Or(o.Version, moduleVersion(o.Binary, name))
	return Dump(ctx, o, name)
}

// buildMain uses an overlay, so that nothing is written to the repo.
func buildMain(ctx context.Context, source []byte, binary string) error {
	const folder = "./tfadapt-linked"
	virtual, err := filepath.Abs(folder + "/main.go")
	if err != nil {
		return err
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {virtual: binary + ".go"}})
	if err != nil {
		return err
	}
	if err := errors.Join(os.WriteFile(binary+".go", source, 0o600), os.WriteFile(binary+".json", overlay, 0o600)); err != nil {
		return err
	}
	_, err = goCommand(ctx, "build", "-buildvcs=false", "-overlay", binary+".json", "-o", binary, folder)
	return err
}

func goCommand(ctx context.Context, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, "go", args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("go %s: %s", args[0], strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}

// moduleVersion returns the release of the provider's Go module that go.mod requires, if it names one.
func moduleVersion(binary, name string) string {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return ""
	}
	for _, dep := range info.Deps {
		prefix, _, _ := module.SplitPathVersion(dep.Path)
		if path.Base(prefix) == "terraform-provider-"+name && !module.IsPseudoVersion(dep.Version) && dep.Version != "v0.0.0" {
			return strings.TrimSuffix(dep.Version, "+incompatible")
		}
	}
	return ""
}
