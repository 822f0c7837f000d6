package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
	rt "github.com/tfadapt/tfadapt/internal/registrytest"
)

func TestConstraints(t *testing.T) {
	m := newMachine(t, "1.9.0", "1.10.0", "1.10.3", "2.0.0", "2.1.0-rc1")
	for constraint, want := range map[string]string{
		"": "2.0.0", "1.9.0": "1.9.0", "v1.9.0": "1.9.0", "= 1.10": "1.10.0", "~> 1.9": "1.10.3", "~> 1.9.0": "1.9.0",
		">= 1.0, < 2, != 1.10.3": "1.10.0", "2.1.0-rc1": "2.1.0-rc1", ">= 2.0": "2.0.0",
	} {
		if r := m.resolve(constraint); r.Version != want {
			t.Errorf("%q gave %s, want %s", constraint, r.Version, want)
		} else {
			m.expect(r, want)
		}
	}
	_, err := m.tryResolve("~> 3.0")
	fails(t, err, `meets "~> 3.0"`, "the newest is 2.0.0")
	m.address.Type = "thong"
	_, err = m.tryResolve("")
	fails(t, err, "acme/thong is not in the registry", "check the address")
}

func TestEveryPlatformIsLockedFromOneDownload(t *testing.T) {
	m := newMachine(t, "1.0.0")
	r := m.resolve("")
	if n := m.Downloads(); n != 1 || r.SignedBy != m.Key.ID() || len(m.warnings) > 0 {
		t.Errorf("%d downloads, signed by %q, warnings %q", n, r.SignedBy, m.warnings)
	}
	for _, platform := range []string{rt.Platform, other} {
		want := fmt.Sprintf("zh:%x", sha256.Sum256(m.Get(rt.ArchivePath(thing, "1.0.0", platform))))
		if !slices.Contains(r.Hashes[Platform(platform)], want) {
			t.Errorf("%s has %q, want %s", platform, r.Hashes[Platform(platform)], want)
		}
	}
	if end := m.progress[len(m.progress)-1]; !end.Ended || end.Done != end.Total || end.Done == 0 {
		t.Errorf("the last progress is %+v", end)
	}
	_, err := m.fetcher().Install(t.Context(), r, "haiku_arm")
	fails(t, err, "locked only for", "lock again")
}

func TestForgeriesAreRefused(t *testing.T) {
	archive, list := rt.ArchivePath(thing, "1.0.0", rt.Platform), rt.ChecksumsPath(thing, "1.0.0")
	reply := rt.PackagePath(thing, "1.0.0", rt.Platform)
	// swap puts another archive on the server, and its checksum into some files.
	swap := func(m *machine, paths ...string) {
		forged := archiveOf(m.t, "forged")
		old := fmt.Appendf(nil, "%x", sha256.Sum256(m.Get(archive)))
		for _, path := range paths {
			m.Set(path, bytes.ReplaceAll(m.Get(path), old, fmt.Appendf(nil, "%x", sha256.Sum256(forged))))
		}
		m.Set(archive, forged)
	}
	for name, c := range map[string]struct {
		forge func(*machine)
		want  string
	}{
		"archive":           {func(m *machine) { swap(m) }, "the archive does not match the checksum"},
		"archive and reply": {func(m *machine) { swap(m, reply) }, "not the one in the release's checksum list"},
		"list too":          {func(m *machine) { swap(m, reply, list) }, "signature of the checksum list is not valid"},
		"another key":       {func(m *machine) { m.Set(list+".sig", rt.NewKey(m.t).Sign(m.Get(list))) }, "signature"},
		"empty signature":   {func(m *machine) { m.Set(list+".sig", []byte{}) }, "signature"},
		"unreadable key":    {func(m *machine) { m.Set(reply, bytes.ReplaceAll(m.Get(reply), []byte("BEGIN"), nil)) }, "signature"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "1.0.0")
			c.forge(m)
			_, err := m.tryResolve("")
			fails(t, err, c.want, "tampered")
			m.expectNothingKept()
		})
	}
}

func TestUnsignedProviderGetsAWarning(t *testing.T) {
	m := newMachine(t)
	m.Key = nil
	m.publish("1.0.0", "plain")
	m.expect(m.resolve(""), "plain")
	if len(m.warnings) != 1 || !strings.Contains(m.warnings[0], "acme/thing 1.0.0 is unsigned") {
		t.Errorf("warnings: %q", m.warnings)
	}
}

func TestRepublishedReleaseIsRefused(t *testing.T) {
	m := newMachine(t, "1.0.0")
	locked := m.resolve("")
	m.publish("1.0.0", "other contents, duly signed")
	m.expect(locked, "1.0.0")

	m.emptyCache()
	_, err := m.tryInstall(locked)
	fails(t, err, "does not match the hashes that were locked")
	m.expectNothingKept()
	_, err = m.fetcher().Newest(t.Context(), m.address, anyVersion(t), &locked)
	fails(t, err, "does not match the hashes that were locked")
}

func anyVersion(t *testing.T) Constraint {
	c, err := ParseConstraint("")
	must(t, err)
	return c
}

func TestLockGainsAPlatform(t *testing.T) {
	m := newMachine(t, "1.0.0")
	locked := m.resolve("")
	delete(locked.Hashes, other)
	locked.Hashes[ThisPlatform] = slices.DeleteFunc(locked.Hashes[ThisPlatform], func(hash string) bool { return !isContentHash(hash) })
	r, err := m.fetcher().Newest(t.Context(), m.address, anyVersion(t), &locked)
	must(t, err)
	if len(r.Hashes[other]) != 1 || len(r.Hashes[ThisPlatform]) != 2 {
		t.Errorf("hashes: %q", r.Hashes)
	}
}

func TestCachedProviderNeedsNoNetwork(t *testing.T) {
	m := newMachine(t, "1.0.0")
	r := m.resolve("")
	m.Requests()
	m.expect(r, "1.0.0")
	m.expect(m.resolve("1.0.0"), "1.0.0")
	if requests := m.Requests(); len(requests) > 0 {
		t.Errorf("the registry was asked for %s", requests[0].URL)
	}

	m.Close()
	m.expect(m.resolve("~> 1.0"), "1.0.0")
	if len(m.warnings) != 1 || !strings.Contains(m.warnings[0], "may not be the newest") {
		t.Errorf("warnings: %q", m.warnings)
	}
	_, err := m.tryResolve("~> 2.0")
	fails(t, err, "cannot list the versions")
}

const token = "s3cret-t0ken"

func TestPrivateRegistry(t *testing.T) {
	m := newMachine(t, "1.0.0")
	m.RequireToken(token)
	_, err := m.tryResolve("")
	fails(t, err, "401", "TF_TOKEN_localhost")

	m.configure(`credentials "HOST" { token = "stale-` + token + `" }`)
	_, err = m.tryResolve("")
	fails(t, err, "was refused")
	if strings.Contains(err.Error(), token) {
		t.Errorf("the error has the token: %v", err)
	}

	m.Requests()
	t.Setenv(cliconfig.TokenVariable(m.Host), token)
	m.expect(m.resolve(""), "1.0.0")
	for _, r := range m.Requests() {
		if strings.HasPrefix(r.URL.Path, "/files/") && r.Header.Get("Authorization") != "" {
			t.Errorf("%s got the token", r.URL)
		}
	}
}

func TestTokenStaysWithItsHost(t *testing.T) {
	for name, keepsToken := range map[string]bool{"localhost": true, "127.0.0.1": false} {
		m := newMachine(t, "1.0.0")
		m.configure(`credentials "HOST" { token = "` + token + `" }`)
		m.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.RawQuery != "" {
				return false
			}
			http.Redirect(w, r, "https://"+strings.Replace(m.Host, "localhost", name, 1)+r.URL.Path+"?moved", http.StatusFound)
			return true
		})
		m.expect(m.resolve(""), "1.0.0")
		for _, r := range m.Requests() {
			has := strings.Contains(fmt.Sprint(r.Header), token)
			if r.URL.RawQuery != "" && !strings.HasPrefix(r.URL.Path, "/files/") && has != keepsToken {
				t.Errorf("after a redirect to %s, %s has the token: %t", name, r.URL, has)
			}
		}
	}
}

func TestMisbehavingServers(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"must be reached by https": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "http://"+r.Host, http.StatusFound) },
		"more than 10 redirects":   func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/x?"+token, http.StatusFound) },
		"not the JSON":             func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "<html>", r.Header) },
		"has no provider registry": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"login.v1": {}}`) },
		"503 Service Unavailable": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, fmt.Sprint(r.Header), http.StatusServiceUnavailable)
		},
		"larger than the limit": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99999999999") },
	} {
		m := newMachine(t, "1.0.0")
		m.configure(`credentials "HOST" { token = "` + token + `" }`)
		m.Intercept(func(w http.ResponseWriter, r *http.Request) bool { handler(w, r); return true })
		_, err := m.tryResolve("")
		fails(t, err, want)
		if strings.Contains(fmt.Sprint(err), token) {
			t.Errorf("the error has the token: %v", err)
		}
	}
}

func TestUntrustedCertificate(t *testing.T) {
	m := newMachine(t, "1.0.0")
	f := m.fetcher()
	f.client.base = rt.Start(t).Client().Transport
	_, err := f.Resolve(t.Context(), m.address, anyVersion(t))
	fails(t, err, "certificate", "SSL_CERT_FILE")
}

// halfOf sends the first half of what is at a request's path.
func (m *machine) halfOf(w http.ResponseWriter, r *http.Request) {
	data := m.Get(r.URL.Path)
	w.Header().Set("Content-Length", fmt.Sprint(len(data)))
	_, _ = w.Write(data[:len(data)/2])
	w.(http.Flusher).Flush()
}

func TestRetry(t *testing.T) {
	m := newMachine(t, "1.0.0")
	var count atomic.Int32
	m.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		switch count.Add(1) % 3 {
		case 1:
			w.WriteHeader(http.StatusBadGateway)
		case 2:
			m.halfOf(w, r)
		default:
			return false
		}
		return true
	})
	m.expect(m.resolve(""), "1.0.0")
}

func TestInterruptedDownload(t *testing.T) {
	m := newMachine(t, "1.0.0")
	ctx, interrupt := context.WithCancel(t.Context())
	m.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, ".zip") {
			return false
		}
		m.halfOf(w, r)
		interrupt()
		<-r.Context().Done()
		return true
	})
	if _, err := m.fetcher().Resolve(ctx, m.address, anyVersion(t)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	m.expectNothingKept()
}

func TestHostBlockReplacesDiscovery(t *testing.T) {
	m := newMachine(t, "1.0.0")
	m.address.Host = rt.OtherHost
	m.configure(`host "registry.invalid" { services = { "providers.v1" = "https://HOST/v1/providers/" } }`)
	m.expect(m.resolve(""), "1.0.0")
}
