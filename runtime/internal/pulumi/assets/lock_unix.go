//go:build unix

package assets

import (
	"errors"
	"os"
	"syscall"
)

// acquire tells other processes that this one uses the file at name. The lock is on a file beside it, since each write
// replaces the file itself. The system drops the lock of a process that is killed.
func acquire(name string) (*os.File, error) {
	for {
		lock, err := os.OpenFile(name+".lock", os.O_RDWR|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
		if err != nil {
			return nil, err
		}
		// On a file system with no locks, each process acts as the only user.
		_ = flock(lock, syscall.LOCK_SH)
		if !isRemoved(lock) {
			return lock, nil
		}
		_ = lock.Close() // Its last user removed it while this process waited.
	}
}

// release ends this process's use of the file at name, and removes the file if no other process uses it.
func release(lock *os.File, name string) {
	defer lock.Close()
	// Unlocking first means that, of two processes that end together, one gets the exclusive lock.
	_ = flock(lock, syscall.LOCK_UN)
	err := flock(lock, syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return
	}
	if isReplaced(lock) {
		return
	}
	_ = os.Remove(name)
	_ = os.Remove(lock.Name())
}

func flock(file *os.File, how int) error {
	for {
		err := syscall.Flock(int(file.Fd()), how)
		if !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// isRemoved reports whether an open file is no longer the one at its path.
func isRemoved(file *os.File) bool {
	_, err := os.Lstat(file.Name())
	return errors.Is(err, os.ErrNotExist) || isReplaced(file)
}

// isReplaced reports whether another file is now at an open file's path.
func isReplaced(file *os.File) bool {
	opened, err := file.Stat()
	if err != nil {
		return false
	}
	current, err := os.Lstat(file.Name())
	return err == nil && !os.SameFile(opened, current)
}
