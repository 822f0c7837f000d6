package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/props"
	"github.com/tfadapt/tfadapt/runtime/internal/state"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// creationLength is how many random characters mark a create.
const creationLength = 12

// Create plans and, unless it is a preview, applies.
func (s *Server) Create(ctx context.Context, req *pulumirpc.CreateRequest) (_ *pulumirpc.CreateResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	if action := s.action(req); action != nil {
		return s.createAction(ctx, action, req)
	}
	s.deployment.noteStep(req.GetUrn())
	r, err := s.resource(req.GetType(), req.GetUrn())
	if err != nil {
		return nil, err
	}
	inputs, config, err := s.arguments(ctx, req.GetProperties(), r.Encoder)
	if err != nil {
		return nil, err
	}
	planFor := func(config value.Value) (*lifecycle.Plan, error) {
		return s.session.Plan(ctx, r, link.Instance{}, config, nil)
	}
	if req.GetPreview() {
		p, err := planFor(config)
		outputs, err := previewed(ctx, r, inputs, p, err)
		return &pulumirpc.CreateResponse{Properties: outputs}, err
	}

	created, failed := s.apply(ctx, r, timeout("create", req.GetTimeout()), config, planFor)
	if created.Value.IsNull() {
		return nil, failed
	}
	status := state.Status{
		Creation:   rand.Text()[:creationLength],
		Tainted:    failed != nil && !r.UpdateAfterFailedCreate,
		Unverified: failed != nil,
	}
	id := s.newID(ctx, r, created, inputs)
	outputs := saved(ctx, r, created, inputs, status)
	s.deployment.noteCreate(req.GetUrn(), newLiveObject(r, id, status.Creation, req.GetProperties(), outputs))
	if failed != nil {
		return nil, partial(ctx, failed, id, shrunk(ctx, outputs, r, created, inputs, status))
	}
	return &pulumirpc.CreateResponse{Id: id, Properties: outputs, RefreshBeforeUpdate: r.RefreshBeforeUpdate}, nil
}

// Update plans again, since Diff can hand on no plan, and applies if there is anything to apply.
func (s *Server) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (_ *pulumirpc.UpdateResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	if action := s.action(req); action != nil {
		return s.updateAction(ctx, action, req)
	}
	s.deployment.noteStep(req.GetUrn())
	c, err := s.loadChange(ctx, req)
	if err != nil {
		return nil, err
	}
	r := c.resource
	if err := s.assets.Write(ctx, req.GetNews()); err != nil {
		return nil, err
	}
	if req.GetPreview() {
		err := s.plan(ctx, c)
		outputs, err := previewed(ctx, r, c.inputs, c.Plan, err)
		return &pulumirpc.UpdateResponse{Properties: outputs}, err
	}
	if c.prior.Tainted { // An onError hook retries a failed create as an update.
		failed := errors.New("the object's create failed half way, which an update cannot mend; the next `pulumi up` replaces it")
		return nil, partial(ctx, failed, req.GetId(), req.GetOlds())
	}
	savedID := providerID(r, c.prior.Value)
	if err := s.planUpdate(ctx, c, req.GetUrn()); err != nil {
		return nil, err
	}

	updated, failed := s.applyUpdate(ctx, c, timeout("update", req.GetTimeout()))
	// An old secret may still stand there, after an ignored change or a failure half way.
	updated.Value = plan.WithEchoesHidden(plan.WithSecretsOf(updated.Value, c.inputs, r.Encoder), c.inputs, c.prior.Value)
	status := c.prior.Status
	status.Unverified = failed != nil
	if providerID(r, updated.Value) != savedID && s.changesID(ctx, r, updated, c.inputs, req.GetId()) {
		status.StaleID = true
		diag.Warn(ctx, "the object has a new ID, which Pulumi cannot save in an update; the next update or refresh saves it")
	}
	outputs := saved(ctx, r, updated, c.inputs, status)
	live := newLiveObject(r, req.GetId(), status.Creation, req.GetNews(), outputs)
	s.deployment.note(req.GetUrn(), func(h *history) { h.live = live })
	if failed != nil {
		return nil, partial(ctx, failed, req.GetId(), outputs)
	}
	return &pulumirpc.UpdateResponse{Properties: outputs, RefreshBeforeUpdate: r.RefreshBeforeUpdate || status.StaleID}, nil
}

// planUpdate plans from state that can be trusted. It does not plan for an object that is gone.
func (s *Server) planUpdate(ctx context.Context, c *change, urn string) error {
	if err := s.verify(ctx, c, urn); err != nil || c.gone {
		return err
	}
	if err := s.plan(ctx, c); err != nil {
		return err
	}
	if !c.NoOp() || c.reread || c.hasStaleOutputs() {
		return nil
	}
	// With no change to make, the engine calls only to retry a failure. SDKv2 returns the planned state with an error,
	// so the state may say that all is done when nothing is.
	if err := s.reread(ctx, c); err != nil || c.gone {
		return err
	}
	return s.plan(ctx, c)
}

// applyUpdate always returns an object: the prior one, if the provider returned none.
func (s *Server) applyUpdate(ctx context.Context, c *change, limit timeouts.Timeout) (link.Instance, error) {
	if c.gone {
		return c.prior.Instance, errors.New("the object is gone; the next `pulumi up` makes it again")
	}
	updated := c.prior.Instance
	var failed error
	if !c.NoOp() {
		updated, failed = s.apply(ctx, c.resource, limit, c.Config, func(config value.Value) (*lifecycle.Plan, error) {
			if value.Equal(config, c.Config) {
				return c.Plan, nil
			}
			return s.session.Plan(ctx, c.resource, c.prior.Instance, config, c.ignoredExcept("timeouts"))
		})
	}
	if updated.Value.IsNull() {
		return c.prior.Instance, failed
	}
	updated.Value = plan.WithSecretsOf(updated.Value, c.Config, c.resource.Encoder)
	return updated, failed
}

// apply plans a create or an update with a custom timeout in its configuration, applies it, and takes the timeout
// out of the state again. A resource with no place for the timeout gets a deadline.
func (s *Server) apply(
	ctx context.Context, r *adapter.Resource, limit timeouts.Timeout, config value.Value, planFor func(value.Value) (*lifecycle.Plan, error),
) (link.Instance, error) {
	if !config.Known() {
		return link.Instance{}, errors.New("the inputs hold unknown values outside a preview")
	}
	timed, handedOver := limit.Into(config, r.Encoder)
	p, err := planFor(timed)
	if err != nil {
		return link.Instance{}, err
	}
	if p.Replace {
		//nolint:staticcheck // Terraform's words.
		return link.Instance{}, fmt.Errorf("Provider produced inconsistent final plan: %v now needs a replacement, "+
			"where the diff showed an update. Nothing was changed; run the update again", p.Replacing)
	}
	if p.Legacy && !handedOver {
		p.Planned.Private = limit.IntoPrivate(p.Planned.Private, true)
	}
	ctx, cancel := deadline(ctx, limit, handedOver)
	defer cancel()
	applied, err := s.session.Apply(ctx, r, p)
	if handedOver {
		applied.Value = timeouts.Undo(applied.Value, config, r.Encoder)
	}
	return applied, err
}

// previewed returns the outputs that a preview shows for a plan, or for the failure of one.
func previewed(ctx context.Context, r *adapter.Resource, inputs value.Value, p *lifecycle.Plan, failed error) (*structpb.Struct, error) {
	var planned value.Value
	switch {
	case failed == nil:
		planned = p.Shown
	case warnOfUntypedUnknown(ctx, failed):
		planned = plan.WithComputedUnknown(inputs, r.Encoder)
	default:
		return nil, failed
	}
	shown := props.Encode(presented(planned, inputs, r.Encoder), r.Encoder)
	warn(ctx, shown.Warnings)
	return shown.Properties, nil
}
