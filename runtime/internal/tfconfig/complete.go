// Package tfconfig makes a configuration as Terraform's language would have, and checks it as Terraform does before a
// provider sees it.
package tfconfig

import (
	"os"
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Complete returns an object in the form that Terraform sends: absent blocks are empty, no block of several is
// unknown as a whole, and sets are canonical.
func Complete(v value.Value, t *adapter.Type) value.Value {
	if t.Kind == adapter.DynamicKind {
		return value.Canonical(v)
	}
	v = v.Each(func(i int, child value.Value) value.Value {
		if t.Kind == adapter.ObjectKind {
			child = completeBlocks(child, &t.Fields[i])
		}
		return Complete(child, types.Child(t, i))
	})
	if v.Kind == value.Set {
		v.Elems = value.SetOf(v.Elems).Elems
	}
	return v
}

func completeBlocks(v value.Value, f *adapter.Field) value.Value {
	switch {
	case f.Is&adapter.Group != 0 && v.IsNull():
		return types.Blank(f.Type)
	case f.Is&adapter.Block == 0 || f.Type.Elem == nil:
		return v
	case v.IsNull():
		return value.Value{Kind: types.ValueKind(f.Type)}
	case !slices.ContainsFunc(v.Elems, func(block value.Value) bool { return block.Kind == value.Unknown }):
		return v
	}
	// Terraform's language cannot make one block unknown, and the Plugin Framework refuses that. Its inputs can be.
	return v.Each(func(_ int, block value.Value) value.Value {
		if block.Kind == value.Unknown {
			return Configurable(types.WithUnknownFields(block, f.Type.Elem), f.Type.Elem)
		}
		return block
	})
}

// WithDefaults fills in the maintainer's defaults, some of which come from the environment. One that does not fit its
// attribute is left null, and is named in the error.
func WithDefaults(v value.Value, t *adapter.Type) (value.Value, error) {
	var problems diag.Problems
	v = types.Rewrite(v, t, func(f *adapter.Field, given value.Value) value.Value {
		if f.Default == nil || !given.IsNull() {
			return given
		}
		found, origin := defaultOf(f.Default)
		filled, ok := types.Convert(found, f.Type)
		if !ok {
			problems = append(problems, diag.Problem{Path: f.Pulumi, Reason: origin + " is not a " + types.Name(f.Type)})
		}
		filled.Secret = f.Is&adapter.Sensitive != 0
		return filled
	})
	return v, problems.Err()
}

func defaultOf(d *adapter.Default) (v value.Value, origin string) {
	for _, name := range d.Env {
		if text := os.Getenv(name); text != "" {
			return value.Str(text), "the environment variable " + name
		}
	}
	v, _ = value.ParseJSON([]byte(d.JSON)) // No JSON is null.
	return v, "the package's default"
}
