// Package child runs a process that cannot outlive this one, even when this one is killed.
package child

import (
	"os"
	"os/exec"
	"runtime"
	"time"
)

// outputGrace bounds the wait for the child's output once it has exited. Its own children may hold the pipes for ever.
const outputGrace = 500 * time.Millisecond

// Process is a started child.
type Process struct {
	cmd  *exec.Cmd
	done chan struct{}
}

// Start starts cmd, tied to the life of this process.
func Start(cmd *exec.Cmd) (*Process, error) { return start(cmd, startTied) }

// A starter starts a command and returns what to call once it has exited.
type starter func(*exec.Cmd) (release func(), err error)

func start(cmd *exec.Cmd, tied starter) (*Process, error) {
	cmd.WaitDelay = outputGrace
	p := &Process{cmd: cmd, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so that thread is held until the child exits.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		release, err := tied(cmd)
		started <- err
		if err == nil {
			_ = cmd.Wait() // Status reports it.
			release()
			close(p.done)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// abandon ends a started command that could not be tied.
func abandon(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

// Done is closed when the child has exited and its output has been copied.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exits waits at most d for the child to exit, and reports whether it did.
func (p *Process) Exits(d time.Duration) bool {
	select {
	case <-p.done:
		return true
	case <-time.After(d):
		return false
	}
}

// Status waits for the child and says how it ended, such as "exit status 2" or "signal: killed".
func (p *Process) Status() string {
	<-p.done
	return p.cmd.ProcessState.String()
}

// Kill ends the child and waits for it.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // It fails only if the child is gone already.
	<-p.done
}

// Stop interrupts the child, so that it can end its own children, and kills it after grace. Windows can only kill.
func (p *Process) Stop(grace time.Duration) {
	if p.cmd.Process.Signal(os.Interrupt) != nil || !p.Exits(grace) {
		p.Kill()
	}
}
