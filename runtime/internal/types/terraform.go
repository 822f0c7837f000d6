package types

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// WithTerraformNames returns a copy of a table in which each property has its Terraform name and shape. Paths are
// spelled from the table, so those of such a copy are the ones that a Terraform user knows.
func WithTerraformNames(t *adapter.Type) *adapter.Type { return renamer{}.rename(t) }

// renamer holds the copies made so far, since a table shares its equal subtrees.
type renamer map[*adapter.Type]*adapter.Type

func (copies renamer) rename(t *adapter.Type) *adapter.Type {
	if t == nil || IsLeaf(t) {
		return t
	}
	if copies[t] != nil {
		return copies[t]
	}
	renamed := *t
	renamed.Elem = copies.rename(t.Elem)
	renamed.Fields = slices.Clone(t.Fields)
	for i := range renamed.Fields {
		f := &renamed.Fields[i]
		f.Type = copies.rename(f.Type)
		f.Is &^= adapter.Flatten
		if t.Kind == adapter.ObjectKind {
			f.Pulumi = f.Name()
		}
	}
	copies[t] = &renamed
	return &renamed
}
