package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"tfadapt":                        main,
		"terraform-provider-demo_v1.0.0": func() { serveDemo("colour", "demo_gadget") },
		"terraform-provider-demo_v2.0.0": func() { serveDemo("shade", "demo_gizmo") },
	})
}

// serveDemo is a provider whose releases differ in an attribute of demo_widget and in a second resource.
func serveDemo(attribute, resource string) {
	with := func(name string) *schema.Resource {
		return &schema.Resource{Schema: map[string]*schema.Schema{name: {Type: schema.TypeString, Optional: true, Description: "Some prose."}}}
	}
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: func() *schema.Provider {
		return &schema.Provider{
			Schema: map[string]*schema.Schema{
				"token": {Type: schema.TypeString, Required: true, DefaultFunc: schema.EnvDefaultFunc("DEMO_TOKEN", nil)},
			},
			ResourcesMap: map[string]*schema.Resource{"demo_widget": with(attribute), resource: with("size")},
		}
	}})
}

func TestScripts(t *testing.T) {
	checkout, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	build, modules, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "CHECKOUT="+checkout, "GOCACHE="+build, "GOMODCACHE="+modules, "GOPROXY=off", "GOFLAGS=-buildvcs=false")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace, "age": age, "aged": aged},
	})
}

// exits CODE PROGRAM ARGS... requires a failure with that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit code %s", err, args[0])
	}
}

// replace OLD NEW FILE... edits files. OLD and NEW may hold Go's escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	old, err1 := strconv.Unquote(`"` + args[0] + `"`)
	text, err2 := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(errors.Join(err1, err2))
	for _, name := range args[2:] {
		data := []byte(ts.ReadFile(name))
		if !bytes.Contains(data, []byte(old)) {
			ts.Fatalf("%s has no %q", name, old)
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), bytes.ReplaceAll(data, []byte(old), []byte(text)), 0o644))
	}
}

var longAgo = time.Unix(1e9, 0)

// age FILE... backdates files, and aged FILE... requires that they have not been written since.
func age(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.Chtimes(ts.MkAbs(name), longAgo, longAgo))
	}
}

func aged(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		info, err := os.Stat(ts.MkAbs(name))
		if ts.Check(err); !info.ModTime().Equal(longAgo) {
			ts.Fatalf("%s was written", name)
		}
	}
}
