package migration

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	rt "github.com/tfadapt/tfadapt/internal/registrytest"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func realBridge(t *testing.T) h.Plugin {
	return h.Plugin{Name: "terraform-provider", Path: h.DynamicBridge(t)}
}

// servedBy returns packages with their parameters as they are, and another executable.
func servedBy(base h.Plugin, packages []h.Plugin) (served []h.Plugin) {
	for _, p := range packages {
		p.Path = base.Path
		served = append(served, p)
	}
	return served
}

func TestStandingInForTheDynamicBridge(t *testing.T) {
	t.Parallel()
	for name, maker := range map[string]h.Plugin{"the bridge's SDKs": realBridge(t), "our SDKs": h.StandIn(t)} {
		t.Run(name, func(t *testing.T) {
			var packages []h.Plugin
			for _, name := range []string{"random", "tls", "postgresql"} {
				packages = append(packages, maker.Add(t, h.ForBridge(t, name)))
			}
			pg, s := h.StartPostgres(t), h.NewStack(t, servedBy(realBridge(t), packages)...)
			s.Program(realProgram+"  roleId: ${role.roleId}\n", "PORT", pg.Port, "PASSWORD", pg.Password).Up()
			before := s.Outputs()
			for _, step := range []struct {
				base     h.Plugin
				from, to string
			}{{h.StandIn(t), "5", "6"}, {realBridge(t), "6", "7"}} {
				s.Use(servedBy(step.base, packages)...)
				expectEmpty(t, s)
				s.Edit("connectionLimit: "+step.from, "connectionLimit: "+step.to).Up().Expect(h.Ops{"role": "update"})
				var limit string
				h.Must(t, pg.QueryRow("select rolconnlimit from pg_roles where rolname = $1", before["role"]).Scan(&limit))
				h.Equal(t, "the role's limit", limit, step.to)
				h.Equal(t, "outputs", s.Outputs(), before)
				h.Equal(t, "saved by tfadapt", strings.Contains(h.JSON(s.Export().Resource("role")), "__tfadapt"), step.to == "6")
			}
		})
	}
}

func TestStandInUsesWhatTheBridgeDownloaded(t *testing.T) {
	t.Parallel()
	r := rt.Start(t)
	r.Publish("acme/random", "3.9.0", map[string][]byte{rt.Platform: rt.Zip(t, rt.File{
		Name: "terraform-provider-random_v3.9.0", Data: []byte(h.ReadFile(t, h.Provider(t, "random", ""))), Mode: 0o755,
	})})
	s := h.NewStack(t)
	s.Env = append(s.Env, "SSL_CERT_FILE="+r.CertFile)
	install := func(p h.Plugin) {
		binary, err := filepath.EvalSymlinks(p.Path)
		h.Must(t, err)
		s.Run("plugin", "install", "resource", "terraform-provider", "1.1.0", "--file", binary, "--reinstall")
	}
	install(realBridge(t))
	s.Run("package", "add", "terraform-provider@1.1.0", r.Host+"/acme/random", "--", "--provider-name", "luck", "--include", "random_pet")
	// A bridge that is built from source does not know its version.
	declarations, _ := filepath.Glob(s.Dir + "/sdks/luck/*.yaml")
	h.Must(t, os.WriteFile(declarations[0], []byte(strings.ReplaceAll(h.ReadFile(t, declarations[0]), "0.0.0-dev", "1.1.0")), 0o644))
	s.Program("resources: {pet: {type: luck:Pet}}").Up()

	r.Close()
	install(h.Any(t))
	s.Preview("--expect-no-changes").Expect(nil)
	expectEmpty(t, s)
	s.Edit("luck:Pet", "luck:Pet, properties: {length: 3}").Up().Expect(h.Ops{"pet": "replace"})
	h.Contains(t, h.JSON(s.Export().Resource("pet")), "__tfadapt")
}

type namedSchema struct {
	Provider         namedObject
	Resources, Types map[string]namedObject
	Functions        map[string]struct{ Inputs, Outputs namedObject }
}

type namedObject struct{ Properties, InputProperties map[string]namedType }

type namedType struct {
	Type                        string
	Ref                         string `json:"$ref"`
	Items, AdditionalProperties *namedType
}

// paths returns the type at each path that a program can write or read. The names of types do not reach the plugin.
func paths(t *testing.T, p h.Plugin) map[string]string {
	var s namedSchema
	h.Must(t, json.Unmarshal([]byte(p.Parameterization.Schema), &s))
	all := map[string]string{}
	var addType func(string, namedType)
	add := func(prefix string, properties map[string]namedType) {
		for name, property := range properties {
			addType(prefix+"."+name, property)
		}
	}
	addType = func(path string, n namedType) {
		token, isObject := strings.CutPrefix(n.Ref, "#/types/")
		switch {
		case isObject:
			add(path, s.Types[strings.ReplaceAll(token, "%2F", "/")].Properties)
		case n.Items != nil:
			addType(path+"[]", *n.Items)
		case n.AdditionalProperties != nil:
			addType(path+"{}", *n.AdditionalProperties)
		default:
			all[path] = cmp.Or(n.Ref, n.Type)
		}
	}
	add("provider", s.Provider.InputProperties)
	for token, r := range s.Resources {
		add(token+" in", r.InputProperties)
		add(token+" out", r.Properties)
	}
	for token, f := range s.Functions {
		add(token+" in", f.Inputs.Properties)
		add(token+" out", f.Outputs.Properties)
	}
	return all
}

// The bridge lists an id for these data sources, whose providers have none. It never has a value.
var madeUpIDs = map[string][]string{
	"depot":      {"my-depot:index/getInventory:getInventory out.id"},
	"local":      {"local:index/getCommand:getCommand out.id"},
	"kubernetes": {"kubernetes:index/getResource:getResource out.id", "kubernetes:index/getResources:getResources out.id"},
}

func TestStandInHasTheBridgesNames(t *testing.T) {
	t.Parallel()
	providers := map[string][]string{"depot": {h.DepotBinary(t, 3), "--provider-name", "my-depot"}}
	for _, name := range []string{"random", "tls", "postgresql", "local", "time", "kubernetes"} {
		providers[name] = []string{h.ForBridge(t, name)}
	}
	for name, args := range providers {
		t.Run(name, func(t *testing.T) {
			theirs, ours := paths(t, realBridge(t).Add(t, args...)), paths(t, h.StandIn(t).Add(t, args...))
			var missing []string
			for path, want := range theirs {
				if ours[path] != want {
					missing = append(missing, path)
				}
			}
			slices.Sort(missing)
			h.Equal(t, "paths that differ", missing, madeUpIDs[name])
			h.Equal(t, "enough paths", len(theirs) > 50, true)
		})
	}
}
