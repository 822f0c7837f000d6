package assets

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
)

// Restore puts back, in place, each asset and archive of the sources whose file's path stands in outputs of type t.
func Restore(outputs *structpb.Struct, t *adapter.Type, sources ...*structpb.Struct) {
	byFile := map[string]*structpb.Value{}
	for _, source := range sources {
		collect(structpb.NewStructValue(source), byFile)
	}
	if len(byFile) > 0 {
		restoreWithin(structpb.NewStructValue(outputs), t, byFile)
	}
}

func collect(p *structpb.Value, byFile map[string]*structpb.Value) {
	p, _ = props.Unwrap(p)
	if props.IsAsset(p) {
		if name := fileName(props.Untyped(p).Text); name != "" && byFile[name] == nil {
			byFile[name] = p
		}
		return
	}
	for _, item := range p.GetListValue().GetValues() {
		collect(item, byFile)
	}
	for _, member := range p.GetStructValue().GetFields() {
		collect(member, byFile)
	}
}

func restoreWithin(p *structpb.Value, t *adapter.Type, byFile map[string]*structpb.Value) {
	p, _ = props.Unwrap(p)
	if t.Elem != nil {
		for _, item := range p.GetListValue().GetValues() {
			restoreWithin(item, t.Elem, byFile)
		}
		for _, entry := range p.GetStructValue().GetFields() {
			restoreWithin(entry, t.Elem, byFile)
		}
		return
	}
	for i := range t.Fields {
		f := &t.Fields[i]
		member, _ := props.Unwrap(p.GetStructValue().GetFields()[f.Pulumi])
		switch asset := byFile[fileName(member.GetStringValue())]; {
		case member == nil:
		case f.Is&(adapter.Asset|adapter.Archive) != 0 && asset != nil:
			member.Kind = asset.GetKind()
		case f.Is&adapter.Flatten != 0:
			restoreWithin(member, f.Type.Elem, byFile)
		case !types.IsLeaf(f.Type):
			restoreWithin(member, f.Type, byFile)
		}
	}
}
