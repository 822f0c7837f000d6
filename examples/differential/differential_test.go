package differential

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/examples/differential/script"
	"github.com/tfadapt/tfadapt/examples/internal/harness"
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
	// flaws are the faults of Pulumi's detailed diff.
	flaws []string
	// reset says that Pulumi's engine put old inputs in the place of ignored ones.
	reset bool
	// onlySecrets says that each property in Pulumi's diff has a secret input.
	onlySecrets bool
}

// play takes a batch through the schedule on both hosts. A resource goes on for as long as judge says.
func play(t *testing.T, first, count int, judge func(r *script.Resource, step int, tofu, pulumi *outcome) bool) {
	provider := harness.Build(t, "examples/differential/terraform-provider-dice",
		fmt.Sprintf("-ldflags=-s -w -X main.batch=%d+%d", first, count))
	resources := script.Batch(first, count)
	tofu, pulumi := newTofu(t, provider), newEngine(t, harness.Generate(t, harness.Spec{Name: "dice", Binary: provider}), resources)
	for step := range script.Schedule {
		want, got := tofu.run(resources, step), pulumi.run(resources, step)
		resources = slices.DeleteFunc(resources, func(r *script.Resource) bool { return !judge(r, step, want[r.Name], got[r.Name]) })
	}
}

func TestRandomSequencesMatchOpenTofu(t *testing.T) {
	tally := map[string]int{}
	for first, end := *firstSeed, *firstSeed+*sequences; first < end; first += batchSize {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			c := comparison{t: t, tally: tally, written: map[string]string{}}
			play(t, first, min(batchSize, end-first), func(r *script.Resource, step int, tofu, pulumi *outcome) bool {
				difference, parted := c.between(r, step, tofu, pulumi)
				if difference != "" {
					t.Errorf("%s, step %d (%s): %s\n%s", r.Name, step, script.Schedule[step], difference, source(r, r.Steps[step]))
				}
				return difference == "" && !parted && tofu.failure == ""
			})
		})
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(tally)) {
		lines = append(lines, fmt.Sprintf("%7d %s", tally[key], key))
	}
	t.Log("\n" + strings.Join(lines, "\n"))
}
