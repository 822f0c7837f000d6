package goexample

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// An item is an attribute of a body or of an object.
type item struct {
	key  string
	expr hclsyntax.Expression
}

func items(object hcl.Expression) (all []item) {
	for _, it := range object.(*hclsyntax.ObjectConsExpr).Items {
		all = append(all, item{literalString(it.KeyExpr), it.ValueExpr})
	}
	return all
}

func attributesOf(body *hclsyntax.Body) (all []item) {
	for name, attribute := range body.Attributes {
		all = append(all, item{name, attribute.Expr})
	}
	slices.SortFunc(all, func(a, b item) int { return a.expr.Range().Start.Byte - b.expr.Range().Start.Byte })
	return all
}

func literalString(expr hcl.Expression) string {
	literal, _ := expr.Value(nil)
	return literal.AsString()
}

func dottedPath(expr hcl.Expression) string {
	traversal, _ := hcl.RelTraversalForExpr(expr)
	var names []string
	for _, step := range traversal {
		names = append(names, step.(hcl.TraverseAttr).Name)
	}
	return strings.Join(names, ".")
}

func composite(elements []string) string {
	if len(elements) == 0 {
		return "{}"
	}
	return "{\n" + strings.Join(elements, ",\n") + ",\n}"
}

func title(name string) string { return strings.ToUpper(name[:1]) + name[1:] }
