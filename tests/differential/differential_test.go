package differential

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/tfadapt/tfadapt/tests/differential/script"
	"github.com/tfadapt/tfadapt/tests/internal/harness"
)

var (
	firstSeed = flag.Int("seed", 0, "the first seed")
	sequences = flag.Int("sequences", batchSize, "how many seeds to run")
)

// batchSize is how many resources share a provider, a plugin and each run of OpenTofu.
const batchSize = 150

// outcome is what a host did with one resource in one step.
type outcome struct {
	action, failure string
	requests        []script.Request
	// secrecyChanged says, for OpenTofu, that the step changed the sensitive paths in its state. For Pulumi, it says that
	// the program has secrets in other places than the old inputs.
	secrecyChanged bool

	// The rest is Pulumi's alone.

	// given is the inputs that the engine gave Check for an object that exists, and reset the paths at which it changed them.
	given property.Map
	reset []script.Path
	// flaws are the faults of the detailed diff, and unexplained says that the diff names no change although it has one.
	flaws       []string
	unexplained bool
	// again is a second diff of the same program, after an update that did something.
	again *outcome
}

// play takes a batch through the schedule on both hosts.
func play(t *testing.T, first, count int, counts *tally) {
	provider := harness.Build(t, "tests/differential/terraform-provider-dice",
		fmt.Sprintf("-ldflags=-s -w -X main.batch=%d+%d", first, count))
	resources := script.Batch(first, count)
	tofu := newTofu(t, provider)
	pulumi := newEngine(t, harness.Generate(t, harness.Spec{Name: "dice", Binary: provider}), resources)

	played := map[string]*sequence{}
	for _, r := range resources {
		played[r.Name] = newSequence(t, r, counts)
	}
	for step, operation := range script.Schedule {
		want := tofu.run(resources, step)
		got := pulumi.run(resources, step)
		resources = slices.DeleteFunc(resources, func(r *script.Resource) bool {
			difference, ended := played[r.Name].compare(step, want[r.Name], got[r.Name])
			if difference != "" {
				t.Errorf("%s, step %d (%s): %s\n%s", r.Name, step, operation, difference, source(r, r.Steps[step]))
			}
			return ended || difference != ""
		})
	}
	counts.compared[wholeSequences] += len(resources)
}

func TestRandomSequencesMatchOpenTofu(t *testing.T) {
	counts := newTally()
	end := *firstSeed + *sequences
	for first := *firstSeed; first < end; first += batchSize {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			play(t, first, min(batchSize, end-first), counts)
		})
	}
	t.Log("\n" + counts.String())
	if t.Failed() {
		return // A difference ends its sequence, so the counts say nothing new.
	}
	for _, problem := range counts.outOfBounds() {
		t.Error(problem)
	}
}
