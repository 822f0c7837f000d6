// Package typetest makes encoder tables and values for tests: by hand, and at random.
package typetest

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tinylib/msgp/msgp"
	"pgregory.net/rapid"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// The types that have no parts.
var (
	String  = &adapter.StringType
	Number  = &adapter.NumberType
	Bool    = &adapter.BoolType
	Dynamic = &adapter.DynamicType
)

// Field returns a field whose Pulumi name is its Terraform name in camel case.
func Field(name string, t *adapter.Type, is adapter.Flags) adapter.Field {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return adapter.Field{Wire: string(msgp.AppendString(nil, name)), Pulumi: strings.Join(words, ""), Type: t, Is: is}
}

// Object returns an object type.
func Object(fields ...adapter.Field) *adapter.Type {
	slices.SortFunc(fields, func(a, b adapter.Field) int { return strings.Compare(a.Name(), b.Name()) })
	return &adapter.Type{Fields: fields}
}

// List returns a list type.
func List(elem *adapter.Type) *adapter.Type { return &adapter.Type{Kind: adapter.ListKind, Elem: elem} }

// Set returns a set type.
func Set(elem *adapter.Type) *adapter.Type { return &adapter.Type{Kind: adapter.SetKind, Elem: elem} }

// Map returns a map type.
func Map(elem *adapter.Type) *adapter.Type { return &adapter.Type{Kind: adapter.MapKind, Elem: elem} }

// Check is [rapid.Check] with a fixed seed and enough cases, unless -rapid flags say otherwise.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(setting)
		}
	}
	rapid.Check(t, property)
}

// Features say what a random table or value may hold.
type Features struct {
	// Wrapped allows lists and maps of blocks that hold dynamic values.
	Wrapped bool
	// Settings allows flattened, omitted, renamed and sensitive fields, and numbers as strings.
	Settings          bool
	Unknowns, Secrets bool
}

func oneIn(t *rapid.T, n int) bool { return rapid.IntRange(1, n).Draw(t, "chance") == n }

var names = []string{"a", "id", "ipv_6", "rule", "rules", "tag_value", "x_y_z", strings.Repeat("long_", 8) + "name"}

// Encoder draws an object type.
func (f Features) Encoder(t *rapid.T) *adapter.Type { return f.object(t, 3, true) }

func (f Features) object(t *rapid.T, depth int, dynamic bool) *adapter.Type {
	var fields []adapter.Field
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 0, 5, rapid.ID).Draw(t, "names") {
		field := Field(name, f.anyType(t, depth-1, dynamic), adapter.Optional)
		if f.Wrapped && dynamic && depth > 0 && oneIn(t, 8) {
			block := Object(Field("any", Dynamic, adapter.Optional), Field("tag_value", f.anyType(t, depth-1, true), adapter.Optional))
			field.Type, field.Is = rapid.SampledFrom([]*adapter.Type{List(block), Map(block)}).Draw(t, "blocks"), adapter.Optional|adapter.Block
			field.Type.Wrapped = true
		}
		if f.Settings {
			f.customise(t, &field)
		}
		fields = append(fields, field)
	}
	return Object(fields...)
}

func (Features) customise(t *rapid.T, field *adapter.Field) {
	if kind := field.Type.Kind; (kind == adapter.ListKind || kind == adapter.SetKind) && oneIn(t, 2) {
		field.Is |= adapter.Flatten
	}
	if oneIn(t, 8) {
		field.Is |= adapter.Sensitive
	}
	if oneIn(t, 3) {
		field.Is |= rapid.SampledFrom([]adapter.Flags{adapter.NumberAsString, adapter.StringAsNumber, adapter.StringAsBool}).Draw(t, "shown")
	}
	if oneIn(t, 6) {
		field.Pulumi += "Renamed"
	} else if oneIn(t, 12) {
		field.Pulumi = ""
	}
}

// anyType keeps dynamic values out of collections, where they would have to agree in type.
func (f Features) anyType(t *rapid.T, depth int, dynamic bool) *adapter.Type {
	kind := adapter.Kind(rapid.IntRange(0, int(adapter.DynamicKind)).Draw(t, "kind"))
	switch {
	case kind == adapter.DynamicKind && dynamic:
		return Dynamic
	case types.IsLeafKind(kind) || depth <= 0:
		return rapid.SampledFrom([]*adapter.Type{String, Number, Bool}).Draw(t, "primitive")
	case kind == adapter.ObjectKind:
		return f.object(t, depth, dynamic)
	case kind != adapter.TupleKind:
		return &adapter.Type{Kind: kind, Elem: f.anyType(t, depth-1, false)}
	}
	tuple := &adapter.Type{Kind: kind}
	for i := range rapid.SampledFrom([]int{0, 1, 2, 12}).Draw(t, "length") {
		tuple.Fields = append(tuple.Fields, adapter.Field{Pulumi: fmt.Sprint("t", i), Type: f.anyType(t, depth-2, dynamic), Is: adapter.Optional})
	}
	return tuple
}

var (
	texts = rapid.OneOf(rapid.StringN(0, 6, -1), rapid.SampledFrom([]string{
		"", "a.b", "camelCase", `"\`, "e\u0301", "__defaults", "04da6b54-80e4-46f7-96ec-b56ff0331ba9", "4dabf18193072939515e22adb298388d",
	}))
	numbers = rapid.OneOf(rapid.StringMatching(`-?[0-9]{1,25}(\.[0-9]{1,25})?`), rapid.SampledFrom([]string{
		"0", "0.1", "0.5", "9007199254740993", "9223372036854775807", "-9223372036854775808", "18446744073709551615", "1e400", "1e-400",
	}))
)

// SecretMark is part of every secret string that Value draws, and of nothing else.
const SecretMark = "hunter2"

// Value draws a present object of a type.
func (f Features) Value(t *rapid.T, of *adapter.Type) value.Value { return f.present(t, of, false) }

func (f Features) value(t *rapid.T, of *adapter.Type, secret bool) value.Value {
	switch {
	case of.Kind == adapter.DynamicKind && !oneIn(t, 6):
		actual := Features{}.anyType(t, 3, false)
		return wire.Describe(f.value(t, actual, secret), actual)
	case of.Kind == adapter.DynamicKind || oneIn(t, 6):
		return value.Value{}
	case f.Unknowns && oneIn(t, 10):
		return value.Value{Kind: value.Unknown}
	}
	secret = secret || f.Secrets && oneIn(t, 12)
	v := f.present(t, of, secret)
	v.Secret = secret
	return v
}

func (f Features) present(t *rapid.T, of *adapter.Type, secret bool) value.Value {
	text := func() string {
		if secret {
			return SecretMark + texts.Draw(t, "text")
		}
		return texts.Draw(t, "text")
	}
	switch of.Kind {
	case adapter.StringKind:
		return value.Str(text())
	case adapter.BoolKind:
		return value.Boolean(rapid.Bool().Draw(t, "bool"))
	case adapter.NumberKind:
		n, _ := value.ParseNumber(numbers.Draw(t, "number"))
		return n
	}
	v := types.Blank(of)
	if of.Elem != nil {
		v.Elems = make([]value.Value, rapid.IntRange(0, 3).Draw(t, "length"))
	}
	for i := range v.Elems {
		sensitive := of.Elem == nil && of.Fields[i].Is&adapter.Sensitive != 0
		if of.Wrapped {
			v.Elems[i] = f.present(t, of.Elem, secret)
		} else {
			v.Elems[i] = f.value(t, types.Child(of, i), secret || sensitive)
		}
		v.Elems[i].Secret = v.Elems[i].Secret || sensitive
		if of.Kind == adapter.MapKind {
			v.Keys = append(v.Keys, value.Normal(text()))
		}
	}
	switch of.Kind {
	case adapter.MapKind:
		return value.Keyed(value.Map, v.Keys, v.Elems)
	case adapter.SetKind:
		return value.SetOf(v.Elems)
	default:
		return v
	}
}
