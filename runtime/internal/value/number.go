package value

import (
	"errors"
	"math"
	"math/big"
	"strconv"
)

const (
	// precision is the number of bits at which Terraform parses a decimal.
	precision = 512
	// maxDigits and maxExponent (binary) keep a short text such as 1e999999999 from filling memory.
	maxDigits   = 4096
	maxExponent = 8192
)

var errNumber = errors.New("not a decimal number between 1e-2400 and 1e2400")

// Int returns n as a value.
func Int(n int64) Value { return Value{Kind: Number, Text: strconv.FormatInt(n, 10)} }

// Float returns f if it is an int64, or else the shortest decimal that reads as f: the number that its author typed.
// Terraform has no NaN, so that gives null.
func Float(f float64) Value {
	switch {
	case math.IsNaN(f):
		return Value{}
	case f == math.Trunc(f) && math.Abs(f) < 1<<63:
		return Int(int64(f))
	}
	return Value{Kind: Number, Text: strconv.FormatFloat(f, 'f', -1, 64)}
}

// ParseNumber reads a decimal as Terraform does. The error does not quote the text, which may be secret.
func ParseNumber(text string) (Value, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(n), nil
	}
	if len(text) > maxDigits {
		return Value{}, errNumber
	}
	f, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	if err != nil {
		return Value{}, errNumber
	}
	if exponent := f.MantExp(nil); exponent > maxExponent || exponent < -maxExponent {
		return Value{}, errNumber
	}
	if f.Sign() == 0 {
		return Int(0), nil
	}
	return Value{Kind: Number, Text: f.Text('f', -1)}, nil
}

// Float64 returns the float64 nearest to a number.
func (v Value) Float64() float64 {
	f, _ := strconv.ParseFloat(v.Text, 64) // Out of range gives an infinity, which is the nearest.
	return f
}

// Big returns a number at Terraform's precision.
func (v Value) Big() *big.Float {
	f, _, err := big.ParseFloat(v.Text, 10, precision, big.ToNearestEven)
	if err != nil {
		return new(big.Float)
	}
	return f
}
