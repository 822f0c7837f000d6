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

// upgradeEarly starts the upgrade that the next Diff will need, so that it runs beside the validation. The engine checks
// and diffs one resource at a time, so otherwise a preview takes the sum of them all.
//
// Changed inputs may be refused, and Terraform upgrades nothing then. So only unchanged ones get this.
func (s *Server) upgradeEarly(ctx context.Context, r *adapter.Resource, req *pulumirpc.CheckRequest) {
	if !state.HasBookkeeping(req.GetOldOutputs()) || !hasSameInputs(r, req.GetOlds(), req.GetNews()) {
		return
	}
	stored, err := state.Load(req.GetOldOutputs(), "", r)
	if err != nil || !stored.HasRecord { // Diff reports the error. Other state needs the ID, which Check is not given.
		return
	}
	early := s.session.UpgradeEarly(ctx, r, &stored.Saved)
	s.deployment.note(req.GetUrn(), func(h *history) { h.earlyUpgrade = early })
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

// takeEarlyUpgrade returns a resource's early upgrade, or nil. It serves one call.
func (d *deployment) takeEarlyUpgrade(urn string) (early *lifecycle.EarlyUpgrade) {
	d.note(urn, func(h *history) {
		early = h.earlyUpgrade
		h.earlyUpgrade = nil
	})
	return early
}
