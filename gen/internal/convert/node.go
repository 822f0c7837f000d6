package convert

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// A node is what an expression has been evaluated to.
type node interface{ isNode() }

type (
	// constant is a string, a number, a bool or null.
	constant struct{ cty.Value }
	tuple    struct {
		elements []node
		isSet    bool
	}
	// object keeps the order of the example.
	object struct {
		keys   []string
		values map[string]node
	}
	template struct{ parts []node }
	// jsonText is the result of jsonencode.
	jsonText struct{ value node }
	// choice is a conditional that is decided when the program runs.
	choice struct{ condition, ifTrue, ifFalse node }
	// local is a constant string with a name. It is declared when it is first printed.
	local struct {
		constant
		label, name string
	}
	// dynamic is an expression of PCL whose value is not known here.
	dynamic struct {
		code  string
		shape shape
		// isPlain says that it is known as the program starts, and so is no Output or promise.
		isPlain bool
		// isOptional says that an SDK's type for it allows null.
		isOptional bool
		// isResource also marks the list that a loop of resources makes.
		isResource bool
	}
)

func (constant) isNode() {}
func (tuple) isNode()    {}
func (object) isNode()   {}
func (template) isNode() {}
func (jsonText) isNode() {}
func (choice) isNode()   {}
func (*local) isNode()   {}
func (dynamic) isNode()  {}
func (*setting) isNode() {}

func text(s string) constant { return constant{cty.StringVal(s)} }

func isNull(n node) bool {
	value, ok := n.(constant)
	return ok && value.IsNull()
}

func (o *object) set(key string, value node) {
	if o.values == nil {
		o.values = map[string]node{}
	}
	if _, known := o.values[key]; !known {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
}

// pair is the value of `each`, and of a dynamic block's iterator.
func pair(key, value node) object {
	return object{keys: []string{"key", "value"}, values: map[string]node{"key": key, "value": value}}
}

// A kind is a type of Pulumi's. The primitive ones are spelled as in the model.
type kind string

const (
	stringKind  kind = "string"
	numberKind  kind = "number"
	integerKind kind = "integer"
	boolKind    kind = "boolean"
	assetKind   kind = "asset"
	archiveKind kind = "archive"
	anyKind     kind = "any"
	listKind    kind = "list"
	mapKind     kind = "map"
	objectKind  kind = "object"
	// oneKind is a list to Terraform, and its only element to Pulumi.
	oneKind kind = "one"
	// jsonKind is anything that is to be encoded, and so must have Terraform's names.
	jsonKind kind = "json"
)

func (k kind) isNumber() bool    { return k == numberKind || k == integerKind }
func (k kind) isPrimitive() bool { return k == stringKind || k == boolKind || k.isNumber() }

// A shape is the type of a value, or of a place for one.
type shape struct {
	kind kind
	elem *shape
	// An object stands in an entry, at a path that is empty or ends in a dot.
	object *model.Object
	entry  *model.Entry
	path   string
	// isOptional marks a place that takes null, and isSecret one for a secret.
	isOptional, isSecret bool
}

func listOf(k kind) shape { return shape{kind: listKind, elem: &shape{kind: k}} }

func (s shape) leaf() shape {
	for s.elem != nil {
		s = *s.elem
	}
	return s
}

func (s shape) String() string {
	switch {
	case s.kind == oneKind:
		return "single " + s.elem.String()
	case s.elem != nil:
		return string(s.kind) + " of " + s.elem.String()
	}
	return string(s.kind)
}

// field returns the shape of one of an object's fields.
func (s shape) field(f *model.Field) shape {
	var of func(t *model.Type) shape
	of = func(t *model.Type) shape {
		switch {
		case t.Object != nil:
			return shape{kind: objectKind, object: t.Object, entry: s.entry, path: s.path + f.Name + "."}
		case t.IsSequence():
			return shape{kind: listKind, elem: new(of(t.Elem))}
		case t.Elem != nil:
			return shape{kind: mapKind, elem: new(of(t.Elem))}
		}
		return shape{kind: kind(f.Primitive())}
	}
	result := of(f.Type)
	if f.Has(adapter.Flatten) {
		result.kind = oneKind
	}
	result.isOptional = !f.Demanded
	result.isSecret = f.Has(adapter.Sensitive)
	return result
}

// errNotConstant says that a value is known only when the program runs.
var errNotConstant = errors.New("a value that is known only at run time")

// valueOf returns a node as a constant. With pin, a variable may give way to its default.
func (c *converter) valueOf(n node, pin bool) (_ cty.Value, err error) {
	if err := c.step(); err != nil {
		return cty.NilVal, err
	}
	switch n := n.(type) {
	case constant:
		return n.Value, nil
	case *local:
		return n.Value, nil
	case tuple:
		values := make([]cty.Value, len(n.elements))
		for i, element := range n.elements {
			if values[i], err = c.valueOf(element, pin); err != nil {
				return cty.NilVal, err
			}
		}
		if n.isSet {
			return ctyconvert.Convert(cty.TupleVal(values), cty.Set(cty.DynamicPseudoType))
		}
		return cty.TupleVal(values), nil
	case object:
		values := map[string]cty.Value{}
		for _, key := range n.keys {
			if values[key], err = c.valueOf(n.values[key], pin); err != nil {
				return cty.NilVal, err
			}
		}
		return cty.ObjectVal(values), nil
	case jsonText:
		value, err := c.valueOf(n.value, pin)
		if err != nil {
			return value, err
		}
		return stdlib.JSONEncode(value)
	case template:
		whole := ""
		for _, part := range n.parts {
			value, err := c.primitiveOf(part, cty.String, pin)
			if err != nil {
				return value, err
			}
			whole += value.AsString()
		}
		return cty.StringVal(whole), nil
	case *setting:
		if pin && n.byDefault != nil {
			return cty.NilVal, c.pin(n)
		}
	}
	return cty.NilVal, errNotConstant
}

// primitiveOf is valueOf for a value that must have a type, and not be null.
func (c *converter) primitiveOf(n node, t cty.Type, pin bool) (cty.Value, error) {
	value, err := c.valueOf(n, pin)
	if err != nil {
		return value, err
	}
	if value, err = ctyconvert.Convert(value, t); err != nil || value.IsNull() {
		return value, fmt.Errorf("a %s is needed", t.FriendlyName())
	}
	return value, checkSize(value)
}

// nodeOf is the reverse of valueOf.
func (c *converter) nodeOf(value cty.Value) (node, error) {
	if err := c.step(); err != nil {
		return nil, err
	}
	t := value.Type()
	if !value.IsKnown() {
		return nil, errNotConstant
	}
	if value.IsNull() || t.IsPrimitiveType() {
		return constant{value}, checkSize(value)
	}
	list, mapping := tuple{isSet: t.IsSetType()}, object{}
	isMapping := t.IsObjectType() || t.IsMapType()
	for key, element := range value.Elements() {
		n, err := c.nodeOf(element)
		if err != nil {
			return nil, err
		}
		if isMapping {
			mapping.set(key.AsString(), n)
		} else {
			list.elements = append(list.elements, n)
		}
	}
	if isMapping {
		return mapping, nil
	}
	return list, nil
}

func checkSize(value cty.Value) error {
	const exactBits = 53
	switch {
	case value.IsNull():
	case value.Type() == cty.String && len(value.AsString()) > maxSize:
		return fmt.Errorf("a string is longer than %d KiB", maxSize>>10)
	case value.Type() == cty.Number:
		number := value.AsBigFloat()
		if exponent := number.MantExp(new(big.Float)); number.IsInf() || exponent > exactBits || exponent < -exactBits {
			return errors.New("a number is out of the range that every language holds exactly")
		}
	}
	return nil
}

// entriesOf returns the keys and values of a collection, in the order in which Terraform visits them.
func (c *converter) entriesOf(n node) (keys, values []node, err error) {
	switch n := n.(type) {
	case tuple:
		if n.isSet {
			return n.elements, n.elements, nil
		}
		for i := range n.elements {
			keys = append(keys, constant{cty.NumberIntVal(int64(i))})
		}
		return keys, n.elements, nil
	case object:
		for _, key := range slices.Sorted(slices.Values(n.keys)) {
			keys = append(keys, text(key))
			values = append(values, n.values[key])
		}
		return keys, values, nil
	}
	if _, err := c.valueOf(n, true); err != nil {
		return nil, nil, fmt.Errorf("it loops over %w", err)
	}
	return nil, nil, errors.New("it loops over what is no collection")
}
