package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/diff"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// An action's resource runs it on create and when its triggers change. It stands for no object: its outputs are its
// inputs, and its ID is the action's name.

// action returns the action whose resource a request is about, or nil.
func (s *Server) action(req urn.Request) *adapter.Function {
	token := urn.TypeOf(req)
	if findResource(s.pkg, token) != nil {
		return nil
	}
	for _, f := range s.pkg.Functions {
		if f.ResourceToken != "" && (f.ResourceToken == token || slices.Contains(f.ResourceAliases, token)) {
			return f
		}
	}
	return nil
}

// actionArguments validates the inputs of an action's resource, and returns those that the provider gets.
func (s *Server) actionArguments(ctx context.Context, f *adapter.Function, inputs *structpb.Struct) (value.Value, error) {
	given := maps.Clone(inputs.GetFields())
	delete(given, f.Triggers)
	_, args, err := s.arguments(ctx, &structpb.Struct{Fields: given}, f.Encoder)
	if err != nil {
		return args, err
	}
	triggers := props.Untyped(inputs.GetFields()[f.Triggers])
	if triggers.Present() && triggers.Kind != value.Object {
		return args, diag.Problems{{Path: f.Triggers, Reason: "expected a map"}}
	}
	return args, s.session.ValidateCall(ctx, f, args)
}

func (s *Server) checkAction(ctx context.Context, f *adapter.Function, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	props.MarkSensitive(req.GetNews(), f.Encoder)
	_, invalid := s.actionArguments(ctx, f, req.GetNews())
	found, err := s.failures(invalid)
	return &pulumirpc.CheckResponse{Inputs: req.GetNews(), Failures: found}, err
}

func diffAction(req *pulumirpc.DiffRequest, isTrial bool) *pulumirpc.DiffResponse {
	if isTrial {
		return diffReply(nil)
	}
	olds, news := req.GetOlds().GetFields(), req.GetNews().GetFields()
	var changes []diff.Entry
	for _, name := range sortedSet(slices.AppendSeq(slices.Collect(maps.Keys(olds)), maps.Keys(news))) {
		if !value.Equal(props.Untyped(olds[name]), props.Untyped(news[name])) {
			changes = append(changes, propertyEntry(name, props.IsNull(olds[name]), props.IsNull(news[name])))
		}
	}
	reply := diffReply(changes)
	if req.GetOldInputs() != nil && !proto.Equal(req.GetOldInputs(), req.GetNews()) {
		reply.Changes = pulumirpc.DiffResponse_DIFF_SOME // If only secrecy has changed, the outputs must follow.
	}
	return reply
}

func (s *Server) runAction(ctx context.Context, f *adapter.Function, inputs *structpb.Struct, preview bool, timeout float64) error {
	args, err := s.actionArguments(ctx, f, inputs)
	switch {
	case err != nil:
		return err
	case preview && !args.Known():
		return nil
	}
	ctx, cancel := customTimeout(timeout).On("action").Deadline(ctx)
	defer cancel()
	_, err = s.session.Invoke(ctx, f, args, preview)
	return err
}

func (s *Server) createAction(ctx context.Context, f *adapter.Function, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	if err := s.runAction(ctx, f, req.GetProperties(), req.GetPreview(), req.GetTimeout()); err != nil {
		return nil, err
	}
	reply := &pulumirpc.CreateResponse{Properties: req.GetProperties()}
	if !req.GetPreview() {
		reply.Id = f.Name
	}
	return reply, nil
}

// updateAction saves nothing if the action fails, so the next update runs it again.
func (s *Server) updateAction(ctx context.Context, f *adapter.Function, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	before := props.Untyped(req.GetOlds().GetFields()[f.Triggers])
	after := props.Untyped(req.GetNews().GetFields()[f.Triggers])
	unchanged := value.Equal(before, after) || before.Empty() && after.Empty()
	if !unchanged {
		if err := s.runAction(ctx, f, req.GetNews(), req.GetPreview(), req.GetTimeout()); err != nil {
			return nil, err
		}
	}
	return &pulumirpc.UpdateResponse{Properties: req.GetNews()}, nil
}

var errActionImport = errors.New("an action stands for no object, so it cannot be imported; declare the resource to run it")

func readAction(f *adapter.Function, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	if req.GetId() != f.Name {
		return nil, fmt.Errorf("%s: %w", f.ResourceToken, errActionImport)
	}
	return &pulumirpc.ReadResponse{Id: req.GetId(), Properties: props.Object(req.GetProperties().GetFields()).GetStructValue()}, nil
}
