package props

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
)

// MarkSensitive wraps, in place, each input that the schema calls sensitive as a secret. It changes nothing else,
// so that saved inputs stay as the program wrote them.
func MarkSensitive(inputs *structpb.Struct, t *adapter.Type) {
	for i := range t.Fields {
		f := &t.Fields[i]
		if f.Is&adapter.Sensitive == 0 && types.IsLeaf(f.Type) {
			continue
		}
		switch p := inputs.GetFields()[f.Pulumi]; {
		case IsNull(p):
		case f.Is&adapter.Sensitive != 0, p.GetStringValue() != "" && hasSensitive(f.Type): // Settings come as JSON text.
			inputs.Fields[f.Pulumi] = Secret(p)
		case f.Is&adapter.Flatten != 0:
			markWithin(p, f.Type.Elem)
		default:
			markWithin(p, f.Type)
		}
	}
}

func markWithin(p *structpb.Value, t *adapter.Type) {
	switch {
	case signature(p) != "" || types.IsLeaf(t):
	case types.HasFields(t):
		MarkSensitive(p.GetStructValue(), t)
	default:
		for _, item := range p.GetListValue().GetValues() {
			markWithin(item, t.Elem)
		}
		for _, entry := range p.GetStructValue().GetFields() {
			markWithin(entry, t.Elem)
		}
	}
}

func hasSensitive(t *adapter.Type) bool {
	for i := range t.Fields {
		if t.Fields[i].Is&adapter.Sensitive != 0 || hasSensitive(t.Fields[i].Type) {
			return true
		}
	}
	return t.Elem != nil && hasSensitive(t.Elem)
}
