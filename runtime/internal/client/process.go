package client

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tfadapt/tfadapt/runtime/internal/child"
)

// exitGrace is how long a provider has to exit once it is told to, or once its connection is lost.
const exitGrace = 2 * time.Second

// process is a provider's process, and go-plugin's runner for it. go-plugin is shown only the first line of output.
type process struct {
	path              string
	env               []string
	socketDir, socket string
	output            *output

	child *child.Process
	// detach stops the starting context from killing the child. It is false if that has happened.
	detach    func() bool
	handshake io.ReadCloser
}

func (p *process) start(ctx context.Context) (err error) {
	handshake, handshakeWriter := io.Pipe()
	pastFirstLine := false
	stderr := p.output.writer(p.output.add)
	stdout := p.output.writer(func(line []byte) {
		if !pastFirstLine {
			pastFirstLine = true
			// The socket is noted here, so that it is removed even if go-plugin refuses the handshake.
			fields := strings.Split(string(line), "|")
			isHandshake := len(fields) > 3
			if isHandshake {
				p.socket = fields[3]
			}
			_, _ = fmt.Fprintf(handshakeWriter, "%s\n", line)
			if isHandshake {
				return
			}
		}
		p.output.add(line)
	})
	cmd := exec.Command(p.path)
	cmd.Env = p.env
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	if p.child, err = child.Start(cmd); err != nil {
		return err
	}
	p.handshake = handshake
	p.detach = context.AfterFunc(ctx, p.child.Kill)
	go func() {
		<-p.child.Done()
		_ = handshakeWriter.Close()
	}()
	return nil
}

// removeSocket removes the socket, and the empty folder that go-plugin made for it.
func (p *process) removeSocket() {
	if info, err := os.Lstat(p.socket); err == nil && info.Mode().Type() == os.ModeSocket {
		_ = os.Remove(p.socket)
	}
	_ = os.RemoveAll(p.socketDir)
}

func (p *process) startFailure(ctx context.Context, err error) error {
	p.child.Kill()
	if ctx.Err() != nil {
		return fmt.Errorf("starting the provider %s: %w", p.path, context.Cause(ctx))
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	if strings.HasPrefix(cause, "Unrecognized remote plugin message") {
		cause = "it did not answer the plugin handshake"
	}
	return fmt.Errorf("%s is not a Terraform provider of protocol 5 or 6, or it failed to start: %s (%s)%s",
		p.path, cause, p.child.Status(), p.output.last())
}

func (p *process) exitError() error {
	if !p.child.Exits(exitGrace) {
		return nil
	}
	return fmt.Errorf("the provider %s ended unexpectedly (%s)%s", p.path, p.child.Status(), p.output.last())
}

func (p *process) Start(context.Context) error     { return nil }
func (p *process) Wait(context.Context) error      { <-p.child.Done(); return nil }
func (p *process) Kill(context.Context) error      { p.child.Kill(); return nil }
func (p *process) Diagnose(context.Context) string { return "" }
func (p *process) Stdout() io.ReadCloser           { return p.handshake }
func (p *process) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (p *process) Name() string                    { return p.path }
func (p *process) ID() string                      { return p.path }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
