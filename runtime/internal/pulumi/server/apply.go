package server

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/assets"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/state"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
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
	r, err := s.resource(urn.TypeOf(req))
	if err != nil {
		return nil, err
	}
	inputs, config, err := s.arguments(ctx, req.GetProperties(), r.Encoder)
	if err != nil {
		return nil, err
	}
	p, err := s.session.Plan(ctx, r, link.Instance{}, config, nil)
	err = explainName(err, r, req.GetProperties())
	if req.GetPreview() {
		outputs, err := previewed(ctx, r, inputs, p, err)
		assets.Restore(outputs, r.Encoder, req.GetProperties())
		return &pulumirpc.CreateResponse{Properties: outputs}, err
	}
	if err != nil {
		return nil, err
	}

	created, failed := s.session.Apply(ctx, r, p, customTimeout(req.GetTimeout()))
	if created.Value.IsNull() {
		return nil, failed
	}
	status := state.Status{Creation: rand.Text()[:creationLength]}
	id := s.newID(ctx, r, created, inputs)
	outputs := saved(ctx, r, created, inputs, status)
	s.deployment.noteCreate(req.GetUrn(), newLiveObject(r, id, status.Creation, req.GetProperties(), outputs))
	if failed != nil {
		return nil, s.partial(failed, id, shrunk(ctx, outputs, r, created, inputs, status))
	}
	assets.Restore(outputs, r.Encoder, req.GetProperties())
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
		assets.Restore(outputs, r.Encoder, req.GetNews(), req.GetOlds())
		return &pulumirpc.UpdateResponse{Properties: outputs}, err
	}
	if c.prior.Tainted { // An onError hook retries a failed create as an update.
		failed := errors.New("the object's create failed half way, which an update cannot mend; the next `pulumi up` replaces it")
		return nil, s.partial(failed, req.GetId(), req.GetOlds())
	}
	savedID := providerID(r, c.prior.Value)
	if err := s.planUpdate(ctx, c, req.GetUrn()); err != nil {
		return nil, err
	}

	updated, failed := s.applyUpdate(ctx, c, customTimeout(req.GetTimeout()))
	status := c.prior.Status
	status.Attempted = nil
	if failed != nil {
		status.Attempted = secrets.Missing(updated.Value, c.inputs, r.Encoder)
	}
	if providerID(r, updated.Value) != savedID && s.changesID(ctx, r, updated, c.inputs, req.GetId()) {
		status.StaleID = true
		diag.Warn(ctx, "the object has a new ID, which Pulumi cannot save in an update; the next update or refresh saves it")
	}
	outputs := saved(ctx, r, updated, c.inputs, status)
	live := newLiveObject(r, req.GetId(), status.Creation, req.GetNews(), outputs)
	s.deployment.note(req.GetUrn(), func(h *history) { h.live = live })
	if failed != nil {
		return nil, s.partial(failed, req.GetId(), outputs)
	}
	assets.Restore(outputs, r.Encoder, req.GetNews(), req.GetOlds())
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
func (s *Server) applyUpdate(ctx context.Context, c *change, timeout timeouts.Limit) (link.Instance, error) {
	if c.gone {
		object := c.prior.Instance
		object.Unverified = true
		return object, errors.New("the object is gone; the next `pulumi up` makes it again")
	}
	return s.session.Apply(ctx, c.resource, c.Plan, timeout)
}

func customTimeout(seconds float64) timeouts.Limit {
	const century = 100 * 365 * 24 * 3600
	return timeouts.Limit{Duration: time.Duration(min(max(seconds, 0), century) * float64(time.Second)), Option: "customTimeouts"}
}

// previewed returns the outputs that a preview shows for a plan, or for the failure of one.
func previewed(ctx context.Context, r *adapter.Resource, inputs value.Value, p *lifecycle.Plan, failed error) (*structpb.Struct, error) {
	var planned value.Value
	switch {
	case failed == nil:
		planned = p.Shown
	case warnOfUntypedUnknown(ctx, failed):
		planned = tfconfig.WithComputedUnknown(inputs, r.Encoder)
	default:
		return nil, failed
	}
	shown := props.Encode(pairing.InOrderOf(planned, inputs, r.Encoder), r.Encoder)
	warn(ctx, shown.Warnings)
	return shown.Properties, nil
}
