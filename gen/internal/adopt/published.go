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
	spec   schema.PackageSpec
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
}

// object joins the inputs and outputs of a member, or is a nested type.
type object struct {
	token      string
	properties map[string]property
	language   map[string]schema.RawMessage
}

type property struct {
	schema.PropertySpec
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
	p := &published{}
	if err := decode(file, what, &p.spec); err != nil {
		return nil, err
	}
	isToken := func(name string) bool { return strings.Count(name, ":") == 2 }
	if p.spec.Name == "" || !slices.ContainsFunc(slices.Concat(sortedKeys(p.spec.Resources), sortedKeys(p.spec.Functions)), isToken) {
		return nil, fmt.Errorf("%s has no name or no tokens, so it is not %s", file.Name, what)
	}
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
	p.members = slices.DeleteFunc(slices.Clone(p.members), p.joinTwin)
	return p, nil
}

func join(token string, inputs, outputs *schema.ObjectTypeSpec) object {
	o := object{token: token, properties: map[string]property{}}
	for name, spec := range cmp.Or(outputs, &schema.ObjectTypeSpec{}).Properties {
		o.properties[name] = property{PropertySpec: spec, output: true, alwaysSet: slices.Contains(outputs.Required, name)}
	}
	for name, spec := range cmp.Or(inputs, &schema.ObjectTypeSpec{}).Properties {
		p := o.properties[name]
		spec.Secret = spec.Secret || p.Secret
		p.PropertySpec = spec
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
		if m != old && m.isResource == old.isResource && (named || slices.Contains(m.aliases, old.token)) &&
			slices.Equal(sortedKeys(m.properties), sortedKeys(old.properties)) {
			m.twins = append(m.twins, old.token)
			return true
		}
	}
	return false
}

// unwrap describes a type: its arrays and maps, outermost first, and what is inside them all. That is a primitive's name,
// or "object" with the object. The flag says that an enum or a union was taken as its plain type.
func (p *published) unwrap(t schema.TypeSpec) (layers []string, inner *object, narrowed bool) {
	for {
		switch token, local := strings.CutPrefix(t.Ref, "#/types/"); {
		case local:
			if plain, err := url.PathUnescape(token); err == nil {
				token = plain
			}
			named := p.spec.Types[token]
			if named.Enum != nil {
				return append(layers, named.Type), nil, true
			}
			o := join(token, &named.ObjectTypeSpec, &named.ObjectTypeSpec)
			o.language = named.Language
			return append(layers, "object"), &o, narrowed
		case t.Ref != "":
			return append(layers, strings.ToLower(strings.TrimPrefix(t.Ref, "pulumi.json#/"))), nil, narrowed
		case len(t.OneOf) > 0:
			t = t.OneOf[0]
			narrowed = true
		case t.Items != nil:
			layers = append(layers, "array")
			t = *t.Items
		case t.AdditionalProperties != nil:
			layers = append(layers, "map")
			t = *t.AdditionalProperties
		case t.Type == "object":
			return append(layers, "map", "string"), nil, narrowed
		default:
			return append(layers, t.Type), nil, narrowed
		}
	}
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
