package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/ignore"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/objchange"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// ErrUnknownInputs refuses to apply a plan that was only good for a preview.
var ErrUnknownInputs = errors.New("the configuration holds unknown values; plan again once they are known")

// Apply carries out the plan of a create or an update.
//
// Even with an error, the result is what exists afterwards: what the provider returned, or else the prior object.
func (s *Session) Apply(ctx context.Context, r *adapter.Resource, p *Plan, limit timeouts.Limit) (link.Instance, error) {
	creating := p.Prior.Value.IsNull()
	var applied link.Instance
	var err error
	switch {
	case !p.Config.Known():
		return p.Prior, ErrUnknownInputs
	case creating:
		applied, err = s.applyWithin(ctx, r, p, limit.On("create"))
	case !p.NoOp():
		applied, err = s.applyWithin(ctx, r, p, limit.On("update"))
	}
	if applied.Value.IsNull() {
		applied = p.Prior
	}
	// An old secret may still stand there, after an ignored change or a failure half way.
	applied.Value = s.secrets.Mark(applied.Value, r.Encoder, secrets.Sources{Inputs: p.Config, Earlier: p.Prior.Value})
	applied.Tainted = p.Prior.Tainted || creating && err != nil && !r.UpdateAfterFailedCreate
	if err == nil {
		applied.Value, err = s.afterApply(ctx, r, applied.Value)
	}
	// SDKv2 returns the planned state with an error, as if all had been applied.
	applied.Unverified = err != nil
	return applied, err
}

// applyWithin puts the timeout into the configuration, plans that, applies it, and takes the timeout out of the state
// again. A resource with no place for the timeout gets a deadline.
func (s *Session) applyWithin(ctx context.Context, r *adapter.Resource, p *Plan, limit timeouts.Timeout) (link.Instance, error) {
	config := p.Config
	timed, handedOver := limit.Into(config, r.Encoder)
	if !value.Equal(timed, config) {
		var err error
		if p, err = s.Plan(ctx, r, p.Prior, timed, p.ignored.Except("timeouts")); err != nil {
			return link.Instance{}, err
		}
	}
	if p.Replace {
		//nolint:staticcheck // Terraform's words.
		return link.Instance{}, fmt.Errorf("Provider produced inconsistent final plan: %v now needs a replacement, "+
			"where the diff showed an update. Nothing was changed; run the update again", p.RequiresReplace)
	}
	if handedOver {
		applied, err := s.apply(ctx, r, p)
		applied.Value = timeouts.Undo(applied.Value, config, r.Encoder)
		return applied, err
	}
	if p.Legacy {
		p.Planned.Private = limit.IntoPrivate(p.Planned.Private, true)
	}
	ctx, cancel := limit.Deadline(ctx)
	defer cancel()
	return s.apply(ctx, r, p)
}

// Destroy plans and applies the end of an object. With an error, the result is what is left of it.
//
// A failure does not count if the object is gone all the same. Terraform would find that out when it next reads, but a
// caller that does not read would try the deletion for ever.
func (s *Session) Destroy(ctx context.Context, r *adapter.Resource, object link.Instance, limit timeouts.Limit) (link.Instance, error) {
	timedCtx, timed, cancel := limit.On("delete").IntoState(ctx, object, r.Encoder)
	defer cancel()
	var left link.Instance
	p, failed := s.PlanDestroy(timedCtx, r, timed)
	if failed == nil {
		left, failed = s.apply(timedCtx, r, p)
	}
	if failed == nil {
		return link.Instance{}, nil
	}
	if timedCtx.Err() == nil && s.isGone(timedCtx, r, object) {
		diag.Warn(ctx, "the deletion failed, but the object is gone: "+failed.Error())
		return link.Instance{}, nil
	}
	if left.Value.IsNull() {
		left = object
	}
	left.Value = timeouts.Undo(left.Value, object.Value, r.Encoder)
	left.Value = s.secrets.Mark(left.Value, r.Encoder, secrets.Sources{Before: object.Value})
	left.Tainted = object.Tainted
	left.Unverified = true
	return left, failed
}

func (s *Session) isGone(ctx context.Context, r *adapter.Resource, object link.Instance) bool {
	current, err := s.readResource(diag.Quiet(ctx), r, object)
	return err == nil && current.Value.IsNull()
}

// apply calls ApplyResourceChange and judges the reply. With an error, the result is null if the provider did not say
// what is left.
func (s *Session) apply(ctx context.Context, r *adapter.Resource, p *Plan) (link.Instance, error) {
	if ctx.Err() != nil {
		return link.Instance{}, context.Cause(ctx)
	}
	t := r.Encoder
	reply, err := s.applyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: r.Name, PriorState: s.encode(p.Prior.Value, t), PlannedState: s.encode(p.Planned.Value, t), Config: s.encode(p.Config, t),
		PlannedPrivate: p.Planned.Private, PlannedIdentity: s.encodeIdentity(r, p.Planned.Identity), ProviderMeta: s.providerMeta(),
	})
	if err != nil {
		return link.Instance{}, err
	}

	applied := link.Instance{Private: reply.Private, Identity: s.decodeIdentity(ctx, r, reply.NewIdentity)}
	newState, unreadable := s.decode(reply.NewState, t)
	unknowns := objchange.AssertWhollyKnown(newState, t)
	applied.Value = objchange.UnknownAsNull(newState)
	if err := diag.Report(ctx, reply.Diagnostics, p.Config, t); err != nil {
		return applied, errors.Join(whyEnded(ctx), err)
	}
	destroying := p.Planned.Value.IsNull()
	switch {
	case unreadable != nil:
		return applied, unreadable
	case len(unknowns) > 0:
		return applied, providerBug("invalid result object after apply", unknowns)
	case destroying && applied.Value.Present():
		return applied, providerBug("invalid result object after apply", diag.Problems{{Reason: "the object is still there after a destroy"}})
	case !destroying && applied.Value.IsNull():
		return applied, providerBug("inconsistent result after apply", diag.Problems{{Reason: "the object was planned, but is absent"}})
	case destroying || reply.UnsafeToUseLegacyTypeSystem: //nolint:staticcheck // Deprecated for providers to set, not for hosts.
		return applied, nil
	}
	compared := p.ignored.Into(ignore.Plan, applied.Value, p.Planned.Value, t)
	if problems := objchange.AssertObjectCompatible(p.Planned.Value, compared, t); len(problems) > 0 {
		return applied, providerBug("inconsistent result after apply", problems)
	}
	return applied, nil
}

// whyEnded returns the cause of ctx's end, or nil. A provider with the same time limit can reply before our timer has run.
func whyEnded(ctx context.Context) error {
	if deadline, ok := ctx.Deadline(); ok && time.Now().After(deadline) {
		<-ctx.Done()
	}
	return context.Cause(ctx)
}

// applyResourceChange always waits for the reply, which may hold the only record of a new object. Cancelling a gRPC
// call would throw the reply away, so when ctx ends the provider is asked to stop instead.
func (s *Session) applyResourceChange(
	ctx context.Context, request *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	c, err := s.acquireForEffects(ctx)
	if err != nil {
		return nil, err
	}
	defer c.release()
	unwatch := context.AfterFunc(ctx, func() {
		if cause := context.Cause(ctx); !errors.Is(cause, ErrCancelled) {
			diag.Warn(ctx, cause.Error()+". The provider is asked to stop once its other work is done, "+
				"and its reply is awaited so that no object is lost")
		}
		c.stop()
	})
	defer unwatch()
	reply, err := c.ApplyResourceChange(context.WithoutCancel(ctx), request)
	if err != nil {
		return nil, fmt.Errorf("%w\nThe provider did not report back, so the change may have been made in part", err)
	}
	return reply, nil
}
