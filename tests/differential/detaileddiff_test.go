package differential

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

// flaws returns what is wrong with a detailed diff.
func flaws(diff plugin.DiffResult, o *object, inputs property.Map) (found []string) {
	if diff.Changes == plugin.DiffNone && len(diff.DetailedDiff) > 0 {
		found = append(found, fmt.Sprintf("the changes are %v, and the detailed diff is %v", diff.Changes, diff.DetailedDiff))
	}
	for text, change := range diff.DetailedDiff {
		old := o.outputs
		if change.InputDiff {
			old = o.inputs
		}
		path, err := resource.ParsePropertyPathStrict(text)
		if err != nil {
			found = append(found, fmt.Sprintf("the path %s does not parse: %v", text, err))
		} else if !leadsInto(old, path) && !leadsInto(inputs, path) && !unset(o, inputs, path) {
			found = append(found, fmt.Sprintf("the %v of %s is in neither\n%v\nnor\n%v", change.Kind, text,
				resource.ToResourcePropertyMap(old), resource.ToResourcePropertyMap(inputs)))
		}
	}
	return found
}

// explained reports whether a diff says what changes. It needs no detail for properties that only the provider has set.
func explained(diff plugin.DiffResult, o *object, inputs property.Map) bool {
	if len(diff.DetailedDiff) > 0 {
		return true
	}
	isInput := func(key resource.PropertyKey) bool {
		computed := slices.ContainsFunc(o.Fields, func(f *script.Field) bool { return f.Name == string(key) && f.Computed })
		return !computed || !inputs.Get(string(key)).IsNull() || !o.inputs.Get(string(key)).IsNull()
	}
	return len(diff.ChangedKeys) > 0 && !slices.ContainsFunc(diff.ChangedKeys, isInput)
}

func leadsInto(properties property.Map, path resource.PropertyPath) bool {
	v := resource.NewProperty(resource.ToResourcePropertyMap(properties))
	for i := range path {
		for v.IsSecret() {
			v = v.SecretValue().Element
		}
		child, ok := path[i : i+1].Get(v)
		if key, isKey := path[i].(string); isKey && !ok {
			child, ok = resource.PropertyPath{decomposed(key)}.Get(v) // A path has its keys in normal form.
		}
		if !ok {
			return false
		}
		v = child
	}
	return true
}

// unset reports whether a path ends at a field that can be blamed while neither side has it: one that the provider
// fills in, as SDKv2 may any, one inside what it has filled in, or one that forces a replacement.
func unset(o *object, inputs property.Map, path resource.PropertyPath) bool {
	f := &script.Field{Type: o.Type}
	for i, step := range path {
		if f.Computed && leadsInto(o.outputs, path[:i]) && !leadsInto(inputs, path[:i]) {
			return true
		}
		t := f.Type
		if f.One {
			t = t.Elem
		}
		f = &script.Field{Type: t.Elem}
		for _, member := range t.Fields {
			if member.Name == step {
				f = member
			}
		}
		if f.Type == nil {
			return false
		}
	}
	parent := path[:len(path)-1]
	filled := f.Computed || f.Default != cty.NilVal || o.SDK == script.SDKv2
	return f.ForceNew || f.Misdirected || filled && (leadsInto(o.outputs, parent) || leadsInto(inputs, parent))
}
