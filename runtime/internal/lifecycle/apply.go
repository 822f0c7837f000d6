package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
)

// Apply calls ApplyResourceChange for a create, an update or a destroy. With an error, the instance is what the
// provider says is left; it is null if the provider did not say, and the prior state then stands.
func (s *Session) Apply(ctx context.Context, r *adapter.Resource, p *Plan) (link.Instance, error) {
	if ctx.Err() != nil {
		return link.Instance{}, context.Cause(ctx)
	}
	t := r.Encoder
	reply, err := s.applyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: r.Name, PriorState: encode(p.Prior.Value, t), PlannedState: encode(p.Planned.Value, t), Config: encode(p.Config, t),
		PlannedPrivate: p.Planned.Private, PlannedIdentity: encodeIdentity(r, p.Planned.Identity), ProviderMeta: s.providerMeta(),
	})
	if err != nil {
		return link.Instance{}, err
	}

	applied := link.Instance{Private: reply.Private, Identity: decodeIdentity(ctx, r, reply.NewIdentity)}
	newState, unreadable := decode(ctx, reply.NewState, t)
	var unknowns diag.Problems
	applied.Value, unknowns = plan.Unknowns(newState, t)
	if err := diag.Report(ctx, reply.Diagnostics, p.Config, t); err != nil {
		return applied, errors.Join(context.Cause(ctx), err)
	}
	switch destroying := p.Planned.Value.IsNull(); {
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
	compared := p.ignored.Into(plan.IntoPlan, applied.Value, p.Planned.Value, t)
	if problems := plan.InconsistentResult(p.Planned.Value, compared, t); len(problems) > 0 {
		return applied, providerBug("inconsistent result after apply", problems)
	}
	return applied, nil
}

// applyResourceChange always waits for the reply, which may hold the only record of a new object. Cancelling a gRPC
// call would throw the reply away, so when ctx ends the provider is asked to stop instead.
func (s *Session) applyResourceChange(
	ctx context.Context, request *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	c, err := s.pool.acquire(ctx)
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
