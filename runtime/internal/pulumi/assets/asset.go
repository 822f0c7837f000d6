package assets

import (
	"context"
	"io"
	"os"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
)

// Pulumi's hashes of no text and of an archive with no files. They tell these from an asset that was sent as only its hash.
const (
	emptyTextHash    = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	emptyArchiveHash = "5f70bf18a086007016e948b04aed3b82103a36bea41755b6cddfaf10ace3c6ef"
)

// asset is an asset or an archive. At most one of text, path, uri and members is set.
type asset struct {
	isArchive       bool
	hash            string
	text, path, uri string
	members         map[string]*structpb.Value
}

func parse(p *structpb.Value) asset {
	fields := p.GetStructValue().GetFields()
	members, _ := props.Unwrap(fields["assets"])
	return asset{
		isArchive: props.IsArchive(p),
		hash:      props.Text(fields["hash"]),
		text:      props.Text(fields["text"]),
		path:      props.Text(fields["path"]),
		uri:       props.Text(fields["uri"]),
		members:   members.GetStructValue().GetFields(),
	}
}

func (a asset) hasContent() bool {
	if a.hash == "" || a.path != "" || a.uri != "" {
		return true
	}
	if a.isArchive {
		return len(a.members) > 0 || a.hash == emptyArchiveHash
	}
	return a.text != "" || a.hash == emptyTextHash
}

// writeTo writes what the provider reads: an asset's bytes, or an archive as a zip.
func (a asset) writeTo(ctx context.Context, w io.Writer) error {
	if a.isArchive && a.format() != zipFormat {
		return writeZip(ctx, w, a)
	}
	source, err := a.open(ctx)
	if err != nil {
		return err
	}
	defer source.Close()
	_, err = io.Copy(w, contextReader{ctx, source})
	return err
}

// open returns the bytes of an asset or of a packed archive.
func (a asset) open(ctx context.Context) (io.ReadCloser, error) {
	switch {
	case a.path != "":
		return os.Open(a.path)
	case a.uri != "":
		return openURI(ctx, a.uri)
	}
	return io.NopCloser(strings.NewReader(a.text)), nil
}

// contextReader stops a copy when its context ends.
type contextReader struct {
	ctx    context.Context
	source io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.source.Read(p)
}
