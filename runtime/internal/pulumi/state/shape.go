package state

import (
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// shape says how to read outputs back as Terraform's JSON. It follows the type and not the value, so one node serves
// all elements of a collection, and it holds no data. A nil shape reads objects by changing their keys to snake case.
type shape struct {
	// As is the Terraform name, where snake case does not give it.
	As string `json:"as,omitempty"`
	// Is is one of the words below.
	Is string `json:"is,omitempty"`
	// One says that the value is the only element of a list or set.
	One bool `json:"one,omitempty"`
	// Of is the shape of the elements.
	Of *shape `json:"of,omitempty"`
	// Fields is keyed by Pulumi name.
	Fields map[string]*shape `json:"fields,omitempty"`
	// Null and Empty are the Terraform names of attributes that are null, or an empty list, where absent.
	Null  []string `json:"null,omitempty"`
	Empty []string `json:"empty,omitempty"`
}

const (
	isMap     = "map"
	isTuple   = "tuple"
	isNumber  = "number"
	isString  = "string"
	isDynamic = "dynamic"
)

// shapeOf describes the values found at one place in a type.
func shapeOf(values []*value.Value, t *adapter.Type, is adapter.Flags) *shape {
	s := shape{One: is&adapter.Flatten != 0}
	switch {
	case t.Kind == adapter.DynamicKind:
		s.Is = isDynamic
	case t.Kind == adapter.NumberKind && is&adapter.NumberAsString != 0:
		s.Is = isNumber
	case t.Kind == adapter.StringKind && is&(adapter.StringAsNumber|adapter.StringAsBool) != 0:
		s.Is = isString
	case types.HasFields(t):
		s.describeFields(values, t)
	case t.Elem != nil:
		if t.Kind == adapter.MapKind {
			s.Is = isMap
		}
		var elems []*value.Value
		for _, v := range values {
			for i := range v.Elems {
				elems = append(elems, &v.Elems[i])
			}
		}
		if len(elems) > 0 {
			s.Of = shapeOf(elems, t.Elem, is&types.OfLeaves)
		}
	}
	if s.Is == "" && !s.One && s.Of == nil && len(s.Fields)+len(s.Null)+len(s.Empty) == 0 {
		return nil
	}
	return new(s)
}

func (s *shape) describeFields(objects []*value.Value, t *adapter.Type) {
	if t.Kind == adapter.TupleKind {
		s.Is = isTuple
	}
	var shown []*value.Value
	for i := range t.Fields {
		f := &t.Fields[i]
		name := attributeName(t, i)
		flattened := f.Is&adapter.Flatten != 0 && f.Pulumi != ""
		anyAbsent := t.Kind == adapter.TupleKind
		shown = shown[:0]
		for _, object := range objects {
			if !object.Present() {
				continue
			}
			v := &object.Elems[i]
			if f.Pulumi != "" && v.Present() && (!flattened || len(v.Elems) > 0) {
				shown = append(shown, v)
			} else {
				anyAbsent = true
			}
		}
		if anyAbsent && flattened {
			s.Empty = append(s.Empty, name)
		} else if anyAbsent {
			s.Null = append(s.Null, name)
		}
		if len(shown) > 0 {
			s.describeField(shapeOf(shown, f.Type, f.Is), f.Pulumi, name)
		}
	}
}

func (s *shape) describeField(field *shape, property, name string) {
	if snakeCase(property) != name {
		if field == nil {
			field = &shape{}
		}
		field.As = name
	}
	if field != nil {
		if s.Fields == nil {
			s.Fields = map[string]*shape{}
		}
		s.Fields[property] = field
	}
}

// attributeName calls a tuple's elements by their Pulumi names, having no others.
func attributeName(t *adapter.Type, i int) string {
	if t.Kind == adapter.TupleKind {
		return t.Fields[i].Pulumi
	}
	return t.Fields[i].Name()
}

func snakeCase(property string) string {
	if !strings.ContainsFunc(property, isCapital) {
		return property
	}
	var name strings.Builder
	for i, c := range property {
		if isCapital(c) {
			if i > 0 {
				name.WriteByte('_')
			}
			c += 'a' - 'A'
		}
		name.WriteRune(c)
	}
	return name.String()
}

func isCapital(c rune) bool { return c >= 'A' && c <= 'Z' }

var plainShape shape

// read turns outputs into Terraform's JSON, ready for patches.
func (s *shape) read(v value.Value) value.Value {
	if s == nil {
		s = &plainShape
	}
	switch {
	case v.IsNull() && !s.One:
		return v
	case v.IsNull():
		v = value.Value{Kind: value.Tuple}
	case s.One:
		v = value.Value{Kind: value.Tuple, Elems: []value.Value{s.Of.read(v)}}
	case s.Is == isDynamic:
	case s.Is == isString && v.Primitive():
		text := value.Str(v.Text)
		text.Secret = v.Secret
		return text
	case s.Is == isNumber:
		if n, err := value.ParseNumber(v.Text); err == nil {
			return n
		}
	case v.Kind == value.Object && s.Is != isMap:
		return s.readFields(v)
	default:
		v = v.Each(func(_ int, elem value.Value) value.Value { return s.Of.read(elem) })
	}
	return v
}

func (s *shape) readFields(object value.Value) value.Value {
	names := slices.Concat(s.Null, s.Empty)
	elems := make([]value.Value, len(names), len(names)+len(object.Keys))
	for i := range s.Empty {
		elems[len(s.Null)+i].Kind = value.Tuple
	}
	for i, property := range object.Keys {
		field, name := s.Fields[property], snakeCase(property)
		if field != nil && field.As != "" {
			name = field.As
		}
		if !object.Elems[i].IsNull() || field != nil || !slices.Contains(names, name) {
			names = append(names, name)
			elems = append(elems, field.read(object.Elems[i]))
		}
	}
	if s.Is != isTuple {
		return value.Keyed(value.Object, names, elems)
	}
	for i, name := range names {
		names[i] = strings.Repeat(" ", max(0, 8-len(name))) + name // So that t10 sorts after t9.
	}
	return value.Value{Kind: value.Tuple, Elems: value.Keyed(value.Object, names, elems).Elems}
}
