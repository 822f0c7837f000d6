package address

import (
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	rt "github.com/tfadapt/tfadapt/internal/registrytest"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// startProxy tunnels every connection to the registry, whatever its host.
func startProxy(t *testing.T, r *registry) *httptest.Server {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		server, err := net.Dial("tcp", r.Listener.Addr().String())
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer server.Close()
		client, _, _ := http.NewResponseController(w).Hijack()
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go io.Copy(client, server) //nolint:errcheck // It ends with the connection.
		_, _ = io.Copy(server, client)
	}))
	t.Cleanup(proxy.Close)
	return proxy
}

func TestProxy(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(random, "3.9.0")
	r.RequireToken("s3cret")
	p := h.Any(t).With(r.trust(), "HTTPS_PROXY="+startProxy(t, r).URL, "TF_TOKEN_registry_invalid=s3cret").Add(t, rt.OtherHost+"/"+random)
	h.Equal(t, "version", p.Parameterization.Version, "3.9.0")
}

func (u *user) initCommand(address string, flags ...string) *exec.Cmd {
	args := []string{"init", ".", "--name", "random", "--source", address, "--module", "example.com/random", "--runtime", tools.Root()}
	return u.command(h.Build(u.t, "gen/cmd/tfadapt"), append(args, flags...)...)
}

// leftIn returns the names of the files in a cache that are not empty.
func leftIn(t *testing.T, cache string) (names []string) {
	h.Must(t, filepath.WalkDir(cache, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && !info.IsDir() && info.Size() > 0 {
			names = append(names, entry.Name())
		}
		return nil
	}))
	return names
}

func expectNoPackage(t *testing.T, cache string) {
	t.Helper()
	h.Equal(t, "files in the cache", leftIn(t, cache), nil)
}

// stall has the next download stop half way. The channel is closed then.
func (r *registry) stall() <-chan struct{} {
	stalled := make(chan struct{})
	r.Intercept(func(w http.ResponseWriter, request *http.Request) bool {
		if !strings.HasSuffix(request.URL.Path, ".zip") {
			return false
		}
		r.Intercept(nil)
		data := r.Get(request.URL.Path)
		_, _ = w.Write(data[:len(data)/2])
		close(stalled)
		<-request.Context().Done()
		return true
	})
	return stalled
}

func TestDownloadThatIsCutShort(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(random, "3.9.0")
	cache := t.TempDir()
	u := newUser(t, r.trust(), "TFADAPT_CACHE_DIR="+cache)

	full := u.initCommand(r.address(random))
	fails(t, u.command("sh", append([]string{"-c", `ulimit -f 1000 && exec "$@"`, "sh"}, full.Args...)...), "make room", "TFADAPT_CACHE_DIR")
	expectNoPackage(t, cache)

	stalled := r.stall()
	plugin := h.Launch(t, h.Any(t).With(u.env...))
	ended := make(chan error)
	go func() {
		value := h.JSON(h.Props{"remote": h.Props{"url": r.address(random), "version": "3.9.0"}})
		ended <- plugin.TryParameterize("random", &h.Parameterization{Version: "3.9.0", Value: []byte(value)})
	}()
	<-stalled
	plugin.Stop()
	h.Fails(t, <-ended, "cancelled")
	expectNoPackage(t, cache)

	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		stalled := r.stall()
		cmd := u.initCommand(r.address(random))
		h.Must(t, cmd.Start())
		<-stalled
		h.Must(t, cmd.Process.Signal(signal))
		h.Fails(t, cmd.Wait())
		if signal == os.Interrupt {
			expectNoPackage(t, cache)
		}
		h.Equal(t, "files in the repo", leftIn(t, u.dir), nil)
	}

	// After the kill, several processes at once.
	r.Requests()
	var all []*exec.Cmd
	for range 6 {
		cmd := newUser(t, u.env...).initCommand(r.address(random))
		h.Must(t, cmd.Start())
		all = append(all, cmd)
	}
	for _, cmd := range all {
		h.Must(t, cmd.Wait())
		h.Contains(t, h.ReadFile(t, cmd.Dir+"/provider-schema.json"), "random_bytes")
	}
	h.Equal(t, "downloads", r.Downloads(), 1)
	h.Equal(t, "packages", leftIn(t, cache+"/providers"), []string{"LICENSE", "terraform-provider-random_v3.9.0"})
}
