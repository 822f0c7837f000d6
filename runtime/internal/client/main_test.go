package client

import (
	"context"
	"errors"
	"fmt"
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
	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-mux/tf6to5server"
)

const address = "example.com/test/my-fake"

// TestMain lets the test binary play other parts, by FAKE.
func TestMain(m *testing.M) {
	var err error
	switch os.Getenv("FAKE") {
	case "":
		os.Exit(m.Run())
	case "mirror5":
		err = tf5server.Serve(address, mirror5)
	case "mirror6":
		err = tf6server.Serve(address, mirror6)
	case "stunt":
		err = tf6server.Serve(address, newStunt)
	case "debug":
		err = tf6server.Serve(address, newStunt, tf6server.WithManagedDebug())
	case "host":
		err = host()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func mirror6() tf.ProviderServer { return mirror{} }

func mirror5() tfprotov5.ProviderServer {
	server, _ := tf6to5server.DowngradeServer(withSample(context.Background(), 0, 5), mirror6)
	return downgraded{server.(fullServer5)}
}

type fullServer5 interface {
	tfprotov5.ProviderServer
	tfprotov5.ListResourceServer
	tfprotov5.ActionServer
}

// downgraded handles the fields that tf6to5server drops.
type downgraded struct{ fullServer5 }

func (d downgraded) GetProviderSchema(
	ctx context.Context, r *tfprotov5.GetProviderSchemaRequest,
) (*tfprotov5.GetProviderSchemaResponse, error) {
	five, err := d.fullServer5.GetProviderSchema(ctx, r)
	six, _ := mirror{}.GetProviderSchema(ctx, &tf.GetProviderSchemaRequest{})
	five.ServerCapabilities = (*tfprotov5.ServerCapabilities)(six.ServerCapabilities)
	return five, err
}

func (d downgraded) ValidateListResourceConfig(
	ctx context.Context, r *tfprotov5.ValidateListResourceConfigRequest,
) (*tfprotov5.ValidateListResourceConfigResponse, error) {
	_, err := mirror{}.ValidateListResourceConfig(ctx, &tf.ValidateListResourceConfigRequest{TypeName: r.TypeName,
		Config: (*tf.DynamicValue)(r.Config), IncludeResourceObject: (*tf.DynamicValue)(r.IncludeResourceObject),
		Limit: (*tf.DynamicValue)(r.Limit)})
	if err != nil {
		return nil, err
	}
	return d.fullServer5.ValidateListResourceConfig(context.WithValue(ctx, checked{}, true), r)
}

func (d downgraded) ListResource(ctx context.Context, r *tfprotov5.ListResourceRequest) (*tfprotov5.ListResourceServerStream, error) {
	_, err := mirror{}.ListResource(ctx, &tf.ListResourceRequest{TypeName: r.TypeName,
		Config: (*tf.DynamicValue)(r.Config), IncludeResource: r.IncludeResource, Limit: r.Limit})
	if err != nil {
		return nil, err
	}
	return d.fullServer5.ListResource(context.WithValue(ctx, checked{}, true), r)
}

// host starts a provider, prints its process ID and waits to be killed.
func host() error {
	c, err := Binary(os.Args[0])(context.Background(), Options{Env: append(os.Environ(), "FAKE=stunt")})
	if err != nil {
		return err
	}
	pid, err := perform(context.Background(), c, "pid")
	fmt.Println(pid)
	time.Sleep(time.Hour)
	return err
}

// stunt is a provider that does what a function's name says.
type stunt struct {
	tf.ProviderServer
	waiting chan struct{}
}

func newStunt() tf.ProviderServer { return stunt{waiting: make(chan struct{})} }

// realStdout is the process's own, which go-plugin hides from a provider once it serves.
var realStdout, realStderr = os.Stdout, os.Stderr

func (s stunt) CallFunction(ctx context.Context, r *tf.CallFunctionRequest) (*tf.CallFunctionResponse, error) {
	result := "done"
	switch verb, object, _ := strings.Cut(r.Name, " "); verb {
	case "pid":
		result = strconv.Itoa(os.Getpid())
	case "getenv":
		result = os.Getenv(object)
	case "size":
		result = strings.Repeat("x", len(r.Arguments[0].MsgPack))
	case "fail":
		return nil, errors.New(object)
	case "nothing":
		return nil, nil
	case "panic":
		for range 2000 { // Their stacks follow the one that matters.
			go time.Sleep(time.Hour)
		}
		panic(object)
	case "exit":
		log.Print("[DEBUG] Authorization: hunter2")
		fmt.Fprint(realStderr, strings.Repeat("chatter\n", 10000), object)
		os.Exit(3)
	case "orphan":
		cmd := exec.Command("sleep", "60")
		cmd.Stdout, cmd.Stderr = realStdout, realStderr
		if err := cmd.Start(); err != nil {
			return nil, err
		}
		result = strconv.Itoa(cmd.Process.Pid)
	case "flood":
		for _, f := range []*os.File{os.Stdout, os.Stderr, realStdout, realStderr} {
			fmt.Fprint(f, strings.Repeat("x", 1<<20))
		}
	case "log":
		tflog.Trace(ctx, "fine detail")
		tflog.Info(ctx, "structured", map[string]any{"key": 1})
		log.Print("[DEBUG] standard detail")
		log.Print("[WARN] standard warning")
		log.Print("untagged")
	case "wait":
		s.waiting <- struct{}{}
		<-ctx.Done()
		result = "stopped"
	case "await":
		<-s.waiting
	case "alive":
		result = fmt.Sprint(ctx.Err())
	}
	return &tf.CallFunctionResponse{Result: &tf.DynamicValue{MsgPack: []byte(result)}}, nil
}

func (stunt) StopProvider(context.Context, *tf.StopProviderRequest) (*tf.StopProviderResponse, error) {
	return &tf.StopProviderResponse{}, nil
}

func perform(ctx context.Context, c Client, name string, arguments ...*tf.DynamicValue) (string, error) {
	reply, err := c.CallFunction(ctx, &tf.CallFunctionRequest{Name: name, Arguments: arguments})
	if err != nil {
		return "", err
	}
	return string(reply.Result.MsgPack), nil
}

func mustPerform(t testing.TB, c Client, name string) string {
	t.Helper()
	result, err := perform(t.Context(), c, name)
	must(t, err)
	return result
}

// fake runs the test binary as a provider.
func fake(part string) Source {
	return func(ctx context.Context, o Options) (Client, error) {
		o.Env = append(os.Environ(), "FAKE="+part)
		return Binary(os.Args[0])(ctx, o)
	}
}

func open(t testing.TB, source Source, o Options) Client {
	t.Helper()
	c, err := source(t.Context(), o)
	must(t, err)
	t.Cleanup(c.Close)
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %v; want an error with %q", err, part)
		}
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func writeFile(t *testing.T, dir, name, text string, mode os.FileMode) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(text), mode))
	return path
}
