package differential

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tinylib/msgp/msgp"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

// parting looks for intended differences after which the two states cannot be compared. Each rule first finds its cause
// in OpenTofu's requests and the engine's inputs, and then says what tfadapt must do instead. Anything else is unexcused.
func (c *comparison) parting() (rules []rule, unexcused string) {
	for _, try := range []func() ([]rule, string){
		c.removedRequiredInput, c.tiedSetElements, c.optionalMarksInType, c.otherConfig, c.unknownWriteOnlyHolder,
		c.failedOnUntypedUnknown, c.goneAfterFailedDelete, c.otherReadingOfPlan,
	} {
		rules, unexcused = try()
		if len(rules) > 0 {
			return rules, unexcused
		}
	}
	return nil, ""
}

// removedRequiredInput expects Check to fail, for just those required inputs that the engine took out.
func (c *comparison) removedRequiredInput() ([]rule, string) {
	var want []string
	for _, ignored := range c.pulumi.reset {
		if ignored == script.All {
			continue
		}
		p := c.paths([]script.Path{ignored})[0]
		if v, found := at(c.given(), p); found && v.IsNull() && fieldAt(c.Type, p).Required {
			want = append(want, ignored.Pulumi+": this property is required")
		}
	}
	if len(want) == 0 {
		return nil, ""
	}
	got := strings.Split(c.pulumi.failure, "\n")
	slices.Sort(want)
	slices.Sort(got)
	if !slices.Equal(want, got) {
		return []rule{resetRequired}, fmt.Sprintf("want the failures %q", want)
	}
	return []rule{resetRequired}, c.differ(nil, c.pulumi.requests)
}

// tiedSetElements allows another order for set elements that OpenTofu cannot tell apart when it sorts. The provider's
// replies depend on the order, so only the first plan or read can be compared.
func (c *comparison) tiedSetElements() ([]rule, string) {
	tied := slices.ContainsFunc(c.want, func(r script.Request) bool {
		return slices.ContainsFunc([][]byte{r.Config, r.Prior, r.Next}, func(packed []byte) bool {
			return packed != nil && hasTie(c.unpack(packed))
		})
	})
	if !tied {
		return nil, ""
	}
	first := func(requests []script.Request) []script.Request {
		request, _ := find(requests, func(r script.Request) bool { return isPlan(r) || isRead(r) })
		for _, part := range []*[]byte{&request.Config, &request.Prior, &request.Next} {
			if *part != nil {
				*part = c.pack(withTiesSorted(c.unpack(*part)))
			}
		}
		return []script.Request{request}
	}
	return []rule{tiedElements}, c.differ(first(c.want), first(c.pulumi.requests))
}

// optionalMarks matches the list of optional attributes that ends an object type, as show prints it.
var optionalMarks = regexp.MustCompile(`\},\[f\ds(,f\ds)*\]`)

// optionalMarksInType expects a plain type where OpenTofu leaves a schema's optional marks in the type of a dynamic
// value. The provider's replies may depend on them, so only the first plan can be compared.
func (c *comparison) optionalMarksInType() ([]rule, string) {
	plan, found := find(c.want, isPlan)
	if !found || !optionalMarks.MatchString(c.show(plan.Config)) {
		return nil, ""
	}
	want := c.calls([]script.Request{plan})[0]
	for _, part := range []*string{&want.Config, &want.Prior, &want.Next} {
		*part = optionalMarks.ReplaceAllString(*part, "}")
	}
	if !slices.Contains(c.calls(c.pulumi.requests), want) {
		return []rule{optionalInType}, fmt.Sprintf("only OpenTofu calls %+v", want)
	}
	return []rule{optionalInType}, ""
}

// otherConfig expects the first plan to have another configuration at the ignored paths that the hosts treat differently.
// What follows from that plan cannot be compared.
func (c *comparison) otherConfig() ([]rule, string) {
	plan, found := find(c.want, isUpdate)
	if !found {
		return nil, ""
	}
	config, rules, excused := c.pulumiConfig(c.unpack(plan.Config), c.unpack(plan.Prior))
	if len(rules) == 0 {
		return nil, ""
	}
	got, found := find(c.pulumi.requests, isUpdate)
	if !found {
		return rules, "tfadapt plans nothing"
	}
	for _, p := range differences(c.unpack(plan.Next), c.unpack(got.Next), nil) {
		if !slices.ContainsFunc(excused, p.within) {
			return rules, fmt.Sprintf("the proposed states differ at %q", p)
		}
	}
	if c.pulumi.failure != "" && !c.providerAtFault() {
		return rules, "tfadapt fails"
	}
	// The proposed states have been compared above.
	plan.Next, got.Next = nil, nil
	plan.Config = c.pack(config)
	return rules, c.differ(append(opening(c.want), plan), append(opening(c.pulumi.requests), got))
}

// opening returns the first validation and the first upgrade.
func opening(requests []script.Request) []script.Request {
	validate, _ := find(requests, isValidate)
	upgrade, _ := find(requests, func(r script.Request) bool { return r.Call == "Upgrade" })
	return []script.Request{validate, upgrade}
}

// pulumiConfig turns the configuration that OpenTofu plans with into tfadapt's, and says why and where it differs.
func (c *comparison) pulumiConfig(config, prior cty.Value) (_ cty.Value, rules []rule, paths []path) {
	change := func(r rule, p path, to cty.Value) {
		if !to.RawEquals(config) {
			config = to
			rules = append(rules, r)
			paths = append(paths, p)
		}
	}
	for _, p := range c.paths(c.pulumi.reset) {
		configured, _ := at(config, p)
		switch {
		case !canIgnore(prior, p):
			change(resetLacking, p, copyAt(config, c.given(), p))
		case !configured.IsKnown() && configured.Type().IsMapType():
			change(resetUnknown, p, copyAt(config, prior, p))
		}
	}
	for _, p := range c.paths(c.Ignore) {
		configured, _ := at(config, p.parent())
		old, inPrior := at(prior, p.parent())
		_, stillGiven := at(c.given(), p)
		emptied := configured.Type().IsMapType() && configured.RawEquals(withChildren(configured, nil))
		if emptied && stillGiven && inPrior && old.IsNull() {
			change(nullMap, p.parent(), put(config, p.parent(), old))
		}
	}
	return config, rules, paths
}

// canIgnore reports whether a state has what OpenTofu needs to ignore a path: its value, or the map of a last key.
func canIgnore(prior cty.Value, p path) bool {
	holder, _ := at(prior, p.parent())
	_, found := at(prior, p)
	return found || holder.Type().IsMapType()
}

// providerAtFault reports whether the provider can be blamed for an error that tfadapt alone gives.
func (c *comparison) providerAtFault() bool {
	failed := slices.ContainsFunc(c.pulumi.requests, func(r script.Request) bool { return r.Failed })
	return failed || c.Careless && strings.Contains(c.pulumi.failure, "Provider produced")
}

// notNullWriteOnly captures the path of the attribute's object.
var notNullWriteOnly = regexp.MustCompile(`actual value for the write-only attribute "\.(.*)\.f\ds" while`)

// unknownWriteOnlyHolder expects tfadapt to go on where OpenTofu blames a write-only attribute of an unknown object.
func (c *comparison) unknownWriteOnlyHolder() ([]rule, string) {
	blamed := notNullWriteOnly.FindStringSubmatch(c.tofu.failure)
	if blamed == nil {
		return nil, ""
	}
	p, ok := parsePath(strings.ReplaceAll(blamed[1], `\"`, `"`))
	unknown := slices.ContainsFunc(c.want, func(r script.Request) bool {
		if !isPlan(r) || r.Failed {
			return false
		}
		holder, _ := at(c.unpack(r.Returned), p)
		return !holder.IsKnown()
	})
	if !ok || !unknown {
		return nil, ""
	}
	return []rule{unknownHolder}, c.goesFurther()
}

// failedOnUntypedUnknown lets tfadapt try again, and go on, where a preview fails on an unknown of no type.
func (c *comparison) failedOnUntypedUnknown() ([]rule, string) {
	validate, found := find(c.want, isValidate)
	failed := slices.ContainsFunc(c.want, func(r script.Request) bool { return r.Failed })
	if !failed || !found || !hasUntypedUnknown(c.unpack(validate.Config)) {
		return nil, ""
	}
	return []rule{untypedUnknown}, c.goesFurther()
}

// goneAfterFailedDelete lets tfadapt go on where the provider fails to delete an object, and then does not find it.
func (c *comparison) goneAfterFailedDelete() ([]rule, string) {
	read, found := find(c.pulumi.requests, isRead)
	if c.operation == script.Refresh || !slices.ContainsFunc(c.want, isRead) || !found || !msgp.IsNil(read.Returned) {
		return nil, ""
	}
	return []rule{readAfterDelete}, c.goesFurther()
}

// goesFurther expects all the requests that OpenTofu made before it failed, and allows more.
func (c *comparison) goesFurther() string {
	got := c.calls(c.pulumi.requests)
	for _, want := range c.calls(c.want) {
		if !slices.Contains(got, want) {
			return fmt.Sprintf("only OpenTofu calls %+v", want)
		}
	}
	if c.pulumi.failure != "" && !c.providerAtFault() {
		return "tfadapt fails"
	}
	return ""
}

// otherReadingOfPlan expects the action and the apply that follow when some of the plan's changes do not count: those
// to ignored values, and those to the type of a null.
func (c *comparison) otherReadingOfPlan() ([]rule, string) {
	plan, found := find(c.want, isUpdate)
	if !found || plan.Failed || c.SDK == script.SDKv2 { // OpenTofu too undoes SDKv2's changes to ignored values.
		return nil, ""
	}
	prior, planned := c.unpack(plan.Prior), c.unpack(plan.Returned)
	shown, applied := planned, planned
	for _, p := range c.paths(c.Ignore) {
		shown = copyAt(shown, prior, p)
		if v, _ := at(planned, p); v.IsWhollyKnown() {
			applied = copyAt(applied, prior, p)
		}
	}
	var rules []rule
	if !shown.RawEquals(planned) {
		rules = append(rules, ignoredChange)
	}
	unchanged := equalButForTypesOfNulls(prior, shown)
	if unchanged && !prior.RawEquals(shown) {
		rules = append(rules, retypedNull)
	}
	if len(rules) == 0 || c.replaces(plan, prior, shown) {
		return nil, "" // A replacement ignores nothing, and so must be OpenTofu's.
	}

	want := append(opening(c.want), plan)
	action := "update"
	if unchanged {
		action = "noop"
	} else if c.operation == script.Up {
		want = append(want, script.Request{
			Call: "Apply", Config: want[0].Config, Prior: plan.Prior, Next: c.pack(applied),
			Private: plan.PlannedPrivate, Identity: plan.ReturnedIdentity,
		})
	}
	if difference := c.differ(want, c.pulumi.requests); difference != "" {
		return rules, difference
	}
	if c.pulumi.failure != "" && !c.providerAtFault() {
		return rules, "tfadapt fails"
	}
	return rules, c.actionDifference(action)
}

// replaces reports whether a plan demands a replacement at a path where two states differ.
func (c *comparison) replaces(plan script.Request, prior, planned cty.Value) bool {
	return c.replacesForWriteOnly(plan) || slices.ContainsFunc(plan.Replace, func(p []string) bool {
		before, inPrior := at(prior, p)
		after, inPlanned := at(planned, p)
		return inPrior != inPlanned || !equalButForTypesOfNulls(before, after)
	})
}
