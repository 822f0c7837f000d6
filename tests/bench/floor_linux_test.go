package bench

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/mem"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// direct is a provider with no plugin in front of it. It shares no code with the runtime.
type direct struct {
	*grpc.ClientConn
	protocol int
}

// exchange is one call to a provider, as bytes.
type exchange struct {
	method         string
	request, reply []byte
}

// verbatim is the codec of messages that are encoded already.
type verbatim struct{}

func (verbatim) Name() string { return "proto" }

func (verbatim) Marshal(v any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(v.([]byte))}, nil
}

func (verbatim) Unmarshal(data mem.BufferSlice, v any) error {
	*v.(*[]byte) = data.Materialize()
	return nil
}

// startDirect starts a provider with its logging off and, as every host does, mutual TLS.
func startDirect(t testing.TB, w workload) direct {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	h.Must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	template.Subject.CommonName = "localhost"
	own, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	h.Must(t, err)

	cmd := exec.Command(w.binary)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	cmd.Env = slices.Concat(h.Env(t), w.env, []string{
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2", "PLUGIN_PROTOCOL_VERSIONS=5,6",
		"PLUGIN_CLIENT_CERT=" + string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: own})), "PLUGIN_UNIX_SOCKET_DIR=" + t.TempDir(),
	})
	ownLogger := "PROVIDER_" + strings.ToUpper(w.name)
	for _, logger := range []string{"SDK", "SDK_PROTO", "SDK_FRAMEWORK", "SDK_MUX", "SDK_HELPER_SCHEMA", ownLogger} {
		cmd.Env = append(cmd.Env, "TF_LOG_"+logger+"=OFF")
	}
	stdout, err := cmd.StdoutPipe()
	h.Must(t, err)
	h.Must(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	h.Must(t, err)

	// The greeting is 1|PROTOCOL|unix|SOCKET|grpc|CERTIFICATE.
	parts := strings.Split(strings.TrimSpace(greeting), "|")
	protocol, err := strconv.Atoi(parts[1])
	h.Must(t, err)
	der, err := base64.RawStdEncoding.DecodeString(parts[5])
	h.Must(t, err)
	theirs, err := x509.ParseCertificate(der)
	h.Must(t, err)
	config := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{own}, PrivateKey: key}}, ServerName: "localhost"}
	config.RootCAs = x509.NewCertPool()
	config.RootCAs.AddCert(theirs)
	conn, err := grpc.NewClient("unix:"+parts[3], grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithStaticStreamWindowSize(16<<20), grpc.WithStaticConnWindowSize(16<<20),
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(verbatim{})))
	h.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return direct{conn, protocol}
}

// replay makes recorded calls. A reply is not decoded, but one of another size would not be the same answer.
func (d direct) replay(t testing.TB, calls []exchange) {
	for _, call := range calls {
		var reply []byte
		h.Must(t, d.Invoke(t.Context(), call.method, call.request, &reply))
		if len(reply) != len(call.reply) {
			t.Fatalf("%s replied %q, and before %q", call.method, reply, call.reply)
		}
	}
}

// recorder stands between our plugin and its provider, to make the floor's messages.
type recorder struct {
	mu    sync.Mutex
	calls []exchange
}

// startRecorder returns a recorder, and the workload with our plugin set to call the provider through it.
func startRecorder(t testing.TB, w workload) (*recorder, workload) {
	r, provider := &recorder{}, startDirect(t, w)
	server := grpc.NewServer(grpc.ForceServerCodecV2(verbatim{}), grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		var call exchange
		call.method, _ = grpc.MethodFromServerStream(stream)
		if err := stream.RecvMsg(&call.request); err != nil {
			return err
		}
		if err := provider.Invoke(stream.Context(), call.method, call.request, &call.reply); err != nil {
			return err
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.calls = append(r.calls, call)
		return stream.SendMsg(call.reply)
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	h.Must(t, err)
	go server.Serve(listener) //nolint:errcheck // It ends when it is stopped.
	t.Cleanup(server.Stop)
	w.plugin = w.plugin.With(fmt.Sprintf(`TF_REATTACH_PROVIDERS={%q: {"ProtocolVersion": %d, "Addr": {"Network": "tcp", "String": %q}}}`,
		w.name, provider.protocol, listener.Addr()))
	return r, w
}

var protocol6Names = strings.NewReplacer("PrepareProviderConfig", "ValidateProviderConfig",
	"ValidateResourceTypeConfig", "ValidateResourceConfig", "ConfigureProvider", "ConfigureProvider", "Configure", "ConfigureProvider")

// take returns the calls since it was last called. They must be the ones named, so that the plugin can neither skip
// one nor slow the floor down with one more.
func (r *recorder) take(t testing.TB, want ...string) (calls []exchange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls, r.calls = r.calls, nil
	var got []string
	for _, call := range calls {
		got = append(got, protocol6Names.Replace(path.Base(call.method)))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the plugin called %q; want %q", got, want)
	}
	return calls
}
