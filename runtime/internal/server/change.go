package server

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/props"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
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

// change is a change to an object that exists. Diff and Update make it alike, and so agree.
type change struct {
	// Plan is nil until the change is planned.
	*lifecycle.Plan
	resource *adapter.Resource
	prior    existing
	inputs   value.Value
	ignored  []path.Path
	// reread says that prior is what a read found in this call, and gone that it found nothing.
	reread, gone bool
}

// loadChange reads a request. It does not plan.
func (s *Server) loadChange(ctx context.Context, req changeRequest) (*change, error) {
	r, err := s.resource(req.GetType(), req.GetUrn())
	if err != nil {
		return nil, err
	}
	ignored, err := ignoredPaths(req.GetIgnoreChanges())
	if err != nil {
		return nil, err
	}
	// A refresh diffs against saved inputs, which an earlier release may have written and no Check has seen.
	inputs := props.DecodeSaved(req.GetNews(), r.Encoder)
	diag.From(ctx).Hide(inputs)
	prior, err := s.load(ctx, r, req.GetId(), req.GetOlds())
	if err != nil {
		return nil, err
	}
	return &change{resource: r, prior: prior, inputs: inputs, ignored: ignored}, nil
}

// verify reads the object if its saved state cannot be trusted: after a failed apply, or after the deletion of
// something that it depends on, which may have taken it along.
func (s *Server) verify(ctx context.Context, c *change, urn string) error {
	if c.prior.Unverified {
		return s.reread(ctx, c)
	}
	if !s.deployment.history(urn).spared {
		return nil
	}
	// To fail here would leave other dependents deleted and not made again.
	if err := s.reread(ctx, c); err != nil {
		diag.Warn(ctx, "cannot tell whether the object outlives the replacement of one that it depends on; "+
			"run `pulumi refresh` afterwards: "+err.Error())
	}
	return nil
}

// reread puts the object as it is now in the place of its saved state.
func (s *Server) reread(ctx context.Context, c *change) error {
	current, err := s.read(ctx, c.resource, c.prior.Instance, timeouts.Timeout{})
	if err != nil {
		return err
	}
	c.reread = true
	c.gone = current.Value.IsNull()
	if !c.gone {
		c.prior.Instance = current
	}
	return nil
}

// plan has the provider plan the change.
func (s *Server) plan(ctx context.Context, c *change) (err error) {
	t := c.resource.Encoder
	config := lifecycle.PrepareSaved(ctx, c.inputs, t)
	c.prior.Value = plan.WithAssetPathsOf(c.prior.Value, config, t, props.AssetPrefix)
	c.Plan, err = s.session.Plan(ctx, c.resource, c.prior.Instance, config, &plan.Ignored{Paths: c.ignored, Inputs: c.inputs})
	return err
}

// changes explains the plan.
func (c *change) changes() []plan.Change {
	if c.NoOp() {
		return nil
	}
	t := c.resource.Encoder
	inputs := plan.Ignore(c.inputs, c.prior.Value, t, c.ignored, plan.IntoConfig)
	sides := plan.Sides{Prior: c.prior.Value, Planned: plan.WithSecretsOf(c.Shown, inputs, t), Saved: c.prior.shown, Inputs: inputs}
	return plan.Diff(sides, t, c.Replacing, c.Legacy)
}

// hasStaleOutputs reports whether outputs must be saved anew though the object stays as it is: an input has become a
// secret, or a move between types has changed them. Update then calls no apply.
func (c *change) hasStaleOutputs() bool {
	t := c.resource.Encoder
	marked := plan.WithSecretsOf(c.prior.Value, c.inputs, t)
	if plan.Exposes(c.prior.Value, marked) {
		return true
	}
	return c.prior.moved && !value.Equal(plan.Complete(c.prior.shown, t), marked)
}

// ignoredExcept leaves out the ignored paths that start at a property.
func (c *change) ignoredExcept(property string) *plan.Ignored {
	paths := slices.DeleteFunc(slices.Clone(c.ignored), func(p path.Path) bool { return p[0].Key == property })
	return &plan.Ignored{Paths: paths, Inputs: c.inputs}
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
