package stacks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// mostRuns is how many runs with no fault OpenTofu gets to converge.
const mostRuns = 3

// sequence takes both hosts through the same steps.
type sequence struct {
	t      *testing.T
	tally  *tally
	tofu   *tofu
	pulumi *pulumi
	// previous is the last program on which both hosts converged.
	previous program
	// needsRefresh says that Pulumi's next run is to refresh, as the remedy for a forced difference.
	needsRefresh bool
	// awaitingImport is the label of an object that was made by hand, until the run that imports it succeeds.
	awaitingImport string
	violated       map[invariant]bool
	transcript     strings.Builder
}

func newSequence(t *testing.T, b binaries, counts *tally) *sequence {
	shared := newServers(t, b) // The hosts take turns, and each tells the providers where its world is.
	s := &sequence{t: t, tally: counts, tofu: newTofu(t, shared), pulumi: newPulumi(t, shared), violated: map[invariant]bool{}}
	t.Cleanup(func() {
		if t.Failed() || *showTranscripts {
			t.Log("\n" + s.transcript.String())
		}
	})
	return s
}

func (s *sequence) play(steps []step) {
	s.tally.add(sequencesPlayed)
	for i, step := range steps {
		s.describe(i, step)
		if !s.compare(step) {
			s.tally.add(sequencesEndedEarly)
			break
		}
		s.tally.add(programsCompared)
		s.previous = step.program
	}
	if !s.t.Failed() {
		s.checkDestroy()
	}
}

// compare takes both hosts to a step's program, and reports whether the sequence can go on.
func (s *sequence) compare(step step) bool {
	tofuRun := prepare(s.tofu.site, step)
	tofuBefore := s.tofu.load()
	runs, converged := s.convergeTofu(step, tofuRun)
	if !converged {
		s.tally.add(tofuCannotConverge)
		return false
	}

	pulumiRun := prepare(s.pulumi.site, step)
	pulumiBefore := s.pulumi.load()
	converged = s.convergePulumi(step, pulumiRun, runs)
	s.checkNothingDestroyed(step, tofuBefore, pulumiBefore)
	if converged {
		s.checkPreviewIsEmpty(step.program)
	}
	return converged
}

// prepare does to a world what happens before a step, and returns the run that has no faults.
func prepare(host site, step step) run {
	r := run{program: step.program, replace: step.replace}
	if step.drift != nil {
		host.applyDrift(*step.drift)
	}
	if step.imported != "" {
		r.imports = map[string]string{step.imported: host.createByHand(step.program.find(step.imported))}
	}
	return r
}

// disturbed returns the first run of a step, if it is not expected to converge.
func disturbed(step step, r run) (run, bool) {
	r.faults = step.faults
	r.continueOnError = step.continueOnError
	if step.abandoned != nil {
		r.program = step.abandoned
	}
	if step.target != "" {
		r.targets = step.program.upstream(step.target)
	}
	return r, r.faults != nil || r.targets != nil
}

// convergeTofu returns how many runs OpenTofu needs once faults have stopped.
func (s *sequence) convergeTofu(step step, r run) (runs int, converged bool) {
	if step.taint != "" {
		s.tofu.taint(step.program.find(step.taint))
	}
	if first, ok := disturbed(step, r); ok {
		result := s.tofu.up(first)
		s.record("tofu apply, disturbed", result)
		removeUnanswered(s.tofu.site, result)
	}
	for runs := 1; runs <= mostRuns; runs++ {
		result := s.tofu.up(r)
		s.record("tofu apply", result)
		if !result.succeeded {
			continue
		}
		if len(r.program.mismatches(result.world, nil)) == 0 {
			return runs, true
		}
		r.replace = ""
	}
	return 0, false
}

func (s *sequence) convergePulumi(step step, r run, allowed int) bool {
	s.countRunKinds(step)
	s.awaitingImport = step.imported
	if step.refreshFirst {
		s.checkReadOnly("pulumi refresh", s.pulumi.refresh())
	}
	if step.taint != "" {
		s.pulumi.taint(step.program.find(step.taint))
	}
	r.refresh = step.refresh
	if step.previewFirst {
		s.checkReadOnly("pulumi preview", s.pulumi.preview(r))
	}
	if first, ok := disturbed(step, r); ok {
		if _, sound := s.up("pulumi up, disturbed", first); !sound {
			return false
		}
		r.refresh = false
	}
	for range allowed {
		result, sound := s.up("pulumi up", r)
		if !sound {
			return false
		}
		if result.succeeded {
			return true
		}
		if reason := s.sparedChildInTheWay(step, result); reason != "" {
			s.tally.add(reason)
			return false
		}
		if oldChildInTheWay(step, result) {
			s.tally.add(deletionsMisordered)
			return s.deleteInAnyOrder(r)
		}
		r.refresh = false
	}
	s.violate(converges, "OpenTofu needs %d", allowed)
	return false
}

// deleteInAnyOrder is the remedy for deletions in the wrong order: one run that goes on past the parent, and one more.
func (s *sequence) deleteInAnyOrder(r run) bool {
	r.refresh = false
	for _, r.continueOnError = range []bool{true, false} {
		result, sound := s.up("pulumi up, as a remedy", r)
		if !sound || result.succeeded {
			return sound
		}
	}
	s.violate(converges, "the remedy does not work")
	return false
}

// up runs `pulumi up`, applies the remedies for forced differences, and reports whether the stack is still sound.
func (s *sequence) up(title string, r run) (result outcome, sound bool) {
	r.refresh = r.refresh || s.needsRefresh
	result = s.pulumi.up(r)
	s.record(title, result)
	if result.succeeded {
		s.awaitingImport = ""
	}
	for _, event := range result.events(world.Faulted) {
		s.tally.add(faultFired(event.Fault.Operation, event.Fault.Kind))
	}
	for _, kind := range []world.EventKind{world.TakenAlong, world.Overwritten} {
		if len(result.events(kind)) > 0 {
			s.tally.add(eventSeen(kind))
		}
	}

	if result.stuck {
		s.tally.add(engineStuck)
	}
	if leftDeletionsUndone(r, result) {
		s.tally.add(interruptUnreported)
		result.succeeded = false
	}
	if result.repaired {
		s.tally.add(stateRepaired)
	}
	if removeUnanswered(s.pulumi.site, result) {
		s.tally.add(createUnanswered)
	}
	s.needsRefresh = sparedChildLost(r, result)
	if s.needsRefresh {
		s.tally.add(childLostUnseen)
	}
	tracked := s.checkState(result)
	truthful := s.checkSuccess(r, result)
	return result, tracked && truthful
}

func (s *sequence) countRunKinds(step step) {
	for kind, used := range runKinds(step) {
		if used {
			s.tally.add(kind)
		}
	}
}

func (s *sequence) describe(number int, step step) {
	fmt.Fprintf(&s.transcript, "== program %d\n%v", number, step.program)
	if step.abandoned != nil {
		fmt.Fprintf(&s.transcript, "at first:\n%v", step.abandoned)
	}
	fmt.Fprintf(&s.transcript, "faults=%v drift=%v target=%s taint=%s replace=%s import=%s refresh=%t continueOnError=%t\n",
		step.faults, step.drift, step.target, step.taint, step.replace, step.imported, step.refresh, step.continueOnError)
}

func (s *sequence) record(title string, result outcome) {
	fmt.Fprintf(&s.transcript, "-- %s: succeeded=%t %q\n", title, result.succeeded, result.world.Log)
	for line := range strings.Lines(result.diagnostics) {
		line = strings.TrimSpace(line)
		if line != "" {
			fmt.Fprintf(&s.transcript, "     %s\n", line)
		}
	}
}
