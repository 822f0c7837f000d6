package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

// ParseJSON reads JSON as a dynamic value: arrays become tuples, and numbers stay exact.
func ParseJSON(text []byte) (Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		return Value{}, errJSON
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return Value{}, errJSON
	}
	return fromJSON(tree)
}

// errJSON stands in for the parser's errors, which quote the text.
var errJSON = errors.New("not one valid JSON value")

func fromJSON(tree any) (Value, error) {
	switch tree := tree.(type) {
	case string:
		return Str(tree), nil
	case bool:
		return Boolean(tree), nil
	case json.Number:
		return ParseNumber(tree.String())
	case []any:
		v := Value{Kind: Tuple, Elems: make([]Value, len(tree))}
		for i, item := range tree {
			var err error
			if v.Elems[i], err = fromJSON(item); err != nil {
				return Value{}, err
			}
		}
		return v, nil
	case map[string]any:
		keys, elems := make([]string, 0, len(tree)), make([]Value, 0, len(tree))
		for key, item := range tree {
			elem, err := fromJSON(item)
			if err != nil {
				return Value{}, err
			}
			keys, elems = append(keys, Normal(key)), append(elems, elem)
		}
		return Keyed(Object, keys, elems), nil
	}
	return Value{}, nil
}

// AppendJSON appends a value whose objects have keys. Unknowns come out as null.
func (v Value) AppendJSON(out []byte) []byte {
	switch v.Kind {
	case Null, Unknown:
		return append(out, "null"...)
	case String:
		return AppendString(out, v.Text)
	case Number, Bool:
		if strings.HasSuffix(v.Text, "Inf") {
			return AppendString(out, v.Text) // JSON has no infinity; providers read numbers from strings too.
		}
		return append(out, v.Text...)
	}
	brackets := "[]"
	if v.Kind.IsKeyed() {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i := range v.Elems {
		if i > 0 {
			out = append(out, ',')
		}
		if v.Kind.IsKeyed() {
			out = append(AppendString(out, v.Keys[i]), ':')
		}
		out = v.Elems[i].AppendJSON(out)
	}
	return append(out, brackets[1])
}

// AppendString appends s as a JSON string.
func AppendString(out []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(s) // A string always marshals.
			return append(out, quoted...)
		}
	}
	return append(append(append(out, '"'), s...), '"')
}
