package address

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	rt "github.com/tfadapt/tfadapt/internal/registrytest"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// tofu returns a command of OpenTofu's in a new configuration that needs a provider.
func tofu(t *testing.T, address string, env []string, args ...string) *exec.Cmd {
	u := newUser(t, append(env, "TF_CLI_ARGS_init=-no-color")...)
	h.WriteFile(t, u.dir+"/main.tf", "terraform {\n required_providers {\n random = { source = "+h.JSON(address)+" }\n}\n}")
	return u.command(filepath.Join(h.Conda(t, "opentofu", "1.11.5"), "bin", "tofu"), args...)
}

// lockedBy returns the hashes in a package's parameter, sorted.
func lockedBy(t *testing.T, p h.Plugin) (all []string) {
	var parameter struct{ Hashes map[string][]string }
	h.Must(t, json.Unmarshal(p.Parameterization.Value, &parameter))
	for _, hashes := range parameter.Hashes {
		all = append(all, hashes...)
	}
	slices.Sort(all)
	return all
}

var hash = regexp.MustCompile(`(h1|zh):[^"]+`)

func TestOpenTofuLocksTheSameHashes(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(random, "3.9.0")
	init := tofu(t, r.address(random), []string{r.trust()}, "init")
	printed, _ := succeeds(t, init)
	h.Contains(t, printed, "signed", r.Key.ID())
	theirs := hash.FindAllString(h.ReadFile(t, init.Dir+"/.terraform.lock.hcl"), -1)
	h.Equal(t, "hashes", lockedBy(t, h.Any(t).With(r.trust()).Add(t, r.address(random))), theirs)
	h.Equal(t, "their number", len(theirs), 3)
}

func TestBothRefuseForgeries(t *testing.T) {
	t.Parallel()
	list := rt.ChecksumsPath(random, "3.9.0")
	forgeArchive := func(r *registry) {
		r.Set(rt.ArchivePath(random, "3.9.0", rt.Platform), archive(t, random, "3.9.0", h.Provider(t, "random", "3.1.0")))
	}
	for name, c := range map[string]struct {
		forge        func(*registry)
		mirror       bool
		theirs, ours string
	}{
		"archive":   {forgeArchive, false, "checksum", "does not match the checksum that the registry"},
		"mirrored":  {forgeArchive, true, "checksum", "does not match the checksum that the mirror"},
		"signature": {func(r *registry) { r.Set(list+".sig", rt.NewKey(t).Sign(r.Get(list))) }, false, "signature", "signature"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRegistry(t)
			r.publish(random, "3.9.0")
			cache := t.TempDir()
			address, env := r.address(random), []string{r.trust(), "TFADAPT_CACHE_DIR=" + cache}
			if c.mirror {
				address, env = rt.OtherHost+"/"+random, append(env, mirroredAt(t, r.MirrorURL))
			}
			succeeds(t, tofu(t, address, env, "init"))
			c.forge(r)
			fails(t, tofu(t, address, env, "init"), c.theirs)
			fails(t, add(t, newStack(t, env...), address), c.ours, "nothing was installed")
			expectNoPackage(t, cache)
		})
	}
}

func TestMirrorThatOpenTofuMade(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(random, "3.9.0")
	const address = rt.OtherHost + "/" + random
	folder := t.TempDir()
	discovery := configured(t, `host "`+rt.OtherHost+`" { services = { "providers.v1" = "https://`+r.Host+`/v1/providers/" } }`)
	mirror := tofu(t, address, []string{r.trust(), discovery, "HTTPS_PROXY=" + startProxy(t, r).URL}, "providers", "mirror", folder)
	succeeds(t, mirror)
	direct := h.Any(t).With(r.trust(), discovery).Add(t, address)

	r.Intercept(func(w http.ResponseWriter, request *http.Request) bool {
		http.FileServer(http.Dir(folder)).ServeHTTP(w, request)
		return true
	})
	for _, config := range []string{
		mirroredAt(t, "https://"+r.Host),
		configured(t, "provider_installation {\n filesystem_mirror {\n path = "+h.JSON(folder)+"\n}\n}"),
	} {
		// What was locked at the registry comes from the mirror, and the mirror alone is enough too.
		for _, p := range []h.Plugin{direct.With(config), h.Any(t).With(r.trust(), config).Add(t, address)} {
			h.Contains(t, h.Open(t, p, nil).Create("random:index/pet:Pet", h.Props{"prefix": "own"}).ID, "own-")
		}
	}
}

func TestPluginCacheServesBoth(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(random, "3.9.0")
	theirs := []string{r.trust(), "TF_PLUGIN_CACHE_DIR=" + t.TempDir()}
	init := tofu(t, r.address(random), theirs, "init")
	succeeds(t, init)
	p := h.Any(t).With(r.trust()).Add(t, r.address(random))
	r.Requests()
	h.Open(t, p.With(theirs...), nil)
	h.Equal(t, "our requests", len(r.Requests()), 0)

	ours := []string{r.trust(), "TF_PLUGIN_CACHE_DIR=" + t.TempDir()}
	h.Open(t, p.With(ours...), nil)
	r.Requests()
	again := tofu(t, r.address(random), ours, "init")
	h.Must(t, os.Rename(init.Dir+"/.terraform.lock.hcl", again.Dir+"/.terraform.lock.hcl"))
	printed, _ := succeeds(t, again)
	h.Equal(t, "their downloads: "+strings.TrimSpace(printed), r.Downloads(), 0)
}
