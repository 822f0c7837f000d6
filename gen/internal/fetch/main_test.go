package fetch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tfadapt/tfadapt/gen/internal/cache"
	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
	rt "github.com/tfadapt/tfadapt/internal/registrytest"
)

const (
	thing      = "acme/thing"
	binaryName = "terraform-provider-thing"
	other      = "plan9_arm"
)

// machine is a user's, with a registry to talk to.
type machine struct {
	*rt.Registry
	t        *testing.T
	address  cliconfig.Address
	warnings []string
	progress []Progress
}

func newMachine(t *testing.T, versions ...string) *machine {
	m := &machine{Registry: rt.Start(t), t: t}
	m.address = cliconfig.Address{Host: m.Host, Namespace: "acme", Type: "thing"}
	for _, variable := range []string{"HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS", "APPDATA"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv("TF_PLUGIN_CACHE_DIR", "")
	m.emptyCache()
	m.configure("")
	for _, version := range versions {
		m.publish(version, version)
	}
	return m
}

func (m *machine) emptyCache() { m.t.Setenv(cache.Variable, m.t.TempDir()) }

// configure sets the CLI configuration. HOST and MIRROR stand for the server's.
func (m *machine) configure(text string) {
	file := filepath.Join(m.t.TempDir(), "tfrc")
	write(m.t, file, []byte(strings.NewReplacer("HOST", m.Host, "MIRROR", m.MirrorURL).Replace(text)))
	m.t.Setenv("TF_CLI_CONFIG_FILE", file)
}

func archiveOf(t *testing.T, contents string) []byte {
	return rt.Zip(t, rt.File{Name: binaryName, Data: []byte(contents)}, rt.File{Name: "docs/LICENSE", Data: []byte("Free.")})
}

func (m *machine) publish(version, contents string) {
	m.Publish(thing, version, map[string][]byte{rt.Platform: archiveOf(m.t, contents), other: archiveOf(m.t, contents+" elsewhere")})
}

// fetcher is a new process's.
func (m *machine) fetcher() *Fetcher {
	f, err := New(Log{
		Warn:     func(message string) { m.warnings = append(m.warnings, message) },
		Progress: func(p Progress) { m.progress = append(m.progress, p) },
	}, "lock again")
	must(m.t, err)
	f.client.base = m.Client().Transport
	f.client.firstWait = time.Millisecond
	return f
}

func (m *machine) tryResolve(constraint string) (Release, error) {
	c, err := ParseConstraint(constraint)
	must(m.t, err)
	return m.fetcher().Resolve(m.t.Context(), m.address, c)
}

func (m *machine) resolve(constraint string) Release {
	m.t.Helper()
	r, err := m.tryResolve(constraint)
	must(m.t, err)
	return r
}

func (m *machine) tryInstall(r Release) (Package, error) {
	return m.fetcher().Install(m.t.Context(), r, ThisPlatform)
}

// expect installs a release, and requires that its binary holds contents.
func (m *machine) expect(r Release, contents string) Package {
	m.t.Helper()
	p, err := m.tryInstall(r)
	must(m.t, err)
	if got, _ := os.ReadFile(p.Binary); string(got) != contents {
		m.t.Errorf("the binary holds %q, want %q", got, contents)
	}
	return p
}

// expectNothingKept requires a cache with no file but locks.
func (m *machine) expectNothingKept() {
	m.t.Helper()
	must(m.t, filepath.WalkDir(os.Getenv(cache.Variable), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "-lock") {
			m.t.Errorf("the cache has %s", path)
		}
		return err
	}))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, data, 0o755))
}
