package main

import (
	"bytes"
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"tfadapt":                        main,
		"terraform-provider-demo_v1.0.0": func() { serveDemo("colour", "demo_gadget") },
		"terraform-provider-demo_v2.0.0": func() { serveDemo("shade", "demo_gizmo") },
	})
}

// demo is a provider whose releases differ in an attribute of demo_widget and in a second resource. It gives only its schema.
type demo struct {
	tfprotov5.ProviderServer
	attribute, resource string
}

func serveDemo(attribute, resource string) {
	if err := tf5server.Serve("demo", func() tfprotov5.ProviderServer { return demo{attribute: attribute, resource: resource} }); err != nil {
		log.Fatal(err)
	}
}

func (d demo) GetProviderSchema(context.Context, *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	schema := func(attributes ...*tfprotov5.SchemaAttribute) *tfprotov5.Schema {
		return &tfprotov5.Schema{Block: &tfprotov5.SchemaBlock{Attributes: attributes}}
	}
	with := func(name string) *tfprotov5.Schema {
		return schema(&tfprotov5.SchemaAttribute{Name: name, Type: tftypes.String, Optional: true, Description: "Some prose."},
			&tfprotov5.SchemaAttribute{Name: "id", Type: tftypes.String, Optional: true, Computed: true})
	}
	// As in SDKv2, a setting is required only while its environment variable is unset.
	inEnvironment := os.Getenv("DEMO_TOKEN") != ""
	return &tfprotov5.GetProviderSchemaResponse{
		Provider: schema(&tfprotov5.SchemaAttribute{
			Name: "token", Type: tftypes.String, Required: !inEnvironment, Optional: inEnvironment,
		}),
		ResourceSchemas:    map[string]*tfprotov5.Schema{"demo_widget": with(d.attribute), d.resource: with("size")},
		ServerCapabilities: &tfprotov5.ServerCapabilities{GetProviderSchemaOptional: true},
	}, nil
}

func (demo) GetResourceIdentitySchemas(
	context.Context, *tfprotov5.GetResourceIdentitySchemasRequest,
) (*tfprotov5.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov5.GetResourceIdentitySchemasResponse{}, nil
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
			// As a PATH, BIN has the commands above and Go, and none of Pulumi's language hosts.
			own, _, _ := strings.Cut(env.Getenv("PATH"), string(os.PathListSeparator))
			goCommand, err := exec.LookPath("go")
			env.Setenv("BIN", own+string(os.PathListSeparator)+filepath.Dir(goCommand))
			return err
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
		ts.Check(err)
		if !info.ModTime().Equal(longAgo) {
			ts.Fatalf("%s was written", name)
		}
	}
}
