package diff

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// set compares two sets by value. What is new is shown at its index in the inputs, and what is gone at its index in
// the saved outputs.
func (d *differ) set(s Sides, elem *adapter.Type) {
	inputIndex := indexesIn(s.Inputs, s.Planned, elem)
	savedIndex := indexesIn(s.Saved, s.Prior, elem)
	before := len(d.entries)

	was := pairing.Match(s.Planned.Elems, s.Prior.Elems, elem)
	gone := map[int]int{} // From a saved index to the prior element.
	var added []int
	for i, j := range was {
		if j < 0 || !d.onlyIncidental(s.at(j, i, savedIndex[j], inputIndex[i]), elem) {
			was[i] = -1
			added = append(added, i)
		}
	}
	for j, i := range pairing.Invert(was, len(s.Prior.Elems)) {
		if i < 0 {
			gone[savedIndex[j]] = j
		}
	}
	if _, lost := gone[-1]; lost || slices.ContainsFunc(added, func(i int) bool { return inputIndex[i] < 0 }) {
		d.add(Update, false) // The provider changed an element past recognition, so no index would be right.
		return
	}

	for _, i := range added {
		at := inputIndex[i]
		j, collides := gone[at]
		delete(gone, at)
		d.EnterIndex(at)
		switch {
		case !collides:
			d.add(Add, false)
		case shareAValue(s.Prior.Elems[j], s.Planned.Elems[i], elem):
			d.compare(s.at(j, i, at, at), elem, 0)
		default:
			d.add(Update, false)
		}
		d.Leave()
	}
	for at := range gone {
		d.EnterIndex(at)
		d.add(Delete, false)
		d.Leave()
	}
	if len(d.entries) == before {
		d.add(Update, true)
	}
}

// indexesIn returns for each element of set its index in shown, or -1.
func indexesIn(shown, set value.Value, elem *adapter.Type) []int {
	pairs := pairing.Match(shown.Elems, set.Elems, elem)
	return pairing.Invert(pairing.WithLeftover(pairs, len(set.Elems)), len(set.Elems))
}

// onlyIncidental reports whether two elements are the same but for what follows from other changes.
func (d *differ) onlyIncidental(s Sides, elem *adapter.Type) bool {
	trial := differ{legacy: d.legacy}
	trial.compare(s, elem, 0)
	return !slices.ContainsFunc(trial.entries, func(c Entry) bool { return !c.incidental })
}

// shareAValue reports whether two objects share a value, so that one reads better as an edit of the other.
func shareAValue(a, b value.Value, t *adapter.Type) bool {
	if !types.HasFields(t) || !a.Present() || !b.Present() {
		return false
	}
	for i := range a.Elems {
		if !a.Elems[i].Zero() && value.Equal(a.Elems[i], b.Elems[i]) {
			return true
		}
	}
	return false
}
