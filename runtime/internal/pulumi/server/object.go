package server

import (
	"context"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/state"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// existing is a saved object, upgraded.
type existing struct {
	link.Instance
	// shown is the saved outputs under today's schema, as far as they fit. It has their secrets and their order.
	shown value.Value
	state.Status
	// moved says that the object was saved under another type, and bridged that this runtime did not save it.
	moved, bridged bool
	// outdated says that some saved outputs have an earlier release's shape.
	outdated bool
}

// load restores saved outputs and has the provider upgrade them.
func (s *Server) load(ctx context.Context, r *adapter.Resource, id string, outputs *structpb.Struct) (existing, error) {
	return s.loadWith(ctx, r, id, outputs, nil)
}

// loadWith is load with an upgrade that may be under way.
func (s *Server) loadWith(
	ctx context.Context, r *adapter.Resource, id string, outputs *structpb.Struct, early *lifecycle.Early,
) (existing, error) {
	stored, err := state.Load(outputs, id, r)
	if err != nil {
		return existing{}, err
	}
	e := existing{Status: stored.Status, moved: stored.Type != r.Name, bridged: !stored.HasRecord}
	e.shown, e.outdated = props.DecodeOutputs(outputs, r.Encoder)
	stored.Fitted = e.shown
	stored.Early = early
	for _, warning := range stored.Warnings {
		diag.Warn(ctx, warning)
	}
	e.Instance, err = s.session.Upgrade(ctx, r, &stored.Saved)
	return e, err
}

// saved returns the outputs that Pulumi saves of an object. Nothing here can fail, since the object exists.
func saved(ctx context.Context, r *adapter.Resource, object link.Instance, inputs value.Value, status state.Status) *structpb.Struct {
	object.Value = pairing.InOrderOf(object.Value, inputs, r.Encoder)
	outputs, warnings := state.Save(r, object, status, inputs.HasSecret())
	warn(ctx, warnings)
	return outputs
}
