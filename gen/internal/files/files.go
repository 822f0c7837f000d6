// Package files changes a set of files all together or not at all.
package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const stagedSuffix = ".tfadapt-new"

// Change is one file's way from Old to New. Nil stands for no file.
type Change struct {
	Path     string
	Old, New []byte
}

// Staged reports whether path is a temporary file of [Apply]. Only a killed run leaves one behind.
func Staged(path string) bool { return strings.HasSuffix(path, stagedSuffix) }

func (c Change) staged() string {
	return filepath.Join(filepath.Dir(c.Path), "."+filepath.Base(c.Path)+stagedSuffix)
}

// Interruptible returns a context that ends on Ctrl-C or SIGTERM. Until stop is called, those do not end the process.
func Interruptible(ctx context.Context) (_ context.Context, stop func()) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// Apply makes the changes, in order. It writes each new file beside its place and only then renames them all, so an
// error or an interrupt leaves things as they were.
func Apply(ctx context.Context, changes []Change) error {
	ctx, stop := Interruptible(ctx)
	defer stop()
	var made []string
	defer func() {
		// What was staged is gone on success, and a folder that holds anything stays.
		for _, path := range slices.Backward(made) {
			_ = os.Remove(path)
		}
	}()
	for _, c := range changes {
		if c.New == nil {
			continue
		}
		dir := filepath.Dir(c.Path)
		made = append(append(made, missingFolders(dir)...), c.staged())
		err := os.MkdirAll(dir, 0o755)
		if err == nil {
			err = os.WriteFile(c.staged(), c.New, 0o644)
		}
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return fmt.Errorf("writing %s: %w; nothing was changed", c.Path, err)
		}
	}
	for i, c := range changes {
		if err := c.commit(); err != nil {
			if failed := undo(changes[:i]); failed != nil {
				return fmt.Errorf("%w; putting the old files back failed too: %w", err, failed)
			}
			return fmt.Errorf("%w; nothing was changed", err)
		}
	}
	return nil
}

func (c Change) commit() error {
	if c.New != nil {
		return os.Rename(c.staged(), c.Path)
	}
	return os.Remove(c.Path)
}

func undo(done []Change) (err error) {
	for _, c := range slices.Backward(done) {
		if c.Old == nil {
			err = errors.Join(err, os.Remove(c.Path))
		} else {
			err = errors.Join(err, os.WriteFile(c.Path, c.Old, 0o644))
		}
	}
	return err
}

// missingFolders lists what making dir would make, outermost first.
func missingFolders(dir string) []string {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return nil
	}
	return append(missingFolders(filepath.Dir(dir)), dir)
}
