package stacks

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// counter names something that is counted.
type counter string

const (
	sequencesPlayed     counter = "sequences"
	sequencesEndedEarly counter = "sequences that ended early"
	programsCompared    counter = "programs compared"
	objectsKept         counter = "objects that both hosts kept through a program"
)

func faultFired(operation world.Operation, kind world.FaultKind) counter {
	return counter(fmt.Sprintf("fault: an operation %s (%s)", kind, operation))
}

func eventSeen(kind world.EventKind) counter { return counter("run: an object is " + kind) }

// runKinds says of each kind of run whether a step has it.
func runKinds(s step) map[counter]bool {
	return map[counter]bool{
		"run: refresh":           s.refreshFirst,
		"run: up --refresh":      s.refresh,
		"run: preview first":     s.previewFirst,
		"run: continue on error": s.continueOnError,
		"run: target":            s.target != "",
		"run: taint":             s.taint != "",
		"run: replace":           s.replace != "",
		"run: import":            s.imported != "",
		"run: revert":            s.abandoned != nil,
		"run: after drift":       s.drift != nil,
		"run: additionalSecretOutputs": slices.ContainsFunc(s.program, func(d *declaration) bool {
			return d.secretOutputs != nil
		}),
		"run: secret name": slices.ContainsFunc(s.program, func(d *declaration) bool {
			return d.inputs["name"].secret
		}),
	}
}

// tally counts over all sequences.
type tally struct {
	mu     sync.Mutex
	counts map[counter]int
}

func newTally() *tally { return &tally{counts: map[counter]int{}} }

func (t *tally) add(name counter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[name]++
}

func (t *tally) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Fprintf(&text, "%7d %s\n", t.counts[name], name)
	}
	return text.String()
}

// checkFloors fails a run that compared too little or excused too much. Below 100 sequences, chance decides that.
func (t *tally) checkFloors(test *testing.T) {
	played := t.counts[sequencesPlayed]
	if played < 100 {
		return
	}
	atLeast := func(name counter, count, perHundred int) {
		if floor := played * perHundred / 100; count < floor {
			test.Errorf("%s: %d, want at least %d", name, count, floor)
		}
	}
	atLeast(programsCompared, t.counts[programsCompared], 350)
	atLeast(objectsKept, t.counts[objectsKept], 700)
	atLeast(eventSeen(world.TakenAlong), t.counts[eventSeen(world.TakenAlong)], 5)
	for kind := range runKinds(step{}) {
		atLeast(kind, t.counts[kind], 5)
	}

	operations := []world.Operation{world.Create, world.Update, world.Delete}
	kinds := []world.FaultKind{world.Fail, world.FailWithState, world.Deadline, world.Interrupt, world.CrashBefore, world.CrashAfter}
	byOperation := map[world.Operation]int{}
	for _, kind := range kinds {
		fired := 0
		for _, operation := range operations {
			fired += t.counts[faultFired(operation, kind)]
			byOperation[operation] += t.counts[faultFired(operation, kind)]
		}
		atLeast(counter("an operation "+kind), fired, 3)
	}
	for _, operation := range operations {
		atLeast(counter("faults in "+operation), byOperation[operation], 8)
	}

	ceilings := map[counter]int{
		sequencesEndedEarly: 15, childLostUnseen: 20, createUnanswered: 15, oldReferenceTried: 3, stateRepaired: 3, interruptUnreported: 3,
		importUnfinished: 3, deletionsMisordered: 3,
	}
	for name, perHundred := range ceilings {
		if ceiling := played * perHundred / 100; t.counts[name] > ceiling {
			test.Errorf("%s: %d, want at most %d", name, t.counts[name], ceiling)
		}
	}
}
