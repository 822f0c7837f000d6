package repo

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Lock waits until no other command writes to the repo in the current folder. The lock is a file
// outside the repo, and the system releases it if the process is killed.
func Lock() (unlock func(), err error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("tfadapt-%d-%.8x.lock", os.Getuid(), sha256.Sum256([]byte(dir)))
	unlock, err = lockedfile.MutexAt(filepath.Join(os.TempDir(), name)).Lock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the repo: %w; set TMPDIR to a writable folder", err)
	}
	return unlock, nil
}
