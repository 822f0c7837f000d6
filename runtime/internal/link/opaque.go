package link

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Opaque is the inside of a typed value. It stands in an exported field, because that is where fmt and encoding/json
// look for methods, and the generic containers have none of their own.
type Opaque struct{ tree value.Value }

// Wrap is a function and no method, so that no program can reach it.
func Wrap(tree value.Value) Opaque { return Opaque{tree} }

// Unwrap is the reverse of [Wrap].
func Unwrap(o Opaque) value.Value { return o.tree }

// Format prints the value without its secrets, whatever the verb.
func (o Opaque) Format(f fmt.State, _ rune) {
	_, _ = f.Write(appendShown(nil, o.tree)) // fmt keeps the error.
}

func appendShown(text []byte, v value.Value) []byte {
	switch {
	case v.IsNull():
		return append(text, "null"...)
	case v.Secret:
		return append(text, "[secret]"...)
	case v.Kind == value.Unknown:
		return append(text, "[unknown]"...)
	case v.Kind == value.String:
		return strconv.AppendQuote(text, v.Text)
	case v.Primitive():
		return append(text, v.Text...)
	}
	text = append(text, '[')
	for i, child := range v.Elems {
		if i > 0 {
			text = append(text, ' ')
		}
		if v.Keys != nil {
			text = append(strconv.AppendQuote(text, v.Keys[i]), ':')
		}
		text = appendShown(text, child)
	}
	return append(text, ']')
}

var errNoJSON = errors.New("a Terraform value has no JSON form without its schema; " +
	"save a State with provider.Save, and read it with provider.Load")

// MarshalJSON fails, where it would otherwise write {} and lose the value.
func (Opaque) MarshalJSON() ([]byte, error) { return nil, errNoJSON }

// UnmarshalJSON fails too.
func (*Opaque) UnmarshalJSON([]byte) error { return errNoJSON }
