package stacks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// invariant is something that must hold of Pulumi in every sequence.
type invariant string

const (
	nothingDestroyed invariant = "no object is destroyed that OpenTofu keeps"
	allInState       invariant = "every object is in state"
	successIsTrue    invariant = "a run that succeeds leaves the world as the program says"
	converges        invariant = "it converges in no more runs than OpenTofu"
	previewIsEmpty   invariant = "the next preview is empty"
	idsAreKept       invariant = "each saved ID is the provider's"
	secretsAreHidden invariant = "no secret is in the clear"
	readsAreHarmless invariant = "a preview or a refresh succeeds and changes no object"
	destroyEmpties   invariant = "destroy leaves nothing"
)

// violate fails the test, once for each invariant.
func (s *sequence) violate(broken invariant, format string, args ...any) {
	if s.violated[broken] {
		return
	}
	s.violated[broken] = true
	s.tally.add(counter("VIOLATED: " + broken))
	message := fmt.Sprintf("%s violates %q: %s", s.t.Name(), broken, fmt.Sprintf(format, args...))
	fmt.Fprintln(&s.transcript, "!!", message)
	s.t.Error(message)
}

func (s *sequence) checkNoSecret(where, text string) {
	if at := strings.Index(text, secretMarker); at >= 0 {
		s.violate(secretsAreHidden, "in the %s: %s", where, text[max(0, at-60):min(len(text), at+30)])
	}
}

// checkState checks what must hold after any run, and reports whether every object is in state.
func (s *sequence) checkState(result outcome) bool {
	s.checkNoSecret("state", s.stateOfFinished())
	s.checkNoSecret("diagnostics", result.diagnostics)

	savedIDs := map[string][]string{}
	for _, saved := range s.pulumi.snapshot().Resources {
		if !saved.PendingReplacement { // The engine takes such an object to be deleted.
			savedIDs[saved.URN.Name()] = append(savedIDs[saved.URN.Name()], string(saved.ID))
		}
	}
	objects := s.pulumi.load().Objects
	objects = slices.DeleteFunc(objects, func(o world.Object) bool { return o.Label() == s.awaitingImport })
	for _, object := range objects {
		ids := savedIDs[object.Label()]
		switch {
		case slices.Contains(ids, object.Attributes["id"]):
		case len(ids) < countLabel(objects, object.Label()):
			s.violate(allInState, "%s #%d is not", object.Label(), object.Serial)
		default:
			s.violate(idsAreKept, "%s has the ID %q, and the state has %q", object.Label(), object.Attributes["id"], ids)
		}
	}
	return !s.violated[allInState]
}

func countLabel(objects []world.Object, label string) int {
	count := 0
	for _, object := range objects {
		if object.Label() == label {
			count++
		}
	}
	return count
}

func (s *sequence) checkSuccess(r run, result outcome) bool {
	mismatches := r.program.mismatches(result.world, r.targets)
	if result.succeeded && len(mismatches) > 0 {
		s.violate(successIsTrue, "%q", mismatches)
		return false
	}
	return true
}

// checkNothingDestroyed takes both worlds as they were before the step.
func (s *sequence) checkNothingDestroyed(step step, tofuBefore, pulumiBefore *world.Contents) {
	tofuAfter := s.tofu.load()
	pulumiAfter := s.pulumi.load()
	for _, object := range pulumiBefore.Objects {
		if tofuAfter.BySerial(newest(tofuBefore, object.Label()).Serial) == nil {
			continue
		}
		switch {
		case pulumiAfter.BySerial(object.Serial) != nil:
			s.tally.add(objectsKept)
		case s.referenceRewritten(step, object.Label(), pulumiBefore, pulumiAfter):
			s.tally.add(oldReferenceTried)
		default:
			s.violate(nothingDestroyed, "%s #%d is", object.Label(), object.Serial)
		}
	}
}

func (s *sequence) checkReadOnly(title string, result outcome) {
	s.record(title, result)
	if !result.succeeded || len(result.world.Log) > 0 {
		s.violate(readsAreHarmless, "%s", title)
	}
	s.checkState(result)
}

func (s *sequence) checkPreviewIsEmpty(p program) {
	result := s.pulumi.preview(run{program: p})
	s.checkReadOnly("pulumi preview, converged", result)
	if len(result.changes) > 0 {
		s.violate(previewIsEmpty, "%v", result.changes)
	}
}

func (s *sequence) checkDestroy() {
	result := s.pulumi.destroy(run{refresh: s.needsRefresh})
	s.record("pulumi destroy", result)
	s.checkState(result)
	if !result.succeeded || len(result.world.Objects) > 0 {
		s.violate(destroyEmpties, "%d objects are left", len(result.world.Objects))
	}
}
