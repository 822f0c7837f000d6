package address

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	rt "github.com/tfadapt/tfadapt/internal/registrytest"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// newMaintainer has this machine's Go.
func newMaintainer(t *testing.T, env ...string) *user {
	return newUser(t, append(env, h.GoEnv(t)...)...)
}

func (u *user) tfadapt(args ...string) *exec.Cmd {
	return u.command(h.Build(u.t, "gen/cmd/tfadapt"), args...)
}

func (u *user) read(name string) string { return h.ReadFile(u.t, filepath.Join(u.dir, name)) }

func (u *user) snapshot() string {
	sums, _ := succeeds(u.t, u.command("sh", "-c", "find . -type f | sort | xargs cksum"))
	return sums
}

func TestInitAndUpgrade(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(random, "3.1.0")
	r.publish(random, "3.9.0")
	u := newMaintainer(t, r.trust())
	succeeds(t, u.initCommand(r.address(random), "--provider-version", "< 3.5"))
	h.Contains(t, u.read("provider.lock"), `"version": "3.1.0"`, "plan9_arm", r.Key.ID())
	h.Contains(t, u.read("README.md"), "tfadapt upgrade", "provider.lock")
	r.Requests()
	succeeds(t, u.tfadapt("generate"))
	h.Equal(t, "requests of generate", len(r.Requests()), 0)

	// A failure at any step changes nothing.
	settings := u.read("tfadapt.yaml")
	h.WriteFile(t, u.dir+"/tfadapt.yaml", settings+"resources: {random_pet: {name: Bytes}}\n")
	before := u.snapshot()
	r.Set(rt.ArchivePath(random, "3.9.0", rt.Platform), []byte("forged"))
	fails(t, u.tfadapt("upgrade"), "does not match the checksum")
	r.publish(random, "3.9.0")
	fails(t, u.tfadapt("upgrade"), "both have the token", "Nothing was changed")
	fails(t, u.tfadapt("upgrade", "--to", "4.0.0"), "the newest is 3.9.0")
	h.Equal(t, "files", u.snapshot(), before)

	h.WriteFile(t, u.dir+"/tfadapt.yaml", settings)
	report, _ := succeeds(t, u.tfadapt("upgrade"))
	h.Contains(t, report, "random:index/bytes:Bytes")
	h.Contains(t, u.read("provider.lock"), `"version": "3.9.0"`)
	h.Contains(t, u.read("generated/package_gen.go"), `"3.9.0"`, r.address(random))
	before = u.snapshot()
	succeeds(t, u.tfadapt("upgrade"))
	h.Equal(t, "files after a second upgrade", u.snapshot(), before)

	r.publish(random, "3.9.0", rt.File{Name: "extra"})
	fails(t, u.tfadapt("upgrade"), "does not match the hashes that were locked")
	r.Set("/v1/providers/"+random+"/versions", []byte(`{"versions": [{"version": "3.1.0"}]}`))
	fails(t, u.tfadapt("upgrade"), "to go back, give --to 3.1.0")
	h.Equal(t, "files after refusals", u.snapshot(), before)

	succeeds(t, u.tfadapt("dump", "--generate", "--binary", h.Provider(t, "random", "3.1.0")))
	fails(t, u.tfadapt("package"), "provider.lock has", "3.9.0, but the repo is generated from")
}

func TestRepoFromABinaryTakesUpAnAddress(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(random, "3.9.0")
	u := newMaintainer(t, r.trust())
	h.WriteFile(t, u.dir+"/tfadapt.yaml", "format: 1\nname: random\n")
	succeeds(t, u.tfadapt("dump", "--generate", "--binary", h.ForBridge(t, "random")))
	fails(t, u.tfadapt("package"), "there is no provider.lock", "--binary")
	fails(t, u.tfadapt("upgrade"), "set `provider: NAMESPACE/random`")
	h.WriteFile(t, u.dir+"/tfadapt.yaml", "format: 1\nname: random\nprovider: "+r.address(random))
	succeeds(t, u.tfadapt("upgrade"))
	h.Contains(t, u.read("provider.lock"), r.address(random))
}

func TestPackageFetchesEachPlatform(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	builder := newMaintainer(t, "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	h.WriteFile(t, builder.dir+"/stand-in.go", "package main\nfunc main() {}")
	succeeds(t, builder.command("go", "build", "-trimpath", "-o", "stand-in", "stand-in.go"))
	r.Publish(random, "3.9.0", map[string][]byte{
		rt.Platform:     archive(t, random, "3.9.0", h.Provider(t, "random", "")),
		"windows_amd64": archive(t, random, "3.9.0.exe", builder.dir+"/stand-in"),
	})
	u := newMaintainer(t, r.trust())
	succeeds(t, u.initCommand(r.address(random)))
	succeeds(t, u.tfadapt("generate"))

	windows := rt.ArchivePath(random, "3.9.0", "windows_amd64")
	genuine := r.Get(windows)
	r.Set(windows, archive(t, random, "3.9.0", builder.dir+"/stand-in.go"))
	fails(t, u.tfadapt("package", "--all"), "windows_amd64", "does not match")
	if _, err := os.Stat(u.dir + "/dist"); err == nil {
		t.Error("an archive was built all the same")
	}
	r.Set(windows, genuine)
	printed, _ := succeeds(t, u.tfadapt("package", "--all"))
	const stem = "dist/pulumi-resource-random-v0.1.0-"
	own := stem + strings.Replace(rt.Platform, "_", "-", 1) + ".tar.gz"
	h.Equal(t, "archives", strings.Fields(printed), []string{own, stem + "windows-amd64.tar.gz"})
	listed, _ := succeeds(t, u.command("tar", "-tzf", stem+"windows-amd64.tar.gz"))
	h.Equal(t, "contents", strings.Fields(listed), []string{"LICENSE", "pulumi-resource-random.exe", "terraform-provider-random_v3.9.0.exe"})

	r.Close()
	succeeds(t, u.tfadapt("package"))
	succeeds(t, u.command("tar", "-xzf", own))
	c := h.Open(t, h.Plugin{Name: "random", Path: u.dir + "/pulumi-resource-random"}, nil)
	h.Contains(t, c.Create("random:index/pet:Pet", h.Props{"prefix": "own"}).ID, "own-")
}
