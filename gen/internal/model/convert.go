package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// The limits on a schema's nesting and on the length of a name in it.
const (
	MaxDepth = 64
	MaxName  = 200
)

var (
	errTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	errNull    = errors.New("the schema is null")
)

// under adds a step to the path of an error.
func under(name string, err error) error {
	if errors.Is(err, errTooDeep) {
		return err
	}
	return fmt.Errorf("%q: %w", name, err)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func docOf(d dump.Doc) Doc {
	doc := Doc{Description: strings.TrimSpace(d.Description), Deprecation: strings.TrimSpace(d.DeprecationMessage)}
	if d.Deprecated {
		doc.Deprecation = cmp.Or(doc.Deprecation, "The provider has deprecated this.")
	}
	return doc
}

func when(condition bool, flags adapter.Flags) adapter.Flags {
	if condition {
		return flags
	}
	return 0
}

// addFields converts the members of a schema and adds them to o, which it leaves sorted.
func addFields[M any](o *Object, members map[string]*M, depth int, convert func(*M, int) (*Field, error)) error {
	if depth > MaxDepth {
		return errTooDeep
	}
	for _, name := range sortedKeys(members) {
		if name == "" || len(name) > MaxName {
			return fmt.Errorf("the name %.40q is empty or longer than the limit of %d bytes", name, MaxName)
		}
		if members[name] == nil {
			return under(name, errNull)
		}
		f, err := convert(members[name], depth)
		if err != nil {
			return under(name, err)
		}
		f.Name = name
		o.Fields = append(o.Fields, f)
	}
	slices.SortFunc(o.Fields, func(a, b *Field) int { return cmp.Compare(a.Name, b.Name) })
	return nil
}

func fromBlock(b *dump.Block, depth int) (*Object, error) {
	o := &Object{}
	if b == nil {
		return o, nil
	}
	if err := addFields(o, b.Attributes, depth, fromAttribute); err != nil {
		return nil, err
	}
	for _, f := range o.Fields {
		if b.Blocks[f.Name] != nil {
			return nil, fmt.Errorf("%q is both an attribute and a block", f.Name)
		}
	}
	return o, addFields(o, b.Blocks, depth, fromNestedBlock)
}

func fromNestedBlock(b *dump.NestedBlock, depth int) (*Field, error) {
	o, err := fromBlock(b.Block, depth+1)
	if err != nil {
		return nil, err
	}
	f := &Field{Is: adapter.Block | when(b.MinItems > 0, adapter.Required) | when(b.MinItems <= 0, adapter.Optional) |
		when(b.Nesting == dump.Group, adapter.Group)}
	if f.Type, err = nest(b.Nesting, o); err != nil {
		return nil, err
	}
	if b.Block != nil {
		f.Doc = docOf(b.Block.Doc)
	}
	if f.Type.IsSequence() {
		f.Min = bound(b.MinItems)
		f.Max = bound(b.MaxItems)
	}
	f.Type.Wrapped = (b.Nesting == dump.List || b.Nesting == dump.Map) && hasDynamic(f.Type)
	return f, nil
}

func bound(n int64) int32 { return int32(min(max(n, 0), math.MaxInt32)) }

func hasDynamic(t *Type) bool {
	t = t.Leaf()
	if t.Object == nil {
		return t.Kind == adapter.DynamicKind
	}
	return slices.ContainsFunc(t.Object.Fields, func(f *Field) bool { return hasDynamic(f.Type) })
}

var (
	primitives = map[string]adapter.Kind{
		"string": adapter.StringKind, "number": adapter.NumberKind, "bool": adapter.BoolKind, "dynamic": adapter.DynamicKind,
	}
	collections = map[string]adapter.Kind{"list": adapter.ListKind, "set": adapter.SetKind, "map": adapter.MapKind}
)

func nest(nesting dump.Nesting, o *Object) (*Type, error) {
	if kind, ok := collections[string(nesting)]; ok {
		return &Type{Kind: kind, Elem: &Type{Object: o}}, nil
	}
	if nesting != dump.Single && nesting != dump.Group {
		return nil, fmt.Errorf("unknown nesting_mode %q", nesting)
	}
	return &Type{Object: o}, nil
}

func fromAttribute(a *dump.Attribute, depth int) (f *Field, err error) {
	f = &Field{Doc: docOf(a.Doc), Is: when(a.Required, adapter.Required) | when(a.Optional, adapter.Optional) |
		when(a.Computed, adapter.Computed) | when(a.Sensitive, adapter.Sensitive) |
		when(a.WriteOnly, adapter.WriteOnly|adapter.Sensitive) | when(a.Nested != nil, adapter.Nested)}
	if a.Nested == nil {
		f.Type, err = parseType(a.Type, depth)
		return f, err
	}
	o := &Object{}
	if err := addFields(o, a.Nested.Attributes, depth+1, fromAttribute); err != nil {
		return nil, err
	}
	f.Type, err = nest(a.Nested.Nesting, o)
	return f, err
}

func parseType(raw dump.Type, depth int) (*Type, error) {
	if kind, ok := primitives[strings.Trim(string(raw), `"`)]; ok {
		return &Type{Kind: kind}, nil
	}
	var tree any
	if json.Unmarshal(raw, &tree) != nil {
		return nil, errors.New("it has no type")
	}
	return fromType(tree, depth)
}

// fromType converts a type as encoding/json has decoded it.
func fromType(tree any, depth int) (*Type, error) {
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	name, _ := tree.(string)
	if kind, ok := primitives[name]; ok {
		return &Type{Kind: kind}, nil
	}
	if parts, _ := tree.([]any); len(parts) >= 2 {
		name, _ = parts[0].(string)
		if kind, ok := collections[name]; ok {
			elem, err := fromType(parts[1], depth+1)
			return &Type{Kind: kind, Elem: elem}, err
		}
		if members, ok := parts[1].(map[string]any); ok && name == "object" {
			return fromObjectType(members, depth+1)
		}
		if elements, ok := parts[1].([]any); ok && name == "tuple" {
			return fromTupleType(elements, depth+1)
		}
	}
	return nil, fmt.Errorf("unknown type %.60q", fmt.Sprint(tree))
}

func fromMember(tree *any, depth int) (*Field, error) {
	t, err := fromType(*tree, depth)
	return &Field{Type: t, Is: adapter.Optional}, err
}

func fromObjectType(members map[string]any, depth int) (*Type, error) {
	trees := make(map[string]*any, len(members))
	for name, tree := range members {
		trees[name] = &tree
	}
	o := &Object{}
	return &Type{Object: o}, addFields(o, trees, depth, fromMember)
}

func fromTupleType(elements []any, depth int) (*Type, error) {
	o := &Object{Tuple: true}
	for i := range elements {
		f, err := fromMember(&elements[i], depth)
		if err != nil {
			return nil, err
		}
		f.Name = "t" + strconv.Itoa(i)
		o.Fields = append(o.Fields, f)
	}
	return &Type{Kind: adapter.TupleKind, Object: o}, nil
}

func (e *Entry) fromSchema(s *dump.Schema) (err error) {
	if s == nil {
		return errNull
	}
	if s.Block != nil {
		e.Doc = docOf(s.Block.Doc)
	}
	e.Resource.Version = s.Version
	e.Object, err = fromBlock(s.Block, 0)
	return err
}

func (e *Entry) fromResource(d *dump.Provider) (err error) {
	if err := e.fromSchema(d.Resources[e.Source]); err != nil {
		return err
	}
	if list := d.Lists[e.Source]; list != nil {
		if e.Query, err = fromBlock(list.Block, 0); err != nil {
			return under("list", err)
		}
	}
	identity := d.Identities[e.Source]
	if identity == nil {
		return nil
	}
	e.Identity = &Object{}
	e.Resource.IdentityVersion = identity.Version
	return addFields(e.Identity, identity.Attributes, 0, func(a *dump.IdentityAttribute, depth int) (*Field, error) {
		return fromAttribute(&dump.Attribute{Type: a.Type, Required: a.RequiredForImport, Optional: !a.RequiredForImport}, depth)
	})
}

func (e *Entry) fromFunction(f *dump.Function) error {
	if f == nil || slices.Contains(f.Parameters, nil) {
		return errNull
	}
	e.Doc = docOf(dump.Doc{Description: cmp.Or(f.Description, f.Summary), DeprecationMessage: f.DeprecationMessage})
	parameters := f.Parameters
	if rest := f.Variadic; rest != nil {
		e.Function.Variadic = true
		parameters = append(slices.Clone(parameters), &dump.Parameter{
			Name: rest.Name, Description: rest.Description, Nullable: true, Type: dump.Type(`["list",` + string(rest.Type) + `]`),
		})
	}
	arguments := map[string]*dump.Attribute{}
	for i, p := range parameters {
		// Terraform passes arguments by position, so their names need not be there or differ.
		name := cmp.Or(p.Name, "arg"+strconv.Itoa(i+1))
		for arguments[name] != nil {
			name += strconv.Itoa(i + 1)
		}
		arguments[name] = &dump.Attribute{Type: p.Type, Doc: dump.Doc{Description: p.Description}, Required: !p.Nullable, Optional: p.Nullable}
		e.Function.Parameters = append(e.Function.Parameters, name)
	}
	result, err := parseType(f.Return, 0)
	if err != nil {
		return under("return_type", err)
	}
	e.Object = &Object{}
	e.Result = result.Object
	e.Function.Boxed = result.Kind != adapter.ObjectKind
	if e.Function.Boxed {
		e.Result = &Object{Fields: []*Field{{Name: "result", Type: result, Is: adapter.Computed}}}
	}
	return addFields(e.Object, arguments, 0, fromAttribute)
}
