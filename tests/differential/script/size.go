package script

import "github.com/zclconf/go-cty/cty"

// cty sorts a set each time that it walks one, and hashes both elements for each comparison, so the cost of a value
// multiplies with each level of sets. One resource with four full levels keeps a provider busy for minutes.
const (
	// maxSetDepth also bounds the values that the provider makes up, which no configuration shows.
	maxSetDepth = 3
	maxWeight   = 1500
)

// affordable reports whether a resource is within the bounds.
func (r *Resource) affordable() bool {
	for _, step := range r.Steps {
		if weight(step.Config, r.Type) > maxWeight {
			return false
		}
	}
	return setDepth(r.Type) <= maxSetDepth
}

// setDepth returns how many levels of sets t has.
func setDepth(t *Type) int {
	depth := 0
	if t.Elem != nil {
		depth = setDepth(t.Elem)
	}
	for _, f := range t.Fields {
		depth = max(depth, setDepth(f.Type))
	}
	if t.Kind == Set {
		depth++
	}
	return depth
}

// weight estimates how many values cty visits in one walk of a literal. A dynamic value counts as one.
func weight(v cty.Value, t *Type) int {
	if v.IsNull() || !v.IsKnown() || t.Kind.IsPrimitive() || t.Kind == Dynamic {
		return 1
	}
	inside := 0
	for _, f := range t.Fields {
		inside += weight(v.GetAttr(f.Name), f.Type)
	}
	if t.Elem != nil {
		for _, elem := range v.Elements() {
			inside += weight(elem, t.Elem)
		}
	}
	if t.Kind == Set {
		inside *= 2 * v.LengthInt()
	}
	return 1 + inside
}
