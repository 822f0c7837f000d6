package stacks

import (
	"slices"
	"testing"
	"time"

	"github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// deadline is the time that a program gives to an operation with the fault world.Deadline.
const deadline = world.SlowTime / 4

// run is one command, given to either host.
type run struct {
	program program
	faults  []world.Fault
	// targets includes the dependencies of what is targeted, as OpenTofu does by itself.
	targets []string
	replace string
	// imports holds IDs by label.
	imports map[string]string

	refresh, continueOnError bool
}

// hasDeadline reports whether the program gives an operation too little time.
func (r run) hasDeadline(label string, operation world.Operation) bool {
	return slices.Contains(r.faults, world.Fault{Label: label, Operation: operation, Kind: world.Deadline})
}

// outcome is what a run reported, and what it did to the world.
type outcome struct {
	succeeded bool
	// diagnostics is all the text that the user would see.
	diagnostics string
	// changes counts the steps that Pulumi took or previewed, other than "same".
	changes map[string]int
	// stuck says that the engine had to be interrupted. See leavesEngineStuck.
	stuck bool
	// repaired says that the engine left a state that needed `pulumi state repair`. See repair.
	repaired bool
	// world is the world after the run, with the log of that run alone.
	world *world.Contents
}

func (o outcome) events(kind world.EventKind) []world.Event {
	return slices.DeleteFunc(slices.Clone(o.world.Log), func(e world.Event) bool { return e.Kind != kind })
}

// site is a host's own world.
type site struct {
	t     *testing.T
	world world.World
}

func newSite(t *testing.T) site { return site{t: t, world: world.World(t.TempDir())} }

func (s site) load() *world.Contents {
	contents, err := s.world.Load()
	harness.Must(s.t, err)
	return contents
}

func (s site) edit(change func(*world.Contents)) { harness.Must(s.t, s.world.Edit(change)) }

// arm clears the log, and sets the faults of the next run.
func (s site) arm(faults []world.Fault) {
	s.edit(func(c *world.Contents) {
		c.Log = nil
		c.Faults = faults
	})
}

// await waits for a run to be done, and interrupts it if an operation hangs.
func (s site) await(done <-chan struct{}, interrupt func()) {
	poll := time.NewTicker(20 * time.Millisecond)
	defer poll.Stop()
	limit := time.After(2 * time.Minute)
	for {
		select {
		case <-done:
			return
		case <-limit:
			s.t.Fatal("the run does not end")
		case <-poll.C:
		}
		if s.world.Hanging() {
			interrupt()
			time.Sleep(world.SlowTime / 2) // An operation that cannot be stopped goes on for a while.
			harness.Must(s.t, s.world.Release())
		}
	}
}

// applyDrift changes or removes an object.
func (s site) applyDrift(d drift) {
	s.edit(func(c *world.Contents) {
		object := newest(c, d.label)
		if d.attribute == "" {
			c.Remove(*object, world.Deleted)
			return
		}
		_, err := c.Update(object.Attributes["id"], world.Attributes{d.attribute: "drifted"})
		harness.Must(s.t, err)
	})
}

// createByHand makes the object of a resource that has no references, and returns its ID.
func (s site) createByHand(d *declaration) string {
	inputs := world.Attributes{}
	for attribute, input := range d.inputs {
		inputs[attribute] = input.text
	}
	var id string
	s.edit(func(c *world.Contents) {
		attributes, err := c.Create(d.kind, inputs)
		harness.Must(s.t, err)
		id = attributes["id"]
	})
	return id
}
