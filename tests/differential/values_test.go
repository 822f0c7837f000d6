package differential

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

// wireType returns the type of a resource's objects, with what SDKv2 adds.
func wireType(r *script.Resource) cty.Type {
	if r.SDK != script.SDKv2 {
		return r.Cty()
	}
	attributes := maps.Clone(r.Cty().AttributeTypes())
	attributes["id"] = cty.String
	if r.Version > 0 {
		attributes["timeouts"] = cty.Object(map[string]cty.Type{"delete": cty.String})
	}
	return cty.Object(attributes)
}

// path leads into a value by attribute names, map keys and indexes in decimal.
type path []string

func (p path) parent() path { return p[:len(p)-1] }

func (p path) last() string { return p[len(p)-1] }

func (p path) child(key string) path { return append(slices.Clone(p), key) }

func (p path) within(outer path) bool {
	return len(p) >= len(outer) && slices.Equal(p[:len(outer)], outer)
}

// parsePath reads a path in Terraform's syntax.
func parsePath(text string) (p path, ok bool) {
	traversal, problems := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			p = append(p, step.Name)
		case hcl.TraverseAttr:
			p = append(p, step.Name)
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				p = append(p, step.Key.AsString())
			} else {
				p = append(p, step.Key.AsBigFloat().String())
			}
		}
	}
	return p, !problems.HasErrors()
}

// children returns what a path can lead to from v. No path leads into a set.
func children(v cty.Value) map[string]cty.Value {
	found := map[string]cty.Value{}
	switch ty := v.Type(); {
	case v.IsNull() || !v.IsKnown():
	case ty.IsObjectType() || ty.IsMapType():
		maps.Copy(found, v.AsValueMap())
	case ty.IsListType() || ty.IsTupleType():
		for i, elem := range v.AsValueSlice() {
			found[strconv.Itoa(i)] = elem
		}
	}
	return found
}

func at(v cty.Value, p path) (_ cty.Value, found bool) {
	for _, key := range p {
		v, found = children(v)[key]
		if !found {
			return script.Null, false
		}
	}
	return v, true
}

// withChildren returns a value of v's kind that holds members.
func withChildren(v cty.Value, members map[string]cty.Value) cty.Value {
	ty := v.Type()
	switch {
	case ty.IsObjectType():
		return cty.ObjectVal(members)
	case ty.IsMapType() && len(members) == 0:
		return cty.MapValEmpty(ty.ElementType())
	case ty.IsMapType():
		return cty.MapVal(members)
	}
	elems := make([]cty.Value, len(members))
	for i := range elems {
		elems[i] = members[strconv.Itoa(i)]
	}
	if ty.IsListType() {
		return cty.ListVal(elems)
	}
	return cty.TupleVal(elems)
}

// put returns v with another value at a path that it has.
func put(v cty.Value, p path, replacement cty.Value) cty.Value {
	if len(p) == 0 {
		return replacement
	}
	members := children(v)
	members[p[0]] = put(members[p[0]], p[1:], replacement)
	return withChildren(v, members)
}

// copyAt returns v with what source has at p. A last step that is a map key is added or removed as need be. Every other
// step must lead somewhere in both, or v stays as it is.
func copyAt(v, source cty.Value, p path) cty.Value {
	holder, inValue := at(v, p.parent())
	sourceHolder, inSource := at(source, p.parent())
	if !inValue || !inSource || !holder.IsKnown() {
		return v
	}
	members := children(holder)
	_, had := members[p.last()]
	copied, has := children(sourceHolder)[p.last()]
	isMap := holder.Type().IsMapType()
	switch {
	case has && (had || isMap):
		members[p.last()] = copied
	case had && isMap:
		delete(members, p.last())
	default:
		return v
	}
	return put(v, p.parent(), withChildren(holder, members))
}

// differences returns the innermost paths below p at which two values differ.
func differences(a, b cty.Value, p path) (paths []path) {
	if a.RawEquals(b) {
		return nil
	}
	left, right := children(a), children(b)
	if a.IsNull() || b.IsNull() || !a.IsKnown() || !b.IsKnown() {
		return []path{p}
	}
	for key, child := range left {
		if other, ok := right[key]; ok {
			paths = append(paths, differences(child, other, p.child(key))...)
		} else {
			paths = append(paths, p.child(key))
		}
	}
	for key := range right {
		if _, ok := left[key]; !ok {
			paths = append(paths, p.child(key))
		}
	}
	if len(paths) == 0 {
		return []path{p}
	}
	return paths
}

func equalButForTypesOfNulls(a, b cty.Value) bool {
	switch {
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull()
	case a.IsKnown() && b.IsKnown() && a.Type().IsObjectType() && b.Type().IsObjectType():
		return maps.EqualFunc(a.AsValueMap(), b.AsValueMap(), equalButForTypesOfNulls)
	case a.IsKnown() && b.IsKnown() && a.Type().IsTupleType() && b.Type().IsTupleType():
		return slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), equalButForTypesOfNulls)
	}
	return a.RawEquals(b)
}

func hasUntypedUnknown(v cty.Value) bool {
	if !v.IsKnown() {
		return v.Type().HasDynamicTypes()
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(children(v))), hasUntypedUnknown)
}

// hasTie reports whether a set in v has objects or collections that differ only after the tenth digit of a number.
// OpenTofu sorts those by the text that it hashes, and leaves ties in the order in which they came.
func hasTie(v cty.Value) bool {
	for _, set := range cty.DeepValues(v) {
		if !set.Type().IsSetType() || set.IsNull() || !set.IsKnown() || set.Type().ElementType().IsPrimitiveType() {
			continue
		}
		elems := set.AsValueSlice()
		for i := 1; i < len(elems); i++ {
			if elems[i].Hash() == elems[i-1].Hash() && !elems[i].RawEquals(elems[i-1]) {
				return true
			}
		}
	}
	return false
}

// withTiesSorted returns v with the ties in its sets in one fixed order.
func withTiesSorted(v cty.Value) cty.Value {
	sorted, _ := cty.Transform(v, func(_ cty.Path, set cty.Value) (cty.Value, error) { // It fails only if this function does.
		if !set.Type().IsSetType() || set.IsNull() || !set.IsKnown() || set.LengthInt() == 0 {
			return set, nil
		}
		elems := set.AsValueSlice()
		slices.SortFunc(elems, func(a, b cty.Value) int { return strings.Compare(a.GoString(), b.GoString()) })
		return cty.SetVal(elems), nil
	})
	return sorted
}

// fieldAt describes what a path in Terraform's terms leads to.
func fieldAt(t *script.Type, p path) *script.Field {
	f := &script.Field{Type: t}
	for _, key := range p {
		switch {
		case f.Type != nil && f.Kind == script.Tuple:
			f = memberOf(f.Type, "t"+key)
		case f.Type != nil && f.Kind == script.Object && key == "id":
			f = &script.Field{}
		default:
			f = memberOf(f.Type, key)
		}
	}
	return f
}

// hasField reports whether any field in t, at any depth, passes test.
func hasField(t *script.Type, test func(*script.Field) bool) bool {
	return slices.ContainsFunc(t.Leaf().Fields, func(f *script.Field) bool { return test(f) || hasField(f.Type, test) })
}
