package convert

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (c *converter) reference(traversal hcl.Traversal, in env) (node, error) {
	root := traversal.RootName()
	if bound, ok := in[root]; ok {
		return c.traverse(bound, traversal[1:])
	}
	address, length := root, 2
	switch {
	case root == "data" || root == "ephemeral" || root == "action":
		length = 3
	case root == "var" || root == "local" || root == "module" || root == "path" || root == "terraform":
	case strings.Contains(root, "_"):
		address = "resource." + root
	default:
		return nil, fmt.Errorf("%q names nothing here", root)
	}
	for i := 1; i < length; i++ {
		step, ok := traversal[min(i, len(traversal)-1)].(hcl.TraverseAttr)
		if !ok || i >= len(traversal) {
			return nil, fmt.Errorf("%q names nothing here", root)
		}
		address += "." + step.Name
	}
	switch {
	case root == "path":
		return text("."), nil
	case address == "terraform.workspace":
		return dynamic{code: "stack()", shape: shape{kind: stringKind}, isPlain: true}, nil
	}
	n, err := c.resolve(address)
	if err != nil {
		return nil, err
	}
	return c.traverse(n, traversal[length:])
}

func (c *converter) traverse(n node, traversal hcl.Traversal) (_ node, err error) {
	for _, step := range traversal {
		var key node
		switch step := step.(type) {
		case hcl.TraverseAttr:
			key = text(step.Name)
		case hcl.TraverseIndex:
			key = constant{step.Key}
		}
		if n, err = c.index(n, key); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func (c *converter) index(n, key node) (node, error) {
	switch n := n.(type) {
	case dynamic:
		return c.indexDynamic(n, key)
	case tuple:
		value, err := c.primitiveOf(key, cty.Number, true)
		if err != nil {
			return nil, fmt.Errorf("an index: %w", err)
		}
		if i, _ := value.AsBigFloat().Int64(); i >= 0 && i < int64(len(n.elements)) {
			return n.elements[i], nil
		}
		return nil, errors.New("an index is past the end of its list")
	}
	value, err := c.primitiveOf(key, cty.String, true)
	if err != nil {
		return nil, fmt.Errorf("a key: %w", err)
	}
	name := value.AsString()
	if s, ok := n.(*setting); ok && s.byDefault == nil {
		part := c.settingAt(s.address + "." + name)
		part.isSecret = s.isSecret
		return part, nil
	}
	if o, ok := n.(object); ok && o.values[name] != nil {
		return o.values[name], nil
	}
	return nil, fmt.Errorf("it reads %q from a value that has no such attribute", name)
}

func (c *converter) indexDynamic(d dynamic, key node) (node, error) {
	if d.shape.kind == objectKind {
		name, err := c.primitiveOf(key, cty.String, true)
		if err != nil {
			return nil, fmt.Errorf("a key: %w", err)
		}
		return c.property(d, name.AsString())
	}
	if d.shape.elem == nil {
		return nil, fmt.Errorf("it looks into a value of type %s", d.shape)
	}
	keyShape := shape{kind: integerKind}
	if d.shape.kind == mapKind {
		keyShape.kind = stringKind
	}
	if name, ok := stringIn(key); ok && keyShape.kind == stringKind && c.language == "csharp" {
		// The generator takes any key for a property.
		standIn := fmt.Sprint(mark, "KEY", len(c.mends), "X")
		quoted, err := json.Marshal(name)
		if err != nil {
			return nil, err
		}
		c.mends["."+standIn] = "[" + string(quoted) + "]"
		key = text(standIn)
	}
	code, err := c.printPlain(key, keyShape)
	switch {
	case err != nil:
		return nil, fmt.Errorf("an index: %w", err)
	case d.shape.kind != oneKind:
		d.code += "[" + code + "]"
		if err := c.refuseIn("an index", "java"); err != nil {
			return nil, err
		}
	case code != "0":
		return nil, errors.New("an index is past the end of a list of one")
	}
	d.shape = *d.shape.elem
	return d, nil
}

func (c *converter) property(d dynamic, name string) (node, error) {
	f := d.shape.object.Field(name)
	switch {
	case f != nil && f.IsID:
		return dynamic{code: d.code + ".id", shape: shape{kind: stringKind}}, nil
	case f == nil || !f.IsProperty():
		return nil, fmt.Errorf("%s has no attribute %q", d.shape.entry.Name, strings.TrimPrefix(d.shape.path, "result:")+name)
	}
	c.use(d.shape.entry, d.shape.path+name)
	return dynamic{code: d.code + "." + f.Pulumi, shape: d.shape.field(f), isOptional: d.isOptional || !f.AlwaysSet}, nil
}

func (c *converter) splat(expr *hclsyntax.SplatExpr, in env) (node, error) {
	source, err := c.eval(expr.Source, in)
	if err != nil {
		return nil, err
	}
	each := func(item node) (node, error) { return c.eval(expr.Each, in.with(splatItem, item)) }
	if s, ok := source.(*setting); ok && s.byDefault == nil {
		return each(s)
	}
	if d, ok := source.(dynamic); ok && d.shape.kind != objectKind {
		return c.splatDynamic(d, each)
	}
	list, ok := source.(tuple)
	if !ok && !isNull(source) {
		list.elements = []node{source}
	}
	var result tuple
	for _, element := range list.elements {
		value, err := each(element)
		if err != nil {
			return nil, err
		}
		result.elements = append(result.elements, value)
	}
	return result, nil
}

func (c *converter) splatDynamic(d dynamic, each func(node) (node, error)) (node, error) {
	if d.shape.kind != listKind || d.isResource || d.isOptional {
		return nil, fmt.Errorf("it takes [*] of a %s that may be null", d.shape)
	}
	if err := c.refuseIn("[*]", "go", "java", "yaml"); err != nil {
		return nil, err
	}
	item, err := each(dynamic{code: d.code + "[*]", shape: *d.shape.elem})
	result, ok := item.(dynamic)
	if err != nil || !ok {
		return nil, errors.Join(err, errNotConstant)
	}
	result.shape = shape{kind: listKind, elem: new(result.shape)}
	return result, nil
}
