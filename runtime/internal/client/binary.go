package client

import (
	"context"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
)

// Binary runs the provider at path as a child process. A bare name that is not in the current folder is sought on PATH.
func Binary(path string) Source {
	return func(ctx context.Context, o Options) (Client, error) {
		path, err := executable(path)
		if err != nil {
			return nil, err
		}
		return launch(ctx, path, o)
	}
}

func launch(ctx context.Context, path string, o Options) (Client, error) {
	identity, certificate, err := newIdentity()
	if err != nil {
		return nil, fmt.Errorf("making a certificate for the provider: %w", err)
	}
	name, version := parseFileName(path)
	p := &process{path: path, output: &output{log: newLogger(o)}}
	p.env = append(p.output.log.environ(o.Env, o.Name, name), "PLUGIN_CLIENT_CERT="+certificate)
	socketParent := socketParent()
	host := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]plugin.PluginSet{5: {}, 6: {}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		TLSConfig:        &tls.Config{Certificates: []tls.Certificate{identity}, ServerName: "localhost", MinVersion: tls.VersionTLS12},
		GRPCDialOptions:  dialOptions(),
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent},
		Logger:           hclog.NewNullLogger(),
		SyncStdout:       p.output.writer(p.output.add),
		SyncStderr:       p.output.writer(p.output.add),
		SkipHostEnv:      true,
		RunnerFunc: func(_ hclog.Logger, cmd *exec.Cmd, socketDir string) (runner.Runner, error) {
			p.socketDir = socketDir
			p.env = append(p.env, cmd.Env...)
			// The provider's children inherit this variable, so it must name a folder that stays. go-plugin's own is removed.
			p.env = append(p.env, plugin.EnvUnixSocketDir+"="+socketParent)
			return p, p.start(ctx)
		},
	})
	// The one connection is made by the time this returns, so that even a killed plugin leaves no socket behind.
	defer p.removeSocket()
	connection, err := host.Client()
	if p.socketDir == "" {
		return nil, fmt.Errorf("the temporary folder %s cannot be used (%w); set TMPDIR to a writable folder", socketParent, err)
	}
	if p.child == nil {
		return nil, fmt.Errorf("cannot start the provider %s: %w; it must be an executable for %s/%s", path, err, runtime.GOOS, runtime.GOARCH)
	}
	if !p.detach() {
		err = ctx.Err()
	}
	if err != nil {
		defer host.Kill()
		return nil, p.startFailure(ctx, err)
	}
	return &remote{
		conn:      connection.(*plugin.GRPCClient).Conn,
		info:      Info{Origin: path, Version: version, Protocol: host.NegotiatedVersion()},
		exitError: p.exitError,
		close: sync.OnceFunc(func() {
			// go-plugin would wait without end for a frozen provider to answer its shutdown call.
			defer time.AfterFunc(exitGrace, p.child.Kill).Stop()
			host.Kill()
		}),
	}, nil
}

// newIdentity makes the client's half of mutual TLS. go-plugin's own uses P-521, which is slow for both sides.
func newIdentity() (identity tls.Certificate, certificatePEM string, err error) {
	// The provider's half is P-521 all the same. That curve's tables are built now, while the provider starts.
	go func() { _, _ = ecdh.P521().GenerateKey(rand.Reader) }()

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return identity, "", err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "localhost"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		KeyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		IsCA: true, BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key},
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), err
}

// socketParent is the temporary folder, unless a socket's path there would pass macOS's limit of 103 bytes.
func socketParent() string {
	const socketName = len("/plugin4294967295")
	dir := os.TempDir()
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute // The provider's children may run in another folder.
	}
	if len(dir)+socketName <= 103 || runtime.GOOS == "windows" {
		return dir
	}
	return "/tmp"
}
