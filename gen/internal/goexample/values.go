package goexample

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/zclconf/go-cty/cty"
)

// value is a Go expression.
type value struct {
	code string
	t    schema.Type
	// isPointer says that it is an output of a pointer.
	isOutput, isPointer bool
}

// required returns a primitive that is no pointer.
func (v value) required() string {
	if v.isPointer {
		return v.code + ".Elem()"
	}
	return v.code
}

func (p *printer) value(expr hcl.Expression) value {
	if literal, diagnostics := expr.Value(nil); !diagnostics.HasErrors() && (literal.IsNull() || literal.Type().IsPrimitiveType()) {
		return constant(literal)
	}
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		p.read[expr.Traversal.RootName()] = true
		return p.traverse(p.variables[expr.Traversal.RootName()], expr.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return p.traverse(p.value(expr.Source), expr.Traversal)
	case *hclsyntax.IndexExpr:
		return p.index(p.value(expr.Collection), p.value(expr.Key).code)
	case *hclsyntax.TemplateWrapExpr:
		return p.template([]hclsyntax.Expression{expr.Wrapped})
	case *hclsyntax.TemplateExpr:
		return p.template(expr.Parts)
	case *hclsyntax.FunctionCallExpr:
		return p.call(expr.Name, expr.Args)
	}
	p.fail("an expression of this kind is not printed in Go")
	return value{t: schema.AnyType}
}

func constant(literal cty.Value) value {
	switch {
	case literal.IsNull():
		return value{code: "nil", t: schema.AnyType}
	case literal.Type() == cty.String:
		return value{code: quote(literal.AsString()), t: schema.StringType}
	case literal.Type() == cty.Bool:
		return value{code: strconv.FormatBool(literal.True()), t: schema.BoolType}
	}
	return value{code: literal.AsBigFloat().Text('f', -1), t: schema.NumberType}
}

// quote keeps the lines of a long text.
func quote(text string) string {
	if strings.Contains(strings.TrimSpace(text), "\n") && strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func (p *printer) traverse(v value, traversal hcl.Traversal) value {
	for _, step := range traversal {
		if attribute, ok := step.(hcl.TraverseAttr); ok {
			v = p.attribute(v, attribute.Name)
		} else {
			v = p.index(v, constant(step.(hcl.TraverseIndex).Key).code)
		}
	}
	return v
}

func (p *printer) attribute(of value, name string) value {
	var found *schema.Property
	code := of.code + "." + p.fieldName(name)
	switch t := of.t.(type) {
	case *schema.ResourceType:
		if name == "id" {
			return value{code: of.code + ".ID()", t: schema.StringType, isOutput: true}
		}
		found = property(t.Resource.Properties, name)
	case *schema.ObjectType:
		found = property(t.Properties, name)
		code += "()"
	}
	if found == nil {
		p.fail("the Go SDK has no property %s here", name)
		return of
	}
	v := value{code: code, t: bare(found.Type), isOutput: true}
	switch v.t.(type) {
	case *schema.ObjectType, *schema.EnumType:
		v.isPointer = of.isPointer || !found.IsRequired()
	default:
		v.isPointer = primitives[v.t] != "" && (of.isPointer || !found.IsRequired())
	}
	return v
}

func (p *printer) index(of value, key string) value {
	v := value{isOutput: of.isOutput}
	switch t := of.t.(type) {
	case *schema.ArrayType:
		v.t = bare(t.ElementType)
		v.code = of.code + ".Index(pulumi.Int(" + key + "))"
	case *schema.MapType:
		v.t = bare(t.ElementType)
		v.code = of.code + ".MapIndex(pulumi.String(" + key + "))"
	default:
		p.fail("Go cannot index a %s", of.t)
	}
	if !of.isOutput {
		v.code = of.code + "[" + key + "]"
	}
	return v
}

func (p *printer) template(parts []hclsyntax.Expression) value {
	result := value{t: schema.StringType}
	format, args := "", ""
	for _, part := range parts {
		if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok {
			format += strings.ReplaceAll(literal.Val.AsString(), "%", "%%")
			continue
		}
		v := p.value(part)
		format += "%v"
		args += ", " + v.required()
		result.isOutput = result.isOutput || v.isOutput
	}
	function := "pulumi.Sprintf"
	if !result.isOutput {
		function = p.library("fmt", "Sprintf")
	}
	result.code = function + "(" + quote(format) + args + ")"
	return result
}

var stringList = &schema.ArrayType{ElementType: schema.StringType}

func (p *printer) call(name string, args []hclsyntax.Expression) value {
	plain := func(code string) value { return value{code: code, t: schema.StringType} }
	switch name {
	case "stack":
		return plain("ctx.Stack()")
	case "toJSON":
		return value{code: "pulumi.JSONMarshal(" + p.untyped(args[0]) + ")", t: schema.StringType, isOutput: true}
	case "fileAsset", "fileArchive":
		return plain("pulumi.New" + title(name) + "(" + p.plain(args[0]) + ")")
	case "readFile":
		return plain("string(" + p.readFile(args[0]) + ")")
	case "filebase64":
		return plain(p.base64(p.readFile(args[0])))
	case "filebase64sha256":
		return plain(p.base64("new(" + p.library("crypto/sha256", "Sum256") + "(" + p.readFile(args[0]) + "))[:]"))
	case "fromBase64":
		decode := p.library("encoding/base64", "StdEncoding.DecodeString")
		return plain("string(" + p.temporary("decoded", decode+"("+p.plain(args[0])+")") + ")")
	case "toBase64":
		return p.apply(p.value(args[0]), schema.StringType, func(text string) string { return p.base64("[]byte(" + text + ")") })
	case "split":
		return p.apply(p.value(args[1]), stringList, func(text string) string {
			return p.library("strings", "Split") + "(" + text + ", " + p.plain(args[0]) + ")"
		})
	case "join":
		return p.apply(p.value(args[1]), schema.StringType, func(list string) string {
			return p.library("strings", "Join") + "(" + list + ", " + p.plain(args[0]) + ")"
		})
	}
	p.fail("the function %s is not printed in Go", name)
	return plain("")
}

func (p *printer) plain(expr hclsyntax.Expression) string {
	v := p.value(expr)
	if v.isOutput {
		p.fail("it passes an output where Go needs a plain value")
	}
	return v.code
}

func (p *printer) readFile(path hclsyntax.Expression) string {
	return p.temporary("file", p.library("os", "ReadFile")+"("+p.plain(path)+")")
}

func (p *printer) base64(bytes string) string {
	return p.library("encoding/base64", "StdEncoding.EncodeToString") + "(" + bytes + ")"
}

// apply calls a function of a string or a list of them, whether or not that is an output.
func (p *printer) apply(v value, result schema.Type, call func(code string) string) value {
	if !v.isOutput {
		return value{code: call(v.code), t: result}
	}
	if strings.HasSuffix(v.code, ".ID()") {
		v.code += ".ToStringOutput()"
	}
	goTypes := map[bool]string{true: "string", false: "[]string"}
	code := v.required() + ".ApplyT(func(value " + goTypes[v.t == schema.StringType] + ") " + goTypes[result == schema.StringType] +
		" {\nreturn " + call("value") + "\n}).(" + p.inputName(result) + "Output)"
	return value{code: code, t: result, isOutput: true}
}
