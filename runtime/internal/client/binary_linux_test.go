package client

import (
	"os"
	"runtime"
	"syscall"
	"testing"
)

func TestAReadOnlyTemporaryFolderIsNamed(t *testing.T) {
	temp, err := os.MkdirTemp("/tmp", "")
	must(t, err)
	defer os.Remove(temp)
	must(t, os.Chmod(temp, 0o555))
	t.Setenv("TMPDIR", temp)
	if os.Geteuid() == 0 {
		// Root ignores modes, so this thread opens files as nobody.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		must(t, syscall.Setfsuid(65534))
		defer func() { must(t, syscall.Setfsuid(0)) }()
	}
	_, err = Binary("/bin/true")(t.Context(), Options{})
	wantError(t, err, temp, "permission denied", "set TMPDIR")
}
