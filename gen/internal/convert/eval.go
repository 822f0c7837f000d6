package convert

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// env has the names that loops bind.
type env map[string]node

// splatItem is the name of the element in a splat. No identifier has its form.
const splatItem = "*"

func (e env) with(name string, value node) env {
	next := env{}
	maps.Copy(next, e)
	next[name] = value
	return next
}

func (c *converter) eval(expr hcl.Expression, in env) (node, error) {
	if err := c.step(); err != nil {
		return nil, err
	}
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return c.nodeOf(expr.Val)
	case *hclsyntax.ParenthesesExpr:
		return c.eval(expr.Expression, in)
	case *hclsyntax.TemplateWrapExpr:
		return c.eval(expr.Wrapped, in)
	case *hclsyntax.TemplateExpr:
		parts, err := c.evalAll(expr.Parts, in)
		if err != nil {
			return nil, err
		}
		return c.newTemplate(parts)
	case *hclsyntax.TemplateJoinExpr:
		parts, err := c.eval(expr.Tuple, in)
		if err != nil {
			return nil, err
		}
		return c.newTemplate(parts.(tuple).elements) // The parser puts a for expression here.
	case *hclsyntax.TupleConsExpr:
		elements, err := c.evalAll(expr.Exprs, in)
		return tuple{elements: elements}, err
	case *hclsyntax.ObjectConsExpr:
		return c.evalObject(expr, in)
	case *hclsyntax.ObjectConsKeyExpr:
		if key := hcl.ExprAsKeyword(expr.Wrapped); key != "" && !expr.ForceNonLiteral {
			return text(key), nil
		}
		return c.eval(expr.Wrapped, in)
	case *hclsyntax.ScopeTraversalExpr:
		return c.reference(expr.Traversal, in)
	case *hclsyntax.RelativeTraversalExpr:
		source, err := c.eval(expr.Source, in)
		if err != nil {
			return nil, err
		}
		return c.traverse(source, expr.Traversal)
	case *hclsyntax.IndexExpr:
		both, err := c.evalAll([]hclsyntax.Expression{expr.Collection, expr.Key}, in)
		if err != nil {
			return nil, err
		}
		return c.index(both[0], both[1])
	case *hclsyntax.SplatExpr:
		return c.splat(expr, in)
	case *hclsyntax.AnonSymbolExpr:
		return in[splatItem], nil
	case *hclsyntax.FunctionCallExpr:
		return c.call(expr, in)
	case *hclsyntax.ConditionalExpr:
		return c.conditional(expr, in)
	case *hclsyntax.BinaryOpExpr:
		return c.operate(expr.Op, []hclsyntax.Expression{expr.LHS, expr.RHS}, in)
	case *hclsyntax.UnaryOpExpr:
		return c.operate(expr.Op, []hclsyntax.Expression{expr.Val}, in)
	case *hclsyntax.ForExpr:
		return c.evalFor(expr, in)
	}
	return nil, fmt.Errorf("the expression on line %d is of a kind that is not converted", expr.Range().Start.Line)
}

func (c *converter) evalAll(exprs []hclsyntax.Expression, in env) (nodes []node, err error) {
	nodes = make([]node, len(exprs))
	for i, expr := range exprs {
		if nodes[i], err = c.eval(expr, in); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

// evalPrimitive evaluates what must be a constant.
func (c *converter) evalPrimitive(expr hcl.Expression, in env, t cty.Type) (cty.Value, error) {
	n, err := c.eval(expr, in)
	if err != nil {
		return cty.NilVal, err
	}
	return c.primitiveOf(n, t, true)
}

// newTemplate joins the constants among parts.
func (c *converter) newTemplate(parts []node) (node, error) {
	var flat, joined []node
	for _, part := range parts {
		if inner, ok := part.(template); ok {
			flat = append(flat, inner.parts...)
		} else {
			flat = append(flat, part)
		}
	}
	pending := ""
	for _, part := range flat {
		if err := c.step(); err != nil {
			return nil, err
		}
		if _, ok := part.(constant); !ok {
			joined = append(joined, text(pending), part)
			pending = ""
			continue
		}
		value, err := c.primitiveOf(part, cty.String, false)
		if err != nil {
			return nil, err
		}
		pending += value.AsString()
		if err := checkSize(cty.StringVal(pending)); err != nil {
			return nil, err
		}
	}
	if joined == nil {
		return text(pending), nil
	}
	return template{append(joined, text(pending))}, nil
}

func (c *converter) evalObject(expr *hclsyntax.ObjectConsExpr, in env) (node, error) {
	var result object
	for _, item := range expr.Items {
		key, err := c.evalPrimitive(item.KeyExpr, in, cty.String)
		if err != nil {
			return nil, fmt.Errorf("a key: %w", err)
		}
		value, err := c.eval(item.ValueExpr, in)
		if err != nil {
			return nil, err
		}
		result.set(key.AsString(), value)
	}
	return result, nil
}

func (c *converter) conditional(expr *hclsyntax.ConditionalExpr, in env) (node, error) {
	condition, err := c.eval(expr.Condition, in)
	if err != nil {
		return nil, err
	}
	if _, isSetting := condition.(*setting); isSetting && !c.unroll {
		branches, err := c.evalAll([]hclsyntax.Expression{expr.TrueResult, expr.FalseResult}, in)
		if err != nil {
			return nil, err
		}
		return choice{condition, branches[0], branches[1]}, nil
	}
	holds, err := c.primitiveOf(condition, cty.Bool, true)
	switch {
	case err != nil:
		return nil, fmt.Errorf("a condition: %w", err)
	case holds.True():
		return c.eval(expr.TrueResult, in)
	}
	return c.eval(expr.FalseResult, in)
}

// operators mean the same in every language. Division and comparison do not.
var operators = map[*hclsyntax.Operation]string{hclsyntax.OpAdd: " + ", hclsyntax.OpSubtract: " - ", hclsyntax.OpMultiply: " * "}

func (c *converter) operate(op *hclsyntax.Operation, exprs []hclsyntax.Expression, in env) (node, error) {
	operands, err := c.evalAll(exprs, in)
	if err != nil {
		return nil, err
	}
	result, err := c.fold(op.Impl, operands)
	if !errors.Is(err, errNotConstant) || operators[op] == "" || c.unroll {
		return result, err
	}
	var codes []string
	for _, operand := range operands {
		code, err := c.printPlain(operand, shape{kind: integerKind})
		if err != nil {
			return nil, err
		}
		codes = append(codes, code)
	}
	return dynamic{code: "(" + strings.Join(codes, operators[op]) + ")", shape: shape{kind: integerKind}, isPlain: true}, nil
}

func (c *converter) evalFor(expr *hclsyntax.ForExpr, in env) (node, error) {
	collection, err := c.eval(expr.CollExpr, in)
	if err != nil {
		return nil, err
	}
	keys, values, err := c.entriesOf(collection)
	if err != nil {
		return nil, err
	}
	var list tuple
	var mapping object
	for i := range keys {
		inner := in.with(expr.KeyVar, keys[i]).with(expr.ValVar, values[i])
		if expr.CondExpr != nil {
			if holds, err := c.evalPrimitive(expr.CondExpr, inner, cty.Bool); err != nil {
				return nil, fmt.Errorf("a condition: %w", err)
			} else if holds.False() {
				continue
			}
		}
		value, err := c.eval(expr.ValExpr, inner)
		if err != nil {
			return nil, err
		}
		if expr.KeyExpr == nil {
			list.elements = append(list.elements, value)
			continue
		}
		key, err := c.evalPrimitive(expr.KeyExpr, inner, cty.String)
		if err != nil {
			return nil, fmt.Errorf("a key: %w", err)
		}
		if expr.Group {
			group, _ := mapping.values[key.AsString()].(tuple)
			value = tuple{elements: append(group.elements, value)}
		}
		mapping.set(key.AsString(), value)
	}
	if expr.KeyExpr == nil {
		return list, nil
	}
	return mapping, nil
}
