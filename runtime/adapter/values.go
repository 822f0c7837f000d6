package adapter

import (
	"errors"
	"strconv"

	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Value is a Terraform value of any type. It knows whether it is null, unknown or secret. The zero Value is null,
// and so is the zero of each type below.
//
// Printing a value, or a struct that holds values, hides their secrets. encoding/json refuses them.
type Value struct {
	// Opaque is of no use to programs. It is exported so that packages fmt and json find its methods.
	Opaque link.Opaque
}

// Typed is satisfied by every value type of this package.
type Typed interface{ ~struct{ Opaque link.Opaque } }

func tree[V Typed](v V) value.Value { return link.Unwrap(Value(v).Opaque) }

func typed[V Typed](v value.Value) V { return V(Value{link.Wrap(v)}) }

type (
	// String is a Terraform string.
	String Value
	// Number is a Terraform number, exact at any size.
	Number Value
	// Bool is a Terraform bool.
	Bool Value
	// Dynamic is a value whose type the schema leaves open.
	Dynamic Value
)

// IsNull reports whether v is null.
func IsNull[V Typed](v V) bool { return tree(v).IsNull() }

// IsUnknown reports whether v will only be known after apply.
func IsUnknown[V Typed](v V) bool { return tree(v).Kind == value.Unknown }

// IsSecret reports whether v is or holds a secret.
func IsSecret[V Typed](v V) bool { return tree(v).HasSecret() }

// Unknown returns a value that will only be known after apply.
func Unknown[V Typed]() V { return typed[V](value.Value{Kind: value.Unknown}) }

// Secret returns v marked as a secret.
func Secret[V Typed](v V) V {
	marked := tree(v)
	marked.Secret = true
	return typed[V](marked)
}

// Equal reports whether two values are wholly known and the same. Secrecy and the order of a set do not count.
// To compare two generated structs, give it [ObjectOf] each.
func Equal[V Typed](a, b V) bool {
	return value.Equal(value.Canonical(tree(a)), value.Canonical(tree(b)))
}

// StringOf returns s as a value.
func StringOf(s string) String { return typed[String](value.Str(s)) }

// Get returns the string, secret or not. It is empty for a null or an unknown.
func (s String) Get() string { return tree(s).Text }

// String is for messages: it hides a secret.
func (s String) String() string { return describe(tree(s)) }

// IntOf returns n as a value.
func IntOf(n int64) Number { return typed[Number](value.Int(n)) }

// FloatOf returns the shortest decimal that reads as f. NaN gives null.
func FloatOf(f float64) Number { return typed[Number](value.Float(f)) }

// ParseNumber reads a decimal of any size.
func ParseNumber(text string) (Number, error) {
	v, err := value.ParseNumber(text)
	return typed[Number](v), err
}

// Int64 returns the number, and whether it is a whole number that fits.
func (n Number) Int64() (int64, bool) {
	i, err := strconv.ParseInt(tree(n).Text, 10, 64)
	return i, err == nil
}

// Float64 returns the nearest float64. It is zero for a null or an unknown.
func (n Number) Float64() float64 { return tree(n).Float64() }

// Decimal returns every digit, secret or not. It is empty for a null or an unknown.
func (n Number) Decimal() string { return tree(n).Text }

// String is for messages: it hides a secret.
func (n Number) String() string { return describe(tree(n)) }

// BoolOf returns b as a value.
func BoolOf(b bool) Bool { return typed[Bool](value.Boolean(b)) }

// Get returns the bool. It is false for a null or an unknown.
func (b Bool) Get() bool { return tree(b).Text == "true" }

// String is for messages: it hides a secret.
func (b Bool) String() string { return describe(tree(b)) }

// ParseDynamic reads JSON as Terraform's jsondecode does.
func ParseDynamic(json []byte) (Dynamic, error) {
	v, err := value.ParseJSON(json)
	return typed[Dynamic](v), err
}

// JSON writes the value as Terraform's jsonencode does, secrets included. It fails if any of it is unknown.
func (d Dynamic) JSON() ([]byte, error) {
	if !tree(d).Known() {
		return nil, errors.New("the value is not known yet")
	}
	return tree(d).AppendJSON(nil), nil
}

func describe(v value.Value) string {
	switch {
	case v.IsNull():
		return "null"
	case v.Secret:
		return "[secret]"
	case v.Kind == value.Unknown:
		return "[unknown]"
	}
	return v.Text
}
