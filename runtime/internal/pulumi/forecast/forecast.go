// Package forecast predicts what becomes of an input that was made from an object which is being replaced.
//
// The engine says only which top-level inputs depend on a replaced object, not on which of its values. So an input's
// present value is compared with the values that the new object keeps and loses. A wrong "it changes" destroys an
// object, while a wrong "it stays" at worst has a deletion refused, so every doubt ends in "it stays".
package forecast

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

const (
	// shortestPart is the length below which a lost value inside a longer string is taken for chance.
	shortestPart = 4
	// shortestUniqueID is the length below which a program may have typed a provider's ID by chance.
	shortestUniqueID = 6
)

var unknown = value.Value{Kind: value.Unknown}

// Forecast holds what some replaced objects keep and lose, by text. The zero Forecast predicts no change.
type Forecast struct {
	kept map[string]bool
	// keptWords are the words of the kept values.
	keptWords map[string]bool
	lost      map[string]loss
	// uniqueIDs are the lost IDs and names that were made up, which only a reference can have put into an input.
	uniqueIDs []string
}

// loss is what becomes of a value that a new object does not surely keep.
type loss struct {
	// successor is the value in its place, which may be unknown.
	successor value.Value
	// isSure says that in one place at least it is known to change.
	isSure bool
}

// Add takes in one replacement: the old object, and the plan of the new one.
func (f *Forecast) Add(old, planned value.Value, t *adapter.Type) {
	f.addValues(old, planned)

	// Only an object's own values can make its ID again. That another keeps the ID's words is no sign of it.
	var own Forecast
	own.addValues(old, planned)
	if id := madeUpID(old, t); len(id) >= shortestUniqueID && own.isLost(id) {
		f.uniqueIDs = append(f.uniqueIDs, id)
	}
}

// AddRandomName notes that a lost value is an automatic name. Like an ID, it is in no input by chance.
func (f *Forecast) AddRandomName(name string) { f.uniqueIDs = append(f.uniqueIDs, name) }

func (f *Forecast) addValues(old, planned value.Value) {
	if f.kept == nil {
		f.kept = map[string]bool{}
		f.keptWords = map[string]bool{}
		f.lost = map[string]loss{}
	}
	inPlan := map[string]bool{}
	planned.Leaves(func(leaf value.Value) { inPlan[leaf.Text] = true })
	pairLeaves(old, planned, func(leaf, successor value.Value) {
		switch {
		case leaf.Text == "" || leaf.Kind == value.Bool: // Too common to tell anything.
		case inPlan[leaf.Text]:
			f.keep(leaf.Text)
		case leaf.Kind == value.String || successor.Primitive():
			f.lose(leaf.Text, successor)
		}
	})
}

func (f *Forecast) keep(text string) {
	f.kept[text] = true
	for _, word := range words(text) {
		f.keptWords[word] = true
	}
}

func (f *Forecast) lose(text string, successor value.Value) {
	l := loss{successor: successor, isSure: successor.Primitive()}
	if earlier, ok := f.lost[text]; ok {
		l.isSure = l.isSure || earlier.isSure
		if !value.Equal(earlier.successor, successor) {
			l.successor = unknown
		}
	}
	f.lost[text] = l
}

// pairLeaves calls visit with each leaf of old, and with the leaf in its place in planned or else an unknown.
func pairLeaves(old, planned value.Value, visit func(leaf, successor value.Value)) {
	if old.Primitive() {
		if !planned.Primitive() {
			planned = unknown
		}
		visit(old, planned)
	}
	for i, child := range old.Elems {
		successor := unknown
		switch {
		case old.Keys != nil:
			successor = planned.At(planned.Find(old.Keys[i]))
		case old.Kind != value.Set && len(old.Elems) == len(planned.Elems):
			successor = planned.Elems[i]
		}
		pairLeaves(child, successor, visit)
	}
}

// madeUpID returns an object's id, unless that is also one of its inputs, such as its name.
func madeUpID(object value.Value, t *adapter.Type) string {
	at := types.Index(t, "id")
	id := object.At(at).Text
	for i, child := range object.Elems {
		if i == at || types.ComputedOnly(&t.Fields[i]) {
			continue
		}
		isInput := false
		child.Leaves(func(leaf value.Value) { isInput = isInput || leaf.Text == id })
		if isInput {
			return ""
		}
	}
	return id
}

// isLost reports whether text is a lost value that cannot also be had from what is kept, as namespace/name can.
func (f *Forecast) isLost(text string) bool {
	l, ok := f.lost[text]
	if !ok || f.kept[text] {
		return false
	}
	return l.isSure || slices.ContainsFunc(words(text), func(word string) bool { return !f.keptWords[word] })
}

// Predict returns what a top-level input, which depends on a replaced object, will be. It reports false if there is no
// evidence that the input changes.
func (f *Forecast) Predict(input value.Value) (predicted value.Value, changes bool) {
	// An ID that the provider made up is surely a reference.
	predicted, count := rewriteLeaves(input, func(leaf value.Value) (value.Value, bool) {
		return unknown, f.holdsLostID(leaf.Text)
	})
	if count > 0 {
		return predicted, true
	}

	// Any other match may be chance. It counts only if nothing else can be the reference.
	usesKept := false
	predicted, count = rewriteLeaves(input, func(leaf value.Value) (value.Value, bool) {
		if f.isLost(leaf.Text) {
			return converted(f.lost[leaf.Text].successor, leaf.Kind), true
		}
		usesKept = usesKept || f.holdsKept(leaf.Text)
		return f.withLostPartsReplaced(leaf)
	})
	if usesKept || count == 0 || count > 1 && !isFlatSequence(input) {
		return input, false
	}
	return predicted, true
}

func (f *Forecast) holdsLostID(text string) bool {
	return !f.kept[text] && slices.ContainsFunc(f.uniqueIDs, func(id string) bool { return !f.kept[id] && holds(text, id) })
}

func (f *Forecast) holdsKept(text string) bool {
	for kept := range f.kept {
		if holds(text, kept) {
			return true
		}
	}
	return false
}

// withLostPartsReplaced predicts a string into which a program has put lost values.
func (f *Forecast) withLostPartsReplaced(leaf value.Value) (value.Value, bool) {
	text := leaf.Text
	for _, part := range slices.Sorted(maps.Keys(f.lost)) {
		if leaf.Kind != value.String || len(part) < shortestPart || !holds(leaf.Text, part) || !f.isLost(part) {
			continue
		}
		successor := f.lost[part].successor
		if !successor.Primitive() {
			return unknown, true
		}
		text = strings.ReplaceAll(text, part, successor.Text)
	}
	return value.Str(text), text != leaf.Text
}

func converted(v value.Value, kind value.Kind) value.Value {
	switch {
	case v.Kind == kind:
		return v
	case v.Primitive() && kind == value.String:
		return value.Str(v.Text)
	}
	return unknown
}

// isFlatSequence reports whether v is a list or set of primitives, in which it does not matter which element changes.
func isFlatSequence(v value.Value) bool {
	isNested := func(elem value.Value) bool { return !elem.Primitive() }
	return (v.Kind == value.List || v.Kind == value.Set) && !slices.ContainsFunc(v.Elems, isNested)
}

// rewriteLeaves returns v with the leaves replaced for which change reports true, and how many those are.
func rewriteLeaves(v value.Value, change func(leaf value.Value) (value.Value, bool)) (rewritten value.Value, count int) {
	if v.Primitive() {
		changed, ok := change(v)
		if !ok {
			return v, 0
		}
		changed.Secret = v.Secret
		return changed, 1
	}
	rewritten = v.Each(func(_ int, child value.Value) value.Value {
		child, below := rewriteLeaves(child, change)
		count += below
		return child
	})
	return rewritten, count
}

func isWordRune(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

func words(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return !isWordRune(c) })
}

// holds reports whether part stands in text, and not just inside a longer word.
func holds(text, part string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(part):])
		if !isWordRune(before) && !isWordRune(after) {
			return true
		}
	}
}
