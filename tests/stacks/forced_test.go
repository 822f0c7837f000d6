package stacks

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/tfadapt/tfadapt/tests/internal/harness"

	"github.com/pulumi/pulumi/pkg/v3/engine"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// This file holds the differences that no plugin can remove. Each is recognised from the world's log and the programs,
// never from what the plugin answered, and each is counted. docs/stacks.md explains them.
const (
	childInOtherProvider counter = "forced: a child in another provider blocks its parent's deletion"
	childKeepsReference  counter = "forced: a child whose reference is kept blocks its parent's deletion"
	childMoved           counter = "forced: a child that moves away blocks its parent's deletion"
	parentUnknown        counter = "forced: a child blocks the deletion of a parent that is both tainted and changed"
	childLostUnseen      counter = "forced: a child is taken along in a run that never reaches it"
	createUnanswered     counter = "forced: a crashed provider never answers a create"
	oldReferenceTried    counter = "forced: a dependent is replaced for a reference that it no longer has"
	engineStuck          counter = "forced: the engine waits for ever after a failed deletion"
	interruptUnreported  counter = "forced: the engine reports success for a run that was interrupted in its last deletions"
	stateRepaired        counter = "forced: the engine deletes what a skipped resource depended on"
	importUnfinished     counter = "forced: a run fails between an import and the update that marks its secrets"
	deletionsMisordered  counter = "forced: after a targeted run, the engine deletes an old parent before its old child"
	tofuCannotConverge   counter = "OpenTofu cannot converge"
)

// sparedChildInTheWay returns why a parent that is being replaced refused deletion, if the plugin could not have known
// to delete any of the children first.
func (s *sequence) sparedChildInTheWay(step step, result outcome) counter {
	var reason counter
	for _, event := range result.events(world.InTheWay) {
		child := event.Object
		parent := result.world.BySerial(child.Parent)
		if parent == nil {
			return ""
		}
		newParent := step.program.find(parent.Label())
		newChild := step.program.find(child.Label())
		switch {
		case newParent == nil && newChild != nil && newest(result.world, child.Label()).Serial != child.Serial:
			reason = childMoved // The parent is removed, but is deleted early as a dependent, and the engine passes over the old child.
		case newParent == nil || newest(result.world, parent.Label()).Serial != parent.Serial: // It is not deleted first.
			return ""
		case child.Type.Provider != parent.Type.Provider:
			reason = childInOtherProvider
		case child.Attributes["parent"] == newParent.inputs["name"].text:
			reason = childKeepsReference
		case newChild != nil && newChild.inputs["parent"].label != parent.Label():
			reason = childMoved
		case (step.taint == parent.Label() || step.replace == parent.Label()) && newParent.needsReplacement(parent, result.world):
			reason = parentUnknown // The engine shows the plugin no old state, and the new inputs do not describe the old object.
		default:
			return ""
		}
	}
	return reason
}

// sparedChildLost reports whether a parent took a child along in a run that a fault or a target kept from making the
// child again. Only a refresh can tell the next run.
func sparedChildLost(r run, result outcome) bool {
	if r.targets == nil && len(result.events(world.Faulted)) == 0 {
		return false
	}
	return slices.ContainsFunc(result.events(world.TakenAlong), func(e world.Event) bool {
		return newest(result.world, e.Object.Label()) == nil
	})
}

// removeUnanswered removes the object of a create in which the provider crashed, and reports whether there was one.
// No host can know of it.
func removeUnanswered(host site, result outcome) bool {
	log := result.world.Log
	for i, event := range log {
		if event.Fault.Kind != world.CrashAfter || event.Fault.Operation != world.Create {
			continue
		}
		for _, effect := range log[i+1:] {
			if effect.Kind == world.Created && effect.Object.Label() == event.Fault.Label {
				host.edit(func(c *world.Contents) { c.Remove(effect.Object, world.Deleted) })
				return true
			}
		}
	}
	return false
}

// referenceRewritten reports whether a step both rewrote a resource's force-new reference and replaced the upstream
// object, which lost the value. The engine's trial shows only the old reference.
func (s *sequence) referenceRewritten(step step, label string, before, after *world.Contents) bool {
	old := s.previous.find(label)
	current := step.program.find(label)
	if old == nil || current == nil {
		return false
	}
	for _, attribute := range world.ForceNew {
		reference := old.inputs[attribute]
		if reference.label == "" || reference == current.inputs[attribute] {
			continue
		}
		was := newest(before, reference.label)
		now := newest(after, reference.label)
		replaced := was != nil && now != nil && was.Serial != now.Serial
		if replaced && was.Attributes[reference.attribute] != now.Attributes[reference.attribute] {
			return true
		}
	}
	return false
}

// leavesEngineStuck reports whether the deletion of a replaced object has failed. If that comes first, and the engine is
// to continue on error, it never answers the program, and the user has to interrupt it. This excuses no invariant.
func leavesEngineStuck(event engine.Event) bool {
	failure, ok := event.Payload().(engine.ResourceOperationFailedPayload)
	return ok && failure.Metadata.Op == deploy.OpDeleteReplaced
}

// repair does what `pulumi state repair` does. When it continues on error, the engine skips the dependents of a failed
// resource, and yet deletes removed resources that their old state names. This excuses no invariant.
func repair(snapshot *deploy.Snapshot) error {
	if _, err := snapshot.Repair(); err != nil {
		return err
	}
	return snapshot.VerifyIntegrity()
}

// leftDeletionsUndone reports whether a run that claims success was interrupted while it deleted old objects, and so left
// others. The engine no longer looks for an interrupt by then. They stay in the state, and the next run deletes them.
func leftDeletionsUndone(r run, result outcome) bool {
	interrupted := slices.ContainsFunc(result.events(world.Faulted), func(e world.Event) bool {
		return e.Fault.Kind == world.Interrupt && e.Fault.Operation == world.Delete
	})
	isAsDeclared := !slices.ContainsFunc(r.program, func(d *declaration) bool { return len(d.mismatches(result.world)) > 0 })
	return result.succeeded && interrupted && isAsDeclared && len(result.world.Objects) > len(r.program)
}

// oldChildInTheWay reports whether, after a targeted run, the engine came to an old parent before a child that it was to
// delete too. Both deletions are among the run's last, whose order no plugin is asked about.
func oldChildInTheWay(step step, result outcome) bool {
	isOld := func(o *world.Object) bool {
		current := newest(result.world, o.Label())
		return current != nil && current.Serial != o.Serial
	}
	blocked := result.events(world.InTheWay)
	return step.target != "" && len(blocked) > 0 && !slices.ContainsFunc(blocked, func(e world.Event) bool {
		parent := result.world.BySerial(e.Object.Parent)
		return parent == nil || !isOld(parent) || !isOld(&e.Object)
	})
}

// stateOfFinished returns the state without a resource whose import a failed run has not finished. The engine imports
// with none of the program's inputs, so their secrets are marked only by the update that follows.
func (s *sequence) stateOfFinished() string {
	var deployment apitype.DeploymentV3
	harness.Must(s.t, json.Unmarshal(s.pulumi.state, &deployment))
	deployment.Resources = slices.DeleteFunc(deployment.Resources, func(r apitype.ResourceV3) bool {
		isExposed := r.URN.Name() == s.awaitingImport && strings.Contains(harness.JSON(r), secretMarker)
		if isExposed {
			s.tally.add(importUnfinished)
		}
		return isExposed
	})
	return harness.JSON(deployment)
}
