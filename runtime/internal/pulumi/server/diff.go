package server

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/diff"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
)

// Diff always plans, even for equal inputs: that is how a certificate comes to be renewed.
func (s *Server) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (_ *pulumirpc.DiffResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	tried := s.deployment.triedProperties(req.GetUrn(), req.GetNews())
	switch {
	case s.action(req) != nil:
		return diffAction(req, len(tried) > 0), nil
	case len(tried) > 0:
		return s.trial(ctx, req, tried), nil
	}
	c, err := s.loadChange(ctx, req)
	if err != nil {
		return nil, err
	}
	if s.deployment.history(req.GetUrn()).justRead {
		return s.diffRefresh(ctx, c, req), nil
	}
	reply, err := s.diffProgram(ctx, c, req)
	if err != nil {
		return nil, err
	}
	s.noteDiff(c, req, reply)
	return reply, nil
}

// compareInputs has the engine compare old and new inputs itself.
func compareInputs() *pulumirpc.DiffResponse {
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_UNKNOWN}
}

// diffRefresh gives what a refresh shows. The object has been read, so a plan that fails must not fail the refresh.
func (s *Server) diffRefresh(ctx context.Context, c *change, req *pulumirpc.DiffRequest) *pulumirpc.DiffResponse {
	s.deployment.note(req.GetUrn(), func(h *history) { h.justRead = false })
	if err := s.plan(ctx, c); err != nil {
		return compareInputs()
	}
	own, derived := splitDerived(c.changes(), c.resource.Encoder, req)
	if len(own) == 0 {
		own = derived
	}
	return diffReply(own)
}

// diffProgram gives what an update would do.
func (s *Server) diffProgram(ctx context.Context, c *change, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	if err := s.verify(ctx, c, req.GetUrn()); err != nil {
		return nil, err
	}
	replacement := diff.Entry{Op: diff.Update, Replace: true}
	if c.gone {
		diag.Warn(ctx, "the object is gone, so it is made again")
		reply := diffReply([]diff.Entry{replacement})
		reply.DeleteBeforeReplace = true // The engine then tries its dependents, which may be gone too.
		return reply, nil
	}
	err := s.plan(ctx, c)
	if warnOfUntypedUnknown(ctx, err) {
		return compareInputs(), nil
	}
	if err != nil {
		return nil, explainName(err, c.resource, req.GetNews())
	}

	own, derived := splitDerived(c.changes(), c.resource.Encoder, req)
	if c.prior.Tainted && !c.Replace {
		diag.Warn(ctx, "the object is replaced because its create failed half way. To keep it, export the stack, "+
			`change \"tainted\":true to false in its __tfadapt output, and import the stack`)
		own = append(own, replacement)
	}
	reply := diffReply(own)
	spellAsProgram(reply, own, req)
	reply.DeleteBeforeReplace = s.deleteFirst(ctx, c, req)
	switch {
	case len(own) > 0:
	case len(derived) > 0:
		showDerived(ctx, reply, c, derived)
	case s.importExposes(c, req):
		reply.Changes = pulumirpc.DiffResponse_DIFF_SOME
	case c.hasStaleOutputs():
		// The reply names no property, or replaceOnChanges would replace an object that does not change.
		reply.Changes = pulumirpc.DiffResponse_DIFF_SOME
	case c.prior.outdated:
		diag.Warn(ctx, "some saved outputs have the shape of an earlier release, and read as empty in the program; "+
			"run `pulumi refresh` to rewrite them")
	}
	return reply, nil
}

// importExposes reports whether this run's import saved an input in the clear that the program has as a secret.
// After an import, the engine saves the program's inputs only if there is an update.
func (s *Server) importExposes(c *change, req *pulumirpc.DiffRequest) bool {
	if !s.deployment.history(req.GetUrn()).imported {
		return false
	}
	t := c.resource.Encoder
	return secrets.Exposes(props.DecodeLeniently(req.GetOldInputs(), t, 0), c.inputs, t)
}

// warnOfUntypedUnknown reports whether a plan may have failed only because this is a preview, and if so shows why.
func warnOfUntypedUnknown(ctx context.Context, err error) bool {
	if !errors.As(err, &lifecycle.UntypedUnknownError{}) {
		return false
	}
	diag.Warn(ctx, "the provider cannot plan this until its inputs are known, so the preview may be incomplete: "+err.Error())
	return true
}

// noteDiff records what later calls of this run need to know of a diff.
func (s *Server) noteDiff(c *change, req *pulumirpc.DiffRequest, reply *pulumirpc.DiffResponse) {
	var live *liveObject
	if len(reply.GetReplaces()) == 0 {
		live = newLiveObject(c.resource, req.GetId(), c.prior.Creation, req.GetNews(), req.GetOlds())
	}
	s.deployment.note(req.GetUrn(), func(h *history) {
		h.live = live
		if reply.GetChanges() != pulumirpc.DiffResponse_DIFF_NONE {
			h.changing = req.GetOlds()
		}
		if c.gone {
			h.gone = new(c.prior.Creation)
		}
	})
}
