package stacks

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

const (
	programsPerSequence = 4
	fewestResources     = 3
	mostResources       = 10
)

// step is one program of a sequence, and all that happens on the way to it.
type step struct {
	program program
	// abandoned, if set, is run in the program's place at first. It fails, and its edit is reverted.
	abandoned program
	// faults and target apply to the first run only.
	faults []world.Fault
	target string
	drift  *drift
	// Each of these is a label, or empty.
	taint, replace, imported string

	// The rest apply only to Pulumi. OpenTofu always refreshes, plans and continues on error.
	refreshFirst, previewFirst, refresh, continueOnError bool
}

// drift is a change made behind the host's back. With no attribute, the object is removed.
type drift struct{ label, attribute string }

// generator makes a sequence from a seed.
type generator struct {
	*rand.Rand
	program program
	// counter keeps labels, names and secrets apart. So no name passes from one resource to another.
	counter int
	// expected are operations that the edits so far will cause, as faults with no kind yet.
	expected []world.Fault
}

func generate(seed int) []step {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	for range fewestResources + g.IntN(mostResources-fewestResources) {
		g.add()
	}
	first := step{program: g.program, previewFirst: g.chance(10)}
	if g.chance(30) {
		g.addFaults(&first)
	}
	steps := []step{first}
	for len(steps) < programsPerSequence {
		steps = append(steps, g.nextStep())
	}
	return steps
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) unique(prefix string) string {
	g.counter++
	return fmt.Sprint(prefix, g.counter)
}

func (g *generator) nextStep() step {
	previous := g.program
	g.program = previous.clone()
	g.expected = nil
	for _, d := range g.program {
		d.deleteBeforeReplace = false
	}
	s := step{refreshFirst: g.chance(12), previewFirst: g.chance(10), refresh: g.chance(12)}
	if g.chance(8) {
		g.failAndRevert(&s)
		return s
	}

	for range 1 + g.IntN(3) {
		g.edit()
	}
	// The first resource is never removed, so there is always one.
	existing := slices.DeleteFunc(slices.Clone(g.program), func(d *declaration) bool { return previous.find(d.label) == nil })
	subject := pick(g, existing...)
	mayFail := true
	switch roll := g.IntN(100); {
	case roll < 12:
		s.drift = &drift{label: subject.label, attribute: pick(g, "note", "zone", "")}
		s.refresh = true
	case roll < 20:
		s.target = pick(g, g.program...).label
		s.refresh = false // Pulumi refuses to refresh a target that does not exist yet.
		mayFail = false
	case roll < 27:
		s.taint = subject.label
		g.prepareReplacement(subject)
	case roll < 34:
		s.replace = subject.label
		g.prepareReplacement(subject)
		mayFail = false
	case roll < 41 && len(g.program) < mostResources:
		s.imported = g.addImport()
		mayFail = false
	}
	s.program = g.program
	if mayFail && g.chance(65) {
		g.addFaults(&s)
	}
	return s
}

// prepareReplacement is for a replacement about which the engine does not ask, and so would create first.
func (g *generator) prepareReplacement(d *declaration) {
	d.deleteBeforeReplace = d.hasExplicitName() && !d.kind.Overwrites
	g.expect(d, world.Create, world.Delete)
}

func (g *generator) failAndRevert(s *step) {
	s.program = g.program
	s.abandoned = g.program.clone()
	d := pick(g, s.abandoned...)
	d.inputs["note"] = expression{text: g.unique("abandoned")}
	if g.chance(50) {
		d.inputs["password"] = g.secret()
	}
	s.faults = []world.Fault{{Label: d.label, Operation: world.Update, Kind: pick(g, world.Fail, world.FailWithState, world.FailWithState)}}
}

func (g *generator) expect(d *declaration, operations ...world.Operation) {
	for _, operation := range operations {
		g.expected = append(g.expected, world.Fault{Label: d.label, Operation: operation})
	}
}

func (g *generator) addFaults(s *step) {
	if len(g.expected) == 0 {
		return
	}
	fault := pick(g, g.expected...)
	if g.chance(20) { // An operation that an edit causes further down.
		for _, d := range g.program {
			if slices.Contains(d.dependencies(), fault.Label) {
				fault = world.Fault{Label: d.label, Operation: pick(g, world.Create, world.Create, world.Update, world.Delete)}
				break
			}
		}
	}
	kinds := []world.FaultKind{world.Fail, world.Fail, world.Interrupt, world.CrashBefore, world.CrashAfter}
	if fault.Operation != world.Delete {
		kinds = append(kinds, world.FailWithState, world.FailWithState, world.FailWithState, world.Deadline, world.Deadline, world.Interrupt)
	}
	fault.Kind = pick(g, kinds...)
	s.faults = []world.Fault{fault}
	s.continueOnError = g.chance(30)

	// The protocol can only stop all of a provider's operations at once, so have others under way.
	if fault.Kind == world.Deadline || fault.Kind == world.Interrupt {
		for _, other := range g.expected {
			if other.Operation != world.Delete && g.canOverlap(other.Label, fault.Label) && len(s.faults) < 4 {
				other.Kind = world.Slow
				s.faults = append(s.faults, other)
			}
		}
	}
}

// canOverlap reports whether one provider can be at work on two resources at once.
func (g *generator) canOverlap(a, b string) bool {
	first := g.program.find(a)
	second := g.program.find(b)
	if first == nil || second == nil || first.kind.Provider != second.kind.Provider {
		return false
	}
	return !slices.Contains(g.program.upstream(a), b) && !slices.Contains(g.program.upstream(b), a)
}
