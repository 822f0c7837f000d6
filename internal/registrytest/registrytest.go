// Package registrytest is a provider registry and a network mirror on loopback, with real TLS and real signatures.
package registrytest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// OtherHost never resolves. The server's certificate covers it, for use through a proxy.
const OtherHost = "registry.invalid"

// Registry serves files by their paths. It is safe for concurrent use.
type Registry struct {
	*httptest.Server
	// Host has the port. MirrorURL serves each provider under any host.
	Host, MirrorURL string
	// CertFile is for SSL_CERT_FILE.
	CertFile string
	// Key signs what is published from now on. With none, releases are unsigned.
	Key *Key

	t testing.TB

	mu        sync.Mutex
	files     map[string][]byte
	releases  map[string][]listedVersion
	token     string
	intercept func(http.ResponseWriter, *http.Request) bool
	requests  []*http.Request
}

// Start returns an empty registry.
func Start(t testing.TB) *Registry {
	t.Helper()
	r := &Registry{t: t, Key: NewKey(t), files: map[string][]byte{}, releases: map[string][]listedVersion{}}
	r.Server = httptest.NewUnstartedServer(http.HandlerFunc(r.serve))
	r.Config.ErrorLog = log.New(io.Discard, "", 0) // Tests break connections on purpose.
	r.TLS = &tls.Config{Certificates: []tls.Certificate{certificate(t)}}
	r.StartTLS()
	t.Cleanup(r.Close)
	r.Host = "localhost:" + strconv.Itoa(r.Listener.Addr().(*net.TCPAddr).Port)
	r.MirrorURL = "https://" + r.Host + "/mirror/"
	r.CertFile = filepath.Join(t.TempDir(), "registry.pem")
	must(t, os.WriteFile(r.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.Certificate().Raw}), 0o644))
	r.Set("/.well-known/terraform.json", []byte(`{"modules.v1": "/v1/modules/", "providers.v1": "/v1/providers/"}`))
	return r
}

func certificate(t testing.TB) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		DNSNames: []string{"localhost", OtherHost}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *Registry) serve(w http.ResponseWriter, request *http.Request) {
	path := request.URL.Path
	if rest, isMirror := strings.CutPrefix(path, "/mirror/"); isMirror {
		_, rest, _ = strings.Cut(rest, "/")
		path = MirrorPath(rest)
	}
	r.mu.Lock()
	r.requests = append(r.requests, request)
	data, found := r.files[path]
	token := r.token
	intercept := r.intercept
	r.mu.Unlock()

	isJSON := strings.HasPrefix(path, "/v1/") || strings.HasSuffix(path, ".json")
	switch {
	case intercept != nil && intercept(w, request):
	case token != "" && isJSON && request.Header.Get("Authorization") != "Bearer "+token:
		w.WriteHeader(http.StatusUnauthorized)
	case !found:
		w.WriteHeader(http.StatusNotFound)
	default:
		if isJSON {
			w.Header().Set("Content-Type", "application/json")
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		_, _ = w.Write(data) // The client may have gone.
	}
}

// Set puts data at a path.
func (r *Registry) Set(path string, data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files[path] = data
}

// Get returns what is at a path.
func (r *Registry) Get(path string) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files[path] == nil {
		r.t.Errorf("the registry has nothing at %s", path)
	}
	return r.files[path]
}

// RequireToken makes the registry and the mirror private. Their archives stay open.
func (r *Registry) RequireToken(token string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.token = token
}

// Intercept has a function see each request first. It returns true if it has answered. Nil ends that.
func (r *Registry) Intercept(f func(http.ResponseWriter, *http.Request) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.intercept = f
}

// Requests returns the requests since it was last called.
func (r *Registry) Requests() []*http.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := r.requests
	r.requests = nil
	return requests
}

// Downloads counts the archives among [Registry.Requests].
func (r *Registry) Downloads() (count int) {
	for _, request := range r.Requests() {
		if strings.HasSuffix(request.URL.Path, ".zip") {
			count++
		}
	}
	return count
}
