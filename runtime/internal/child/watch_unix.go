//go:build unix

package child

import (
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// startWatched serves systems with no parent-death signal, such as macOS. A shell reads a pipe that only this
// process holds: a line dismisses it, and the end of the pipe means that this process is gone.
func startWatched(cmd *exec.Cmd) (release func(), err error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	watcher := exec.Command("/bin/sh", "-c", `read -r line || kill -9 "$0"`, strconv.Itoa(cmd.Process.Pid))
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Out of reach of Ctrl-C.
	pipe, err := watcher.StdinPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		abandon(cmd)
		return nil, fmt.Errorf("starting its watcher: %w", err)
	}
	return func() {
		_, _ = io.WriteString(pipe, "\n")
		_ = watcher.Wait()
	}, nil
}
