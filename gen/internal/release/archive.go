package release

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// writeArchive writes the same bytes for the same files: it stores no times or owners.
func writeArchive(ctx context.Context, path string, contents map[string]entry) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	out, err := os.Create(path + ".partial")
	if err != nil {
		return err
	}
	defer os.Remove(out.Name())
	// Closing the file is what ends a long copy on Ctrl-C.
	defer context.AfterFunc(ctx, func() { _ = out.Close() })()
	packed := gzip.NewWriter(out)
	archive := tar.NewWriter(packed)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		if err == nil {
			err = add(archive, name, contents[name])
		}
	}
	if err = cmp.Or(context.Cause(ctx), err, errors.Join(archive.Close(), packed.Close(), out.Close())); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return os.Rename(out.Name(), path)
}

func add(archive *tar.Writer, name string, e entry) error {
	f, err := os.Open(e.path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	header := &tar.Header{Name: name, Size: info.Size(), Mode: 0o644}
	if e.executable {
		header.Mode = 0o755
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = io.Copy(archive, f)
	return err
}
