package assets

import "os"

// acquire tells other processes that this one uses the file at name, by holding open a file beside it.
func acquire(name string) (*os.File, error) {
	return os.OpenFile(name+".lock", os.O_RDWR|os.O_CREATE, 0o600)
}

// release ends this process's use of the file at name, and removes the file if no other process uses it.
func release(lock *os.File, name string) {
	_ = lock.Close()
	// Windows refuses to remove a file that another process has open.
	if err := os.Remove(lock.Name()); err == nil {
		_ = os.Remove(name)
	}
}
