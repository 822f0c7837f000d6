package wire

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/tinylib/msgp/msgp"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// MaxDepth bounds the nesting of a value, dynamic values included.
const MaxDepth = 512

var (
	errCutOff  = errors.New("the message is cut off")
	errTooDeep = fmt.Errorf("the value nests more than %d levels deep", MaxDepth)
)

// Decode reads msgpack as a value of type t. Sets come out canonical and sensitive fields secret.
// No bytes at all are null.
func Decode(msgpack []byte, t *adapter.Type) (value.Value, error) {
	var v value.Value
	if len(msgpack) == 0 {
		return v, nil
	}
	d := decoder{rest: msgpack, text: string(msgpack), budget: len(msgpack)}
	if err := d.value(&v, t, 0); err != nil {
		return value.Value{}, err
	}
	if len(d.rest) > 0 {
		return value.Value{}, errors.New("bytes follow the value")
	}
	return v, nil
}

type decoder struct {
	rest []byte
	// text is the whole message, which strings are cut from without copying.
	text string
	// budget is how many more nodes the message can hold, at a byte each. It stops false lengths from allocating.
	budget int
}

func (d *decoder) value(v *value.Value, t *adapter.Type, depth int) (err error) {
	switch {
	case len(d.rest) == 0:
		return errCutOff
	case depth > MaxDepth:
		return errTooDeep
	case msgp.IsNil(d.rest):
		d.rest = d.rest[1:]
		return nil
	case isExtension(d.rest[0]):
		v.Kind = value.Unknown
		d.rest, err = msgp.Skip(d.rest)
		return err
	case t.Wrapped || t.Kind == adapter.DynamicKind:
		return d.dynamic(v, t, depth)
	}
	switch t.Kind {
	case adapter.StringKind:
		var s string
		s, err = d.string()
		*v = value.Str(s)
	case adapter.BoolKind:
		var b bool
		b, d.rest, err = msgp.ReadBoolBytes(d.rest)
		*v = value.Boolean(b)
	case adapter.NumberKind:
		*v, err = d.number()
	case adapter.ObjectKind:
		return d.object(v, t, depth)
	default:
		return d.collection(v, t, depth)
	}
	if err != nil {
		return misfit(t)
	}
	return nil
}

func isExtension(lead byte) bool { return lead >= 0xd4 && lead <= 0xd8 || lead >= 0xc7 && lead <= 0xc9 }

func misfit(t *adapter.Type) error { return fmt.Errorf("the value is not of type %s", types.Name(t)) }

func (d *decoder) string() (string, error) {
	s, rest, err := msgp.ReadStringZC(d.rest)
	if err != nil {
		return "", err
	}
	d.rest = rest
	end := len(d.text) - len(rest)
	return d.text[end-len(s) : end], nil
}

func (d *decoder) number() (v value.Value, err error) {
	switch msgp.NextType(d.rest) {
	case msgp.IntType:
		var n int64
		n, d.rest, err = msgp.ReadInt64Bytes(d.rest)
		return value.Int(n), err
	case msgp.UintType:
		var n uint64
		n, d.rest, err = msgp.ReadUint64Bytes(d.rest)
		return value.Value{Kind: value.Number, Text: strconv.FormatUint(n, 10)}, err
	case msgp.Float32Type, msgp.Float64Type:
		var f float64
		f, d.rest, err = msgp.ReadFloat64Bytes(d.rest)
		v = value.Float(f)
		v.Binary = f != math.Trunc(f)
		return v, err
	default:
		text, err := d.string()
		if err != nil {
			return v, err
		}
		return value.ParseNumber(text)
	}
}

// children reads a map or array header and allocates for it.
func (d *decoder) children(t *adapter.Type) ([]value.Value, error) {
	read := msgp.ReadArrayHeaderBytes
	if t.Kind == adapter.MapKind || t.Kind == adapter.ObjectKind {
		read = msgp.ReadMapHeaderBytes
	}
	n, rest, err := read(d.rest)
	if err != nil {
		return nil, misfit(t)
	}
	if int64(n) > int64(d.budget) {
		return nil, errCutOff
	}
	d.rest = rest
	d.budget -= int(n)
	return make([]value.Value, n), nil
}

func (d *decoder) collection(v *value.Value, t *adapter.Type, depth int) error {
	elems, err := d.children(t)
	if err != nil {
		return err
	}
	if t.Kind == adapter.TupleKind && len(elems) != len(t.Fields) {
		return fmt.Errorf("the tuple has %d elements, not %d", len(elems), len(t.Fields))
	}
	var keys []string
	for i := range elems {
		if t.Kind == adapter.MapKind {
			key, err := d.string()
			if err != nil {
				return misfit(t)
			}
			keys = append(keys, value.Normal(key))
		}
		if err := d.value(&elems[i], types.Child(t, i), depth+1); err != nil {
			return err
		}
	}
	*v = collect(t, keys, elems)
	return nil
}

// collect makes a canonical value of type t from its children.
func collect(t *adapter.Type, keys []string, elems []value.Value) value.Value {
	switch t.Kind {
	case adapter.MapKind:
		return value.Keyed(value.Map, keys, elems)
	case adapter.SetKind:
		return value.SetOf(elems)
	}
	for i := range t.Fields {
		elems[i].Secret = elems[i].Secret || t.Fields[i].Is&adapter.Sensitive != 0
	}
	return value.Value{Kind: types.ValueKind(t), Elems: elems}
}

func (d *decoder) object(v *value.Value, t *adapter.Type, depth int) error {
	elems, err := d.children(t)
	if err != nil {
		return err
	}
	var seen []bool // Only kept for keys out of order, which is rare.
	for n := range elems {
		name, err := d.string()
		if err != nil {
			return misfit(t)
		}
		i := n
		if seen != nil || n >= len(t.Fields) || t.Fields[n].Name() != name {
			if seen == nil {
				seen = make([]bool, len(t.Fields))
				for before := range min(n, len(seen)) {
					seen[before] = true
				}
			}
			i = types.Index(t, name)
			if i < 0 || seen[i] {
				return fmt.Errorf("attribute %q is not expected", name)
			}
			seen[i] = true
		}
		if i >= len(elems) {
			break
		}
		if err := d.value(&elems[i], t.Fields[i].Type, depth+1); err != nil {
			return within(t, name, err)
		}
	}
	if len(elems) != len(t.Fields) {
		return fmt.Errorf("the object has %d attributes, not %d", len(elems), len(t.Fields))
	}
	*v = collect(t, nil, elems)
	return nil
}

// within adds an attribute's name to an error on its way out. Names inside dynamic values are data, and stay out.
func within(t *adapter.Type, name string, err error) error {
	if t.Fields[0].Is == 0 || errors.Is(err, errTooDeep) {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (d *decoder) dynamic(v *value.Value, t *adapter.Type, depth int) error {
	n, rest, err := msgp.ReadArrayHeaderBytes(d.rest)
	if err != nil || n != 2 {
		return misfit(&adapter.DynamicType)
	}
	text, rest, err := msgp.ReadBytesZC(rest)
	if err != nil {
		return misfit(&adapter.DynamicType)
	}
	actual, err := ParseType(text)
	if err != nil {
		return err
	}
	d.rest = rest
	if err := d.value(v, actual, depth+1); err != nil {
		return err
	}
	*v, err = conform(Describe(*v, actual), t, false)
	return err
}
