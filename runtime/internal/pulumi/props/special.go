// Package props converts values to and from Pulumi's wire form, protobuf Structs.
package props

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Pulumi marks a special value as an object with this key.
const (
	signatureKey     = "4dabf18193072939515e22adb298388d"
	secretSignature  = "1b47061264138c4ac30d75fd1eb44270"
	assetSignature   = "c44067f5952c0a294b673a41bacd8c17"
	archiveSignature = "0def7320c3a5731c473e5ecbe6d01bc7"

	unknownString = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
)

// DefaultsKey lists the inputs that the provider made up. The bridge writes it at every depth, even inside maps.
const DefaultsKey = "__defaults"

func isUnknown(s string) bool {
	switch s {
	case unknownString,
		"1c4a061d-8072-4f0a-a4cb-0ff528b18fe7", "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
		"6a19a0b0-7e62-4c92-b797-7f8e31da9cc2", "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
		"030794c1-ac77-496b-92df-f27374a8bd58", "e48ece36-62e2-4504-bad9-02848725956a":
		return true
	}
	return false
}

// IsUnknown reports whether p as a whole is unknown, secret or not.
func IsUnknown(p *structpb.Value) bool { return isUnknown(Text(p)) }

func signature(p *structpb.Value) string {
	return p.GetStructValue().GetFields()[signatureKey].GetStringValue()
}

// Unwrap returns what a secret holds, or p itself, and whether it was a secret.
func Unwrap(p *structpb.Value) (inner *structpb.Value, secret bool) {
	for signature(p) == secretSignature {
		p, secret = p.GetStructValue().GetFields()["value"], true
	}
	return p, secret
}

// Text returns the string that p holds, secret or not.
func Text(p *structpb.Value) string {
	p, _ = Unwrap(p)
	return p.GetStringValue()
}

// IsNull reports whether p is absent or null, secret or not.
func IsNull(p *structpb.Value) bool {
	p, _ = Unwrap(p)
	_, null := p.GetKind().(*structpb.Value_NullValue)
	return null || p.GetKind() == nil
}

// Secret wraps p as a secret, unless it is one.
func Secret(p *structpb.Value) *structpb.Value {
	if signature(p) == secretSignature {
		return p
	}
	return Object(map[string]*structpb.Value{signatureKey: structpb.NewStringValue(secretSignature), "value": p})
}

// Object returns fields as a value.
func Object(fields map[string]*structpb.Value) *structpb.Value {
	return structpb.NewStructValue(&structpb.Struct{Fields: fields})
}

// Array returns items as a value.
func Array(items ...*structpb.Value) *structpb.Value {
	return structpb.NewListValue(&structpb.ListValue{Values: items})
}

// Untyped reads p with no schema, as Terraform reads a literal: arrays are tuples and keys stay as they are.
// An asset is the path of its file.
func Untyped(p *structpb.Value) value.Value {
	p, secret := Unwrap(p)
	var v value.Value
	switch kind := p.GetKind().(type) {
	case *structpb.Value_StringValue:
		if isUnknown(kind.StringValue) {
			v.Kind = value.Unknown
		} else {
			v = value.Str(kind.StringValue)
		}
	case *structpb.Value_NumberValue:
		v = value.Float(kind.NumberValue)
	case *structpb.Value_BoolValue:
		v = value.Boolean(kind.BoolValue)
	case *structpb.Value_ListValue:
		v = value.Value{Kind: value.Tuple, Elems: make([]value.Value, len(kind.ListValue.GetValues()))}
		for i, item := range kind.ListValue.GetValues() {
			v.Elems[i] = Untyped(item)
		}
	case *structpb.Value_StructValue:
		if IsAsset(p) {
			v = assetValue(p)
		} else {
			v = keyed(value.Object, kind.StructValue, func(_ string, p *structpb.Value) value.Value { return Untyped(p) })
		}
	}
	v.Secret = secret
	return v
}

func keyed(kind value.Kind, s *structpb.Struct, read func(string, *structpb.Value) value.Value) value.Value {
	keys, elems := make([]string, 0, len(s.GetFields())), make([]value.Value, 0, len(s.GetFields()))
	for key, p := range s.GetFields() {
		if key != DefaultsKey || p.GetListValue() == nil {
			keys = append(keys, value.Normal(key))
			elems = append(elems, read(key, p))
		}
	}
	return value.Keyed(kind, keys, elems)
}
