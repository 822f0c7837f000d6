package adapter

import (
	"errors"
	"strconv"

	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Value is a Terraform value of any type. It knows whether it is null, unknown or secret. The zero Value is null,
// and so is the zero of each type below.
type Value struct{ v value.Value }

// Typed is satisfied by every value type of this package.
type Typed interface{ ~struct{ v value.Value } }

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
func IsNull[V Typed](v V) bool { return Value(v).v.IsNull() }

// IsUnknown reports whether v will only be known after apply.
func IsUnknown[V Typed](v V) bool { return Value(v).v.Kind == value.Unknown }

// IsSecret reports whether v is or holds a secret.
func IsSecret[V Typed](v V) bool { return Value(v).v.HasSecret() }

// Unknown returns a value that will only be known after apply.
func Unknown[V Typed]() V { return V(Value{value.Value{Kind: value.Unknown}}) }

// Secret returns v marked as a secret.
func Secret[V Typed](v V) V {
	marked := Value(v)
	marked.v.Secret = true
	return V(marked)
}

// StringOf returns s as a value.
func StringOf(s string) String { return String{value.Str(s)} }

// Get returns the string, secret or not. It is empty for a null or an unknown.
func (s String) Get() string { return s.v.Text }

// String is for messages: it hides a secret.
func (s String) String() string { return describe(s.v) }

// IntOf returns n as a value.
func IntOf(n int64) Number { return Number{value.Int(n)} }

// FloatOf returns the shortest decimal that reads as f. NaN gives null.
func FloatOf(f float64) Number { return Number{value.Float(f)} }

// ParseNumber reads a decimal of any size.
func ParseNumber(text string) (Number, error) {
	v, err := value.ParseNumber(text)
	return Number{v}, err
}

// Int64 returns the number, and whether it is a whole number that fits.
func (n Number) Int64() (int64, bool) {
	i, err := strconv.ParseInt(n.v.Text, 10, 64)
	return i, err == nil
}

// Float64 returns the nearest float64. It is zero for a null or an unknown.
func (n Number) Float64() float64 { return n.v.Float64() }

// Decimal returns every digit, secret or not. It is empty for a null or an unknown.
func (n Number) Decimal() string { return n.v.Text }

// String is for messages: it hides a secret.
func (n Number) String() string { return describe(n.v) }

// BoolOf returns b as a value.
func BoolOf(b bool) Bool { return Bool{value.Boolean(b)} }

// Get returns the bool. It is false for a null or an unknown.
func (b Bool) Get() bool { return b.v.Text == "true" }

// String is for messages: it hides a secret.
func (b Bool) String() string { return describe(b.v) }

// ParseDynamic reads JSON as Terraform's jsondecode does.
func ParseDynamic(json []byte) (Dynamic, error) {
	v, err := value.ParseJSON(json)
	return Dynamic{v}, err
}

// JSON writes the value as Terraform's jsonencode does, secrets included. It fails if any of it is unknown.
func (d Dynamic) JSON() ([]byte, error) {
	if !d.v.Known() {
		return nil, errors.New("the value is not known yet")
	}
	return d.v.AppendJSON(nil), nil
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
