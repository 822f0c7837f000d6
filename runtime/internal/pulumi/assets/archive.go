package assets

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
)

// format is how an archive is packed.
type format int

const (
	unpacked format = iota
	tarFormat
	tarGzipFormat
	zipFormat
)

// format goes by the extension alone, as Pulumi does.
func (a asset) format() format {
	name := a.path
	if address, err := url.Parse(a.uri); err == nil && name == "" {
		name = address.Path
	}
	switch {
	case strings.HasSuffix(name, ".tar"):
		return tarFormat
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		return tarGzipFormat
	case strings.HasSuffix(name, ".zip"), strings.HasSuffix(name, ".jar"):
		return zipFormat
	}
	return unpacked
}

// addFunc is given each file of an archive.
type addFunc func(name string, content io.Reader) error

// writeZip writes files in a fixed order and with a fixed time, so that equal archives give equal bytes.
// Of two files with one name, the first is kept.
func writeZip(ctx context.Context, w io.Writer, archive asset) error {
	writer := zip.NewWriter(w)
	added := map[string]bool{}
	err := walk(ctx, archive, func(name string, content io.Reader) error {
		if added[name] {
			return nil
		}
		added[name] = true
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o755) // Archives hold code, and assets have no mode of their own.
		entry, err := writer.CreateHeader(header)
		if err != nil {
			return err
		}
		_, err = io.Copy(entry, contextReader{ctx, content})
		return err
	})
	if err != nil {
		return err
	}
	return writer.Close()
}

func walk(ctx context.Context, archive asset, add addFunc) error {
	switch {
	case archive.format() != unpacked:
		return walkPacked(ctx, archive, add)
	case archive.path != "":
		return walkFolder(archive.path, add)
	case archive.uri != "":
		return safeError("an archive's URI must end in .zip, .jar, .tar, .tar.gz or .tgz")
	}
	for _, name := range slices.Sorted(maps.Keys(archive.members)) {
		member, _ := props.Unwrap(archive.members[name])
		if !props.IsAsset(member) {
			return fmt.Errorf("%q: %w", name, safeError("an archive holds only assets and archives"))
		}
		if err := walkMember(ctx, name, parse(member), add); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return nil
}

// walkMember adds an asset as a file, and an archive as a folder.
func walkMember(ctx context.Context, name string, member asset, add addFunc) error {
	if !member.hasContent() {
		return safeError("a member of the archive has only a hash")
	}
	if member.isArchive {
		return walk(ctx, member, func(inner string, content io.Reader) error {
			return add(path.Join(name, inner), content)
		})
	}
	content, err := member.open(ctx)
	if err != nil {
		return err
	}
	defer content.Close()
	return add(name, content)
}

// walkFolder adds the files that Pulumi hashes: it follows links to files but not to folders, and skips .pulumi.
func walkFolder(folder string, add addFunc) error {
	if !filepath.IsAbs(folder) {
		folder = filepath.Clean(folder)
	}
	info, err := os.Stat(folder)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s: %w", folder, safeError("an archive must be a folder, or end in .zip, .jar, .tar, .tar.gz or .tgz"))
	}
	return filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		skipped := entry.Name() == ".pulumi"
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if skipped {
			return nil
		}
		return addFile(folder, file, add)
	})
}

func addFile(folder, file string, add addFunc) error {
	target, err := os.Stat(file)
	if err != nil || target.IsDir() {
		return err
	}
	name, err := filepath.Rel(folder, file)
	if err != nil {
		return err
	}
	content, err := os.Open(file)
	if err != nil {
		return err
	}
	defer content.Close()
	return add(filepath.ToSlash(name), content)
}

func walkPacked(ctx context.Context, archive asset, add addFunc) error {
	source, err := archive.open(ctx)
	if err != nil {
		return err
	}
	defer source.Close()
	packed := contextReader{ctx, source}
	switch archive.format() {
	case zipFormat:
		return walkZip(packed, add)
	case tarGzipFormat:
		unzipped, err := gzip.NewReader(packed)
		if err != nil {
			return err
		}
		return walkTar(unzipped, add)
	}
	return walkTar(packed, add)
}

func walkTar(source io.Reader, add addFunc) error {
	reader := tar.NewReader(source)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch header.Typeflag {
		case tar.TypeDir, tar.TypeXGlobalHeader:
		case tar.TypeReg:
			if err := add(path.Clean(header.Name), reader); err != nil {
				return err
			}
		default:
			return fmt.Errorf("%q: %w", header.Name, safeError("a tar archive may hold only files and folders"))
		}
	}
}

func walkZip(source io.Reader, add addFunc) error {
	data, err := io.ReadAll(source) // A zip's index is at its end.
	if err != nil {
		return err
	}
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, file := range reader.File {
		if file.FileInfo().IsDir() {
			continue
		}
		content, err := file.Open()
		if err != nil {
			return err
		}
		err = add(path.Clean(file.Name), content)
		_ = content.Close()
		if err != nil {
			return err
		}
	}
	return nil
}
