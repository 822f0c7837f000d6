package goexample

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

var primitives = map[schema.Type]string{
	schema.StringType: "String", schema.IntType: "Int", schema.NumberType: "Float64", schema.BoolType: "Bool",
}

// inputName returns the name to which the SDK adds Args, Array or Map.
func (p *printer) inputName(t schema.Type) string {
	switch t := bare(t).(type) {
	case *schema.ArrayType:
		return p.inputName(t.ElementType) + "Array"
	case *schema.MapType:
		return p.inputName(t.ElementType) + "Map"
	case *schema.ObjectType:
		return p.typeName(t.Token, t)
	case *schema.EnumType:
		return p.typeName(t.Token, t)
	default:
		return "pulumi." + primitives[t]
	}
}

func (p *printer) fields(all []item, properties []*schema.Property) string {
	var lines []string
	for _, it := range all {
		lines = append(lines, p.fieldName(it.key)+": "+p.input(it.expr, property(properties, it.key).Type))
	}
	return composite(lines)
}

// input returns an expression as the Input of a type.
func (p *printer) input(expr hclsyntax.Expression, want schema.Type) string {
	list, isList := expr.(*hclsyntax.TupleConsExpr)
	_, isObject := expr.(*hclsyntax.ObjectConsExpr)
	if !isList && !isObject {
		return p.asInput(p.value(expr), want)
	}
	var elements []string
	switch t := bare(want).(type) {
	case *schema.ObjectType:
		return "&" + p.inputName(t) + "Args" + p.fields(items(expr), t.Properties)
	case *schema.ArrayType:
		for _, element := range list.Exprs {
			elements = append(elements, p.input(element, t.ElementType))
		}
	case *schema.MapType:
		for _, it := range items(expr) {
			elements = append(elements, strconv.Quote(it.key)+": "+p.input(it.expr, t.ElementType))
		}
	default:
		return "pulumi.Any(" + p.untyped(expr) + ")"
	}
	return p.inputName(want) + composite(elements)
}

func (p *printer) asInput(v value, want schema.Type) string {
	_, isOptional := want.(*schema.OptionalType)
	want = bare(want)
	switch {
	case v.isOutput && want == schema.AnyType:
		return v.code
	case v.isOutput:
		if p.inputName(v.t) != p.inputName(want) {
			p.fail("Go takes no %s for a %s", v.t, want)
		}
		if isOptional {
			return v.code
		}
		return v.required()
	case want == schema.AssetType || want == schema.ArchiveType:
		return v.code
	case want == schema.AnyType && primitives[v.t] != "":
		return p.inputName(v.t) + "(" + v.code + ")"
	case want == schema.AnyType:
		return "pulumi.Any(" + v.code + ")"
	}
	name := p.inputName(want)
	if primitives[v.t] == "" {
		name = strings.Replace(name, "pulumi.", "pulumi.To", 1)
	}
	return name + "(" + v.code + ")"
}

// untyped returns a value for pulumi.Any or pulumi.JSONMarshal, both of which await the outputs in it.
func (p *printer) untyped(expr hclsyntax.Expression) string {
	var elements []string
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range expr.Exprs {
			elements = append(elements, p.untyped(element))
		}
		return "[]any" + composite(elements)
	case *hclsyntax.ObjectConsExpr:
		for _, it := range items(expr) {
			elements = append(elements, strconv.Quote(it.key)+": "+p.untyped(it.expr))
		}
		return "map[string]any" + composite(elements)
	}
	return p.value(expr).code
}
