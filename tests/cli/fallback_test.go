package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const (
	echo  = "random:index/echo:Echo"
	pet   = "random:index/pet:Pet"
	facts = "random:index/facts:facts"
)

// withFallback returns the plugin beside this file, with its fallback "linked" or as a "binary".
func withFallback(t *testing.T, setup string) h.Plugin {
	path := h.Build(t, "tests/cli/pulumi-resource-random")
	fallback := filepath.Join(t.TempDir(), "fallback")
	h.Must(t, os.Symlink(path, fallback))
	return h.Plugin{Name: "random", Path: path}.Serving(h.Provider(t, "random", "")).With("SETUP="+setup, "TFADAPT_RANDOM_FALLBACK="+fallback)
}

func eachFallback(t *testing.T, test func(*testing.T, h.Plugin)) {
	t.Parallel()
	for _, setup := range []string{"linked", "binary"} {
		t.Run(setup, func(t *testing.T) { test(t, withFallback(t, setup)) })
	}
}

func TestAHandWrittenResourceBesideGeneratedOnes(t *testing.T) {
	eachFallback(t, func(t *testing.T, plugin h.Plugin) {
		s := h.NewStack(t, plugin).Program(`
resources:
  both: {type: "pulumi:providers:random", properties: {greeting: hello}, defaultProvider: true}
  password: {type: "random:index/password:Password", properties: {length: 12, special: false}}
  echo: {type: "random:index/echo:Echo", properties: {text: "${password.result}"}}
outputs: {text: "${echo.text}", password: "${password.result}", seen: "${echo.seen}", greeting: "${echo.greeting}"}`)
		s.Preview().Expect(h.Ops{"password": "create", "echo": "create"})
		s.Up()
		s.Settled()

		s.Edit("length: 12", "length: 14").Edit("hello", "hi")
		h.Equal(t, "the provider's step", s.Up().Expect(h.Ops{"password": "replace", "echo": "update"}).Step("both").Op, "update")
		out := s.Outputs()
		h.Equal(t, "outputs", out, h.Props{"text": out["password"], "password": out["password"], "seen": 14.0, "greeting": "hi"})
		h.Lacks(t, s.Export().Text, out["password"].(string))
		s.Destroy().Expect(h.Ops{"password": "delete", "echo": "delete"})
	})
}

func TestAResourceMovesEitherWay(t *testing.T) {
	t.Parallel()
	adapters := withFallback(t, "linked")
	s := h.NewStack(t, adapters).Program(`
resources:
  first: {type: "random:index/pet:Pet", properties: {prefix: a}}`)
	s.Up()
	s.Use(adapters.With("KEEP=random_pet"))
	s.Edit("resources:", "resources:\n  second: {type: 'random:index/pet:Pet'}").Up().Expect(h.Ops{"second": "create"})
	state := s.Export()
	h.Contains(t, state.Resource("first")["id"].(string), "a-")
	h.Equal(t, "the fallback's ID", state.Resource("second")["id"], any("by-hand"))
	s.Use(adapters)
	s.Destroy().Expect(h.Ops{"first": "delete", "second": "delete"})
}

func TestSecretsOfAFallbackThatKnowsNone(t *testing.T) {
	eachFallback(t, func(t *testing.T, plugin h.Plugin) {
		c := h.Open(t, plugin, nil)
		inputs := h.Props{"text": h.Secret("s3cret"), "deep": h.Props{"a": h.Secret("s3cret"), "b": "open"}, "list": h.List{h.Secret("s3cret")}}
		made := c.Create(echo, inputs)
		want := h.Props{"text": inputs["text"], "deep": inputs["deep"], "list": h.Secret(h.List{"s3cret"}), "seen": 6.0, "greeting": ""}
		h.Equal(t, "created", made.Outputs, want)
		h.Equal(t, "updated", c.Update(made, inputs).Outputs, want)
		read := c.Read(made)
		h.Equal(t, "read", read.Outputs, want)
		h.Lacks(t, h.InTheClear(made.Inputs)+h.InTheClear(read.Inputs), "s3cret")
		h.Equal(t, "a function's result is secret", h.IsSecret(c.Invoke(facts, inputs)["pid"]), true)

		half, err := c.TryCreate(echo, h.Props{"text": h.Secret("half s3cret")}, h.Options{})
		h.Fails(t, err, "half made")
		h.Equal(t, "partial state", half.Outputs, h.Props{"text": h.Secret("half s3cret")})
	})
}

func TestCallsThatGoToBoth(t *testing.T) {
	eachFallback(t, func(t *testing.T, plugin h.Plugin) {
		c := h.Launch(t, plugin)
		h.Fails(t, c.TryConfigure(h.Props{"greting": "hi"}), "greting", "nobody knows")
		h.Must(t, c.TryConfigure(nil))
		_, err := c.RPC.Cancel(t.Context(), &emptypb.Empty{})
		h.Must(t, err)
		h.Equal(t, "cancelled", c.Invoke(facts, nil)["cancelled"], any(true))

		list, err := c.RPC.List(t.Context(), &rpc.ListRequest{Token: echo})
		h.Must(t, err)
		first, _ := list.Recv()
		if _, err := list.Recv(); first.GetResult().GetId() != echo || err != io.EOF { //nolint:errorlint // gRPC returns it bare.
			t.Errorf("got %v, then %v", first, err)
		}

		_, err = c.TryCreate(echo, h.Props{"text": "panic"}, h.Options{})
		h.Fails(t, err, "the fallback provider")
		h.Lacks(t, err.Error(), "EOF")
		c.Create(pet, nil)
	})
}

func TestTheSchemaAndMappingAreMerged(t *testing.T) {
	t.Parallel()
	for _, keep := range []string{"", "random_pet"} {
		plugin := withFallback(t, "linked").With("KEEP=" + keep)
		var schema, mapping h.Props
		// The CLI binds it, so no reference dangles.
		h.Must(t, json.Unmarshal([]byte(h.NewStack(t, plugin).Run("package", "get-schema", plugin.Path)), &schema))
		reply, err := h.Launch(t, plugin).RPC.GetMapping(t.Context(), &rpc.GetMappingRequest{Key: "terraform"})
		h.Must(t, err)
		h.Must(t, json.Unmarshal(reply.Data, &mapping))

		h.Equal(t, "the fallback describes the pet", h.At(schema, "resources", pet, "description") == "By hand.", keep != "")
		h.Equal(t, "the fallback maps the pet", h.At(mapping, "resources", "random_pet", "tok") == "by hand", keep != "")
		h.Contains(t, h.JSON(schema["resources"]), echo, "random:index/password:Password")
		h.Contains(t, h.JSON(schema["provider"]), "greeting", "terraformConfig")
		h.Contains(t, h.JSON(mapping["resources"]), echo, "random:index/password:Password")
	}
}

func TestAFallbackBinaryIsNeverLeftRunning(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		c := h.Open(t, withFallback(t, "binary").With("PARAMETERS=one two"), nil)
		found := c.Invoke(facts, nil)
		h.Equal(t, "parameters", found["parameters"], any("one,two"))
		pid := int(found["pid"].(float64))
		h.Must(t, c.Signal(signal))
		h.Eventually(t, "the fallback to end", func() bool {
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestAMissingOrWrongFallbackIsNamed(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]string{
		"": "set TFADAPT_RANDOM_FALLBACK", "/absent": "/absent: no such file", h.Provider(t, "random", ""): "not a Pulumi plugin",
	} {
		c := h.Spawn(t, withFallback(t, "binary").With("TFADAPT_RANDOM_FALLBACK="+path))
		_, err := c.RPC.Handshake(t.Context(), &rpc.ProviderHandshakeRequest{})
		h.Fails(t, err, "fallback provider", want)
	}
}
