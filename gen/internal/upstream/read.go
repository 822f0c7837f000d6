package upstream

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

// collection holds the files that may matter, in memory. Nothing is unpacked to disk.
type collection struct {
	files map[string][]byte
	total int
}

func (c *collection) add(name string, r io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(r, MaxPage+1))
	c.total += len(data)
	switch {
	case err != nil:
		return fmt.Errorf("%q: %w", name, err)
	case len(data) > MaxPage:
		return fmt.Errorf("%q is larger than the limit of %d MiB", name, MaxPage>>20)
	case c.total > maxTotal:
		return fmt.Errorf("the docs are larger than the limit of %d MiB", maxTotal>>20)
	}
	c.files[name] = data
	return nil
}

// readFolder follows no link out of the folder, since what it reads gets published.
func (c *collection) readFolder(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, pattern := range []string{"*", "docs/*", "docs/*/*", "website/docs/*", "website/docs/*/*"} {
		names, _ := fs.Glob(root.FS(), pattern) // The patterns are valid.
		for _, name := range names {
			if info, err := root.Stat(name); !isWanted(name) || err != nil || !info.Mode().IsRegular() {
				continue
			}
			if err := c.addFrom(name, func() (io.ReadCloser, error) { return root.Open(name) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *collection) addFrom(name string, open func() (io.ReadCloser, error)) error {
	file, err := open()
	if err != nil {
		return fmt.Errorf("%q: %w", name, err)
	}
	defer file.Close()
	return c.add(name, file)
}

func (c *collection) readArchive(location string) error {
	file, err := os.Open(location)
	if err != nil {
		return err
	}
	defer file.Close()
	if unpacked, err := gzip.NewReader(file); err == nil {
		return c.readTar(unpacked)
	}
	archive, err := zip.OpenReader(location)
	if err != nil {
		return errors.New("it is not a folder, a .tar.gz or a whole .zip")
	}
	defer archive.Close()
	for _, f := range archive.File {
		if name := entryName(f.Name); isWanted(name) && f.Mode().IsRegular() {
			if err := c.addFrom(name, f.Open); err != nil {
				return err
			}
		}
	}
	return nil
}

// maxUnpacked is several times the source of the largest provider.
const maxUnpacked = 4 << 30

func (c *collection) readTar(r io.Reader) error {
	archive := tar.NewReader(io.LimitReader(r, maxUnpacked))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("it is not a whole .tar.gz of at most %d GiB: %w", maxUnpacked>>30, err)
		}
		if name := entryName(header.Name); isWanted(name) && header.Typeflag == tar.TypeReg {
			if err := c.add(name, archive); err != nil {
				return err
			}
		}
	}
}

func entryName(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
