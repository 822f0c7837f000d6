package server

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/props"
	"github.com/tfadapt/tfadapt/runtime/internal/state"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Read serves refresh, import and get. The request does not say which: only a refresh brings saved outputs, while
// a get sends its arguments as both properties and inputs. An empty reply means that there is no such object.
func (s *Server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (_ *pulumirpc.ReadResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	r, err := s.resource(req.GetType(), req.GetUrn())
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
	inputs, _ := props.Decode(req.GetInputs(), t, props.Saved) // What an earlier release wrote may no longer fit.
	diag.From(ctx).Hide(inputs)
	prior, err := s.load(ctx, r, req.GetId(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	timedCtx, timed, cancel := withTimeout(ctx, r, timeout("read", req.GetTimeout()), prior.Instance)
	defer cancel()
	current, err := s.session.Read(timedCtx, r, timed)
	if err != nil || current.Value.IsNull() {
		return &pulumirpc.ReadResponse{}, err
	}
	if !value.Equal(timed.Value, prior.Value) {
		current.Value = timeouts.Undo(current.Value, prior.Value, t)
	}
	current.Value = plan.WithSecretsOf(current.Value, prior.Value, t)
	refreshed := plan.Refreshed(inputs, prior.Value, current.Value, t)

	current.Value = plan.InOrderOf(current.Value, prior.shown, t)
	reply := &pulumirpc.ReadResponse{Inputs: rewritten(req.GetInputs(), inputs, refreshed, t), RefreshBeforeUpdate: r.RefreshBeforeUpdate}
	reply.Id, reply.Properties = s.outputs(ctx, r, current, inputs, prior.tainted)
	// An ID that the bridge or an earlier hook made is better than none.
	if reply.GetId() == state.NoID && req.GetId() != "" && !reveals(req.GetId(), current.Value, inputs) {
		reply.Id = req.GetId()
	}
	return reply, nil
}

// rewritten returns saved inputs with only the properties that differ between before and after written anew.
func rewritten(saved *structpb.Struct, before, after value.Value, t *adapter.Type) *structpb.Struct {
	if value.Identical(before, after) || saved.GetFields() == nil {
		return saved
	}
	properties := props.EncodeInputs(after, t).GetFields()
	for i := range t.Fields {
		if name := t.Fields[i].Pulumi; !value.Identical(before.Elems[i], after.Elems[i]) {
			if delete(saved.GetFields(), name); properties[name] != nil {
				saved.Fields[name] = properties[name]
			}
		}
	}
	return saved
}

func (s *Server) lookUp(ctx context.Context, r *adapter.Resource, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	t := r.Encoder
	arguments, err := props.Decode(req.GetProperties(), t, props.Outputs)
	if diag.From(ctx).Hide(arguments); err != nil {
		return nil, err
	}
	ctx, cancel := deadline(ctx, timeout("read", req.GetTimeout()), false)
	defer cancel()
	found, err := s.session.Import(ctx, r, req.GetId())
	// A get that gives arguments can find an object whose type has no importer.
	at := types.Index(t, "id")
	if err != nil && len(req.GetProperties().GetFields()) > 0 && at >= 0 && t.Fields[at].Type.Kind == adapter.StringKind {
		sparse := link.Instance{Value: plan.Complete(arguments.With(at, value.Str(req.GetId())), t)}
		if read, readErr := s.session.Read(ctx, r, sparse); readErr == nil {
			found, err = read, nil
		}
	}
	if err != nil || found.Value.IsNull() {
		return &pulumirpc.ReadResponse{}, err
	}
	reply := &pulumirpc.ReadResponse{Inputs: req.GetInputs(), RefreshBeforeUpdate: r.RefreshBeforeUpdate}
	if len(req.GetProperties().GetFields()) == 0 {
		reply.Inputs = props.EncodeInputs(plan.WithEchoesHidden(s.importedInputs(ctx, r, found), value.Value{}, found.Value), t)
	}
	reply.Id, reply.Properties = s.outputs(ctx, r, found, arguments, false)
	return reply, nil
}
