package server

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/assets"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/diff"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/state"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Read serves refresh, import and get. The request does not say which: only a refresh brings saved outputs, while
// a get sends its arguments as both properties and inputs. An empty reply means that there is no such object.
func (s *Server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (_ *pulumirpc.ReadResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	if action := s.action(req); action != nil {
		return readAction(action, req)
	}
	r, err := s.resource(urn.TypeOf(req))
	if err != nil {
		return nil, err
	}
	given := req.GetProperties()
	if state.HasBookkeeping(given) || len(given.GetFields()) > 0 && !proto.Equal(given, req.GetInputs()) {
		return s.refresh(ctx, r, req)
	}
	return s.lookUp(ctx, r, req)
}

func (s *Server) refresh(ctx context.Context, r *adapter.Resource, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	t := r.Encoder
	inputs := props.DecodeLeniently(req.GetInputs(), t, 0)
	prior, err := s.load(ctx, r, req.GetId(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	lookup := lifecycle.Lookup{Inputs: inputs, Attempted: prior.Attempted, Limit: customTimeout(req.GetTimeout())}
	current, err := s.session.Read(ctx, r, prior.Instance, lookup)
	if err == nil && s.isEditedID(r, req.GetId(), prior) {
		current, err = s.readUnderEditedID(ctx, r, req.GetId(), prior, current, lookup)
	}
	if err != nil || current.Value.IsNull() {
		return &pulumirpc.ReadResponse{}, err
	}
	inputs = props.WithTextOf(inputs, current.Value, t)
	refreshed := diff.RefreshedInputs(inputs, prior.Value, current.Value, t)

	current.Value = pairing.InOrderOf(current.Value, prior.shown, t)
	s.deployment.note(req.GetUrn(), func(h *history) { h.justRead = true })
	outputs := saved(ctx, r, current, inputs, state.Status{Creation: prior.Creation})
	assets.Restore(outputs, t, req.GetInputs(), req.GetProperties())
	return &pulumirpc.ReadResponse{
		Id:                  s.refreshedID(ctx, r, req.GetId(), prior, current, inputs),
		Inputs:              rewritten(req.GetInputs(), inputs, refreshed, t),
		Properties:          outputs,
		RefreshBeforeUpdate: r.RefreshBeforeUpdate,
	}, nil
}

// readUnderEditedID handles a saved ID that is not the `id` in the saved outputs. Users edit the one after an object
// was renamed, but the provider gets the other. current is what was found under `id`.
func (s *Server) readUnderEditedID(
	ctx context.Context, r *adapter.Resource, editedID string, prior existing, current link.Instance, lookup lifecycle.Lookup,
) (link.Instance, error) {
	mismatch := fmt.Sprintf("the resource's ID is %q, but its `id` output is %q", editedID, providerID(r, prior.Value))
	if current.Value.Present() {
		if !prior.bridged { // The bridge has IDs of its own.
			diag.Warn(ctx, mismatch+", and the provider goes by that; make the two the same in the exported stack")
		}
		return current, nil
	}
	renamed := prior.Instance
	renamed.Value = prior.Value.With(types.Index(r.Encoder, "id"), value.Str(editedID))
	renamed.Identity = value.Value{}
	current, err := s.session.Read(ctx, r, renamed, lookup)
	switch {
	case err != nil && !prior.bridged:
		return current, fmt.Errorf("%s, under which there is no object; reading it under the former failed: %w", mismatch, err)
	case current.Value.IsNull():
		diag.Warn(ctx, mismatch+"; no object was found under either")
	default:
		diag.Warn(ctx, mismatch+"; the object was found under the former, which is used from now on")
	}
	return current, nil
}

// rewritten returns saved inputs with only the properties that differ between before and after written anew.
func rewritten(inputs *structpb.Struct, before, after value.Value, t *adapter.Type) *structpb.Struct {
	if value.Identical(before, after) || inputs.GetFields() == nil {
		return inputs
	}
	properties := props.EncodeInputs(after, t).GetFields()
	for i := range t.Fields {
		if name := t.Fields[i].Pulumi; !value.Identical(before.Elems[i], after.Elems[i]) {
			delete(inputs.GetFields(), name)
			if properties[name] != nil {
				inputs.Fields[name] = properties[name]
			}
		}
	}
	return inputs
}

func (s *Server) lookUp(ctx context.Context, r *adapter.Resource, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	t := r.Encoder
	arguments, err := props.Decode(req.GetProperties(), t, props.Outputs)
	if err != nil {
		return nil, err
	}
	lookup := lifecycle.Lookup{Inputs: arguments, Limit: customTimeout(req.GetTimeout())}
	found, err := s.session.Import(ctx, r, req.GetId(), lookup)
	// A get that gives arguments can find an object whose type has no importer.
	at := types.Index(t, "id")
	if err != nil && len(req.GetProperties().GetFields()) > 0 && at >= 0 && t.Fields[at].Type.Kind == adapter.StringKind {
		sparse := link.Instance{Value: tfconfig.Complete(arguments.With(at, value.Str(req.GetId())), t)}
		if read, readErr := s.session.Read(ctx, r, sparse, lookup); readErr == nil {
			found = read
			err = nil
		}
	}
	if err != nil || found.Value.IsNull() {
		return &pulumirpc.ReadResponse{}, err
	}
	reply := &pulumirpc.ReadResponse{
		Id:                  s.newID(ctx, r, found, arguments),
		Inputs:              req.GetInputs(),
		Properties:          saved(ctx, r, found, arguments, state.Status{Creation: importMark(req.GetId())}),
		RefreshBeforeUpdate: r.RefreshBeforeUpdate,
	}
	if len(req.GetProperties().GetFields()) > 0 {
		return reply, nil
	}
	var inputs value.Value
	if isFromProgram(req) {
		s.deployment.note(req.GetUrn(), func(h *history) { h.imported = true })
		inputs = tfconfig.WithoutEmptyBlocks(tfconfig.WithoutZeros(tfconfig.Configurable(found.Value, t), t), t)
	} else {
		inputs = s.importedInputs(ctx, r, found)
	}
	reply.Inputs = props.EncodeInputs(inputs, t)
	return reply, nil
}

// importMark stands in for the mark of a create. It is not random, since a get must give the same outputs each run.
func importMark(id string) string {
	digest := sha256.Sum256([]byte(id))
	return hex.EncodeToString(digest[:])[:creationLength]
}

// isFromProgram tells a program's get or import option from `pulumi import`. Only that command prints inputs as code,
// which is worth many calls to the provider. It has no status service, and older engines send inputs with every get.
func isFromProgram(req *pulumirpc.ReadRequest) bool {
	return req.GetResourceStatusToken() != "" || req.GetInputs() != nil
}
