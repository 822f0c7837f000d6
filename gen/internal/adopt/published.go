package adopt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// published is a package's schema.
type published struct {
	spec   *schema.PackageSpec
	config *member
	// members are sorted by token, and leave out deprecated twins.
	members []*member
}

// member is a resource, a function or the provider.
type member struct {
	object
	description, deprecation string
	isResource               bool
	aliases, twins           []string
	// original is the member that this one is a deprecated copy of, with other shapes.
	original *member
}

// object joins the inputs and outputs of a member, or is a nested type.
type object struct {
	token      string
	properties map[string]property
	language   map[string]schema.RawMessage
}

type property struct {
	schema.PropertySpec
	name                               string
	input, output, demanded, alwaysSet bool
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// decode reads a JSON file, which is said to be what.
func decode[T any](file gen.File, what string, into *T) error {
	data, err := text.Decode(file.Name, file.Data, dump.MaxSize)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		return fmt.Errorf("%s:%d: not JSON: %w; the file must hold %s and nothing else", file.Name, text.Line(data, syntax.Offset), err, what)
	} else if err != nil {
		return fmt.Errorf("%s is not %s: %w", file.Name, what, err)
	}
	return nil
}

func readSchema(file gen.File) (*published, error) {
	const what = "a Pulumi package's schema, as `pulumi package get-schema` prints it"
	var spec schema.PackageSpec
	if err := decode(file, what, &spec); err != nil {
		return nil, err
	}
	isToken := func(name string) bool { return strings.Count(name, ":") == 2 }
	if spec.Name == "" || !slices.ContainsFunc(slices.Concat(sortedKeys(spec.Resources), sortedKeys(spec.Functions)), isToken) {
		return nil, fmt.Errorf("%s has no name or no tokens, so it is not %s", file.Name, what)
	}
	p := indexSchema(&spec)
	p.members = slices.DeleteFunc(slices.Clone(p.members), p.joinTwin)
	return p, nil
}

func indexSchema(spec *schema.PackageSpec) *published {
	p := &published{spec: spec}
	provider := cmp.Or(p.spec.Provider, &schema.ResourceSpec{})
	p.config = &member{description: provider.Description, object: join("pulumi:providers:"+p.spec.Name,
		&schema.ObjectTypeSpec{Properties: provider.InputProperties, Required: provider.RequiredInputs}, nil)}
	for token, r := range p.spec.Resources {
		m := &member{isResource: true, description: r.Description, deprecation: r.DeprecationMessage,
			object: join(token, &schema.ObjectTypeSpec{Properties: r.InputProperties, Required: r.RequiredInputs}, &r.ObjectTypeSpec)}
		for _, alias := range r.Aliases {
			if alias.Type != "" {
				m.aliases = append(m.aliases, alias.Type)
			}
		}
		p.members = append(p.members, m)
	}
	for token, f := range p.spec.Functions {
		if f.ReturnType != nil {
			f.Outputs = f.ReturnType.ObjectTypeSpec
		}
		if token != p.config.token+"/terraformConfig" {
			p.members = append(p.members, &member{
				description: f.Description, deprecation: f.DeprecationMessage, object: join(token, f.Inputs, f.Outputs),
			})
		}
	}
	slices.SortFunc(p.members, func(a, b *member) int { return cmp.Compare(a.token, b.token) })
	return p
}

func join(token string, inputs, outputs *schema.ObjectTypeSpec) object {
	o := object{token: token, properties: map[string]property{}}
	for name, spec := range cmp.Or(outputs, &schema.ObjectTypeSpec{}).Properties {
		o.properties[name] = property{PropertySpec: spec, name: name, output: true, alwaysSet: slices.Contains(outputs.Required, name)}
	}
	for name, spec := range cmp.Or(inputs, &schema.ObjectTypeSpec{}).Properties {
		p := o.properties[name]
		spec.Secret = spec.Secret || p.Secret
		p.PropertySpec = spec
		p.name = name
		p.input = true
		p.demanded = slices.Contains(inputs.Required, name)
		o.properties[name] = p
	}
	return o
}

// joinTwin reports whether old is the deprecated copy that a renamed member leaves behind, and tells that member.
func (p *published) joinTwin(old *member) bool {
	if old.deprecation == "" {
		return false
	}
	words := strings.Fields(old.deprecation)
	for _, m := range p.members {
		named := len(words) > 0 &&
			strings.ReplaceAll(m.token, ":", ".") == strings.ReplaceAll(strings.TrimSuffix(words[len(words)-1], "."), ":", ".")
		if m == old || m.isResource != old.isResource || !named && !slices.Contains(m.aliases, old.token) {
			continue
		}
		sameType := func(a, b property) bool { return typeText(a.TypeSpec) == typeText(b.TypeSpec) }
		if maps.EqualFunc(m.properties, old.properties, sameType) {
			m.twins = append(m.twins, old.token)
			return true
		}
		old.original = m
	}
	return false
}

// localType returns the token of the package's own type that t refers to, or nothing.
func localType(t schema.TypeSpec) string {
	token, local := strings.CutPrefix(t.Ref, "#/types/")
	if !local {
		return ""
	}
	if plain, err := url.PathUnescape(token); err == nil {
		return plain
	}
	return token
}

// typeText is equal for equal types.
func typeText(t schema.TypeSpec) string {
	switch {
	case len(t.OneOf) > 0:
		parts := make([]string, len(t.OneOf))
		for i, one := range t.OneOf {
			parts[i] = typeText(one)
		}
		return strings.Join(parts, " or ")
	case t.Ref != "":
		return cmp.Or(localType(t), strings.ToLower(strings.TrimPrefix(t.Ref, "pulumi.json#/")))
	case t.Items != nil:
		return "array of " + typeText(*t.Items)
	case t.Type == "object":
		return "map of " + typeText(*cmp.Or(t.AdditionalProperties, &schema.TypeSpec{Type: "string"}))
	}
	return t.Type
}

// shape describes a published type.
type shape struct {
	// layers are its arrays and maps, outermost first, and then what is inside them all: a primitive's name, or "object".
	layers []string
	// token is that of the object or the enum.
	token string
	// others are the rest of a union.
	others []schema.TypeSpec
}

func (s shape) leaf() string { return s.layers[len(s.layers)-1] }

func (p *published) unwrap(t schema.TypeSpec) (s shape) {
	for {
		var leaf string
		switch {
		case len(t.OneOf) > 0:
			s.others = t.OneOf[1:]
			t = t.OneOf[0]
		case t.Items != nil:
			s.layers = append(s.layers, "array")
			t = *t.Items
		case t.Ref == "" && t.Type == "object":
			s.layers = append(s.layers, "map")
			t = *cmp.Or(t.AdditionalProperties, &schema.TypeSpec{Type: "string"})
		case p.spec.Types[localType(t)].Type != "" || p.spec.Types[localType(t)].Properties != nil:
			s.token = localType(t)
			leaf = cmp.Or(p.spec.Types[s.token].Type, "object")
		default:
			leaf = cmp.Or(t.Type, typeText(t), "any")
		}
		if leaf != "" {
			s.layers = append(s.layers, leaf)
			return s
		}
	}
}

// objectType returns one of the package's object types.
func (p *published) objectType(token string) object {
	named := p.spec.Types[token]
	o := join(token, &named.ObjectTypeSpec, &named.ObjectTypeSpec)
	o.language = named.Language
	return o
}

// tidy drops what neither YAML nor a comment in an SDK can hold.
func tidy(prose string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, prose))
}
