package convert

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// options returns the lines of Pulumi's options for the meta-arguments of a body.
func (c *converter) options(e *model.Entry, body *hclsyntax.Body, in env, meta []string) (lines []string, err error) {
	provider, err := c.providerOf(e, body.Attributes["provider"])
	if err != nil {
		return nil, err
	}
	if provider != "" {
		lines = append(lines, "provider = "+provider)
	}
	if attribute := body.Attributes["depends_on"]; attribute != nil {
		dependencies, err := c.eval(attribute.Expr, in)
		if err != nil {
			return nil, fmt.Errorf("depends_on: %w", err)
		}
		resources, err := c.resourcesIn(dependencies)
		if err != nil {
			return nil, fmt.Errorf("depends_on: %w", err)
		}
		if resources != nil {
			lines = append(lines, "dependsOn = ["+strings.Join(resources, ", ")+"]")
		}
	}
	for _, block := range body.Blocks {
		var more []string
		switch {
		case !slices.Contains(meta, block.Type):
		case block.Type == "lifecycle":
			more, err = c.lifecycle(e, block.Body)
		case block.Type == "timeouts":
			more, err = c.timeouts(block.Body)
		default:
			err = fmt.Errorf("a %s block has no equal in Pulumi", block.Type)
		}
		if err != nil {
			return nil, err
		}
		lines = append(lines, more...)
	}
	return lines, nil
}

// providerOf returns the name of an object's explicit provider, if it has one.
func (c *converter) providerOf(e *model.Entry, attribute *hclsyntax.Attribute) (string, error) {
	p := c.owners[e]
	address := "provider." + p.Provider
	if attribute != nil {
		traversal, diagnostics := traversalOf(attribute.Expr)
		if diagnostics.HasErrors() {
			return "", errors.New("provider must be a name")
		}
		if alias, ok := traversal[len(traversal)-1].(hcl.TraverseAttr); ok {
			address += "." + alias.Name
			if c.declared[address] == nil {
				return "", fmt.Errorf("it does not declare %s", address)
			}
		}
	}
	n, err := c.resolve(address)
	explicit, _ := n.(dynamic)
	return explicit.code, err
}

// resourcesIn passes over data sources and what the example leaves out.
func (c *converter) resourcesIn(n node) (names []string, err error) {
	if err := c.step(); err != nil {
		return nil, err
	}
	var parts []node
	switch n := n.(type) {
	case tuple, object:
		if o, ok := n.(object); ok && o.keys == nil && !c.unroll {
			return nil, errNotConstant // It stands for a loop.
		}
		if _, parts, err = c.entriesOf(n); err != nil {
			return nil, err
		}
	case dynamic:
		if n.isResource && n.shape.kind == listKind {
			return nil, errNotConstant
		}
		if n.isResource {
			return []string{n.code}, nil
		}
	case *setting:
	case constant:
		// Old examples have the address in quotes.
		address, _ := stringIn(n)
		traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
		if diagnostics.HasErrors() || traversal.RootName() == "local" || traversal.RootName() == "var" {
			return nil, errors.New("it takes references")
		}
		target, err := c.reference(traversal, nil)
		if err != nil {
			return nil, err
		}
		parts = []node{target}
	default:
		return nil, errors.New("it takes references")
	}
	for _, part := range parts {
		more, err := c.resourcesIn(part)
		if err != nil {
			return nil, err
		}
		names = append(names, more...)
	}
	return names, nil
}

func (c *converter) lifecycle(e *model.Entry, body *hclsyntax.Body) (lines []string, err error) {
	for _, block := range body.Blocks {
		// A condition only checks, so the program does the same without it.
		if block.Type != "precondition" && block.Type != "postcondition" {
			return nil, fmt.Errorf("%s has no equal in Pulumi", block.Type)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		switch attribute := body.Attributes[name]; name {
		case "create_before_destroy": // The package's settings decide the order.
		case "prevent_destroy":
			value, err := c.constantString(attribute)
			if err != nil {
				return nil, err
			}
			if value == "true" {
				lines = append(lines, "protect = true")
			}
		case "ignore_changes":
			paths, err := c.ignoredPaths(e, attribute.Expr)
			if err != nil {
				return nil, fmt.Errorf("ignore_changes: %w", err)
			}
			lines = append(lines, "ignoreChanges = ["+strings.Join(paths, ", ")+"]")
		default:
			return nil, fmt.Errorf("%s has no equal in Pulumi", name)
		}
	}
	return lines, nil
}

func (c *converter) ignoredPaths(e *model.Entry, expr hcl.Expression) (paths []string, err error) {
	exprs, diagnostics := hcl.ExprList(expr)
	if diagnostics.HasErrors() {
		return nil, errors.New("only a list is converted")
	}
	for _, expr := range exprs {
		traversal, diagnostics := traversalOf(expr)
		if diagnostics.HasErrors() {
			return nil, errors.New("it takes attributes")
		}
		traversal = slices.Concat(hcl.Traversal{hcl.TraverseAttr{Name: traversal.RootName()}}, traversal[1:])
		n, err := c.traverse(dynamic{shape: rootOf(e)}, traversal)
		if err != nil {
			return nil, err
		}
		path := strings.TrimPrefix(n.(dynamic).code, ".")
		if strings.Contains(path, "[") {
			return nil, errors.New("a path with an index is not converted")
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// timeouts leaves out that for a read, which Pulumi does not have.
func (c *converter) timeouts(body *hclsyntax.Body) ([]string, error) {
	var lines []string
	for _, name := range []string{"create", "update", "delete"} {
		duration, err := c.constantString(body.Attributes[name])
		if err != nil {
			return nil, err
		}
		if duration != "" {
			lines = append(lines, name+" = "+quote(duration))
		}
	}
	if lines == nil {
		return nil, nil
	}
	return []string{"customTimeouts = " + braces(lines)}, nil
}

// traversalOf also takes one in quotes, as old examples have it.
func traversalOf(expr hcl.Expression) (hcl.Traversal, hcl.Diagnostics) {
	if quoted, ok := expr.(*hclsyntax.TemplateExpr); ok && quoted.IsStringLiteral() {
		literal, _ := quoted.Value(nil)
		return hclsyntax.ParseTraversalAbs([]byte(literal.AsString()), "", hcl.InitialPos)
	}
	return hcl.AbsTraversalForExpr(expr)
}
