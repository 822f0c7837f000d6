package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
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
	patient, done := s.outlast(ctx, p.Legacy)
	defer done()
	reply, err := call(patient, s, client.Client.ApplyResourceChange, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: r.Name, PriorState: encode(p.Prior.Value, t), PlannedState: encode(p.Planned.Value, t), Config: encode(p.Config, t),
		PlannedPrivate: p.Planned.Private, PlannedIdentity: encodeIdentity(r, p.Planned.Identity), ProviderMeta: s.providerMeta(),
	})
	if err != nil {
		return link.Instance{}, fmt.Errorf("%w\nThe provider did not report back, so the change may have been made in part", err)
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

// stopGrace is how long a provider has to report back once its operation has run out of time.
const stopGrace = 2 * time.Second

// outlast returns a context for a call whose reply may hold the only record of a new object. Cancelling a gRPC call
// throws its reply away, so when ctx ends the provider is asked to stop, and the reply is still awaited.
// StopProvider stops every call, though: with others under way, only this one is cancelled, at once unless the provider
// keeps the deadline itself.
func (s *Session) outlast(ctx context.Context, keepsDeadline bool) (context.Context, func()) {
	patient, abandon := context.WithCancelCause(context.WithoutCancel(ctx))
	unwatch := context.AfterFunc(ctx, func() {
		cause := context.Cause(ctx)
		if errors.Is(cause, ErrStopped) {
			return
		}
		grace, cancel := context.WithTimeout(patient, stopGrace)
		defer cancel()
		if s.calls.Load() == 1 && s.Stop(grace) == nil || keepsDeadline {
			<-grace.Done()
		}
		abandon(cause)
	})
	return patient, func() { unwatch(); abandon(nil) }
}
