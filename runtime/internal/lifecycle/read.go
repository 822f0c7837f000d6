package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/objchange"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Lookup holds what a caller may add to a read or an import.
type Lookup struct {
	// Inputs are the program's, which say what is secret. They may be null.
	Inputs value.Value
	// Attempted are secrets that a failed apply may have left in the object.
	Attempted []string
	Limit     timeouts.Limit
}

// Read returns an object as it is now, or null if it is gone.
func (s *Session) Read(ctx context.Context, r *adapter.Resource, prior link.Instance, l Lookup) (link.Instance, error) {
	attempted := secrets.Of(l.Attempted)
	s.secrets.Remember(l.Inputs)
	s.secrets.Remember(attempted)
	ctx, timed, cancel := l.Limit.On("read").IntoState(ctx, prior, r.Encoder)
	defer cancel()
	current, err := s.readResource(ctx, r, timed)
	if err != nil || current.Value.IsNull() {
		return link.Instance{}, err
	}
	if !value.Equal(timed.Value, prior.Value) {
		current.Value = timeouts.Undo(current.Value, prior.Value, r.Encoder)
	}
	current.Value = s.secrets.Mark(current.Value, r.Encoder, secrets.Sources{Inputs: l.Inputs, Before: prior.Value, Attempted: attempted})
	current.Tainted = prior.Tainted
	return current, nil
}

func (s *Session) readResource(ctx context.Context, r *adapter.Resource, prior link.Instance) (link.Instance, error) {
	t := r.Encoder
	reply, err := query(ctx, s, client.Client.ReadResource, &tfprotov6.ReadResourceRequest{
		TypeName: r.Name, CurrentState: s.encode(prior.Value, t), Private: prior.Private,
		CurrentIdentity: s.encodeIdentity(r, prior.Identity), ProviderMeta: s.providerMeta(),
		ClientCapabilities: &tfprotov6.ReadResourceClientCapabilities{},
	})
	if err != nil {
		return link.Instance{}, err
	}
	v, err := s.decode(reply.NewState, t)
	if err = errors.Join(diag.Report(ctx, reply.Diagnostics, prior.Value, t), err); err != nil {
		return link.Instance{}, err
	}
	if reply.Deferred != nil {
		return link.Instance{}, errDeferred
	}
	if v.IsNull() {
		return link.Instance{}, nil
	}
	if unknowns := objchange.AssertWhollyKnown(v, t); len(unknowns) > 0 {
		return link.Instance{}, providerBug("invalid object after a read", unknowns)
	}
	if v, err = s.afterRead(ctx, r, v); err != nil {
		return link.Instance{}, err
	}
	return link.Instance{Value: tfconfig.Complete(v, t), Private: reply.Private, Identity: s.decodeIdentity(ctx, r, reply.NewIdentity)}, nil
}
