//go:build unix

package child

import (
	"bufio"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"
	"time"
)

// The watcher is what macOS uses. It runs on any Unix, so it is tested everywhere.
var starters = map[string]starter{"native": startTied, "watcher": startWatched}

// TestMain lets the test binary be a parent whose child shares its standard output.
func TestMain(m *testing.M) {
	tied, isParent := starters[os.Getenv("PARENT")]
	if !isParent {
		os.Exit(m.Run())
	}
	cmd := exec.Command("sleep", "100")
	cmd.Stdout = os.Stdout
	if _, err := start(cmd, tied); err != nil {
		log.Fatal(err)
	}
	os.Stdout.WriteString("started\n")
	time.Sleep(time.Hour)
}

func TestTheChildDiesWithAKilledParent(t *testing.T) {
	for name := range starters {
		t.Run(name, func(t *testing.T) {
			parent := exec.CommandContext(t.Context(), os.Args[0])
			parent.Env = append(os.Environ(), "PARENT="+name)
			stdout, err := parent.StdoutPipe()
			if err = errors.Join(err, parent.Start()); err != nil {
				t.Fatal(err)
			}
			defer func() { _ = parent.Wait() }()
			_, err = bufio.NewReader(stdout).ReadString('\n')
			if err = errors.Join(err, parent.Process.Kill(), stdout.(*os.File).SetDeadline(time.Now().Add(time.Minute))); err != nil {
				t.Fatal(err)
			}
			if _, err := io.ReadAll(stdout); err != nil {
				t.Errorf("the child still holds the pipe: %v", err)
			}
		})
	}
}

func TestTheChildOutlivesTheThreadThatAskedForIt(t *testing.T) {
	for name, tied := range starters {
		t.Run(name, func(t *testing.T) {
			cmd := exec.Command("sh", "-c", "read line; exit 5")
			stdin, err := cmd.StdinPipe()
			var p *Process
			var threads sync.WaitGroup
			threads.Go(func() {
				runtime.LockOSThread() // A goroutine that ends locked takes its thread with it.
				p, err = start(cmd, tied)
			})
			threads.Wait()
			if err != nil {
				t.Fatal(err)
			}
			for range 50 {
				threads.Go(runtime.LockOSThread)
			}
			threads.Wait()
			stdin.Close()
			if got := p.Status(); got != "exit status 5" {
				t.Errorf("got %q", got)
			}
		})
	}
}
