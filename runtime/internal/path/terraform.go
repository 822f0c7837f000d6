package path

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Place is where a Terraform path leads in one value.
type Place struct {
	// Path is the nearest Pulumi property. It stops above whatever does not fit, is omitted or is a secret's key.
	Path Path
	// Value is null where the path leads nowhere, and unknown where it leads into an unknown. A path into a set
	// gives the set.
	Value value.Value
	// Missing says that the path leads nowhere, and not just to a null.
	Missing bool
	// WriteOnly says that the path leads to a write-only attribute.
	WriteOnly bool
}

// Locate follows a path from a provider through v, which is of type t.
func Locate(from *tftypes.AttributePath, v value.Value, t *adapter.Type) Place {
	var place Place
	named, flattened := true, false
	for _, step := range from.Steps() {
		if t.Kind == adapter.SetKind || v.Kind == value.Set {
			break
		}
		i, next, fits := follow(step, v, t)
		place.Missing = place.Missing || v.Kind != value.Unknown && (!fits || i < 0 || i >= len(v.Elems))
		if !fits {
			if v.Kind != value.Unknown {
				v = value.Value{}
			}
			break
		}
		wasFlattened := flattened
		flattened = false
		if types.HasFields(t) {
			field := &t.Fields[i]
			flattened = field.Is&adapter.Flatten != 0
			named = named && field.Pulumi != ""
			place.WriteOnly = place.WriteOnly || field.Is&adapter.WriteOnly != 0
		} else if !next.IsIndex && (v.Secret || !Printable(next.Key)) {
			named = false
		}
		if named && !wasFlattened {
			place.Path = append(place.Path, next)
		}
		t = types.Child(t, max(i, 0))
		if v.Kind != value.Unknown {
			v = v.At(i)
		}
	}
	place.Value = v
	return place
}

// follow returns the child that a step picks, or -1 for one that could exist but does not.
func follow(step tftypes.AttributePathStep, v value.Value, t *adapter.Type) (child int, next Step, fits bool) {
	var name string
	switch step := step.(type) {
	case tftypes.AttributeName:
		name = string(step)
	case tftypes.ElementKeyString:
		name = string(step)
	case tftypes.ElementKeyInt:
		i := int(step)
		if t.Kind == adapter.TupleKind && i >= 0 && i < len(t.Fields) {
			return i, Key(t.Fields[i].Pulumi), true
		}
		isList := t.Kind == adapter.ListKind || t.Kind == adapter.DynamicKind && (v.Kind == value.List || v.Kind == value.Tuple)
		return i, Index(i), isList && i >= 0
	default:
		return 0, Step{}, false
	}
	if i := types.Index(t, name); i >= 0 {
		return i, Key(t.Fields[i].Pulumi), true
	}
	return v.Find(name), Key(name), t.Kind == adapter.MapKind || t.Kind == adapter.DynamicKind && v.Kind.IsKeyed()
}
