package harness

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// ThroughAny has [Example] and [Generate] return the plugin for any provider, unless the package has hooks.
var ThroughAny bool

// Parameterization is what an SDK says of a package that a plugin makes at run time.
type Parameterization struct {
	Base, BaseVersion string
	// Version is the package's.
	Version string
	Value   []byte
	// Schema is the package's.
	Schema string
}

// Any returns the plugin for any provider, with no package yet. Its cache is in each test's own home.
func Any(t testing.TB) Plugin {
	t.Helper()
	return Plugin{Name: "tfadapt", Path: Build(t, "gen/cmd/pulumi-resource-tfadapt")}
}

// StandIn returns [Any] under the name of the dynamic bridge.
func StandIn(t testing.TB) Plugin {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pulumi-resource-terraform-provider")
	Must(t, os.Symlink(Any(t).Path, path))
	return Plugin{Name: "terraform-provider", Path: path}
}

// TryAdd returns the package that `pulumi package add` would make of a plugin and arguments.
func (p Plugin) TryAdd(t testing.TB, args ...string) (Plugin, error) {
	t.Helper()
	c := Launch(t, p)
	defer c.Stop()
	reply, err := c.RPC.Parameterize(t.Context(), &pulumirpc.ParameterizeRequest{
		Parameters: &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: args}},
	})
	if err != nil {
		return p, err
	}
	schema, err := c.RPC.GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{
		SubpackageName: reply.GetName(), SubpackageVersion: reply.GetVersion(),
	})
	Must(t, err)
	var spec struct {
		Parameterization struct {
			BaseProvider struct{ Name, Version string }
			Parameter    []byte
		}
	}
	Must(t, json.Unmarshal([]byte(schema.GetSchema()), &spec))
	made := spec.Parameterization
	p.Name = reply.GetName()
	p.Parameterization = &Parameterization{
		Base: made.BaseProvider.Name, BaseVersion: made.BaseProvider.Version,
		Version: reply.GetVersion(), Value: made.Parameter, Schema: schema.GetSchema(),
	}
	return p, nil
}

// Add is [Plugin.TryAdd], which must succeed.
func (p Plugin) Add(t testing.TB, args ...string) Plugin {
	t.Helper()
	added, err := p.TryAdd(t, args...)
	Must(t, err)
	return added
}

// TryParameterize gives a running plugin a package's parameter, as the engine does.
func (c *Client) TryParameterize(name string, p *Parameterization) error {
	_, err := c.RPC.Parameterize(c.t.Context(), &pulumirpc.ParameterizeRequest{Parameters: &pulumirpc.ParameterizeRequest_Value{
		Value: &pulumirpc.ParameterizeRequest_ParametersValue{Name: name, Version: p.Version, Value: p.Value},
	}})
	return err
}

// declaration is the file that `pulumi package add` writes for a YAML program.
func (p Plugin) declaration() string {
	return JSON(Props{
		"packageDeclarationVersion": 1, "name": p.Parameterization.Base, "version": p.Parameterization.BaseVersion,
		"parameterization": Props{"name": p.Name, "version": p.Parameterization.Version, "value": p.Parameterization.Value},
	})
}

// sharedAny is [Any] with one cache for all tests.
func sharedAny(t testing.TB) Plugin {
	dir := cached(t, "cache", nil, func(string) error { return nil })
	return Any(t).With("TFADAPT_CACHE_DIR=" + dir)
}

func anyFromRepo(t testing.TB, repo, binary string) Plugin {
	p := sharedAny(t).Add(t, binary, "--settings", filepath.Join(repo, "tfadapt.yaml"), "--lock", filepath.Join(repo, "tfadapt.lock"))
	p.Repo = repo
	return p
}

func anyFromSpec(t testing.TB, spec Spec) Plugin {
	settings := filepath.Join(t.TempDir(), "tfadapt.yaml")
	WriteFile(t, settings, "format: 1\nname: "+JSON(spec.Name))
	Must(t, mergeSettings(settings, spec.Settings))
	return sharedAny(t).Add(t, spec.Binary, "--settings", settings)
}
