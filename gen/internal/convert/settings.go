package convert

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"
)

// A setting is a value from the stack's configuration: a variable, or what the example uses and does not declare.
// It takes its type from the first place that uses it.
type setting struct {
	address, description string
	// byDefault is nil if there is none.
	byDefault node
	// stated is the type that the variable has, if a setting can have it.
	stated   shape
	isSecret bool
	// declared has no code until the setting is used.
	declared dynamic
}

// requiredPrefix starts the address of a setting that stands in for an argument.
const requiredPrefix = "required."

func (c *converter) settingAt(address string) *setting {
	if c.settings[address] == nil {
		c.settings[address] = &setting{address: address}
	}
	return c.settings[address]
}

// pin has the next attempt use the setting's default.
func (c *converter) pin(s *setting) error {
	c.pinned[s.address] = true
	return errPinned
}

func (c *converter) variable(address string, block *hclsyntax.Block) (_ node, err error) {
	s := c.settingAt(address)
	attributes := block.Body.Attributes
	if s.description, err = c.constantString(attributes["description"]); err != nil {
		return nil, err
	}
	sensitive, err := c.constantString(attributes["sensitive"])
	if err != nil {
		return nil, err
	}
	s.isSecret = sensitive == "true"
	t, defaults := cty.DynamicPseudoType, (*typeexpr.Defaults)(nil)
	if attribute := attributes["type"]; attribute != nil {
		// Old examples have a type in quotes, or a bare `list`. The value then shows it.
		if stated, given, diagnostics := typeexpr.TypeConstraintWithDefaults(attribute.Expr); !diagnostics.HasErrors() {
			t, defaults = stated, given
		}
	}
	s.stated = shapeOfType(t)
	if attributes["default"] == nil {
		return s, nil
	}
	value, err := c.defaultOf(attributes["default"].Expr, t, defaults)
	if err != nil {
		return nil, fmt.Errorf("the default of %s: %w", address, err)
	}
	if s.byDefault, err = c.nodeOf(value); err != nil {
		return nil, err
	}
	s.stated = shapeOfType(value.Type())
	if c.pinned[address] || value.IsNull() || !s.stated.kind.isPrimitive() || s.isSecret {
		return s.byDefault, nil
	}
	return s, nil
}

func (c *converter) defaultOf(expr hcl.Expression, t cty.Type, defaults *typeexpr.Defaults) (cty.Value, error) {
	n, err := c.eval(expr, nil)
	if err != nil {
		return cty.NilVal, err
	}
	value, err := c.valueOf(n, false)
	if err != nil {
		return value, err
	}
	if defaults != nil {
		value = defaults.Apply(value)
	}
	return ctyconvert.Convert(value, t)
}

func shapeOfType(t cty.Type) shape {
	switch {
	case t == cty.String:
		return shape{kind: stringKind}
	case t == cty.Number:
		return shape{kind: numberKind}
	case t == cty.Bool:
		return shape{kind: boolKind}
	case t.IsListType() || t.IsSetType():
		return shape{kind: listKind, elem: new(shapeOfType(t.ElementType()))}
	case t.IsMapType():
		return shape{kind: mapKind, elem: new(shapeOfType(t.ElementType()))}
	}
	return shape{}
}

var configTypes = map[string]string{
	"string": "string", "number": "number", "integer": "int", "boolean": "bool",
	"list of string": "list(string)", "map of string": "map(string)",
}

// settle declares a setting, unless that is done, with the type of the place that wants it.
func (c *converter) settle(s *setting, want shape) (dynamic, error) {
	if s.declared.code != "" {
		return s.declared, nil
	}
	if want.kind == anyKind || want.kind == jsonKind {
		want = cmp.Or(s.stated, shape{kind: stringKind})
	}
	typeName := configTypes[want.String()]
	if typeName == "" {
		if strings.HasPrefix(s.address, requiredPrefix) {
			return dynamic{}, errors.New("it is required, and the example leaves it out")
		}
		return dynamic{}, fmt.Errorf("%s has no value here, and configuration cannot give the type %s", shown(s.address), want)
	}
	if want.elem != nil {
		if err := c.refuseIn("configuration that is a collection", "java"); err != nil {
			return dynamic{}, err
		}
	}
	var body []string
	if s.description != "" {
		body = append(body, "description = "+quote(strings.Join(strings.Fields(s.description), " ")))
	}
	if s.byDefault != nil {
		value, err := c.print(s.byDefault, want)
		if err != nil {
			return dynamic{}, err
		}
		body = append(body, "default = "+value)
	}
	// Generators read a secret as an Output only if it is a required string.
	isSecret := (s.isSecret || want.isSecret) && s.byDefault == nil && want.kind == stringKind
	if isSecret {
		body = append(body, "secret = true")
	}
	name := c.newName(c.settingLabel(s.address), "setting")
	if s.byDefault != nil && c.language == "typescript" {
		c.mends[quote(name)+") || "] = quote(name) + ") ?? " // Or else a setting of false, 0 or "" would be lost.
	}
	c.config = append(c.config, fmt.Sprintf("config %q %q %s", name, typeName, braces(body)))
	s.declared = dynamic{code: name, shape: shape{kind: want.kind, elem: want.elem}, isPlain: !isSecret}
	return s.declared, nil
}

// settingLabel drops the first words of an address, which say least.
func (c *converter) settingLabel(address string) string {
	root, rest, _ := strings.Cut(address, ".")
	if _, short, found := strings.Cut(rest, "_"); found && labelCounts[root] == 2 {
		return short
	}
	return rest
}

// local gives a name only to a constant string. Generators give other values types that inputs do not take.
func (c *converter) local(address string, expr hcl.Expression) (node, error) {
	n, err := c.eval(expr, nil)
	if value, ok := n.(constant); ok && value.Type() == cty.String && !value.IsNull() {
		return &local{constant: value, label: strings.TrimPrefix(address, "local.")}, err
	}
	return n, err
}

// constantString returns the value of an argument that may be absent.
func (c *converter) constantString(attribute *hclsyntax.Attribute) (string, error) {
	if attribute == nil {
		return "", nil
	}
	value, err := c.evalPrimitive(attribute.Expr, nil, cty.String)
	if err != nil {
		return "", fmt.Errorf("%s: %w", attribute.Name, err)
	}
	return value.AsString(), nil
}
