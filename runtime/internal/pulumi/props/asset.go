package props

import (
	"net/url"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// AssetPrefix starts the name of an asset's file. The rest is its hash, so new content is a new path and so a diff.
// The bridge names them the same way.
const AssetPrefix = "pulumi-asset-"

// IsAsset reports whether p is an asset or an archive.
func IsAsset(p *structpb.Value) bool {
	return signature(p) == assetSignature || IsArchive(p)
}

// IsArchive reports whether p is an archive.
func IsArchive(p *structpb.Value) bool {
	return signature(p) == archiveSignature
}

// AssetPath returns the path of the file for the asset or archive with a hash. Package assets writes that file.
func AssetPath(hash string) string {
	return filepath.Join(os.TempDir(), AssetPrefix+url.PathEscape(hash))
}

// assetValue returns what the provider gets for an asset or archive: its file's path, which is unknown until it has a hash.
func assetValue(p *structpb.Value) value.Value {
	hash := Text(p.GetStructValue().GetFields()["hash"])
	if hash == "" {
		return value.Value{Kind: value.Unknown}
	}
	return value.Str(AssetPath(hash))
}

func (d *decoder) asset(p *structpb.Value, t *adapter.Type, is adapter.Flags) value.Value {
	takesAssets := is&(adapter.Asset|adapter.Archive) != 0 || t.Kind == adapter.DynamicKind
	if !takesAssets && d.mode&Saved == 0 {
		return d.fail("this property takes no asset or archive; pass a plain value")
	}
	return assetValue(p)
}
