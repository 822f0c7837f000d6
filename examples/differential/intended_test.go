package differential

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/tfadapt/tfadapt/examples/differential/script"
)

var (
	sdkID     = regexp.MustCompile(`id:"id-\d+"`)
	typedNull = regexp.MustCompile(`\([^()]*\)null`)
	// notNullWriteOnly captures the path of the attribute's object.
	notNullWriteOnly = regexp.MustCompile(`actual value for the write-only attribute "\.(.*)\.f\ds" while`)
)

// intended returns OpenTofu's calls as tfadapt should make them. docs/opentofu.md gives the reason for each rule.
func (c *comparison) intended(r *script.Resource, step int, tofu, pulumi *outcome, calls, got []call) []call {
	amend := func(rule string, part *string, to string) {
		if *part != to {
			*part = to
			c.tally["intended: "+rule]++
		}
	}
	isValidate := func(c call) bool { return c.Name == "Validate" }
	if operation := script.Schedule[step]; operation == script.Refresh || operation == script.Destroy {
		calls = slices.DeleteFunc(calls, isValidate) // Pulumi has no program then.
	}
	ignoresAll := slices.Contains(r.Steps[step].Ignore, script.All)
	firstCreate := slices.IndexFunc(calls, func(c call) bool { return c.Name == "Plan" && c.Prior == "null" })
	wrote := false
	for i := range calls {
		switch call := &calls[i]; {
		case call.Name == "Upgrade":
			c.written[r.Name] = cmp.Or(c.written[r.Name], call.Saved)
			amend("an upgrade alone is not saved", &call.Saved, c.written[r.Name])
		case i == firstCreate:
			amend("a replacement is planned without private bytes", &call.Private, "")
		case call.Name == "Plan" && ignoresAll:
			amend("ignoring all leaves out SDKv2's id", &call.Config, sdkID.ReplaceAllString(call.Config, "id:null"))
			if plan := slices.IndexFunc(got, isPlan); plan >= 0 && untyped(call.Config) == untyped(got[plan].Config) {
				amend("ignoring all gives a null no type", &call.Config, got[plan].Config)
			}
		case call.Name == "Apply" || call.Name == "Read":
			wrote = true
			if pulumi.reset && tofu.action == "update" && len(got) > 0 {
				amend("an update gets the old value of an ignored input", &call.Config, got[0].Config)
			}
		}
	}
	if pulumi.reset && len(got) > 0 {
		if tofu.action != "replace" {
			calls = slices.DeleteFunc(calls, isValidate)
		}
		calls = append([]call{got[0]}, calls...)
	}
	if wrote || pulumi.action == "update" && script.Schedule[step] == script.Up {
		delete(c.written, r.Name)
	}
	if tofu.action == "replace" {
		return c.withPlannedDelete(calls, got, pulumi)
	}
	return calls
}

func untyped(shown string) string { return typedNull.ReplaceAllString(shown, "null") }

func isPlan(c call) bool { return c.Name == "Plan" }

// withPlannedDelete gives the delete of a replacement a plan of its own, from the saved private bytes.
func (c *comparison) withPlannedDelete(calls, got []call, pulumi *outcome) []call {
	deletion := slices.IndexFunc(calls, func(c call) bool { return c.Name == "Apply" && c.Next == "null" })
	planned := slices.IndexFunc(got, func(c call) bool { return isPlan(c) && c.Config == "null" })
	if deletion < 0 || planned < 0 {
		return calls
	}
	c.tally["intended: the delete of a replacement is planned"]++
	first := calls[slices.IndexFunc(calls, isPlan)]
	calls[deletion].Private = quoted(pulumi.requests[planned].PlannedPrivate)
	return append(calls, call{Name: "Plan", Config: "null", Prior: first.Prior, Next: "null", Private: first.Private})
}

// parting names the intended difference, if there is one, after which the two states cannot be compared.
func (c *comparison) parting(r *script.Resource, step int, tofu, pulumi *outcome, want, got []call) string {
	i, j := slices.IndexFunc(want, isPlan), slices.IndexFunc(got, isPlan)
	if i < 0 {
		return ""
	}
	plan := firstPlan(tofu)
	// A careless provider may spoil one host's apply alone, if their plans differ.
	spoiled := r.Careless && strings.Contains(pulumi.failure, "inconsistent result")
	if pulumi.failure != "" && tofu.failure == "" && !spoiled {
		if pulumi.reset && slices.ContainsFunc(r.Steps[step].Ignore, func(p script.Path) bool {
			prior, inPrior := c.at(r, p, plan.Prior)
			return (!inPrior || prior.IsNull()) && strings.HasSuffix(pulumi.failure, p.Pulumi+": this property is required")
		}) {
			return "the engine resets an input that the state lacks"
		}
		return ""
	}
	if j < 0 {
		return ""
	}
	if want[i] == got[j] && pulumi.failure == "" {
		if rule := c.readingOf(r, plan, tofu, pulumi); rule != "" {
			return rule
		}
	}
	for _, p := range r.Steps[step].Ignore {
		prior, inPrior := c.at(r, p, plan.Prior)
		planned, _ := c.at(r, p, plan.Returned)
		configured, inConfig := c.at(r, p, plan.Config)
		switch {
		case want[i] == got[j] && r.SDK != script.SDKv2 && !prior.RawEquals(planned): // OpenTofu undoes SDKv2's too.
			return "the provider's change to an ignored value is not made"
		case want[i].Config != got[j].Config && pulumi.reset && (!inPrior || !inConfig):
			return "the engine resets an input that the state lacks"
		case want[i].Config != got[j].Config && pulumi.reset && !configured.IsKnown():
			return "the engine resets an unknown map"
		case emptiedMap(want[i].Config, got[j].Config) && strings.HasSuffix(p.Terraform, `"]`) && !inPrior:
			return "a map of only ignored keys stays null"
		}
	}
	return ""
}

// readingOf names the intended difference, if there is one, in what the hosts make of one and the same plan.
func (c *comparison) readingOf(r *script.Resource, plan script.Request, tofu, pulumi *outcome) string {
	if blamed := notNullWriteOnly.FindStringSubmatch(tofu.failure); blamed != nil {
		holder, found := c.at(r, script.Path{Terraform: strings.ReplaceAll(blamed[1], `\"`, `"`)}, plan.Returned)
		if found && !holder.IsKnown() {
			return "an unknown object may have a write-only attribute"
		}
	}
	prior, _ := c.at(r, script.All, plan.Prior)
	planned, _ := c.at(r, script.All, plan.Returned)
	if tofu.action == "update" && pulumi.action == "noop" && equalButForTypesOfNulls(prior, planned) {
		return "a null that changes only its type is no change"
	}
	return ""
}

func equalButForTypesOfNulls(a, b cty.Value) bool {
	switch {
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull()
	case a.IsKnown() && b.IsKnown() && a.Type().IsObjectType() && b.Type().IsObjectType():
		return maps.EqualFunc(a.AsValueMap(), b.AsValueMap(), equalButForTypesOfNulls)
	case a.IsKnown() && b.IsKnown() && a.Type().IsTupleType() && b.Type().IsTupleType():
		return slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), equalButForTypesOfNulls)
	}
	return a.RawEquals(b)
}

// emptiedMap reports whether all that tells two configurations apart is one null in the place of an empty map.
func emptiedMap(tofu, pulumi string) bool {
	for i := range len(tofu) {
		if rest, found := strings.CutPrefix(tofu[i:], "{}"); found && tofu[:i]+"null"+rest == pulumi {
			return true
		}
	}
	return false
}

func firstPlan(o *outcome) script.Request {
	return o.requests[slices.IndexFunc(o.requests, func(r script.Request) bool { return r.Call == "Plan" })]
}

// at follows a path through a state or configuration as OpenTofu does.
func (c *comparison) at(r *script.Resource, p script.Path, packed []byte) (v cty.Value, found bool) {
	object, err := msgpack.Unmarshal(packed, r.Cty())
	if p == script.All || err != nil {
		return object, err == nil
	}
	traversal, _ := hclsyntax.ParseTraversalAbs([]byte("it."+p.Terraform), "", hcl.InitialPos)
	v, problems := traversal.SimpleSplit().Rel.TraverseRel(object)
	return v, !problems.HasErrors()
}

// action is the host's, unless it is an update that only marks values as secret and so calls no apply.
func (c *comparison) action(r *script.Resource, o *outcome) string {
	if o.action != "update" || o.failure != "" || slices.ContainsFunc(o.requests, func(r script.Request) bool { return r.Call == "Apply" }) {
		return o.action
	}
	plan := firstPlan(o)
	if !o.onlySecrets && showPacked(c.t, r, plan.Prior) != showPacked(c.t, r, plan.Returned) {
		return o.action
	}
	c.tally["intended: a change of secrecy alone is an update for one host"]++
	return "noop"
}

// erratic reports whether the provider gave two answers to one request, as SDKv2 can for set elements of one hash.
func (c *comparison) erratic(r *script.Resource, requests []script.Request) bool {
	answers := map[call]string{}
	for i, asked := range calls(c.t, r, requests) {
		answer := showPacked(c.t, r, requests[i].Returned)
		if earlier, repeated := answers[asked]; repeated && earlier != answer {
			return true
		}
		answers[asked] = answer
	}
	return false
}
