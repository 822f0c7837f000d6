package convert

import (
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// folded are the functions that Terraform takes from cty, or that differ only in what they refuse. They are evaluated here.
var folded = map[string]function.Function{
	"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "chomp": stdlib.ChompFunc, "chunklist": stdlib.ChunklistFunc,
	"coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc,
	"csvdecode": stdlib.CSVDecodeFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc,
	"floor": stdlib.FloorFunc, "format": stdlib.FormatFunc, "formatdate": stdlib.FormatDateFunc, "formatlist": stdlib.FormatListFunc,
	"join": stdlib.JoinFunc, "jsondecode": stdlib.JSONDecodeFunc, "keys": stdlib.KeysFunc, "lookup": stdlib.LookupFunc,
	"lower": stdlib.LowerFunc, "max": stdlib.MaxFunc, "merge": stdlib.MergeFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc,
	"range": stdlib.RangeFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "reverse": stdlib.ReverseListFunc,
	"setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "split": stdlib.SplitFunc,
	"substr": stdlib.SubstrFunc, "timeadd": stdlib.TimeAddFunc, "title": stdlib.TitleFunc, "trim": stdlib.TrimFunc,
	"trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc,
	"upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
	"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
}

// builtin is a function of PCL's that does what Terraform's does.
type builtin struct {
	name       string
	parameters []shape
	result     shape
}

var (
	aString  = shape{kind: stringKind}
	builtins = map[string]builtin{
		"file":             {"readFile", []shape{aString}, aString},
		"filebase64":       {"filebase64", []shape{aString}, aString},
		"filebase64sha256": {"filebase64sha256", []shape{aString}, aString},
		"base64encode":     {"toBase64", []shape{aString}, aString},
		"base64decode":     {"fromBase64", []shape{aString}, aString},
		"join":             {"join", []shape{aString, listOf(stringKind)}, aString},
		"split":            {"split", []shape{aString, aString}, listOf(stringKind)},
	}
)

func (c *converter) call(expr *hclsyntax.FunctionCallExpr, in env) (node, error) {
	args, err := c.evalAll(expr.Args, in)
	if err != nil {
		return nil, err
	}
	if expr.ExpandFinal {
		_, rest, err := c.entriesOf(args[len(args)-1])
		if err != nil {
			return nil, err
		}
		args = append(args[:len(args)-1], rest...)
	}
	result, err := c.apply(expr.Name, args)
	if err != nil {
		return nil, fmt.Errorf("%s(): %w", expr.Name, err)
	}
	return result, nil
}

func (c *converter) apply(name string, args []node) (node, error) {
	if strings.HasPrefix(name, "provider::") {
		return c.callProvider(name, args)
	}
	if result, err := c.restructure(name, args); result != nil || err != nil {
		return result, err
	}
	err := errors.New("Pulumi has no such function") //nolint:staticcheck // A name.
	if f, ok := foldable(name, args); ok {
		var result node
		if result, err = c.fold(f, args); !errors.Is(err, errNotConstant) {
			return result, err
		}
	}
	if b, ok := builtins[name]; ok && len(args) == len(b.parameters) {
		return c.callBuiltin(b, args)
	}
	return nil, err
}

// hugeWidth would have format allocate without bound.
var hugeWidth = regexp.MustCompile(`%[-+ #.\d]*\d{4}`)

func foldable(name string, args []node) (f function.Function, ok bool) {
	switch {
	case name == "replace" && len(args) == 3:
		pattern, isConstant := stringIn(args[1])
		if len(pattern) > 1 && strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/") {
			args[1] = text(pattern[1 : len(pattern)-1])
			return stdlib.RegexReplaceFunc, true
		}
		return stdlib.ReplaceFunc, isConstant
	case strings.HasPrefix(name, "format") && len(args) > 0:
		if format, isConstant := stringIn(args[0]); !isConstant || hugeWidth.MatchString(format) {
			return f, false
		}
	}
	f, ok = folded[name]
	return f, ok
}

func stringIn(n node) (string, bool) {
	if named, ok := n.(*local); ok {
		n = named.constant
	}
	if value, ok := n.(constant); ok && !value.IsNull() && value.Type() == cty.String {
		return value.AsString(), true
	}
	return "", false
}

// fold calls a function on constants, converting them as HCL does.
func (c *converter) fold(f function.Function, args []node) (_ node, err error) {
	values := make([]cty.Value, len(args))
	for i, arg := range args {
		if values[i], err = c.valueOf(arg, true); err != nil {
			return nil, err
		}
		parameter := f.VarParam()
		if i < len(f.Params()) {
			parameter = &f.Params()[i]
		}
		if parameter == nil {
			return nil, errors.New("too many arguments")
		}
		if values[i], err = ctyconvert.Convert(values[i], parameter.Type); err != nil {
			return nil, err
		}
	}
	result, err := f.Call(values)
	if _, isPanic := errors.AsType[function.PanicError](err); isPanic {
		return nil, errors.New("its arguments do not suit it")
	} else if err != nil {
		return nil, err
	}
	return c.nodeOf(result)
}

// restructure does what needs no constants. It returns nil if it has nothing to do with a call.
func (c *converter) restructure(name string, args []node) (node, error) {
	if len(args) == 0 {
		return nil, nil
	}
	list, isList := args[0].(tuple)
	mapping, isMapping := args[0].(object)
	_, err := c.valueOf(args[0], false)
	isKnown := err == nil
	switch {
	case name == "format":
		return c.format(args)
	case name == "concat":
		return concat(args), nil
	case name == "merge":
		return merge(args), nil
	case name == "element" && len(args) == 2 && isList && len(list.elements) > 0:
		position, err := c.fold(stdlib.ModuloFunc, []node{args[1], constant{cty.NumberIntVal(int64(len(list.elements)))}})
		if err != nil {
			return nil, err
		}
		return c.index(list, position)
	case name == "join" && len(args) == 2:
		return c.join(args[0], args[1])
	case len(args) > 1:
	case name == "jsonencode":
		return jsonText{args[0]}, nil
	case name == "sensitive" || name == "nonsensitive":
		return args[0], nil // Pulumi marks a secret by the schema, and shows one where it is asked to.
	case name == "length" && (isList || isMapping):
		return constant{cty.NumberIntVal(int64(len(list.elements) + len(mapping.keys)))}, nil
	case name == "length" && isKnown:
		return c.fold(stdlib.StrlenFunc, args)
	case name == "one" && isList && len(list.elements) == 1:
		return list.elements[0], nil
	case name == "values" && isMapping:
		_, values, err := c.entriesOf(mapping)
		return tuple{elements: values}, err
	case name == "tostring" && !isKnown:
		return c.newTemplate(args)
	case (name == "tolist" || name == "tomap") && !isKnown:
		return args[0], nil
	case name == "base64decode" && isKnown:
		// Only a valid constant is left to the program.
		if encoded, ok := stringIn(args[0]); ok {
			_, err := base64.StdEncoding.DecodeString(encoded)
			return nil, err
		}
	}
	return nil, nil
}

func concat(args []node) node {
	var all tuple
	for _, arg := range args {
		list, ok := arg.(tuple)
		if !ok || len(all.elements) > maxSteps {
			return nil
		}
		all.elements = append(all.elements, list.elements...)
	}
	return all
}

func merge(args []node) node {
	var all object
	for _, arg := range args {
		mapping, ok := arg.(object)
		if !ok {
			return nil
		}
		for _, key := range mapping.keys {
			all.set(key, mapping.values[key])
		}
	}
	return all
}

func (c *converter) join(separator, of node) (node, error) {
	list, ok := of.(tuple)
	if !ok || len(list.elements) == 0 {
		return nil, nil
	}
	var parts []node
	for _, element := range list.elements {
		parts = append(parts, separator, element)
	}
	return c.newTemplate(parts[1:])
}

var verb = regexp.MustCompile(`%.?`)

// format makes a template of a format that has only %s.
func (c *converter) format(args []node) (node, error) {
	format, ok := stringIn(args[0])
	verbs := verb.FindAllString(format, -1)
	if !ok || len(verbs) != len(args)-1 || slices.ContainsFunc(verbs, func(v string) bool { return v != "%s" }) {
		return nil, nil
	}
	var parts []node
	for i, between := range verb.Split(format, -1) {
		if i > 0 {
			parts = append(parts, args[i])
		}
		parts = append(parts, text(between))
	}
	return c.newTemplate(parts)
}

func (c *converter) callBuiltin(b builtin, args []node) (node, error) {
	result := dynamic{shape: b.result, isPlain: true}
	var codes []string
	for i, arg := range args {
		code, err := c.print(arg, b.parameters[i])
		if err != nil {
			return nil, err
		}
		if c.language == "java" && strings.Contains(code, mark) {
			return nil, c.refuseIn("a function of a string of several lines", "java")
		}
		codes = append(codes, code)
		result.isPlain = result.isPlain && isPlain(arg)
	}
	result.code = b.name + "(" + strings.Join(codes, ", ") + ")"
	return result, nil
}

// callProvider invokes a provider's function. Its parameters are the fields of the entry's object.
func (c *converter) callProvider(name string, args []node) (node, error) {
	e := c.entries[name]
	if e == nil {
		return nil, errors.New("no package here has this function")
	}
	var inputs object
	for i, parameter := range e.Function.Parameters {
		switch {
		case e.Function.Variadic && i == len(e.Function.Parameters)-1:
			inputs.set(parameter, tuple{elements: args})
			args = nil
		case len(args) == 0:
			return nil, errors.New("too few arguments")
		default:
			inputs.set(parameter, args[0])
			args = args[1:]
		}
	}
	if len(args) > 0 {
		return nil, errors.New("too many arguments")
	}
	result, err := c.invoke(e, e.Name, inputs, nil)
	if err != nil {
		return nil, err
	}
	result.shape = shape{kind: objectKind, object: e.Result, entry: e, path: "result:"}
	if e.Function.Boxed {
		return c.property(result, e.Result.Fields[0].Name)
	}
	return result, nil
}
