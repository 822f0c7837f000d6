package server

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/assets"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// fillHashes gives each hash attribute that the program leaves out the hash of its asset's file, and writes it into checked.
func fillHashes(r *adapter.Resource, inputs value.Value, checked, olds *structpb.Struct) (value.Value, error) {
	t := r.Encoder
	for _, how := range r.Hashes {
		from, to := types.Index(t, how.Asset), types.Index(t, how.Attribute)
		assetName, hashName := t.Fields[from].Pulumi, t.Fields[to].Pulumi
		asset, _ := props.Unwrap(checked.GetFields()[assetName])
		file := inputs.At(from)
		var hash value.Value
		switch {
		case !inputs.At(to).IsNull():
			continue
		case file.Kind == value.Unknown:
			hash = file
		case !props.IsAsset(asset):
			continue
		case props.Untyped(olds.GetFields()[assetName]).Text == file.Text:
			// Another plugin may have packed the same archive into other bytes, and that is no change.
			hash = props.Untyped(olds.GetFields()[hashName])
		default:
			text, err := assets.Hash(file.Text, how)
			if err != nil {
				return inputs, diag.Problems{{Path: assetName, Reason: "its file cannot be hashed; check the temporary folder"}}
			}
			hash = value.Str(text)
		}
		if !hash.IsNull() {
			hash.Secret = hash.Secret || file.Secret
			inputs = inputs.With(to, hash)
			checked.Fields[hashName] = props.EncodeUntyped(hash)
		}
	}
	return inputs, nil
}
