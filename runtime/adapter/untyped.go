package adapter

import (
	"fmt"

	"github.com/tfadapt/tfadapt/runtime/internal/link"
)

// Untyped is an object of any resource or data source, for hooks that serve many. Its attributes go by Terraform's names.
type Untyped struct {
	object link.Object
	err    error
}

// Type returns Terraform's name for the resource or data source.
func (u *Untyped) Type() string { return u.object.Type }

// Has reports whether the type has a top-level attribute or block.
func (u *Untyped) Has(name string) bool { return u.object.Index(name) >= 0 }

// Attribute returns a top-level attribute, as in Attribute[Map[String]](u, "tags"). It is null if there is none.
func Attribute[V Typed](u *Untyped, name string) V {
	return typed[V](u.object.Value.At(u.object.Index(name)))
}

// SetAttribute changes a top-level attribute. The hook fails if there is none of that name and type.
func SetAttribute[V Typed](u *Untyped, name string, v V) {
	if !u.Has(name) {
		u.err = fmt.Errorf("%s has no attribute %q; ask Has first", u.Type(), name)
		return
	}
	u.object.Value = u.object.Value.With(u.object.Index(name), tree(v))
}

// Format prints the object without its secrets.
func (u Untyped) Format(f fmt.State, verb rune) { link.Wrap(u.object.Value).Format(f, verb) }
