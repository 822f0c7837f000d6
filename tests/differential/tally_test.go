package differential

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
)

// rule is an exception to the comparison. docs/opentofu.md gives the reason for each.
type rule struct {
	name string
	// ceiling is the share of sequences that may need the rule. It is 1 for a rule that nearly any sequence can need.
	ceiling float64
}

var (
	noProgram          = rule{"a refresh or destroy does not validate", 1}
	upgradeNotSaved    = rule{"an upgrade alone is not saved", 0.15}
	createNoPrivate    = rule{"a replacement is planned without private bytes", 0.5}
	deletePlanned      = rule{"the delete of a replacement is planned", 0.5}
	readAfterDelete    = rule{"a delete that fails is followed by a read", 0.01}
	tofuSecrecy        = rule{"a change of sensitivity alone is an update for OpenTofu", 0.03}
	pulumiSecrecy      = rule{"a change of secrecy alone is an update for Pulumi", 0.01}
	oldInput           = rule{"validation and apply get the old value of an ignored input", 0.3}
	allWithoutID       = rule{"ignoring all leaves out SDKv2's id", 0.06}
	allUntypedNull     = rule{"ignoring all gives a null no type", 0.02}
	providerNeverRests = rule{"the provider plans another change after an apply", 0.35}

	// These end a sequence, except in a preview.
	resetLacking   = rule{"the engine resets an input that the state lacks", 0.02}
	resetRequired  = rule{"the engine removes a required input", 0.01}
	resetUnknown   = rule{"the engine resets an unknown map", 0.01}
	nullMap        = rule{"a map of only ignored keys stays null", 0.01}
	ignoredChange  = rule{"the provider's change to an ignored value is not made", 0.04}
	retypedNull    = rule{"a null that changes only its type is no change", 0.01}
	unknownHolder  = rule{"an unknown object may have a write-only attribute", 0.01}
	untypedUnknown = rule{"a failure on an unknown of no type does not end a preview", 0.01}
	tiedElements   = rule{"set elements tie in OpenTofu's order", 0.01}
	optionalInType = rule{"OpenTofu leaves optional marks in a type", 0.01}
	erratic        = rule{"SDKv2 answers one request in two ways", 0.02}
	refusedByBoth  = rule{"both hosts give an error", 0.12}
)

// measure is something that is compared.
type measure struct {
	name string
	// floor is how many a sequence must give, on average.
	floor float64
}

var (
	requestsCompared   = measure{"requests", 33}
	identitiesCompared = measure{"requests with an identity", 6}
	stepsCompared      = measure{"steps", 10}
	secondDiffs        = measure{"second diffs that are empty", 2.8}
	wholeSequences     = measure{"whole sequences", 0.85}
)

// tally counts what a run compared and what it excused.
type tally struct {
	sequences int
	compared  map[measure]int
	// excused counts the sequences that needed each rule.
	excused map[rule]int
	// outcomes counts steps by their action or error.
	outcomes map[string]int
}

func newTally() *tally {
	compared := map[measure]int{requestsCompared: 0, identitiesCompared: 0, stepsCompared: 0, secondDiffs: 0, wholeSequences: 0}
	return &tally{compared: compared, excused: map[rule]int{}, outcomes: map[string]int{}}
}

// outOfBounds names the floors and ceilings that the run broke. Both leave room for chance, which matters less the
// longer the run is.
func (t *tally) outOfBounds() (problems []string) {
	n := float64(t.sequences)
	for m, count := range t.compared {
		if floor := int(m.floor * (n - 2*math.Sqrt(n) - 4)); count < floor {
			problems = append(problems, fmt.Sprintf("%d %s were compared, want at least %d", count, m.name, floor))
		}
	}
	for r, count := range t.excused {
		expected := r.ceiling * n
		if ceiling := int(expected + 3*math.Sqrt(expected) + 2); count > ceiling {
			problems = append(problems, fmt.Sprintf("%d sequences needed the rule %q, want at most %d", count, r.name, ceiling))
		}
	}
	slices.Sort(problems)
	return problems
}

func (t *tally) String() string {
	counts := maps.Clone(t.outcomes)
	for m, count := range t.compared {
		counts["compared: "+m.name] = count
	}
	for r, count := range t.excused {
		counts["sequences in which "+r.name] = count
	}
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&text, "%7d %s\n", counts[key], key)
	}
	return text.String()
}

func TestRunThatPartsEarlyIsOutOfBounds(t *testing.T) {
	counts := newTally()
	counts.sequences = batchSize
	counts.compared[stepsCompared] = 5 * batchSize
	counts.excused[ignoredChange] = batchSize
	problems := strings.Join(counts.outOfBounds(), "\n")
	for _, want := range []string{"750 steps", "0 requests", "0 whole sequences", ignoredChange.name} {
		if !strings.Contains(problems, want) {
			t.Errorf("no problem mentions %q:\n%s", want, problems)
		}
	}
}
