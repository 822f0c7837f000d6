package differential

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/examples/differential/script"
)

// comparison judges the steps of one batch.
type comparison struct {
	t     *testing.T
	tally map[string]int
	// written is each object's JSON as OpenTofu saved it after the last apply or read.
	written map[string]string
}

// between returns the first difference that is not intended, and whether an intended one ends the sequence.
func (c *comparison) between(r *script.Resource, step int, tofu, pulumi *outcome) (difference string, parted bool) {
	if r.SDK == script.SDKv2 && c.erratic(r, slices.Concat(tofu.requests, pulumi.requests)) {
		c.tally["ended: SDKv2 answered one request in two ways"]++
		return "", true
	}
	want, got := calls(c.t, r, tofu.requests), calls(c.t, r, pulumi.requests)
	want = distinct(c.intended(r, step, tofu, pulumi, want, got))
	context := fmt.Sprintf("OpenTofu: %s %s\ntfadapt:  %s %s", tofu.action, tofu.failure, pulumi.action, pulumi.failure)
	for _, request := range tofu.requests {
		if len(request.Replace) > 0 {
			context += fmt.Sprintf("\nrequires replace: %s", request.Replace)
		}
	}
	got = distinct(got)
	difference = differ(want, got)
	if difference == "" && ((tofu.failure == "") != (pulumi.failure == "") || tofu.failure == "" && !c.sameAction(r, tofu, pulumi)) {
		difference = fmt.Sprintf("the outcomes differ\n%+v", want)
	}
	if difference != "" {
		if rule := c.parting(r, step, tofu, pulumi, want, got); rule != "" {
			c.tally["intended: "+rule]++
			return "", true
		}
		return difference + "\n" + context, false
	}
	if tofu.failure != "" {
		summary, _, _ := strings.Cut(tofu.failure, ":")
		if !strings.Contains(pulumi.failure, summary) {
			return "the errors differ\n" + context, false
		}
		c.tally[fmt.Sprintf("refused by both: %s (%s)", summary, r.SDK)]++
	} else {
		c.tally[fmt.Sprintf("%s: %s", script.Schedule[step], tofu.action)]++
	}
	c.tally["requests compared"] += len(want)
	return strings.Join(pulumi.flaws, "\n"), false
}

func (c *comparison) sameAction(r *script.Resource, tofu, pulumi *outcome) bool {
	return tofu.action == pulumi.action || c.action(r, tofu) == c.action(r, pulumi)
}

// distinct sorts calls, and drops repeats of all but applies: the hosts validate, upgrade and plan a different
// number of times.
func distinct(calls []call) (kept []call) {
	for _, c := range calls {
		if c.Name == "Apply" || !slices.Contains(kept, c) {
			kept = append(kept, c)
		}
	}
	rank := func(c call) int {
		name := c.Name
		if name == "Plan" && c.Config == "null" {
			name = "destroy"
		} else if name == "Plan" && c.Prior == "null" {
			name = "create"
		}
		return slices.Index([]string{"Validate", "Upgrade", "Read", "Plan", "destroy", "create", "Apply"}, name)
	}
	slices.SortStableFunc(kept, func(a, b call) int { return rank(a) - rank(b) })
	return kept
}

func differ(want, got []call) string {
	for i := range max(len(want), len(got)) {
		switch {
		case i >= len(got) || i < len(want) && want[i].Name != got[i].Name && len(want) > len(got):
			return fmt.Sprintf("only OpenTofu calls %s\n%+v", want[i].Name, want[i])
		case i >= len(want) || want[i].Name != got[i].Name:
			return fmt.Sprintf("only tfadapt calls %s\n%+v", got[i].Name, got[i])
		}
		w, g := want[i], got[i]
		for _, part := range [][3]string{
			{"saved JSON", w.Saved, g.Saved}, {"prior state", w.Prior, g.Prior}, {"config", w.Config, g.Config},
			{"new state", w.Next, g.Next}, {"private state", w.Private, g.Private},
		} {
			if part[1] != part[2] {
				return fmt.Sprintf("%s gets another %s\nOpenTofu: %s\ntfadapt:  %s\nprior:    %s\nconfig:   %s",
					w.Name, part[0], part[1], part[2], w.Prior, w.Config)
			}
		}
	}
	return ""
}
