package props

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	slashed "path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// AssetPrefix starts the name of an asset's file. The rest is its hash, so new content is a new path and so a diff.
// The bridge names them the same way.
const AssetPrefix = "pulumi-asset-"

const downloadTimeout = 10 * time.Minute

func isAsset(p *structpb.Value) bool {
	return signature(p) == assetSignature || signature(p) == archiveSignature
}

func member(p *structpb.Value, name string) *structpb.Value {
	return p.GetStructValue().GetFields()[name]
}

func assetPath(p *structpb.Value) string {
	return filepath.Join(os.TempDir(), AssetPrefix+url.PathEscape(member(p, "hash").GetStringValue()))
}

// asset returns the path of a file with the asset's content. The engine sends only the hash to Diff, Read and
// Delete; Check has written the file by then.
func (d *decoder) asset(p *structpb.Value, is adapter.Flags) value.Value {
	if is&(adapter.Asset|adapter.Archive) == 0 && d.mode&Saved == 0 {
		return d.fail("this property takes no asset or archive; pass a plain value")
	}
	if member(p, "hash").GetStringValue() == "" {
		return value.Value{Kind: value.Unknown}
	}
	if hasContent(p) && d.mode&Outputs == 0 {
		if err := writeAsset(p); err != nil {
			return d.fail("cannot write the asset to a file: %v", err)
		}
	}
	return value.Str(assetPath(p))
}

func hasContent(p *structpb.Value) bool {
	const emptyText = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855" // SHA-256 of nothing.
	return cmp.Or(Text(member(p, "text")), Text(member(p, "path")), Text(member(p, "uri"))) != "" ||
		len(member(p, "assets").GetStructValue().GetFields()) > 0 || Text(member(p, "hash")) == emptyText
}

func writeAsset(p *structpb.Value) error {
	file, err := os.CreateTemp("", AssetPrefix+"*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) // It is gone once renamed.
	if isFolder(p) {
		archive := zip.NewWriter(file)
		err = errors.Join(addToZip(archive, "", p), archive.Close())
	} else {
		err = copyContent(file, p)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), assetPath(p))
}

// isFolder reports whether p is an archive that is not packed yet.
func isFolder(p *structpb.Value) bool {
	info, err := os.Stat(Text(member(p, "path")))
	return signature(p) == archiveSignature && (len(member(p, "assets").GetStructValue().GetFields()) > 0 || err == nil && info.IsDir())
}

// addToZip writes entries in a fixed order and with no times, so that equal archives give equal files.
func addToZip(archive *zip.Writer, name string, p *structpb.Value) error {
	switch {
	case signature(p) == assetSignature:
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o755) // Archives hold code, and assets have no mode of their own.
		w, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		return copyContent(w, p)
	case !isFolder(p):
		return fmt.Errorf("%q is a packed archive inside another; give its folder instead", name)
	}
	assets := member(p, "assets").GetStructValue().GetFields()
	if folder := Text(member(p, "path")); folder != "" {
		entries, err := fs.ReadDir(os.DirFS(folder), ".")
		if err != nil {
			return err
		}
		assets = map[string]*structpb.Value{}
		for _, entry := range entries {
			assets[entry.Name()] = fileAsset(filepath.Join(folder, entry.Name()))
		}
	}
	for _, child := range slices.Sorted(maps.Keys(assets)) {
		if err := addToZip(archive, slashed.Join(name, child), assets[child]); err != nil {
			return err
		}
	}
	return nil
}

func fileAsset(file string) *structpb.Value {
	kind := assetSignature
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		kind = archiveSignature
	}
	return Object(map[string]*structpb.Value{signatureKey: structpb.NewStringValue(kind), "path": structpb.NewStringValue(file)})
}

func copyContent(w io.Writer, p *structpb.Value) error {
	source, err := openContent(p)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, source)
	return errors.Join(err, source.Close())
}

func openContent(p *structpb.Value) (io.ReadCloser, error) {
	file, uri := Text(member(p, "path")), Text(member(p, "uri"))
	if local, ok := strings.CutPrefix(uri, "file://"); ok {
		file, uri = local, ""
	}
	switch {
	case file != "":
		return os.Open(file)
	case uri == "":
		return io.NopCloser(strings.NewReader(Text(member(p, "text")))), nil
	}
	// The errors leave out the address, which may hold a token.
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, uri, nil)
	if err != nil {
		return nil, errors.New("its URI is not valid")
	}
	reply, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if reply.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("its URI answered %s", reply.Status), reply.Body.Close())
	}
	return reply.Body, nil
}
