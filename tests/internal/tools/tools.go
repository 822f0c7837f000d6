// Package tools finds the programs that the tests and the demo run, and builds or installs each once into the
// user's cache folder.
package tools

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// ErrUnavailable marks a program that this machine has no means to get.
var ErrUnavailable = errors.New("not available")

// Root returns the checkout's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// InCache calls fill with the path of a folder in the cache, which may not exist yet, and returns that path.
// Test packages run as separate processes, so a file lock keeps the others out meanwhile.
func InCache(kind, key string, fill func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "tfadapt", kind, key)
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(dir + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	return dir, fill(dir)
}

// Run runs a build step in dir and returns its standard output. The error holds all that it printed.
func Run(dir, program string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s, in %s: %w\n%s%s", cmd, dir, err, &stdout, &stderr)
	}
	return string(bytes.TrimSpace(stdout.Bytes())), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
