package address

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestPluginWithNoPackage(t *testing.T) {
	t.Parallel()
	c := h.Launch(t, h.Any(t))
	h.Fails(t, c.TryConfigure(nil), "pulumi package add tfadapt ADDRESS")
	mappings, err := c.RPC.GetMappings(t.Context(), &pulumirpc.GetMappingsRequest{Key: "terraform"})
	h.Must(t, err)
	h.Equal(t, "providers", mappings.GetProviders(), nil)
	h.Contains(t, h.NewStack(t).Run("package", "get-schema", h.Any(t).Path), `"name": "tfadapt"`)
}

func TestOneProcessServesOnePackage(t *testing.T) {
	t.Parallel()
	first := h.Any(t).Add(t, h.Provider(t, "random", ""))
	second := h.Any(t).Add(t, h.Provider(t, "local", ""))
	c := h.Open(t, first, nil)
	h.Must(t, c.TryParameterize(first.Name, first.Parameterization))
	h.Fails(t, c.TryParameterize(second.Name, second.Parameterization), "already serves random 3.9.0")
	h.Contains(t, c.Create("random:index/pet:Pet", h.Props{"prefix": "own"}).ID, "own-")
}

func TestMistakenArguments(t *testing.T) {
	t.Parallel()
	binary := h.Provider(t, "random", "")
	settings := func(text string) string {
		file := filepath.Join(t.TempDir(), "mine.yaml")
		h.WriteFile(t, file, "format: 1\nname: random\n"+text)
		return file
	}
	for want, args := range map[string][]string{
		"name a provider":                   {"--include", "a"},
		"unknown flag: --fullDocs":          {binary, "--fullDocs"},
		"--provider-name NAME":              {"--help"},
		"a path takes no version":           {binary, "3.9.0"},
		"start a binary's path with ./":     {"bin/linux/amd64/terraform-provider-random"},
		"is not a version or a constraint":  {"registry.invalid/acme/random", "latest"},
		"no such file":                      {"./terraform-provider-absent"},
		"is not named terraform-provider-":  {filepath.Dir(binary)},
		`the nearest is "random_pet"`:       {binary, "--exclude", "random_pat"},
		"in both --include and --exclude":   {binary, "--include", "random_pet", "--exclude", "random_pet"},
		"cannot name a Pulumi package":      {binary, "--provider-name", "a b"},
		"mine.yaml:3: resources.random_pat": {binary, "--settings", settings("resources: {random_pat: {name: X}}")},
		"these settings are for tls":        {binary, "--settings", settings("provider: tls")},
		"--lock: ":                          {binary, "--lock", settings("")},
	} {
		_, err := h.Any(t).TryAdd(t, args...)
		h.Fails(t, err, want)
	}
}

func TestOtherNamesThanTheSDKsAreRefused(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(random, "3.9.0")
	base := h.Any(t).With(r.trust())
	p := base.Add(t, r.address(random)).Parameterization
	p.Value = regexp.MustCompile(`"names":"..`).ReplaceAll(p.Value, []byte(`"names":"xx`))
	h.Fails(t, h.Launch(t, base).TryParameterize("random", p), "gives other names", "pulumi package add")
}

func TestTablesFollowTheBinaryAndSurviveADamagedCache(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	binary := filepath.Join(t.TempDir(), "terraform-provider-random")
	base := h.Any(t).With("TFADAPT_CACHE_DIR=" + cache)
	h.Copy(t, h.Provider(t, "random", "3.1.0"), binary)
	h.Lacks(t, base.Add(t, binary).Parameterization.Schema, "random:index/bytes:Bytes")
	h.Copy(t, h.Provider(t, "random", ""), binary)
	p := base.Add(t, binary)
	h.Contains(t, p.Parameterization.Schema, "random:index/bytes:Bytes")

	const building = "Reading the schema"
	h.Lacks(t, h.Launch(t, p).Logs(), building)
	cached, _ := filepath.Glob(cache + "/tables/*[^k]")
	for _, file := range cached {
		h.Must(t, os.WriteFile(file, bytes.ReplaceAll([]byte(h.ReadFile(t, file)), []byte("prefix"), []byte("suffix")), 0o644))
	}
	for _, dir := range []string{cache, binary + "/no-folder"} {
		c := h.Open(t, p.With("TFADAPT_CACHE_DIR="+dir), nil)
		h.Contains(t, c.Logs(), building)
		h.Contains(t, c.Create("random:index/pet:Pet", h.Props{"prefix": "own"}).ID, "own-")
	}
}
