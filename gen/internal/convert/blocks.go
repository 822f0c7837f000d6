package convert

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// entryOf returns nil for a block that is no object of a package here. The block may be nil.
func (c *converter) entryOf(block *hclsyntax.Block) *model.Entry {
	if block == nil || labelCounts[block.Type] != 2 {
		return nil
	}
	return c.entries[block.Type+"."+block.Labels[0]]
}

// declaredObject converts a resource, a data source, an ephemeral resource, an action or a module.
func (c *converter) declaredObject(address string, block *hclsyntax.Block) (node, error) {
	e := c.entryOf(block)
	if e == nil {
		if provider, _, _ := strings.Cut(block.Labels[0], "_"); block.Type != "module" && provider == c.own.Provider {
			return nil, fmt.Errorf("the package has no %s", strings.TrimSuffix(shown(address), "."+block.Labels[1]))
		}
		c.omitted[shown(address)] = true
		return c.settingAt(address), nil
	}
	n, err := c.instances(e, block)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shown(address), err)
	}
	return n, nil
}

func (c *converter) instances(e *model.Entry, block *hclsyntax.Block) (node, error) {
	count, forEach := block.Body.Attributes["count"], block.Body.Attributes["for_each"]
	if count == nil && forEach == nil {
		return c.instance(e, block, block.Labels[1], nil, "")
	}
	over, err := c.eval(cmp.Or(count, forEach).Expr, nil)
	switch {
	case err != nil:
		return nil, err
	case !c.unroll && e.Kind == model.Resource:
		return c.loop(e, block, over, count != nil)
	case count != nil:
		return c.unrollCount(e, block, over)
	}
	keys, values, err := c.entriesOf(over)
	if err != nil {
		return nil, err
	}
	if list, ok := over.(tuple); ok && !list.isSet {
		return nil, errors.New("for_each takes a map or a set, and is given a list")
	}
	if len(keys) > maxInstances {
		return nil, errTooMany
	}
	var all object
	for i := range keys {
		key, err := c.primitiveOf(keys[i], cty.String, true)
		if err != nil {
			return nil, err
		}
		one, err := c.instance(e, block, block.Labels[1]+" "+key.AsString(), env{"each": pair(keys[i], values[i])}, "")
		if err != nil {
			return nil, err
		}
		all.set(key.AsString(), one)
	}
	return all, nil
}

var errTooMany = fmt.Errorf("it has more than %d instances, too many to write out", maxInstances)

func counter(index node) env {
	return env{"count": object{keys: []string{"index"}, values: map[string]node{"index": index}}}
}

func (c *converter) unrollCount(e *model.Entry, block *hclsyntax.Block, over node) (node, error) {
	value, err := c.primitiveOf(over, cty.Number, true)
	if err != nil {
		return nil, fmt.Errorf("count: %w", err)
	}
	count, _ := value.AsBigFloat().Int64()
	if count > maxInstances {
		return nil, errTooMany
	}
	var all tuple
	for i := range count {
		one, err := c.instance(e, block, fmt.Sprint(block.Labels[1], " ", i), counter(constant{cty.NumberIntVal(i)}), "")
		if err != nil {
			return nil, err
		}
		all.elements = append(all.elements, one)
	}
	return all, nil
}

// loop keeps a loop over a number, or over strings. Only the instances of the first can be referred to.
func (c *converter) loop(e *model.Entry, block *hclsyntax.Block, over node, isCount bool) (node, error) {
	value := dynamic{code: "range.value", shape: aString, isPlain: true}
	want, in := listOf(stringKind), env{"each": pair(value, value)}
	list, isList := over.(tuple)
	s, isSetting := over.(*setting)
	switch {
	case isCount:
		value.shape = shape{kind: integerKind}
		want, in = value.shape, counter(value)
	case isList && list.isSet, isSetting && s.stated.kind == listKind:
	default:
		want.kind = mapKind
		in = env{"each": pair(dynamic{code: "range.key", shape: aString, isPlain: true}, value)}
	}
	if !isCount && (!isSetting || want.kind == mapKind) {
		if err := c.refuseIn("a loop over this collection", "python", "csharp"); err != nil {
			return nil, err
		}
	}
	code, err := c.printPlain(over, want)
	if err != nil {
		return nil, err
	}
	one, err := c.instance(e, block, block.Labels[1], in, code)
	if err != nil || !isCount {
		return object{}, err
	}
	return dynamic{code: one.code, shape: shape{kind: listKind, elem: &one.shape}, isResource: true}, nil
}

var metaArguments = []string{"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"}

// instance declares one object. over is what it loops over, if anything.
func (c *converter) instance(e *model.Entry, block *hclsyntax.Block, label string, in env, over string) (dynamic, error) {
	body, meta := block.Body, metaArguments
	if f := e.Object.Field("timeouts"); e.Kind == model.Resource && (f == nil || !f.IsProperty()) {
		meta = append(slices.Clone(meta), "timeouts")
	}
	if i := slices.IndexFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "config" }); i >= 0 && e.Kind == model.Action {
		body = body.Blocks[i].Body
	}
	inputs, err := c.arguments(body, e.Object, in, meta)
	if err != nil {
		return dynamic{}, err
	}
	options, err := c.options(e, block.Body, in, meta)
	if err != nil {
		return dynamic{}, err
	}
	if over != "" {
		options = append(options, "range = "+over)
	}
	switch e.Kind {
	case model.Resource:
		return c.register(e, string(e.Token), label, inputs, options)
	case model.Action:
		return c.register(e, e.Function.ResourceToken, label, inputs, options)
	default:
		return c.invoke(e, label, inputs, options)
	}
}

func rootOf(e *model.Entry) shape { return shape{kind: objectKind, object: e.Object, entry: e} }

func (c *converter) register(e *model.Entry, token, label string, inputs object, options []string) (dynamic, error) {
	c.use(e, "")
	lines, err := c.printProperties(inputs, rootOf(e))
	if err != nil {
		return dynamic{}, err
	}
	if options != nil {
		lines = append(lines, "options "+braces(options))
	}
	name := c.newName(label, e.Token.Name())
	c.resources[name] = true
	c.statements = append(c.statements, fmt.Sprintf("resource %q %q %s", name, token, braces(lines)))
	return dynamic{code: name, shape: rootOf(e), isResource: true}, nil
}

func (c *converter) invoke(e *model.Entry, label string, inputs object, options []string) (dynamic, error) {
	c.use(e, "")
	lines, err := c.printProperties(inputs, rootOf(e))
	if err != nil {
		return dynamic{}, err
	}
	args := []string{quote(string(e.Token)), braces(lines)}
	if options != nil {
		args = append(args, braces(options))
	}
	name := c.newName(label, strings.TrimPrefix(e.Token.Name(), "get"))
	c.statements = append(c.statements, name+" = invoke("+strings.Join(args, ", ")+")")
	return dynamic{code: name, shape: rootOf(e)}, nil
}

// provider makes an explicit provider of a block that says anything. It returns null for any other.
func (c *converter) provider(block *hclsyntax.Block) (node, error) {
	none := constant{cty.NullVal(cty.DynamicPseudoType)}
	p := c.packages[block.Labels[0]]
	if p == nil {
		return none, nil
	}
	alias, err := c.constantString(block.Body.Attributes["alias"])
	if err != nil {
		return nil, err
	}
	inputs, err := c.arguments(block.Body, p.Config.Object, nil, []string{"alias", "version"})
	if err == nil && len(inputs.keys) == 0 && alias == "" {
		return none, nil
	}
	var result dynamic
	if err == nil {
		result, err = c.register(p.Config, "pulumi:providers:"+p.Settings.Name, cmp.Or(alias, p.Settings.Name), inputs, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("provider %s: %w", p.Provider, err)
	}
	return result, nil
}

// arguments returns a body as the object that its attributes and blocks make, less those that are passed over.
func (c *converter) arguments(body *hclsyntax.Body, of *model.Object, in env, passed []string) (object, error) {
	var all object
	start := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if slices.Contains(passed, name) {
			continue
		}
		value, err := c.eval(body.Attributes[name].Expr, in)
		if err != nil {
			return all, fmt.Errorf("%s: %w", name, err)
		}
		all.set(name, value)
		start[name] = body.Attributes[name].SrcRange.Start.Byte
	}
	for _, block := range body.Blocks {
		name := block.Type
		if name == "dynamic" && len(block.Labels) == 1 {
			name = block.Labels[0]
		}
		if slices.Contains(passed, name) {
			continue
		}
		f := of.Field(name)
		if f == nil || f.Type.Leaf().Object == nil || body.Attributes[name] != nil {
			return all, fmt.Errorf("there is no block %q", name)
		}
		if err := c.addBlock(&all, block, f, in); err != nil {
			return all, fmt.Errorf("%s: %w", name, err)
		}
		start[name] = cmp.Or(start[name], block.TypeRange.Start.Byte)
	}
	slices.SortFunc(all.keys, func(a, b string) int { return start[a] - start[b] })
	return all, nil
}

func (c *converter) addBlock(to *object, block *hclsyntax.Block, f *model.Field, in env) (err error) {
	envs := []env{in}
	if block.Type == "dynamic" {
		if block, envs, err = c.expand(block, in); err != nil {
			return err
		}
	}
	for _, in := range envs {
		value, err := c.arguments(block.Body, f.Type.Leaf().Object, in, nil)
		earlier := to.values[f.Name]
		switch {
		case err != nil:
			return err
		case f.Type.IsSequence() && len(block.Labels) == 0:
			list, _ := earlier.(tuple)
			to.set(f.Name, tuple{elements: append(list.elements, value)})
		case f.Type.Elem != nil && !f.Type.IsSequence() && len(block.Labels) == 1:
			mapping, _ := earlier.(object)
			mapping.set(block.Labels[0], value)
			to.set(f.Name, mapping)
		case earlier == nil && len(block.Labels) == 0:
			to.set(f.Name, value)
		default:
			return errors.New("the block is repeated or labelled, which it may not be")
		}
	}
	return nil
}

// expand returns the content of a dynamic block, and what is bound in each of its instances.
func (c *converter) expand(block *hclsyntax.Block, in env) (content *hclsyntax.Block, envs []env, err error) {
	forEach := block.Body.Attributes["for_each"]
	if forEach == nil || len(block.Body.Blocks) != 1 {
		return nil, nil, errors.New("a dynamic block needs for_each and content")
	}
	iterator := block.Labels[0]
	if attribute := block.Body.Attributes["iterator"]; attribute != nil {
		iterator = hcl.ExprAsKeyword(attribute.Expr)
	}
	over, err := c.eval(forEach.Expr, in)
	if err != nil {
		return nil, nil, err
	}
	keys, values, err := c.entriesOf(over)
	for i := range keys {
		envs = append(envs, in.with(iterator, pair(keys[i], values[i])))
	}
	return block.Body.Blocks[0], envs, err
}

func (c *converter) export(block *hclsyntax.Block) error {
	attribute := block.Body.Attributes["value"]
	if attribute == nil {
		return fmt.Errorf("output %q has no value", block.Labels[0])
	}
	value, err := c.eval(attribute.Expr, nil)
	var code string
	if err == nil {
		code, err = c.print(value, shape{kind: anyKind})
	}
	if err != nil {
		return fmt.Errorf("output %q: %w", block.Labels[0], err)
	}
	c.statements = append(c.statements, fmt.Sprintf("output %q %s", c.newName(block.Labels[0], "output"), braces([]string{"value = " + code})))
	return nil
}
