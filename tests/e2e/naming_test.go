package e2e

import (
	"regexp"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestAutoNamingModes(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	mode := func(mode pulumirpc.CheckRequest_AutonamingOptions_Mode) h.Options {
		return h.Options{Autonaming: &pulumirpc.CheckRequest_AutonamingOptions{Mode: mode, ProposedName: "proposed"}}
	}
	propose, enforce := mode(pulumirpc.CheckRequest_AutonamingOptions_PROPOSE), mode(pulumirpc.CheckRequest_AutonamingOptions_ENFORCE)
	disable := mode(pulumirpc.CheckRequest_AutonamingOptions_DISABLE)
	fresh, saved := h.Object{Token: note}, h.Object{Token: note, Inputs: Props{"name": "saved", "text": "a"}}
	for _, test := range []struct {
		name    string
		old     h.Object
		given   any
		options h.Options
		want    string
	}{
		{"default", fresh, nil, h.Options{}, h.LogicalName + "-[0-9a-f]{7}"},
		{"propose", fresh, nil, propose, "proposed"},
		{"enforce", fresh, nil, enforce, "proposed"},
		{"given", fresh, "given", enforce, "given"},
		{"given when disabled", fresh, "given", disable, "given"},
		{"unknown", fresh, h.Unknown, h.Options{}, h.Unknown},
		{"saved", saved, nil, h.Options{}, "saved"},
		{"saved before a proposal", saved, nil, propose, "saved"},
	} {
		checked, err := c.TryCheck(test.old, with(Props{"text": "a"}, Props{"name": test.given}), test.options)
		if name, _ := checked["name"].(string); err != nil || !regexp.MustCompile("^"+test.want+"$").MatchString(name) {
			t.Errorf("%s: got the name %q and the error %v, want %s", test.name, name, err, test.want)
		}
	}
	_, err := c.TryCheck(fresh, Props{"text": "a"}, disable)
	h.Fails(t, err, "name", "automatic")
}

func TestReplacementOrderFollowsNaming(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(`
config:
  region: {type: string, default: north}
resources:
  auto: {type: depot:Bucket, properties: {region: "${region}"}}
  named: {type: depot:Bucket, properties: {name: named, region: "${region}"}}
`)
	s.Up()
	before := depot.Names("bucket")
	up := s.Up("--config", "region=south").Expect(h.Ops{"auto": "replace", "named": "replace"}).
		ExpectDiff("named", h.Diff{"region": "update-replace"})
	h.Equal(t, "auto deleted first", up.DeletedFirst("auto"), false)
	h.Equal(t, "named deleted first", up.DeletedFirst("named"), true)
	if after := depot.Names("bucket"); len(after) != 2 || after[0] == before[0] {
		t.Errorf("buckets went from %v to %v; want a new automatic name", before, after)
	}

	// A pattern with nothing random gives the same name each time, so the old object has to go first.
	s.Run("config", "set", "--path", "pulumi:autonaming.pattern", "${stack}-${name}")
	s.Up("--config", "region=east")
	h.Equal(t, "auto deleted first", s.Up("--config", "region=west").DeletedFirst("auto"), true)
	h.Equal(t, "buckets", depot.Names("bucket"), []string{"named", "test-auto"})
}

func TestAutoNamesFollowASavedPlan(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(program(t, "tests/depot"))
	s.Env = append(s.Env, "PULUMI_EXPERIMENTAL=true")
	planned := s.Preview("--save-plan", "plan.json").Step("bucket").Outputs["name"].(string)
	s.Up("--plan", "plan.json")
	h.Equal(t, "buckets", depot.Names("bucket"), []string{planned})
}

// A program that starts to give the automatic name itself gets no fresh one.
func TestReplacementDeletesFirstUnlessTheNameIsFresh(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	auto := c.Create(bucket, Props{"region": "north"})
	h.Equal(t, "still automatic", c.Diff(auto, Props{"region": "south"}).DeleteFirst, false)
	h.Equal(t, "now given", c.Diff(auto, Props{"region": "south", "name": auto.Inputs["name"]}).DeleteFirst, true)
}

// The new object gets the same automatic name, so what refers to that name does not change.
func TestVerbatimNameKeepsItsDependents(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(`
resources:
  root: {type: depot:Bucket, properties: {name: root, region: north}}
  middle: {type: depot:Bucket, properties: {region: "${root.region}"}}
  leaf: {type: depot:Bucket, properties: {name: leaf, region: "${middle.name}"}}
`)
	s.Run("config", "set", "--path", "pulumi:autonaming.mode", "verbatim")
	s.Up()
	h.Equal(t, "buckets", depot.Names("bucket"), []string{"leaf", "middle", "root"})
	s.Edit("north", "south").Up().Expect(h.Ops{"root": "replace", "middle": "replace"})
}
