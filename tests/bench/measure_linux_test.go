package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const rounds = 5

// cost is what some work took: times in milliseconds, and peak memory in megabytes.
type cost struct{ wall, cpu, memory float64 }

// costs are by side.
type costs map[side]cost

func (c costs) pick(field func(cost) float64) figures {
	picked := figures{}
	for s, cost := range c {
		if figure := field(cost); figure > 0 {
			picked[s] = figure
		}
	}
	return picked
}

func (c costs) wall() figures   { return c.pick(func(c cost) float64 { return c.wall }) }
func (c costs) cpu() figures    { return c.pick(func(c cost) float64 { return c.cpu }) }
func (c costs) memory() figures { return c.pick(func(c cost) float64 { return c.memory }) }

// medians measures the usual number of rounds, after one that only warms the sides up.
func medians(sides []side, work func(side) cost) costs {
	mediansOf(1, sides, work)
	return mediansOf(rounds, sides, work)
}

// mediansOf has the sides take turns, so that a slow moment of the machine falls on all alike.
func mediansOf(rounds int, sides []side, work func(side) cost) costs {
	samples := map[side][]cost{}
	for range rounds {
		for _, s := range sides {
			samples[s] = append(samples[s], work(s))
		}
	}
	result := costs{}
	for s, all := range samples {
		var wall, cpu, memory []float64
		for _, c := range all {
			wall, cpu, memory = append(wall, c.wall), append(cpu, c.cpu), append(memory, c.memory)
		}
		result[s] = cost{median(wall), median(cpu), median(memory)}
	}
	return result
}

func median(all []float64) float64 {
	slices.Sort(all)
	return all[len(all)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// usage returns the CPU time and peak memory of one running process, without its children.
func usage(t testing.TB, pid int) (c cost) {
	var clock unix.Timespec
	h.Must(t, unix.ClockGettime(int32(^pid<<3|2), &clock)) // The clock that clock_getcpuclockid(3) names.
	c.cpu = milliseconds(time.Duration(clock.Nano()))
	_, peak, _ := strings.Cut(h.ReadFile(t, fmt.Sprintf("/proc/%d/status", pid)), "VmHWM:")
	_, err := fmt.Sscan(peak, &c.memory)
	h.Must(t, err)
	c.memory *= 1024 / 1e6
	return c
}

// repeated returns the mean cost of one of n operations to a process. With no process, there is only wall time.
func repeated(t testing.TB, pid, n int, operation func()) (c cost) {
	var before cost
	if pid != 0 {
		before = usage(t, pid)
	}
	start := time.Now()
	for range n {
		operation()
	}
	wall := milliseconds(time.Since(start))
	if pid != 0 {
		c = usage(t, pid)
	}
	return cost{wall / float64(n), (c.cpu - before.cpu) / float64(n), c.memory}
}

// atOnce returns the mean cost of one operation, where each of several callers makes n of its own.
func atOnce(t testing.TB, pid, callers, n int, operation func(caller int) func()) cost {
	all := repeated(t, pid, 1, func() {
		var running sync.WaitGroup
		for caller := range callers {
			running.Go(func() { repeated(t, 0, n, operation(caller)) })
		}
		running.Wait()
	})
	count := float64(callers * n)
	return cost{all.wall / count, all.cpu / count, all.memory}
}

// children returns the processes that a process has started.
func children(t testing.TB, pid int) (pids []int) {
	statuses, err := filepath.Glob("/proc/[0-9]*/status")
	h.Must(t, err)
	for _, path := range statuses {
		status, _ := os.ReadFile(path) // The process may have ended.
		if strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", pid)) {
			child, err := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			h.Must(t, err)
			pids = append(pids, child)
		}
	}
	return pids
}

// run returns the cost of a command. The memory is that of its largest process.
func run(t testing.TB, cmd *exec.Cmd) cost {
	// A child's peak starts from its parent's, so that is reset.
	debug.FreeOSMemory()
	h.Must(t, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	ended := cmd.ProcessState
	return cost{
		milliseconds(time.Since(start)), milliseconds(ended.UserTime() + ended.SystemTime()),
		float64(ended.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6,
	}
}

func command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return cmd
}

func megabytes(t testing.TB, path string) float64 {
	info, err := os.Stat(path)
	h.Must(t, err)
	return float64(info.Size()) / 1e6
}

// scope ends the processes that the harness starts when a function returns, so that none runs beside a later one.
type scope struct {
	testing.TB
	cleanups []func()
}

func (s *scope) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

func within[T any](t testing.TB, f func(testing.TB) T) T {
	s := &scope{TB: t}
	defer func() {
		for _, cleanup := range slices.Backward(s.cleanups) {
			cleanup()
		}
	}()
	return f(s)
}
