package server

import (
	"context"
	"errors"
	"fmt"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/props"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// changeRequest is what Diff and Update are both asked.
type changeRequest interface {
	GetId() string
	GetUrn() string
	GetType() string
	GetOlds() *structpb.Struct
	GetNews() *structpb.Struct
	GetIgnoreChanges() []string
}

// change is a planned change to an object that exists. Diff and Update make it alike, and so agree.
type change struct {
	*lifecycle.Plan
	resource *adapter.Resource
	prior    existing
	inputs   value.Value
	ignored  []path.Path
}

func (s *Server) planChange(ctx context.Context, req changeRequest) (c change, err error) {
	if c.resource, err = s.resource(req.GetType(), req.GetUrn()); err != nil {
		return c, err
	}
	if c.ignored, err = ignoredPaths(req.GetIgnoreChanges()); err != nil {
		return c, err
	}
	// A refresh diffs against saved inputs, which an earlier release may have written and no Check has seen.
	t := c.resource.Encoder
	c.inputs, _ = props.Decode(req.GetNews(), t, props.Saved)
	config, _ := lifecycle.Prepare(ctx, c.inputs, t)
	if c.prior, err = s.load(ctx, c.resource, req.GetId(), req.GetOlds()); err != nil {
		return c, err
	}
	config = plan.KeepAssetPaths(config, c.prior.Value, t, props.AssetPrefix)
	c.Plan, err = s.session.Plan(ctx, c.resource, c.prior.Instance, config, &plan.Ignored{Paths: c.ignored, Inputs: c.inputs})
	return c, err
}

func ignoredPaths(texts []string) ([]path.Path, error) {
	paths := make([]path.Path, len(texts))
	var errs []error
	for i, text := range texts {
		var err error
		if paths[i], err = path.Parse(text); err != nil {
			errs = append(errs, fmt.Errorf("ignoreChanges has %q, which is not a property path: %w", text, err))
		}
	}
	return paths, errors.Join(errs...)
}

// Diff always plans, even for equal inputs: that is how a certificate comes to be renewed.
func (s *Server) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (_ *pulumirpc.DiffResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	c, err := s.planChange(ctx, req)
	if err != nil {
		return nil, err
	}
	t := c.resource.Encoder
	var changes []plan.Change
	if !c.NoOp() {
		inputs := plan.Ignore(c.inputs, c.prior.Value, t, c.ignored, plan.IntoConfig)
		sides := plan.Sides{Prior: c.prior.Value, Planned: plan.WithSecretsOf(c.Shown, inputs, t), Saved: c.prior.shown, Inputs: inputs}
		changes = withoutDerived(plan.Diff(sides, t, c.Replacing, c.Legacy), t, req)
	}
	if c.prior.tainted && !c.Replace {
		changes = append(changes, plan.Change{Op: plan.Update, Replace: true})
	}
	if len(changes) == 0 {
		changes = c.staleOutputs()
	}
	if len(changes) == 0 && c.prior.outdated {
		diag.Warn(ctx, "some saved outputs have the shape of an earlier release, and read as empty in the program; "+
			"run `pulumi refresh` to rewrite them")
	}
	reply := diffReply(changes)
	reply.DeleteBeforeReplace = deleteFirst(c.resource, req.GetNews())
	return reply, nil
}

// withoutDerived leaves out computed properties that the program has never set, such as tagsAll beside tags, if
// something else changes. Pulumi looks for the new value in the inputs, and so would show them as deleted.
func withoutDerived(changes []plan.Change, t *adapter.Type, req *pulumirpc.DiffRequest) []plan.Change {
	own := slices.DeleteFunc(slices.Clone(changes), func(c plan.Change) bool {
		if c.Replace || len(c.Path) == 0 || req.GetOldInputs() == nil {
			return false
		}
		name := c.Path[0].Key
		at := types.Property(t, name)
		return at >= 0 && t.Fields[at].Is&adapter.Computed != 0 &&
			props.IsNull(req.GetOldInputs().GetFields()[name]) && props.IsNull(req.GetNews().GetFields()[name])
	})
	if len(own) == 0 {
		return changes
	}
	return own
}

// staleOutputs returns the outputs that must be saved anew though the object stays as it is: those whose input has
// become a secret, and those that a move between types has changed. Update then calls no apply.
func (c change) staleOutputs() (changes []plan.Change) {
	t := c.resource.Encoder
	marked := plan.WithSecretsOf(c.prior.Value, c.inputs, t)
	var shown value.Value
	if c.prior.moved {
		shown = plan.Complete(c.prior.shown, t)
	}
	for i := range t.Fields {
		if plan.Exposes(c.prior.Value.At(i), marked.At(i)) || c.prior.moved && !value.Equal(shown.At(i), marked.At(i)) {
			changes = append(changes, plan.Change{Path: path.Path{path.Key(t.Fields[i].Pulumi)}, Op: plan.Update})
		}
	}
	return changes
}

var diffKinds = [...][2]pulumirpc.PropertyDiff_Kind{
	plan.Add:    {pulumirpc.PropertyDiff_ADD, pulumirpc.PropertyDiff_ADD_REPLACE},
	plan.Delete: {pulumirpc.PropertyDiff_DELETE, pulumirpc.PropertyDiff_DELETE_REPLACE},
	plan.Update: {pulumirpc.PropertyDiff_UPDATE, pulumirpc.PropertyDiff_UPDATE_REPLACE},
}

// diffReply derives all of the reply from the detailed diff. A change that no property shows is put down to `id`.
func diffReply(changes []plan.Change) *pulumirpc.DiffResponse {
	reply := &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true}
	if len(changes) == 0 {
		return reply
	}
	reply.Changes, reply.DetailedDiff = pulumirpc.DiffResponse_DIFF_SOME, make(map[string]*pulumirpc.PropertyDiff, len(changes))
	for _, c := range changes {
		if len(c.Path) == 0 || c.Path[0].Key == "" {
			c.Path = path.Path{path.Key("id")}
		}
		key, property := c.Path.String(), c.Path[0].Key
		if reply.Diffs = append(reply.Diffs, property); c.Replace {
			reply.Replaces = append(reply.Replaces, property)
			reply.DetailedDiff[key] = &pulumirpc.PropertyDiff{Kind: diffKinds[c.Op][1]}
		} else if reply.GetDetailedDiff()[key] == nil {
			reply.DetailedDiff[key] = &pulumirpc.PropertyDiff{Kind: diffKinds[c.Op][0]}
		}
	}
	slices.Sort(reply.GetDiffs())
	slices.Sort(reply.GetReplaces())
	reply.Diffs, reply.Replaces = slices.Compact(reply.GetDiffs()), slices.Compact(reply.GetReplaces())
	return reply
}

// ignoredExcept leaves out the ignored paths that start at a property.
func (c change) ignoredExcept(property string) *plan.Ignored {
	paths := slices.DeleteFunc(slices.Clone(c.ignored), func(p path.Path) bool { return p[0].Key == property })
	return &plan.Ignored{Paths: paths, Inputs: c.inputs}
}
