package server

import (
	"context"
	"maps"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/state"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// diffEarly starts the calls that the next Diff will need, so that they run beside the validation. The engine checks
// and diffs one resource at a time, so otherwise a preview takes the sum of them all.
//
// Changed inputs may be refused, and Terraform goes no further then. So only unchanged ones get this.
func (s *Server) diffEarly(ctx context.Context, r *adapter.Resource, req *pulumirpc.CheckRequest, checked *structpb.Struct) {
	if !state.HasBookkeeping(req.GetOldOutputs()) || !hasSameInputs(r, req.GetOlds(), checked) {
		return
	}
	stored, err := state.Load(req.GetOldOutputs(), "", r)
	if err != nil || !stored.HasRecord { // Diff reports the error. Other state needs the ID, which Check is not given.
		return
	}
	early := s.session.UpgradeEarly(ctx, r, &stored.Saved)
	if early != nil && !stored.Unverified { // Diff plans an unverified object from a read.
		inputs := props.DecodeLeniently(req.GetOlds(), r.Encoder, 0)
		s.session.PlanEarly(ctx, r, &stored.Saved, lifecycle.PrepareSaved(inputs, r.Encoder), early)
	}
	s.deployment.note(req.GetUrn(), func(h *history) { h.early = early })
}

// hasSameInputs reports whether a program gives what it gave when olds were checked.
func hasSameInputs(r *adapter.Resource, olds, news *structpb.Struct) bool {
	given := maps.Clone(olds.GetFields())
	delete(given, props.DefaultsKey)
	if at := automaticName(r, olds); at >= 0 {
		delete(given, r.Encoder.Fields[at].Pulumi)
	}
	return value.Equal(props.Untyped(props.Object(given)), props.Untyped(props.Object(news.GetFields())))
}

// takeEarly returns a resource's early calls, or nil. They serve one call of the engine's.
func (d *deployment) takeEarly(urn string) (early *lifecycle.Early) {
	d.note(urn, func(h *history) {
		early = h.early
		h.early = nil
	})
	return early
}
