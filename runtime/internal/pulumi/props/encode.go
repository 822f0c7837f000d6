package props

import (
	"math"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// Projection is an object as Pulumi shows it, and what that leaves out.
type Projection struct {
	// Properties has no entry for a null field.
	Properties *structpb.Struct
	Losses     []Loss
	// Warnings are the losses that a program could notice.
	Warnings diag.Problems
}

// Loss is something about one value that its Pulumi form does not show.
type Loss struct {
	// At is the way to the value in Terraform's JSON.
	At     path.Path
	Kind   LossKind
	Secret bool
	// JSON is what was lost.
	JSON []byte
}

// LossKind says what was lost.
type LossKind uint8

// The kinds of loss.
const (
	// LostValue is a value that is shown as null, or a number that is shown rounded.
	LostValue LossKind = iota
	// LostRest is the elements after the first of a flattened list.
	LostRest
	// LostType is the type of a dynamic value.
	LostType
)

// Encode shows an object of type t as Pulumi properties.
func Encode(v value.Value, t *adapter.Type) Projection {
	var e encoder
	e.Properties = e.object(v, t)
	return e.Projection
}

// EncodeInputs is Encode for inputs, which can hold a large number exactly, as a string.
func EncodeInputs(v value.Value, t *adapter.Type) *structpb.Struct {
	e := encoder{inputs: true}
	return e.object(v, t)
}

// EncodeUntyped shows a value that describes itself.
func EncodeUntyped(v value.Value) *structpb.Value {
	var e encoder
	return e.value(v, nil, 0)
}

type encoder struct {
	Projection
	inputs bool
	// at is the place in Terraform's JSON, and property the top-level Pulumi name.
	at       path.Path
	property string
	// inSecret is set below a value that is wrapped as a secret, and inDynamic below one whose type is noted.
	inSecret, inDynamic bool
}

func (e *encoder) lose(kind LossKind, v value.Value, json []byte) {
	e.Losses = append(e.Losses, Loss{At: slices.Clone(e.at), Kind: kind, Secret: e.inSecret || v.HasSecret(), JSON: json})
}

func (e *encoder) loseValue(kind LossKind, v value.Value, t *adapter.Type) {
	if t != nil && e.inDynamic {
		v = wire.Describe(v, t)
	} else if t != nil {
		v = wire.JSON(v, t)
	}
	e.lose(kind, v, v.AppendJSON(nil))
}

func (e *encoder) warn(reason string) {
	if warning := (diag.Problem{Path: e.property, Reason: reason}); !slices.Contains(e.Warnings, warning) {
		e.Warnings = append(e.Warnings, warning)
	}
}

func (e *encoder) object(v value.Value, t *adapter.Type) *structpb.Struct {
	fields := make(map[string]*structpb.Value, min(len(v.Elems), 8))
	for i := range v.Elems {
		f, child := &t.Fields[i], v.Elems[i]
		if child.IsNull() && child.Text == "" && f.Is&adapter.Flatten == 0 {
			continue
		}
		step := path.Key(f.Name())
		if t.Kind == adapter.TupleKind {
			step = path.Index(i)
		}
		e.at = append(e.at, step)
		if len(e.at) == 1 {
			e.property = f.Pulumi
		}
		if f.Pulumi == "" {
			e.loseValue(LostValue, child, f.Type)
		} else if p := e.value(child, f.Type, f.Is); !IsNull(p) {
			fields[f.Pulumi] = p
		}
		e.at = e.at[:len(e.at)-1]
	}
	return &structpb.Struct{Fields: fields}
}

// value takes a nil type inside a dynamic value.
func (e *encoder) value(v value.Value, t *adapter.Type, is adapter.Flags) *structpb.Value {
	if !v.Secret || e.inSecret {
		return e.revealed(v, t, is)
	}
	e.inSecret = v.Present()
	v.Secret = false
	p := e.revealed(v, t, is)
	e.inSecret = false
	if IsNull(p) {
		return p
	}
	return Secret(p)
}

func (e *encoder) revealed(v value.Value, t *adapter.Type, is adapter.Flags) *structpb.Value {
	if t != nil && (t.Kind == adapter.DynamicKind || t.Wrapped) && !e.inDynamic && (v.Present() || v.Text != "") {
		e.lose(LostType, v, wire.TypeOf(wire.Describe(v, t)))
		e.inDynamic = true
		defer func() { e.inDynamic = false }()
	}
	if t != nil && t.Kind == adapter.DynamicKind {
		t = nil
		is = 0
	}
	switch {
	case v.Kind == value.Unknown:
		return structpb.NewStringValue(unknownString)
	case is&adapter.Flatten != 0:
		return e.flattened(v, t, is&^adapter.Flatten)
	case v.IsNull():
		return structpb.NewNullValue()
	case v.Kind == value.Number:
		return e.number(v, t, is)
	case v.Kind == value.Bool:
		return structpb.NewBoolValue(v.Text == "true")
	case v.Kind == value.String && isUnknown(v.Text), v.Find(signatureKey) >= 0, v.Get(DefaultsKey).Kind.IsCollection():
		e.loseValue(LostValue, v, t)
		e.warn("part of the value looks like one of Pulumi's own markers, so it is saved but not shown")
		return structpb.NewNullValue()
	case v.Kind == value.String && is&(adapter.StringAsNumber|adapter.StringAsBool) != 0:
		return e.spelled(v, is)
	case v.Kind == value.String:
		return structpb.NewStringValue(v.Text)
	case t != nil && types.HasFields(t):
		return structpb.NewStructValue(e.object(v, t))
	}
	return e.collection(v, t, is)
}

func (e *encoder) element(v value.Value, i int, t *adapter.Type, is adapter.Flags) *structpb.Value {
	step := path.Index(i)
	if v.Kind.IsKeyed() {
		step = path.Key(v.Keys[i])
	}
	if t != nil {
		t = t.Elem
	}
	e.at = append(e.at, step)
	p := e.value(v.Elems[i], t, is&types.OfLeaves)
	e.at = e.at[:len(e.at)-1]
	return p
}

func (e *encoder) collection(v value.Value, t *adapter.Type, is adapter.Flags) *structpb.Value {
	if v.Kind.IsKeyed() {
		fields := make(map[string]*structpb.Value, len(v.Elems))
		for i, key := range v.Keys {
			fields[key] = e.element(v, i, t, is)
		}
		return Object(fields)
	}
	items := make([]*structpb.Value, len(v.Elems))
	for i := range items {
		items[i] = e.element(v, i, t, is)
	}
	return Array(items...)
}

// flattened shows a list as its first element. Absence stands for the empty list.
func (e *encoder) flattened(v value.Value, t *adapter.Type, is adapter.Flags) *structpb.Value {
	if v.Present() && len(v.Elems) == 0 {
		return structpb.NewNullValue()
	}
	if len(v.Elems) > 1 {
		e.warn("the provider returned several items where the schema allows one; all are saved, and the first is shown")
	}
	p, before := structpb.NewNullValue(), len(e.Losses)
	if v.Present() {
		p = e.element(v, 0, t, is)
	}
	if IsNull(p) {
		e.Losses = e.Losses[:before]
		e.loseValue(LostValue, v, t)
	} else if len(v.Elems) > 1 {
		v.Elems = v.Elems[1:]
		e.loseValue(LostRest, v, t)
	}
	return p
}

func (e *encoder) number(v value.Value, t *adapter.Type, is adapter.Flags) *structpb.Value {
	f := v.Float64()
	exact := value.Float(f).Text == v.Text && !math.IsInf(f, 0)
	switch {
	case is&adapter.NumberAsString != 0, !exact && e.inputs && t != nil:
		return structpb.NewStringValue(v.Text)
	case exact:
		return structpb.NewNumberValue(f)
	}
	e.loseValue(LostValue, v, nil)
	e.warn("Pulumi's numbers cannot hold this value, so the output is rounded; the provider still gets the exact one. " +
		"The package's maintainer can set `type: string` on the property in tfadapt.yaml to make it an exact string")
	if math.IsInf(f, 0) {
		return structpb.NewNullValue()
	}
	return structpb.NewNumberValue(f)
}

// spelled shows a string as the number or bool that it spells, or as null if it spells none.
func (e *encoder) spelled(text value.Value, is adapter.Flags) *structpb.Value {
	shown := Spelled(text, is)
	isExact := shown.Present() && shown.Text == text.Text
	if !isExact && e.inputs {
		return structpb.NewStringValue(text.Text)
	}
	if !isExact {
		e.loseValue(LostValue, text, nil)
	}
	switch {
	case shown.Kind == value.Number:
		return structpb.NewNumberValue(shown.Float64())
	case shown.Kind == value.Bool:
		return structpb.NewBoolValue(shown.Text == "true")
	case text.Text != "":
		e.warn("the provider's text is not of this property's type, so it is saved but not shown")
	}
	return structpb.NewNullValue()
}

// Spelled returns the number or bool that Pulumi shows for a string, or null.
func Spelled(text value.Value, is adapter.Flags) value.Value {
	if is&adapter.StringAsBool != 0 {
		b, _ := types.Convert(text, &adapter.BoolType) // It is null if it is no bool.
		return b
	}
	n, ok := types.Convert(text, &adapter.NumberType)
	if !ok || math.IsInf(n.Float64(), 0) {
		return value.Value{}
	}
	return value.Float(n.Float64())
}
