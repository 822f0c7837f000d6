package model

import (
	"fmt"
	"strconv"
)

// Shapes numbers objects so that those of one shape have one number. What counts as the same shape depends on its use.
type Shapes struct {
	// key returns text that is equal for objects of one shape, given such text for the objects inside them.
	key     func(o *Object, nested func(*Object) string) []byte
	numbers map[string]int
	known   map[*Object]int
}

func newShapes(key func(o *Object, nested func(*Object) string) []byte) *Shapes {
	return &Shapes{key: key, numbers: map[string]int{}, known: map[*Object]int{}}
}

// GoShapes takes objects for the same if one Go struct and one encoder can serve them.
func GoShapes() *Shapes { return newShapes(goKey) }

// Of returns the number of an object's shape. The object must not change afterwards.
func (s *Shapes) Of(o *Object) int {
	if number, ok := s.known[o]; ok {
		return number
	}
	key := string(s.key(o, func(nested *Object) string { return strconv.Itoa(s.Of(nested)) }))
	if _, ok := s.numbers[key]; !ok {
		s.numbers[key] = len(s.numbers)
	}
	s.known[o] = s.numbers[key]
	return s.known[o]
}

func goKey(o *Object, nested func(*Object) string) []byte {
	key := strconv.AppendBool(nil, o.Tuple)
	for _, f := range o.Fields {
		for _, text := range [...]string{f.Name, f.Pulumi, f.Description, f.Deprecation} {
			key = strconv.AppendInt(key, int64(len(text)), 10)
			key = append(append(key, ':'), text...)
		}
		key = fmt.Append(key, f.Is, f.Min, f.Max)
		if f.Default != nil {
			key = fmt.Appendf(key, "%q", *f.Default)
		}
		for t := f.Type; t != nil; t = t.Elem {
			key = append(key, ' ', 'a'+byte(t.Kind))
			if t.Object != nil {
				key = append(key, nested(t.Object)...)
			}
		}
		key = append(key, ';')
	}
	return key
}

// wholeKey is equal for objects that differ in nothing at all, their settings and pins included.
func wholeKey(o *Object, nested func(*Object) string) []byte {
	key := fmt.Appendf(goKey(o, nested), "%t %q %q %q %q\n", o.hidden, o.under, o.given, o.pinned, o.Language)
	for _, f := range o.Fields {
		key = fmt.Appendln(key, f.Demanded, f.AlwaysSet, f.Integer, f.WillReplace, f.OwnDescription, f.OwnDeprecation, f.Language,
			f.Enum, f.Accepts, f.held, f.heldOmitted)
	}
	return key
}
