package pairing

import (
	"hash/maphash"
	"math"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// smallSet is the size up to which trying each element is quicker than an index.
const smallSet = 8

// A feature is the hash of a place in an element, or of a place and the value there. Two that collide only add a candidate.
type feature uint64

// wholeElement is the place of the element itself.
const wholeElement feature = 0

var seed = maphash.MakeSeed()

func (f feature) with(index int, text string) feature {
	type step struct {
		parent feature
		index  int
		text   string
	}
	return feature(maphash.Comparable(seed, step{f, index, text}))
}

// Candidates hands out the elements of one set to those of another. It gives the same answers as trying every element
// in order, but tries only those that share a rare feature with the one that asks. So the work grows in step with the sets.
type Candidates struct {
	taken []bool
	// filed has the elements to hand out, in order, by feature. It is nil for a small set.
	filed map[feature][]int
	// sought has, for each element that asks, the features under which all that may fit it are filed.
	sought [][]feature
}

// Take returns the first element that is not yet taken and fits element i of the other set, or -1.
func (c *Candidates) Take(i int, fits func(j int) bool) int {
	first := c.firstFit(i, fits)
	if first >= 0 {
		c.taken[first] = true
	}
	return first
}

// Taken reports whether element j has been handed out.
func (c *Candidates) Taken(j int) bool { return c.taken[j] }

func (c *Candidates) firstFit(i int, fits func(j int) bool) int {
	if c.filed == nil {
		for j, taken := range c.taken {
			if !taken && fits(j) {
				return j
			}
		}
		return -1
	}
	first := -1
	for _, f := range c.sought[i] {
		for _, j := range c.untaken(f) {
			if first >= 0 && j >= first {
				break
			}
			if !c.taken[j] && fits(j) {
				first = j
			}
		}
	}
	return first
}

// untaken returns the elements with a feature, and drops the taken ones from the front so that they are passed only once.
func (c *Candidates) untaken(f feature) []int {
	elements := c.filed[f]
	for len(elements) > 0 && c.taken[elements[0]] {
		elements = elements[1:]
		c.filed[f] = elements
	}
	return elements
}

func (c *Candidates) file(j int, f feature) {
	elements := c.filed[f]
	if len(elements) == 0 || elements[len(elements)-1] != j {
		c.filed[f] = append(elements, j)
	}
}

// ByLeaves hands out have to want, where an element fits only if it has each string, number and bool of the one that asks.
func ByLeaves(want, have []value.Value, t *adapter.Type) *Candidates {
	c := &Candidates{taken: make([]bool, len(have))}
	if len(have) <= smallSet {
		return c
	}
	c.filed = make(map[feature][]int, len(have))
	for j, element := range have {
		c.file(j, wholeElement)
		leafFeatures(element, t, wholeElement, func(f feature) { c.file(j, f) })
	}
	c.sought = make([][]feature, len(want))
	for i, element := range want {
		rarest := wholeElement
		leafFeatures(element, t, wholeElement, func(f feature) {
			if len(c.filed[f]) < len(c.filed[rarest]) {
				rarest = f
			}
		})
		c.sought[i] = []feature{rarest}
	}
	return c
}

// leafFeatures visits the leaves of v. The elements of a sequence all have one place, since their order may differ.
func leafFeatures(v value.Value, t *adapter.Type, place feature, visit func(feature)) {
	if v.Primitive() {
		visit(place.with(0, v.Text))
	}
	for i, child := range v.Elems {
		switch {
		case types.FlagsAt(t, i)&adapter.WriteOnly != 0:
		case v.Keys != nil:
			leafFeatures(child, types.Child(t, i), place.with(0, v.Keys[i]), visit)
		case types.HasFields(t):
			leafFeatures(child, types.Child(t, i), place.with(i, ""), visit)
		default:
			leafFeatures(child, types.Child(t, i), place, visit)
		}
	}
}

// ByAttributes hands out prior objects to configured ones, where a prior one fits only if each of its attributes is the
// same in the configuration, or is computed and null there.
func ByAttributes(configured, prior []value.Value, t *adapter.Type) *Candidates {
	c := &Candidates{taken: make([]bool, len(prior))}
	if len(prior) <= smallSet {
		return c
	}
	c.filed = make(map[feature][]int, len(prior))
	c.sought = make([][]feature, len(configured))
	counts := map[feature]int{}
	for i, element := range configured {
		c.sought[i] = []feature{wholeElement}
		attributeFeatures(element, t, wholeElement, func(f, _ feature) {
			c.sought[i] = append(c.sought[i], f)
			counts[f]++
		})
	}
	for j, element := range prior {
		rarest := [2]feature{wholeElement, wholeElement}
		fewest := math.MaxInt
		attributeFeatures(element, t, wholeElement, func(f, alternative feature) {
			if count := counts[f] + counts[alternative]; count < fewest {
				rarest = [2]feature{f, alternative}
				fewest = count
			}
		})
		c.file(j, rarest[0])
		c.file(j, rarest[1])
	}
	return c
}

// attributeFeatures visits the attributes of an object and of those nested in it. A set counts as one attribute.
// The alternative is the feature of a null if the attribute is computed, and otherwise the same feature.
func attributeFeatures(v value.Value, t *adapter.Type, place feature, visit func(f, alternative feature)) {
	for i, child := range v.Elems {
		childPlace := place.with(i, "")
		if v.Keys != nil {
			childPlace = place.with(0, v.Keys[i])
		}
		childType := types.Child(t, i)
		is := types.FlagsAt(t, i)
		if childType.Kind != adapter.SetKind && (t.Elem != nil || is&types.Structured != 0) {
			attributeFeatures(child, childType, childPlace, visit)
			continue
		}
		f := childPlace.with(0, string(child.AppendKey(nil)))
		if is&adapter.Computed != 0 {
			visit(f, childPlace.with(0, string(value.Value{}.AppendKey(nil))))
		} else {
			visit(f, f)
		}
	}
}
