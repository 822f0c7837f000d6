package server

import (
	"context"
	"errors"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
)

// Delete destroys an object.
func (s *Server) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (_ *emptypb.Empty, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	if s.action(req) != nil {
		return &emptypb.Empty{}, nil
	}
	s.deployment.noteStep(req.GetUrn())
	r, err := s.resource(urn.TypeOf(req))
	if err != nil {
		return nil, err
	}
	prior, err := s.load(ctx, r, req.GetId(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	history := s.deployment.history(req.GetUrn())
	if history.gone != nil && *history.gone == prior.Creation {
		return &emptypb.Empty{}, nil
	}

	old := &change{resource: r, prior: prior}
	timeout := customTimeout(req.GetTimeout())
	if live := s.deployment.successor(req.GetUrn(), r, req.GetId(), prior.Creation); live != nil {
		return &emptypb.Empty{}, s.deleteReplaced(ctx, old, req.GetId(), live, timeout)
	}
	if prior.Unverified || history.spared {
		s.tryReread(ctx, old)
	}
	if !old.gone {
		_, err = s.session.Destroy(ctx, r, old.prior.Instance, timeout)
	}
	if spared := s.deployment.sparedNames(); err != nil && history.cascade != nil && len(spared) > 0 {
		err = fmt.Errorf("%w\nThese dependents were kept, since their inputs may not change: %s. If one of them is in the way, "+
			"give it the option replaceWith, update it alone with --target, and run the update again", err, strings.Join(spared, ", "))
	}
	if err == nil {
		s.deployment.noteDelete(req.GetUrn(), r, req.GetId(), prior.Creation)
	}
	return &emptypb.Empty{}, err
}

// tryReread reads an object that is about to be deleted. If that fails, the saved state serves.
func (s *Server) tryReread(ctx context.Context, c *change) {
	if err := s.reread(ctx, c); err != nil {
		diag.Warn(ctx, "cannot read the object before its deletion: "+err.Error())
	}
}

// deleteReplaced deletes an old object after its successor has been made. Where a provider's create takes over what
// is there, as for a file or a grant, the two are one, and deleting the old would destroy the new.
func (s *Server) deleteReplaced(ctx context.Context, old *change, oldID string, live *liveObject, timeout timeouts.Limit) error {
	successor, err := s.loadLive(ctx, live)
	if err != nil {
		return err
	}
	sameID := haveSameID(old, oldID, successor, live.id)
	s.tryReread(ctx, old)
	sameID = sameID || haveSameID(old, oldID, successor, live.id) // A read by name finds the new object's ID.
	if !old.gone {
		if sameID && !s.needsReplacement(ctx, old, successor) {
			diag.Warn(ctx, "the new object has the ID of the old one, so the old one is not deleted: that would destroy the new one. "+
				"To have it deleted and made anew, give the resource the option deleteBeforeReplace")
			return nil
		}
		if _, err := s.session.Destroy(ctx, old.resource, old.prior.Instance, timeout); err != nil {
			return err
		}
	}

	quiet := diag.Quiet(ctx)
	if err := s.reread(quiet, successor); err != nil {
		diag.Warn(ctx, "cannot tell whether the new object has outlived the old one: "+err.Error())
		return nil
	}
	const advice = "run `pulumi up --refresh`, and give the resource the option deleteBeforeReplace"
	if successor.gone {
		// The engine keeps the old object for another try, so each run fails until a refresh has dropped both.
		return errors.New("the new object is gone: it was the same as the old one, which has been deleted; " + advice)
	}
	if !old.gone && s.plan(quiet, successor) == nil && !successor.NoOp() {
		diag.Warn(ctx, "the new object differs from the program now that the old one is deleted; "+advice)
	}
	return nil
}

// needsReplacement reports whether an object differs from its successor in what cannot change in place. The two are
// then surely different objects, as are two files with the same content, whatever their IDs.
func (s *Server) needsReplacement(ctx context.Context, old, successor *change) bool {
	if !old.reread || old.resource != successor.resource {
		return false
	}
	compared := &change{resource: old.resource, prior: old.prior, inputs: successor.inputs}
	return s.plan(diag.Quiet(ctx), compared) == nil && compared.Replace
}
