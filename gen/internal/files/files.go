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

// Edit is one file's way from Old to New. Nil stands for no file.
type Edit struct {
	Path     string
	Old, New []byte
}

// Staged reports whether path is a temporary file of [Apply]. Only a killed run leaves one behind.
func Staged(path string) bool { return strings.HasSuffix(path, stagedSuffix) }

func (e Edit) staged() string {
	return filepath.Join(filepath.Dir(e.Path), "."+filepath.Base(e.Path)+stagedSuffix)
}

// Interruptible returns a context that ends on Ctrl-C or SIGTERM. Until stop is called, those do not end the process.
func Interruptible(ctx context.Context) (_ context.Context, stop func()) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// Apply makes the edits, in order. It writes each new file beside its place and only then renames them all, so an
// error or an interrupt leaves things as they were.
func Apply(ctx context.Context, edits []Edit) error {
	ctx, stop := Interruptible(ctx)
	defer stop()
	edits = slices.Clone(edits)
	for i, e := range edits {
		if e.New != nil {
			edits[i].Path = linkTarget(e.Path)
		}
	}
	var made []string
	defer func() {
		// What was staged is gone on success, and a folder that holds anything stays.
		for _, path := range slices.Backward(made) {
			_ = os.Remove(path)
		}
	}()
	for _, e := range edits {
		if e.New == nil {
			continue
		}
		dir := filepath.Dir(e.Path)
		made = append(made, missingFolders(dir)...)
		made = append(made, e.staged())
		err := os.MkdirAll(dir, 0o755)
		if err == nil {
			err = os.WriteFile(e.staged(), e.New, 0o644)
		}
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return fmt.Errorf("writing %s: %w; nothing was changed", e.Path, err)
		}
	}
	for i, e := range edits {
		if err := e.commit(); err != nil {
			if failed := undo(edits[:i]); failed != nil {
				return fmt.Errorf("%w; putting the old files back failed too: %w", err, failed)
			}
			return fmt.Errorf("%w; nothing was changed", err)
		}
	}
	return nil
}

// linkTarget follows symbolic links, even to a file that does not exist yet. A rename would replace the link itself.
func linkTarget(path string) string {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				break
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

func (e Edit) commit() error {
	if e.New != nil {
		return os.Rename(e.staged(), e.Path)
	}
	return os.Remove(e.Path)
}

func undo(done []Edit) (err error) {
	for _, e := range slices.Backward(done) {
		if e.Old == nil {
			err = errors.Join(err, os.Remove(e.Path))
		} else {
			err = errors.Join(err, os.WriteFile(e.Path, e.Old, 0o644))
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
