package convert

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// print returns a node as PCL, for a place of some shape. It makes the conversions that Terraform would.
func (c *converter) print(n node, want shape) (string, error) {
	if err := c.step(); err != nil {
		return "", err
	}
	switch want.kind {
	case oneKind:
		return c.printOne(n, want)
	case assetKind, archiveKind:
		path, err := c.printPlain(n, aString)
		return "file" + model.UpperFirst(string(want.kind)) + "(" + path + ")", err
	default:
	}
	switch n := n.(type) {
	case constant:
		return c.printConstant(n, want)
	case *local:
		return c.printLocal(n, want)
	case tuple:
		return c.printList(n, want)
	case object:
		return c.printObject(n, want)
	case dynamic:
		return c.printDynamic(n, want)
	case choice:
		return c.printChoice(n, want)
	case *setting:
		return c.printSetting(n, want)
	}
	if want.kind != stringKind && !want.takesAnything() {
		if _, err := c.valueOf(n, true); err != nil {
			return "", fmt.Errorf("it needs the type %s, and is given a string with %w", want, err)
		}
		return c.printConstant(n, want)
	}
	if encoded, ok := n.(jsonText); ok {
		value, err := c.print(encoded.value, shape{kind: jsonKind})
		return "toJSON(" + value + ")", err
	}
	return c.printTemplate(n.(template))
}

func (s shape) takesAnything() bool { return s.kind == anyKind || s.kind == jsonKind }

// printPlain prints what must be known as the program starts.
func (c *converter) printPlain(n node, want shape) (string, error) {
	code, err := c.print(n, want)
	if err == nil && !isPlain(n) {
		return "", errNotConstant
	}
	return code, err
}

// isPlain reports whether a node that has been printed holds no Output or promise.
func isPlain(n node) bool {
	var parts []node
	switch n := n.(type) {
	case dynamic:
		return n.isPlain
	case *setting:
		return n.declared.isPlain
	case tuple:
		parts = n.elements
	case template:
		parts = n.parts
	case jsonText:
		parts = []node{n.value}
	case choice:
		parts = []node{n.ifTrue, n.ifFalse}
	case object:
		for _, value := range n.values {
			parts = append(parts, value)
		}
	}
	return !slices.ContainsFunc(parts, func(part node) bool { return !isPlain(part) })
}

func (c *converter) printOne(n node, want shape) (string, error) {
	elem := *want.elem
	elem.isOptional = want.isOptional
	switch n := n.(type) {
	case tuple:
		if len(n.elements) != 1 {
			return "", fmt.Errorf("it takes one element, and has %d", len(n.elements))
		}
		return c.print(n.elements[0], elem)
	case dynamic:
		if n.shape.kind == oneKind {
			n.shape = *n.shape.elem
		}
		return c.print(n, elem)
	}
	return c.print(n, elem)
}

func (c *converter) printConstant(n node, want shape) (string, error) {
	if literal, ok := n.(constant); ok && want.takesAnything() {
		if literal.IsNull() {
			return "null", c.refuseIn("null", "java")
		}
		want = shapeOfType(literal.Type())
	}
	if !want.kind.isPrimitive() {
		return "", fmt.Errorf("it needs the type %s", want)
	}
	types := map[kind]cty.Type{stringKind: cty.String, boolKind: cty.Bool, numberKind: cty.Number, integerKind: cty.Number}
	value, err := c.primitiveOf(n, types[want.kind], false)
	if err != nil {
		return "", err
	}
	if want.kind == stringKind {
		return quote(c.protect(value.AsString(), false)), nil
	}
	if want.kind.isNumber() {
		number, _ := value.AsBigFloat().Float64()
		if want.kind == integerKind && !value.AsBigFloat().IsInt() {
			return "", errors.New("an integer is needed")
		}
		if math.Abs(number) > math.MaxInt32 {
			err = c.refuseIn("an integer above 32 bits", "csharp", "java")
		}
	}
	return string(hclwrite.TokensForValue(value).Bytes()), err
}

func quote(s string) string { return string(hclwrite.TokensForValue(cty.StringVal(s)).Bytes()) }

func (c *converter) printLocal(n *local, want shape) (string, error) {
	if want.kind != stringKind && !want.takesAnything() {
		return c.printConstant(n.constant, want)
	}
	if n.name == "" {
		n.name = c.newName(n.label, "value")
		c.statements = append(c.statements, n.name+" = "+quote(c.protect(n.AsString(), false)))
	}
	return n.name, nil
}

func (c *converter) printSetting(s *setting, want shape) (code string, err error) {
	declared, err := c.settle(s, want)
	if err == nil {
		code, err = c.printDynamic(declared, want)
	}
	if err != nil && s.byDefault != nil {
		return "", c.pin(s)
	}
	return code, err
}

func (c *converter) printTemplate(t template) (string, error) {
	var out strings.Builder
	for _, part := range t.parts {
		if literal, ok := part.(constant); ok {
			quoted := quote(c.protect(literal.AsString(), true))
			out.WriteString(quoted[1 : len(quoted)-1])
			continue
		}
		if strings.HasSuffix(out.String(), "$") {
			return "", errors.New("a dollar sign stands before an interpolation, which PCL cannot spell")
		}
		code, err := c.printInterpolated(part)
		if err != nil {
			return "", err
		}
		out.WriteString("${" + code + "}")
	}
	return `"` + out.String() + `"`, nil
}

// printInterpolated takes a string or an integer as it is. Languages spell other numbers and bools each in their own way.
func (c *converter) printInterpolated(part node) (string, error) {
	want := shape{kind: stringKind, isOptional: true}
	if s, ok := part.(*setting); ok && s.declared.code != "" && s.declared.shape.kind == integerKind {
		part = s.declared
	}
	if d, ok := part.(dynamic); ok && d.shape.kind == integerKind {
		want.kind = integerKind
	}
	return c.print(part, want)
}

func (c *converter) printChoice(n choice, want shape) (string, error) {
	if !want.kind.isPrimitive() {
		return "", fmt.Errorf("a conditional gives a %s", want)
	}
	condition, err := c.printPlain(n.condition, shape{kind: boolKind})
	if err != nil {
		return "", err
	}
	ifTrue, err := c.printPlain(n.ifTrue, want)
	if err != nil {
		return "", err
	}
	ifFalse, err := c.printPlain(n.ifFalse, want)
	return fmt.Sprintf("(%s ? %s : %s)", condition, ifTrue, ifFalse), err
}

func (c *converter) printDynamic(d dynamic, want shape) (string, error) {
	has := d.shape
	if c.language == "java" && d.isOptional {
		// Java has an Optional there, which the generator passes on as it is.
		resource, property, _ := strings.Cut(d.code, ".")
		if !c.resources[resource] || !hclsyntax.ValidIdentifier(property) {
			return "", c.refuseIn("the use of an optional value", "java")
		}
		c.mends[d.code+"()"] = d.code + "().applyValue(value -> value.orElseThrow())"
	}
	switch {
	case want.kind == anyKind && !d.isResource:
	case want.kind == jsonKind && has.kind != oneKind && has.leaf().kind != objectKind:
	case has.kind == oneKind && want.kind == listKind && !d.isOptional:
		d.shape = *has.elem
		return c.printList(tuple{elements: []node{d}}, want)
	case has.kind == integerKind && want.kind == stringKind:
		return c.printTemplate(template{[]node{d, text(nothing)}})
	case has.kind == integerKind && want.kind == numberKind:
		return d.code, c.refuseIn("an integer where a number is needed", "go", "csharp", "java")
	case has.String() != want.String() || has.leaf().kind == objectKind:
		return "", fmt.Errorf("it needs the type %s, and is given an output of the type %s", want, has)
	case d.isOptional && !want.isOptional && c.language == "typescript":
		if has.kind != stringKind {
			return "", c.refuseIn("an optional output for a required input", "typescript")
		}
		return c.printTemplate(template{[]node{d, text(nothing)}})
	}
	return d.code, nil
}

func (c *converter) printList(list tuple, want shape) (_ string, err error) {
	elem := want
	switch {
	case want.kind == listKind:
		elem = *want.elem
	case want.kind == objectKind && want.object.Tuple && len(list.elements) == len(want.object.Fields):
		var fields object
		for i, f := range want.object.Fields {
			fields.set(f.Name, list.elements[i])
		}
		return c.printObject(fields, want)
	case !want.takesAnything():
		return "", fmt.Errorf("it needs the type %s, and is given a list", want)
	}
	codes := make([]string, len(list.elements))
	for i, element := range list.elements {
		if codes[i], err = c.print(element, elem); err != nil {
			return "", err
		}
	}
	if c.language == "java" && elem.leaf().kind.isPrimitive() && !isPlain(list) {
		if elem.kind != stringKind {
			return "", c.refuseIn("a list with an output that is no string", "java")
		}
		return c.printJavaList(list, codes)
	}
	return "[" + strings.Join(codes, ", ") + "]", nil
}

func (c *converter) printObject(o object, want shape) (string, error) {
	elem, keys := want, o.keys
	switch {
	case want.kind == objectKind:
		lines, err := c.printProperties(o, want)
		return braces(lines), err
	case want.kind == mapKind:
		elem = *want.elem
	case want.kind == jsonKind:
		keys = slices.Sorted(slices.Values(keys)) // As jsonencode does.
	case want.kind != anyKind:
		return "", fmt.Errorf("it needs the type %s, and is given an object", want)
	}
	var lines []string
	for _, key := range keys {
		code, err := c.print(o.values[key], elem)
		if err != nil {
			return "", err
		}
		lines = append(lines, quote(key)+" = "+code)
	}
	if elem.leaf().kind.isPrimitive() && !isPlain(o) {
		return braces(lines), c.refuseIn("a map with an output in it", "java")
	}
	return braces(lines), nil
}

// placeholder is what the reader is to fill in.
var placeholder = regexp.MustCompile(`^<[^<>]+>$`)

// printProperties returns a line for each argument. A required one that the example leaves out comes from configuration,
// as does a number for which it has a placeholder.
func (c *converter) printProperties(o object, want shape) (lines []string, err error) {
	var given object
	for _, name := range o.keys {
		f := want.object.Field(name)
		if f == nil || !f.IsProperty() || !f.IsInput() {
			return nil, fmt.Errorf("there is no argument %q", name)
		}
		list, isList := o.values[name].(tuple)
		if !isNull(o.values[name]) && (!isList || len(list.elements) > 0 || f.IsList() || !f.Type.IsSequence()) {
			given.set(name, o.values[name])
		}
	}
	for _, f := range want.object.Fields {
		if f.Demanded && f.IsProperty() && given.values[f.Name] == nil {
			given.set(f.Name, c.settingAt(requiredPrefix+want.path+f.Name))
		}
	}
	for _, name := range given.keys {
		f := want.object.Field(name)
		c.use(want.entry, want.path+name)
		value, place := given.values[name], want.field(f)
		if literal, ok := stringIn(value); ok && (place.kind.isNumber() || place.kind == boolKind) && placeholder.MatchString(literal) {
			value = c.settingAt(requiredPrefix + want.path + name)
		}
		code, err := c.print(value, place)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if !hclsyntax.ValidIdentifier(f.Pulumi) {
			return nil, fmt.Errorf("PCL cannot spell the property %q", f.Pulumi)
		}
		lines = append(lines, f.Pulumi+" = "+code)
	}
	return lines, nil
}

func braces(lines []string) string {
	if len(lines) == 0 {
		return "{}"
	}
	return "{\n" + strings.Join(lines, "\n") + "\n}"
}
