package state

import (
	"errors"
	"slices"
	"strconv"

	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

var errDelta = errors.New("the delta does not fit")

// applyDelta turns outputs into Terraform's JSON by the bridge's own account of the difference.
func applyDelta(node, v value.Value, depth int) (value.Value, error) {
	var kind string
	for i, key := range node.Keys {
		if !node.Elems[i].IsNull() {
			kind = key
		}
	}
	body := node.Get(kind)
	switch {
	case depth > wire.MaxDepth:
	case kind == "replace":
		return body.Get("raw"), nil
	case kind == "plu" && v.IsNull():
		return value.Value{Kind: value.Tuple}, nil
	case kind == "plu":
		elem, err := applyDelta(body.Get("i"), v, depth+1)
		return value.Value{Kind: value.Tuple, Elems: []value.Value{elem}}, err
	case v.IsNull(), kind == "" && v.Primitive():
		return v, nil
	case kind == "num":
		return value.ParseNumber(v.Text)
	case kind == "asset" && body.Get("kind").Float64() != 1 && body.Get("kind").Float64() != 3:
		return v, nil // It was read as its file's path. Kinds 1 and 3 are content, which the engine does not send.
	case kind == "obj" && v.Kind == value.Object:
		return objectDelta(body, v, depth)
	case kind == "map" && v.Kind == value.Object, (kind == "arr" || kind == "") && v.Kind == value.Tuple:
		return elementsDelta(body.Get("el"), v, depth)
	}
	return v, errDelta
}

func elementsDelta(nodes, v value.Value, depth int) (value.Value, error) {
	var failed error
	applied := 0
	v = v.Each(func(i int, elem value.Value) value.Value {
		key := strconv.Itoa(i)
		if v.Keys != nil {
			key = v.Keys[i]
		}
		if nodes.Find(key) >= 0 {
			applied++
		}
		elem, err := applyDelta(nodes.Get(key), elem, depth+1)
		if err != nil {
			failed = err
		}
		return elem
	})
	if v.Kind == value.Tuple && applied < len(nodes.Keys) {
		return v, errDelta
	}
	return v, failed
}

func objectDelta(body, v value.Value, depth int) (value.Value, error) {
	nodes, renamed, ignored := body.Get("ps"), body.Get("renamed"), body.Get("ignored")
	var names []string
	var elems []value.Value
	// Properties that are there come last, so that they win over absent ones of the same Terraform name.
	absent := slices.DeleteFunc(slices.Clone(nodes.Keys), func(property string) bool { return v.Find(property) >= 0 })
	for _, property := range slices.Concat(absent, v.Keys) {
		if slices.ContainsFunc(ignored.Elems, func(name value.Value) bool { return name.Text == property }) {
			continue
		}
		name := snakeCase(property)
		if other := renamed.Get(property); other.Kind == value.String {
			name = other.Text
		}
		elem, err := applyDelta(nodes.Get(property), v.Get(property), depth+1)
		if err != nil {
			return v, err
		}
		names = append(names, name)
		elems = append(elems, elem)
	}
	return value.Keyed(value.Object, names, elems), nil
}
