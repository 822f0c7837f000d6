package path

import (
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Walker keeps the path of a walk through a value. Each Enter is followed by one Leave.
type Walker struct{ at Path }

var (
	// flattenedStep leads into a flattened list, and is left out of the path.
	flattenedStep = Index(-1)
	// hiddenStep ends the path, because what it leads to may not be named.
	hiddenStep = Index(-2)
)

// EnterField steps into a field.
func (w *Walker) EnterField(f *adapter.Field) {
	if f.Pulumi == "" {
		w.at = append(w.at, hiddenStep)
		return
	}
	w.at = append(w.at, Key(f.Pulumi))
}

// EnterIndex steps into an element that is shown at index i.
func (w *Walker) EnterIndex(i int) { w.at = append(w.at, Index(i)) }

// EnterElement steps into child i of a collection, whose field has the flags is.
func (w *Walker) EnterElement(collection value.Value, i int, is adapter.Flags) {
	switch {
	case is&adapter.Flatten != 0:
		w.at = append(w.at, flattenedStep)
	case collection.Keys == nil:
		w.EnterIndex(i)
	case collection.Secret || !Printable(collection.Keys[i]):
		w.at = append(w.at, hiddenStep)
	default:
		w.at = append(w.at, Key(collection.Keys[i]))
	}
}

// Leave undoes the last step.
func (w *Walker) Leave() { w.at = w.at[:len(w.at)-1] }

// Path returns where the walk is.
func (w *Walker) Path() Path {
	shown := make(Path, 0, len(w.at))
	for _, step := range w.at {
		if step == hiddenStep {
			break
		}
		if step != flattenedStep {
			shown = append(shown, step)
		}
	}
	return shown
}
