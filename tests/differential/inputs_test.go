package differential

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

// inputs returns a literal as a Pulumi program gives it.
func inputs(v cty.Value, f *script.Field) (p property.Value) {
	switch {
	case !v.IsKnown():
		p = property.New(property.Computed)
	case v.IsNull(), f.One && v.LengthInt() == 0:
		return p
	case f.One:
		p = inputs(v.AsValueSlice()[0], childOf(f.Type, 0))
	case v.Type() == cty.String:
		p = property.New(decomposed(v.AsString()))
	case v.Type() == cty.Bool:
		p = property.New(v.True())
	case v.Type() == cty.Number:
		n, _ := v.AsBigFloat().Float64()
		p = property.New(n)
		if !cty.MustParseNumberVal(fmt.Sprint(n)).RawEquals(v) {
			p = property.New(v.AsBigFloat().Text('f', -1))
		}
	case v.Type().IsTupleType():
		var items []property.Value
		for _, elem := range v.Elements() {
			items = append(items, inputs(elem, childOf(f.Type, 0)))
		}
		p = property.New(property.NewArray(items))
	default:
		members := map[string]property.Value{}
		i := 0
		for key, elem := range v.Elements() {
			child := childOf(f.Type, i)
			if member := inputs(elem, child); !member.IsNull() || child.Name == "" {
				members[decomposed(key.AsString())] = member
			}
			i++
		}
		p = property.New(members)
	}
	return p.WithSecret(f.Secret || p.Secret())
}

// literal is the reverse of inputs, except that it makes unknowns null.
func literal(p property.Value, f *script.Field) cty.Value {
	switch {
	case p.IsNull() || p.IsComputed():
		return script.Null
	case f.One:
		return cty.TupleVal([]cty.Value{literal(p, childOf(f.Type, 0))})
	case p.IsBool():
		return cty.BoolVal(p.AsBool())
	case p.IsNumber():
		return cty.MustParseNumberVal(fmt.Sprint(p.AsNumber()))
	case p.IsString() && f.Type != nil && (f.Kind == script.Number || f.Kind == script.Integer):
		return cty.MustParseNumberVal(p.AsString())
	case p.IsString():
		return cty.StringVal(p.AsString())
	case p.IsArray():
		var items []cty.Value
		for _, item := range p.AsArray().All {
			items = append(items, literal(item, childOf(f.Type, 0)))
		}
		return cty.TupleVal(items)
	}
	members := map[string]cty.Value{}
	for key, member := range p.AsMap().AllStable {
		members[key] = literal(member, memberOf(f.Type, key))
	}
	return cty.ObjectVal(members)
}

// memberOf describes the child of a literal that has a key.
func memberOf(t *script.Type, key string) *script.Field {
	if t == nil {
		return &script.Field{}
	}
	return childOf(t, slices.IndexFunc(t.Fields, func(f *script.Field) bool { return f.Name == key }))
}

// secretPaths lists the places in inputs at which the script has the program pass a secret.
func secretPaths(p property.Value, f *script.Field, path string) (paths []string) {
	switch {
	case p.IsNull():
	case f.Secret:
		return []string{path}
	case f.One:
		return secretPaths(p, childOf(f.Type, 0), path)
	case p.IsArray():
		for i, item := range p.AsArray().All {
			paths = append(paths, secretPaths(item, childOf(f.Type, 0), fmt.Sprintf("%s[%d]", path, i))...)
		}
	case p.IsMap():
		for key, member := range p.AsMap().AllStable {
			paths = append(paths, secretPaths(member, memberOf(f.Type, key), path+"."+key)...)
		}
	}
	return paths
}
