package harness

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// ReadFile returns a file's text.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	Must(t, err)
	return string(text)
}

// WriteFile writes a file, and its folder if need be.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	Must(t, writeFile(path, text))
}

// ShortTempDir is like t.TempDir, with a path short enough for a TMPDIR in which providers make Unix sockets.
func ShortTempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "tfadapt")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Copy copies an executable. Written by this process, it could be "busy" when it is run, since any child started
// meanwhile briefly shares the open file.
func Copy(t testing.TB, from, to string) {
	t.Helper()
	_, err := tools.Run("", "cp", from, to)
	Must(t, err)
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}
