package server

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/ignore"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/assets"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/diff"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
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
	early    *lifecycle.Early
	// reread says that prior is what a read found in this call, and gone that it found nothing.
	reread, gone bool
	// exposesMirror says that a computed output shows a secret, as tagsAll does of a default tag that has become one.
	exposesMirror bool
}

// loadChange reads a request. It does not plan.
func (s *Server) loadChange(ctx context.Context, req changeRequest) (*change, error) {
	r, err := s.resource(urn.TypeOf(req))
	if err != nil {
		return nil, err
	}
	ignored, err := ignoredPaths(req.GetIgnoreChanges())
	if err != nil {
		return nil, err
	}
	// A refresh diffs against saved inputs, which an earlier release may have written and no Check has seen.
	inputs := props.DecodeLeniently(req.GetNews(), r.Encoder, 0)
	early := s.deployment.takeEarly(req.GetUrn())
	prior, err := s.loadWith(ctx, r, req.GetId(), req.GetOlds(), early)
	if err != nil {
		return nil, err
	}
	inputs = props.WithTextOf(inputs, prior.Value, r.Encoder)
	c := &change{resource: r, prior: prior, inputs: inputs, ignored: ignored, early: early}
	// A stack of the bridge's must preview empty. Its next update or refresh marks the mirror.
	c.exposesMirror = !prior.bridged && s.session.ExposesMirror(r, prior.shown, inputs)
	return c, nil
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
	current, err := s.session.Read(ctx, c.resource, c.prior.Instance, lifecycle.Lookup{Attempted: c.prior.Attempted})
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
	config := lifecycle.PrepareSaved(c.inputs, t)
	c.prior.Value = assets.WithPathsOf(c.prior.Value, config, t)
	ignored := &ignore.Changes{Paths: c.ignored, Inputs: c.inputs}
	c.Plan, err = s.session.PlanWith(ctx, c.resource, c.prior.Instance, config, ignored, c.early)
	return err
}

// changes explains the plan.
func (c *change) changes() []diff.Entry {
	if c.NoOp() {
		return nil
	}
	t := c.resource.Encoder
	inputs := ignore.Config.Copy(c.inputs, c.prior.Value, t, c.ignored)
	sides := diff.Sides{Prior: c.prior.Value, Planned: c.Shown, Saved: c.prior.shown, Inputs: inputs}
	return diff.Explain(sides, t, c.RequiresReplace, c.Legacy)
}

// hasStaleOutputs reports whether outputs must be saved anew though the object stays as it is: an input has become a
// secret, or a move between types has changed them. Update then calls no apply.
func (c *change) hasStaleOutputs() bool {
	t := c.resource.Encoder
	if c.exposesMirror || secrets.Exposes(c.prior.Value, c.inputs, t) {
		return true
	}
	return c.prior.moved && !value.Equal(tfconfig.Complete(c.prior.shown, t), c.prior.Value)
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
