// Package goexample prints an example in Go. It takes the PCL that package convert writes, with loops written out.
//
// Pulumi's own generator is not used, because a fifth of what it makes of real examples does not compile: it passes
// optional outputs and plain strings where the SDK takes neither, and misnames Lookup functions.
package goexample

import (
	"fmt"
	"go/format"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

const pulumiPath = "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// printer writes one program. After the first error it writes nonsense, which nobody reads.
type printer struct {
	sdks SDKs
	// read has the variables that are read, which only a first pass can tell.
	read      map[string]bool
	variables map[string]value
	// imports has paths by package name.
	imports map[string]string
	lines   []string
	hasErr  bool
	err     error
}

// Print returns a whole program.
func (s SDKs) Print(pcl string) (string, error) {
	file, diagnostics := hclsyntax.ParseConfig([]byte(pcl), "main.pp", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return "", diagnostics
	}
	var p *printer
	read := map[string]bool{}
	for range 2 {
		p = &printer{sdks: s, read: read, variables: map[string]value{}, imports: map[string]string{"pulumi": pulumiPath}}
		p.body(file.Body.(*hclsyntax.Body))
		if p.err != nil {
			return "", p.err
		}
	}
	var standard, others string
	for _, name := range slices.Sorted(maps.Keys(p.imports)) {
		line := strconv.Quote(p.imports[name]) + "\n"
		if path.Base(p.imports[name]) != name {
			line = name + " " + line
		}
		if strings.Contains(line, ".") {
			others += line
		} else {
			standard += line
		}
	}
	code, err := format.Source(fmt.Appendf(nil,
		"package main\n\nimport (\n%s\n%s)\n\nfunc main() {\npulumi.Run(func(ctx *pulumi.Context) error {\n%s\nreturn nil\n})\n}\n",
		standard, others, strings.Join(p.lines, "\n")))
	return string(code), err
}

func (p *printer) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *printer) line(format string, args ...any) {
	p.lines = append(p.lines, fmt.Sprintf(format, args...))
}

// qualify imports a package, and returns one of its names.
func (p *printer) qualify(importPath, packageName, name string) string {
	if other := p.imports[packageName]; other != "" && other != importPath {
		p.fail("it uses two packages that are both called %s", packageName)
	}
	p.imports[packageName] = importPath
	return packageName + "." + name
}

func (p *printer) library(importPath, name string) string {
	return p.qualify(importPath, path.Base(importPath), name)
}

func (p *printer) body(body *hclsyntax.Body) {
	var statements []hclsyntax.Node
	for _, attribute := range body.Attributes {
		statements = append(statements, attribute)
	}
	for _, block := range body.Blocks {
		statements = append(statements, block)
	}
	slices.SortFunc(statements, func(a, b hclsyntax.Node) int { return a.Range().Start.Byte - b.Range().Start.Byte })
	for _, statement := range statements {
		if attribute, ok := statement.(*hclsyntax.Attribute); ok {
			p.local(attribute.Name, attribute.Expr)
			continue
		}
		switch block := statement.(*hclsyntax.Block); block.Type {
		case "config":
			p.config(block.Labels[0], block.Labels[1], block.Body.Attributes)
		case "resource":
			p.resource(block.Labels[0], block.Labels[1], block.Body)
		default:
			p.line("ctx.Export(%q, %s)", block.Labels[0], p.input(block.Body.Attributes["value"].Expr, schema.AnyType))
		}
	}
}

// settingTypes has, for each type of PCL's, the schema's, Go's, and the end of the names of the methods that read one.
var settingTypes = map[string]struct {
	t              schema.Type
	goType, method string
}{
	"string": {schema.StringType, "string", ""}, "int": {schema.IntType, "int", "Int"},
	"number": {schema.NumberType, "float64", "Float64"}, "bool": {schema.BoolType, "bool", "Bool"},
	"list(string)": {&schema.ArrayType{ElementType: schema.StringType}, "[]string", "Object"},
	"map(string)":  {&schema.MapType{ElementType: schema.StringType}, "map[string]string", "Object"},
}

func (p *printer) config(name, typeName string, attributes hclsyntax.Attributes) {
	if p.imports["config"] == "" {
		p.line("cfg := %s(ctx, \"\")", p.library(pulumiPath+"/config", "New"))
	}
	if description := attributes["description"]; description != nil {
		p.line("// %s", literalString(description.Expr))
	}
	of := settingTypes[typeName]
	p.variables[name] = value{code: name, t: of.t, isOutput: attributes["secret"] != nil}
	switch byDefault := attributes["default"]; {
	case attributes["secret"] != nil:
		p.line("%s := cfg.RequireSecret(%[1]q)", name)
	case of.method == "Object":
		p.line("var %s %s\ncfg.RequireObject(%[1]q, &%[1]s)", name, of.goType)
	case byDefault == nil:
		p.line("%s := cfg.Require%s(%[1]q)", name, of.method)
	default:
		code := p.value(byDefault.Expr).code
		if of.t == schema.NumberType {
			code = "float64(" + code + ")"
		}
		p.line("%s := %s\nif cfg.Get(%[1]q) != \"\" {\n%[1]s = cfg.Require%[3]s(%[1]q)\n}", name, code, of.method)
	}
}

func (p *printer) local(name string, expr hclsyntax.Expression) {
	var result value
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "invoke" {
		result = p.invoke(call.Args)
	} else {
		result = p.value(expr)
	}
	if p.read[name] {
		p.line("%s := %s", name, result.code)
	} else {
		p.line("_ = %s", result.code)
	}
	result.code = name
	p.variables[name] = result
}

func (p *printer) invoke(args []hclsyntax.Expression) value {
	token := literalString(args[0])
	s := p.sdks.of(token)
	function, _ := s.GetFunction(token)
	if function.ReturnType == nil {
		p.fail("%s returns nothing, and so takes no outputs", token)
		return value{}
	}
	name := p.member(token, s.names.GetFunctionName(function)) + "Output"
	all := []string{"ctx"}
	if function.Inputs != nil {
		all = append(all, name+"Args"+p.fields(items(args[1]), function.Inputs.InputShape.Properties))
	}
	if len(args) > 2 {
		all = append(all, p.options(items(args[2]))...)
	}
	return value{code: name + "(" + strings.Join(all, ", ") + ")", t: function.ReturnType, isOutput: true}
}

func (p *printer) resource(name, token string, body *hclsyntax.Body) {
	s := p.sdks.of(token)
	resource, _ := s.GetResource(token)
	typeName := "Provider"
	if strings.HasPrefix(token, providerPrefix) {
		resource = s.Provider
	} else {
		typeName = s.names.GetResourceName(resource)
	}
	args := []string{"ctx", strconv.Quote(name), "nil"}
	if len(body.Attributes) > 0 {
		args[2] = "&" + p.member(token, typeName+"Args") + p.fields(attributesOf(body), resource.InputProperties)
	}
	for _, options := range body.Blocks {
		args = append(args, p.options(attributesOf(options.Body))...)
	}
	target := "_"
	if p.read[name] {
		target = name
	}
	p.checked(target, p.member(token, "New"+typeName)+"("+strings.Join(args, ", ")+")")
	p.variables[name] = value{code: name, t: &schema.ResourceType{Resource: resource}}
}

// checked calls what may fail.
func (p *printer) checked(target, call string) {
	operator := ":="
	if target == "_" && p.hasErr {
		operator = "="
	}
	p.hasErr = true
	p.line("%s, err %s %s\nif err != nil {\nreturn err\n}", target, operator, call)
}

// temporary returns a new variable with the result of a call that may fail. No name from PCL has an underscore.
func (p *printer) temporary(name, call string) string {
	for base, number := name, 2; p.variables[name].code != ""; number++ {
		name = base + "_" + strconv.Itoa(number)
	}
	p.variables[name] = value{code: name}
	p.checked(name, call)
	return name
}

func (p *printer) options(all []item) (codes []string) {
	for _, option := range all {
		var parts []string
		elements, _ := hcl.ExprList(option.expr) // Only some options are lists.
		switch option.key {
		case "provider":
			codes = append(codes, "pulumi.Provider("+p.value(option.expr).code+")")
		case "protect":
			codes = append(codes, "pulumi.Protect(true)")
		case "dependsOn":
			for _, element := range elements {
				parts = append(parts, p.value(element).code)
			}
			codes = append(codes, "pulumi.DependsOn([]pulumi.Resource{"+strings.Join(parts, ", ")+"})")
		case "ignoreChanges":
			for _, element := range elements {
				parts = append(parts, strconv.Quote(dottedPath(element)))
			}
			codes = append(codes, "pulumi.IgnoreChanges([]string{"+strings.Join(parts, ", ")+"})")
		case "customTimeouts":
			for _, timeout := range items(option.expr) {
				parts = append(parts, title(timeout.key)+": "+p.value(timeout.expr).code)
			}
			codes = append(codes, "pulumi.Timeouts(&pulumi.CustomTimeouts{"+strings.Join(parts, ", ")+"})")
		default:
			p.fail("the option %s is not printed in Go", option.key)
		}
	}
	return codes
}
