package harness

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// Process is a program that a test started. It is stopped when the test ends.
type Process struct {
	*os.Process

	t         testing.TB
	path, log string
	stop      os.Signal
	exited    chan struct{}
}

// Start starts a program in a new folder, with env added to [Env]. It will be killed, so its data must not matter.
func Start(t testing.TB, env []string, program string, args ...string) *Process {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = t.TempDir(), append(Env(t), env...)
	return start(t, cmd, os.Kill)
}

func start(t testing.TB, cmd *exec.Cmd, stop os.Signal) *Process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	Must(t, err)
	defer log.Close()
	cmd.Stderr = log
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	Must(t, cmd.Start())
	p := &Process{Process: cmd.Process, t: t, path: cmd.Path, log: log.Name(), stop: stop, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Most end by a signal.
		close(p.exited)
	}()
	t.Cleanup(p.Stop)
	return p
}

// Stop ends the process and waits for it.
func (p *Process) Stop() {
	_ = p.Signal(p.stop) // It may have ended already.
	select {
	case <-p.exited:
	case <-time.After(30 * time.Second):
		p.t.Errorf("%s ignored the signal %q: killing it: %v", p.path, p.stop, p.Kill())
	}
}

// Output returns what the process has printed so far.
func (p *Process) Output() string { return ReadFile(p.t, p.log) }

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// await waits for a server to be ready.
func (p *Process) await(what string, ready func() bool) {
	p.t.Helper()
	Eventually(p.t, what, func() bool {
		if p.Exited() {
			p.t.Fatalf("%s has ended:\n%s", what, p.Output())
		}
		return ready()
	})
}

func freePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
