package fetch

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"
)

// The largest providers are about 300 MiB packed and 1.5 GiB unpacked, in a handful of files.
const (
	maxArchive  = 2 << 30
	maxUnpacked = 4 << 30
	maxEntries  = 10_000
	// maxRatio bounds how much an archive may grow, once it is past ratioFloor.
	maxRatio   = 100
	ratioFloor = 64 << 20
)

// archive is a provider's zip file.
type archive struct {
	file *os.File
	size int64
	// hashes are those that have been computed so far.
	hashes []string
}

func openArchive(ctx context.Context, path string) (*archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	size, err := io.Copy(digest, interruptible{ctx, file})
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &archive{file: file, size: size, hashes: []string{fmt.Sprintf("zh:%x", digest.Sum(nil))}}, nil
}

// interruptible ends a long read on Ctrl-C.
type interruptible struct {
	ctx context.Context
	io.ReadCloser
}

func (r interruptible) Read(data []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	return r.ReadCloser.Read(data)
}

// matches reports whether the archive has one of the hashes. It unpacks nothing to disk.
func (a *archive) matches(ctx context.Context, hashes []string) (bool, error) {
	if !overlap(a.hashes, hashes) && slices.ContainsFunc(hashes, isContentHash) && !slices.ContainsFunc(a.hashes, isContentHash) {
		if err := a.hashContents(ctx); err != nil {
			return false, err
		}
	}
	return overlap(a.hashes, hashes), nil
}

// hashContents adds the h1 hash. Terraform has counted an archive's folders as empty files, and so an archive with
// entries for folders has a second one.
func (a *archive) hashContents(ctx context.Context) error {
	entries, err := a.entries()
	if err != nil {
		return err
	}
	byName := map[string]*zip.File{}
	var files, asListed []string
	for _, entry := range entries {
		byName[entry.Name] = entry
		asListed = append(asListed, entry.Name)
		if !entry.Mode().IsDir() {
			byName[path.Clean(entry.Name)] = entry
			files = append(files, path.Clean(entry.Name))
		}
	}
	for _, names := range slices.CompactFunc([][]string{files, asListed}, slices.Equal) {
		hash, err := dirhash.Hash1(names, func(name string) (io.ReadCloser, error) {
			contents, err := byName[name].Open()
			return interruptible{ctx, contents}, err
		})
		if err != nil {
			return fmt.Errorf("reading the archive: %w", err)
		}
		a.hashes = append(a.hashes, hash)
	}
	return nil
}

// entries refuses an archive that is not safe to unpack. The zip reader holds each entry to its stated size.
func (a *archive) entries() ([]*zip.File, error) {
	reader, err := zip.NewReader(a.file, a.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the archive is not a zip file: %w", err)
	}
	if len(reader.File) > maxEntries {
		return nil, fmt.Errorf("the archive is refused: it has more than the limit of %d files", maxEntries)
	}
	limit := uint64(min(max(a.size*maxRatio, ratioFloor), maxUnpacked))
	left := limit
	seen := map[string]bool{}
	for _, entry := range reader.File {
		name := path.Clean(entry.Name)
		switch {
		case !filepath.IsLocal(entry.Name) || slices.Contains(strings.Split(entry.Name, "/"), "..") || strings.ContainsAny(name, "\\:\n"):
			return nil, fmt.Errorf("the archive is refused: %.100q would lie outside the provider's folder", entry.Name)
		case entry.Mode().Type()&^fs.ModeDir != 0:
			return nil, fmt.Errorf("the archive is refused: %.100q is a link or a device", entry.Name)
		case seen[name]:
			return nil, fmt.Errorf("the archive is refused: it has %.100q twice", entry.Name)
		case entry.UncompressedSize64 > left:
			return nil, fmt.Errorf("the archive is refused: it would unpack to more than %d MiB, the limit for its size", limit>>20)
		}
		seen[name] = true
		left -= entry.UncompressedSize64
	}
	return reader.File, nil
}

// unpack writes the files into a new folder, and through to the disk.
func (a *archive) unpack(ctx context.Context, folder string) error {
	entries, err := a.entries()
	if err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Mode().IsDir() {
			continue
		}
		if err := unpackFile(ctx, entry, filepath.Join(folder, filepath.FromSlash(entry.Name))); err != nil {
			return fmt.Errorf("unpacking the archive: %w", err)
		}
	}
	return nil
}

func unpackFile(ctx context.Context, entry *zip.File, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	from, err := entry.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|entry.Mode()&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, interruptible{ctx, from})
	if err == nil {
		err = to.Sync()
	}
	return cmp.Or(err, to.Close())
}
