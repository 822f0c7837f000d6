package fetch

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	rt "github.com/tfadapt/tfadapt/internal/registrytest"
)

func TestUnsafeArchivesAreRefused(t *testing.T) {
	with := func(f rt.File) []byte { return rt.Zip(t, rt.File{Name: binaryName}, f) }
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: binaryName, Method: zip.Deflate, UncompressedSize64: 1 << 40})
	must(t, err)
	must(t, archive.Close())
	crowd := make([]rt.File, maxEntries+1)
	for i := range crowd {
		crowd[i].Name = fmt.Sprint(i)
	}
	for _, c := range []struct {
		want    string
		archive []byte
	}{
		{"outside", with(rt.File{Name: "../escaped"})},
		{"outside", with(rt.File{Name: "docs/../escaped"})},
		{"outside", with(rt.File{Name: "/escaped"})},
		{"outside", with(rt.File{Name: `..\escaped`})},
		{"a link", with(rt.File{Name: "link", Data: []byte("elsewhere"), Mode: fs.ModeSymlink})},
		{"twice", with(rt.File{Name: "./" + binaryName})},
		{"would unpack to more than", bomb.Bytes()},
		{"limit of 10000 files", rt.Zip(t, crowd...)},
		{"not a zip file", []byte("<html>")},
		{"no file named " + binaryName, rt.Zip(t, rt.File{Name: "README"})},
	} {
		m := newMachine(t)
		m.Publish(thing, "1.0.0", map[string][]byte{rt.Platform: c.archive})
		_, err := m.tryResolve("")
		fails(t, err, c.want)
		m.expectNothingKept()
	}
}

func TestManyAtOnceDownloadOnce(t *testing.T) {
	m := newMachine(t, "1.0.0")
	r := m.resolve("")
	m.emptyCache()
	m.Requests()
	var all sync.WaitGroup
	for range 12 {
		all.Go(func() { m.expect(r, "1.0.0") })
	}
	all.Wait()
	if n := m.Downloads(); n != 1 {
		t.Errorf("%d downloads", n)
	}
}

func TestChangedCacheIsFetchedAgain(t *testing.T) {
	m := newMachine(t, "1.0.0")
	r := m.resolve("")
	p := m.expect(r, "1.0.0")
	m.Requests()

	must(t, os.Chtimes(p.Binary, time.Time{}, time.Unix(1, 0)))
	m.expect(r, "1.0.0")
	if n := m.Downloads(); n != 0 {
		t.Errorf("%d downloads after a change of time alone", n)
	}
	write(t, p.Binary, []byte("6.6.6"))
	m.expect(r, "1.0.0")
	must(t, os.Remove(p.Binary))
	m.expect(r, "1.0.0")
}

func TestPluginCacheIsShared(t *testing.T) {
	m := newMachine(t, "1.0.0")
	shared := t.TempDir()
	m.configure(fmt.Sprintf("plugin_cache_dir = %q", shared))
	r := m.resolve("")
	p := m.expect(r, "1.0.0")
	if want := filepath.Join(shared, m.Host, thing, "1.0.0", rt.Platform, binaryName); p.Binary != want {
		t.Errorf("the binary is %s, want %s", p.Binary, want)
	}
	m.emptyCache()
	m.Requests()
	m.expect(r, "1.0.0")
	if n := len(m.Requests()); n > 0 {
		t.Errorf("%d requests", n)
	}

	// A copy that does not match is neither run nor replaced.
	write(t, p.Binary, []byte("Terraform's"))
	m.expect(r, "1.0.0")
	if kept, _ := os.ReadFile(p.Binary); string(kept) != "Terraform's" {
		t.Errorf("the plugin cache now has %q", kept)
	}
}

func TestNetworkMirror(t *testing.T) {
	m := newMachine(t, "1.0.0", "1.1.0")
	fromRegistry := m.resolve("")
	m.emptyCache()
	m.Requests()
	m.RequireToken(token)
	m.configure(`
		credentials "HOST" { token = "` + token + `" }
		provider_installation {
			network_mirror { url = "MIRROR", include = ["*/acme/*"] }
			direct { exclude = ["*/acme/*"] }
		}`)
	m.expect(fromRegistry, "1.1.0")
	m.address.Host = rt.OtherHost
	r := m.resolve("< 1.1")
	m.expect(r, "1.0.0")
	if len(r.Hashes) != 2 || len(m.warnings) != 1 {
		t.Errorf("hashes %q, warnings %q", r.Hashes, m.warnings)
	}
	for _, r := range m.Requests() {
		if !strings.HasPrefix(r.URL.Path, "/mirror/") && !strings.HasSuffix(r.URL.Path, ".zip") {
			t.Errorf("the registry was asked for %s", r.URL)
		}
	}

	m.Set(rt.ArchivePath(thing, "1.1.0", rt.Platform), archiveOf(t, "forged"))
	_, err := m.tryResolve("")
	fails(t, err, "does not match the checksum that the mirror")
}

func TestMirrorWithoutHashesHasEachPlatformHashed(t *testing.T) {
	m := newMachine(t, "1.0.0")
	path := rt.MirrorPath(thing + "/1.0.0.json")
	m.Set(path, bytes.ReplaceAll(m.Get(path), []byte(`"hashes"`), []byte(`"unknown"`)))
	m.configure(`provider_installation { network_mirror { url = "MIRROR" } }`)
	r := m.resolve("")
	m.Set(rt.ArchivePath(thing, "1.0.0", other), archiveOf(t, "forged"))
	_, err := m.fetcher().Install(t.Context(), r, other)
	fails(t, err, "does not match the hashes that were locked")
}

func TestFilesystemMirror(t *testing.T) {
	m := newMachine(t)
	m.address.Host = rt.OtherHost
	mirror := filepath.Join(os.Getenv("HOME"), ".terraform.d", "plugins")
	folder := filepath.Join(mirror, rt.OtherHost, thing)
	unpacked := filepath.Join(folder, "2.0.0", rt.Platform, binaryName+"_v2.0.0")
	write(t, filepath.Join(folder, binaryName+"_1.0.0_"+rt.Platform+".zip"), archiveOf(t, "packed"))
	write(t, unpacked, []byte("unpacked"))
	m.configure(fmt.Sprintf("provider_installation { filesystem_mirror { path = %q } }", mirror))
	m.expect(m.resolve("~> 1.0"), "packed")
	r := m.resolve("")
	m.expect(r, "unpacked")

	m.configure("") // That folder is also an implied mirror.
	m.expect(r, "unpacked")
	write(t, unpacked, []byte("changed"))
	_, err := m.tryInstall(r)
	fails(t, err, "does not match the hashes that were locked")
}

func TestProviderThatNoMethodCovers(t *testing.T) {
	m := newMachine(t, "1.0.0")
	m.configure(`provider_installation { direct { exclude = ["HOST/acme/*"] } }`)
	_, err := m.tryResolve("")
	fails(t, err, "tfrc:1: no method in provider_installation covers")
	if n := len(m.Requests()); n > 0 {
		t.Errorf("%d requests", n)
	}
}

func FuzzArchive(f *testing.F) {
	f.Add(rt.Zip(f, rt.File{Name: binaryName, Data: []byte("x")}, rt.File{Name: "a/b"}, rt.File{Name: "a/", Mode: fs.ModeDir}))
	f.Fuzz(func(t *testing.T, data []byte) {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "a.zip"), data)
		a, err := openArchive(t.Context(), filepath.Join(dir, "a.zip"))
		must(t, err)
		defer a.file.Close()
		_ = a.hashContents(t.Context())
		_ = a.unpack(t.Context(), filepath.Join(dir, "package"))
		if entries, _ := os.ReadDir(dir); len(entries) > 2 {
			t.Errorf("the archive wrote outside its folder: %v", entries)
		}
	})
}
