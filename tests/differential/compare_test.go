package differential

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tinylib/msgp/msgp"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/tfadapt/tfadapt/tests/differential/script"
	"github.com/tfadapt/tfadapt/tests/internal/harness"
)

// sequence compares the steps of one resource.
type sequence struct {
	*script.Resource
	t      *testing.T
	wire   cty.Type
	counts *tally
	needed map[rule]bool
	// written is the object's JSON as OpenTofu saved it after the last apply or read, and identity is from that reply.
	written, identity []byte
}

func newSequence(t *testing.T, r *script.Resource, counts *tally) *sequence {
	counts.sequences++
	return &sequence{Resource: r, t: t, wire: wireType(r), counts: counts, needed: map[rule]bool{}}
}

// excuse counts the sequence among those that need a rule.
func (s *sequence) excuse(r rule) {
	if !s.needed[r] {
		s.needed[r] = true
		s.counts.excused[r]++
	}
}

func (s *sequence) unpack(packed []byte) cty.Value {
	v, err := msgpack.Unmarshal(packed, s.wire)
	harness.Must(s.t, err)
	return v
}

func (s *sequence) pack(v cty.Value) []byte {
	packed, err := msgpack.Marshal(v, s.wire)
	harness.Must(s.t, err)
	return packed
}

func (s *sequence) show(packed []byte) string { return showPacked(s.t, packed, s.wire) }

func (s *sequence) calls(requests []script.Request) []call {
	return distinct(calls(s.t, s.Resource, requests))
}

// comparison is one step of a sequence, on both hosts.
type comparison struct {
	*sequence
	script.Step
	operation    script.Operation
	tofu, pulumi *outcome
	// want is OpenTofu's requests as tfadapt should make them.
	want []script.Request
}

// compare returns the first difference in a step that is not intended, and whether the sequence has to end there.
func (s *sequence) compare(step int, tofu, pulumi *outcome) (difference string, ended bool) {
	c := &comparison{sequence: s, Step: s.Steps[step], operation: script.Schedule[step], tofu: tofu, pulumi: pulumi}
	if c.answeredInTwoWays() {
		c.excuse(erratic)
		return "", true
	}
	c.want = c.intended()
	difference = c.difference()
	if difference == "" {
		c.count()
		c.remember()
		return c.pulumiFaults(), tofu.failure != ""
	}

	rules, unexcused := c.parting()
	if unexcused != "" {
		difference = fmt.Sprintf("%s\nThat is more than the rule %q allows. Without it, %s", unexcused, rules[0].name, difference)
	}
	if len(rules) == 0 || unexcused != "" {
		return fmt.Sprintf("%s\nOpenTofu: %s %s\ntfadapt:  %s %s", difference, tofu.action, tofu.failure, pulumi.action, pulumi.failure), true
	}
	for _, r := range rules {
		c.excuse(r)
	}
	return "", c.operation != script.Preview || tofu.failure != "" || pulumi.failure != ""
}

// difference holds the requests, the error and the action to OpenTofu's.
func (c *comparison) difference() string {
	if difference := c.differ(c.want, c.pulumi.requests); difference != "" {
		return difference
	}
	if c.tofu.failure != "" {
		if !strings.Contains(c.pulumi.failure, summary(c.tofu.failure)) {
			return "the errors differ"
		}
		return ""
	}
	if c.pulumi.failure != "" {
		return "only tfadapt fails"
	}
	if c.onlySensitivityChanges() {
		c.excuse(tofuSecrecy)
		return c.actionDifference("noop")
	}
	return c.actionDifference(c.tofu.action)
}

func summary(failure string) string {
	text, _, _ := strings.Cut(failure, ":")
	return text
}

// onlySensitivityChanges reports whether OpenTofu's action is an update that only changes its marks.
func (c *comparison) onlySensitivityChanges() bool {
	if c.tofu.action != "update" || slices.ContainsFunc(c.tofu.requests, isApply) {
		return false
	}
	if c.operation == script.Up {
		return c.tofu.secrecyChanged
	}
	// A preview leaves no state to look at.
	plan, _ := find(c.tofu.requests, isPlan)
	sensitive := hasField(c.Type, func(f *script.Field) bool { return f.Sensitive })
	return sensitive && c.show(plan.Prior) == c.show(plan.Returned)
}

// actionDifference holds Pulumi's action to the one that the object needs.
func (c *comparison) actionDifference(want string) string {
	got := c.pulumi.action
	switch {
	case want == "noop" && got == "update" && c.pulumi.secrecyChanged:
		c.excuse(pulumiSecrecy)
	case want != got:
		return fmt.Sprintf("the action is %s, want %s", got, want)
	case got == "update" && c.operation == script.Up && !slices.ContainsFunc(c.pulumi.requests, isApply):
		return "the update applies nothing"
	case c.pulumi.unexplained:
		return "the diff does not say what changes"
	}
	return ""
}

// pulumiFaults checks what OpenTofu has no counterpart for.
func (c *comparison) pulumiFaults() string {
	if len(c.pulumi.flaws) > 0 {
		return strings.Join(c.pulumi.flaws, "\n")
	}
	again := c.pulumi.again
	if again == nil {
		return ""
	}
	if again.action == "noop" && again.failure == "" {
		c.counts.compared[secondDiffs]++
		return ""
	}
	if !c.providerDemands(again) {
		return fmt.Sprintf("a second diff of the same program gives %s %s\n%+v", again.action, again.failure, c.calls(again.requests))
	}
	c.excuse(providerNeverRests)
	return ""
}

// providerDemands reports whether a second diff is the provider's doing: it was given the configuration that OpenTofu
// gave it, and the object that it had just saved, and still failed or planned a change.
func (c *comparison) providerDemands(again *outcome) bool {
	plan, planned := find(again.requests, isPlan)
	first, _ := find(c.want, isPlan)
	if !planned || len(c.Ignore) == 0 && c.show(plan.Config) != c.show(first.Config) {
		return false
	}
	applied, found := find(c.want, func(r script.Request) bool { return isApply(r) && !isDelete(r) })
	if !found {
		return false
	}
	// SDKv2 changes an object as it upgrades it.
	if c.SDK != script.SDKv2 && !equalButForTypesOfNulls(c.unpack(applied.Returned), c.unpack(plan.Prior)) {
		return false
	}
	if plan.Failed {
		return true
	}
	if again.failure != "" {
		return c.Careless && strings.Contains(again.failure, "invalid plan")
	}
	return !c.unpack(plan.Prior).RawEquals(c.unpack(plan.Returned)) || again.action == "replace" && c.replacesForWriteOnly(plan)
}

// replacesForWriteOnly reports whether a plan demands a replacement for a value that no state can hold.
func (c *comparison) replacesForWriteOnly(plan script.Request) bool {
	return slices.ContainsFunc(plan.Replace, func(p []string) bool { return fieldAt(c.Type, p).WriteOnly })
}

func (c *comparison) count() {
	c.counts.compared[stepsCompared]++
	for _, compared := range c.calls(c.want) {
		c.counts.compared[requestsCompared]++
		if compared.Identity != "" {
			c.counts.compared[identitiesCompared]++
		}
	}
	if c.tofu.failure == "" {
		c.counts.outcomes[fmt.Sprintf("%s: %s", c.operation, c.tofu.action)]++
		return
	}
	c.excuse(refusedByBoth)
	c.counts.outcomes[fmt.Sprintf("refused by both: %s (%s)", summary(c.tofu.failure), c.SDK)]++
}

// remember notes what Pulumi should now have saved.
func (c *comparison) remember() {
	for _, request := range c.tofu.requests {
		if isApply(request) || isRead(request) {
			c.written = nil
			c.identity = request.ReturnedIdentity
		}
	}
	if c.operation == script.Up && c.pulumi.action == "update" {
		c.written = nil // A change of secrecy saves the upgraded object.
	}
}

// answeredInTwoWays reports whether SDKv2 gave two answers to one request, as it can for set elements of one hash.
func (c *comparison) answeredInTwoWays() bool {
	if c.SDK != script.SDKv2 {
		return false
	}
	requests := slices.Concat(c.tofu.requests, c.pulumi.requests)
	answers := map[call]string{}
	for i, asked := range calls(c.t, c.Resource, requests) {
		asked.Identity = "" // SDKv2 does not see it.
		answer := c.show(requests[i].Returned)
		if earlier, repeated := answers[asked]; repeated && earlier != answer {
			return true
		}
		answers[asked] = answer
	}
	return false
}

func isValidate(r script.Request) bool { return r.Call == "Validate" }

func isRead(r script.Request) bool { return r.Call == "Read" }

func isPlan(r script.Request) bool { return r.Call == "Plan" }

func isApply(r script.Request) bool { return r.Call == "Apply" }

// isCreate, isUpdate and isDelete are true of a plan or an apply.
func isCreate(r script.Request) bool { return r.Next != nil && msgp.IsNil(r.Prior) }

func isUpdate(r script.Request) bool { return r.Next != nil && !isCreate(r) && !isDelete(r) }

func isDelete(r script.Request) bool { return msgp.IsNil(r.Next) }

func find(requests []script.Request, test func(script.Request) bool) (_ script.Request, found bool) {
	i := slices.IndexFunc(requests, test)
	if i < 0 {
		return script.Request{}, false
	}
	return requests[i], true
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

// differ describes the first difference between two lists of requests.
func (c *comparison) differ(wantRequests, gotRequests []script.Request) string {
	want, got := c.calls(wantRequests), c.calls(gotRequests)
	for i := range min(len(want), len(got)) {
		w, g := want[i], got[i]
		if w.Name != g.Name {
			return fmt.Sprintf("OpenTofu calls %s where tfadapt calls %s\n%+v\n%+v", w.Name, g.Name, w, g)
		}
		for _, part := range []struct{ name, want, got string }{
			{"saved JSON", w.Saved, g.Saved},
			{"prior state", w.Prior, g.Prior},
			{"config", w.Config, g.Config},
			{"new state", w.Next, g.Next},
			{"private state", w.Private, g.Private},
			{"identity", w.Identity, g.Identity},
		} {
			if part.want != part.got {
				return fmt.Sprintf("%s gets another %s\nwant:   %s\ngot:    %s\nprior:  %s\nconfig: %s",
					w.Name, part.name, part.want, part.got, w.Prior, w.Config)
			}
		}
	}
	switch {
	case len(want) > len(got):
		return fmt.Sprintf("only OpenTofu calls %+v", want[len(got)])
	case len(got) > len(want):
		return fmt.Sprintf("only tfadapt calls %+v", got[len(want)])
	}
	return ""
}
