package stacks

import (
	"flag"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"
)

var (
	firstSeed       = flag.Int("seed", 0, "the first seed")
	sequences       = flag.Int("sequences", 100, "how many seeds to run")
	showTranscripts = flag.Bool("transcripts", false, "log the transcripts of sequences that pass, too")
)

func TestRandomStacks(t *testing.T) {
	b := build(t)
	counts := newTally()
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // The engine makes much garbage and keeps little.
	// Sequences spend time waiting for slow operations, so more run at once than t.Parallel would allow.
	var running errgroup.Group
	running.SetLimit(2 * runtime.GOMAXPROCS(0))
	for seed := *firstSeed; seed < *firstSeed+*sequences; seed++ {
		running.Go(func() error {
			t.Run(strconv.Itoa(seed), func(t *testing.T) { newSequence(t, b, counts).play(generate(seed)) })
			return nil
		})
	}
	_ = running.Wait() // Failures go to t.
	t.Log("\n" + counts.String())
	if !t.Failed() {
		counts.checkFloors(t)
	}
}

// These seeds are too rare for the usual hundred.
func TestRareStacks(t *testing.T) {
	b := build(t)
	for _, seed := range []int{
		700130,         // An interrupt among the last deletions.
		700918,         // An ID inside a sibling's value.
		701818,         // An automatic name beside another lost value.
		810267,         // A copy of a secret that a read is the first to see.
		830218, 830711, // An import of a secret input, and one in a run that fails.
		830356, // An old parent that a targeted run left.
		831084, // A removed parent that is deleted early.
	} {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { newSequence(t, b, newTally()).play(generate(seed)) })
	}
}
