package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/props"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Invoke serves data sources, ephemeral resources, provider functions and actions.
func (s *Server) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (_ *pulumirpc.InvokeResponse, err error) {
	ctx, end := s.begin(ctx, "", &err)
	defer end()
	f := find(s.pkg.Functions, req.GetTok(), func(f *adapter.Function) (string, []string) { return f.Token, f.Aliases })
	if f == nil {
		return nil, fmt.Errorf("%s %s has no function %q; check the plugin's version", s.pkg.Name, s.version, req.GetTok())
	}
	if f.Kind == adapter.Action && !req.GetPreview() && !s.toldOfPreviews.Load() {
		return nil, errors.New("this Pulumi CLI does not say whether a function is called in a preview, so it cannot run actions; upgrade it")
	}
	inputs, args, err := s.arguments(ctx, req.GetArgs(), f.Encoder)
	if err == nil {
		err = s.session.ValidateCall(ctx, f, args)
	}
	reply := &pulumirpc.InvokeResponse{Return: &structpb.Struct{}}
	if reply.Failures, err = failures(ctx, err); err != nil || len(reply.GetFailures()) > 0 || !args.Known() {
		return reply, err
	}
	result, err := s.session.Invoke(ctx, f, args, req.GetPreview())
	if err != nil {
		return nil, err
	}
	if f.Kind == adapter.DataSource {
		result = plan.InOrderOf(result, inputs, f.Encoder)
	}
	shown := props.Encode(result, lifecycle.ResultType(f))
	warn(ctx, shown.Warnings)
	return &pulumirpc.InvokeResponse{Return: shown.Properties}, nil
}

// arguments returns what a program has given, and the configuration that the provider gets for it.
func (s *Server) arguments(ctx context.Context, given *structpb.Struct, t *adapter.Type) (inputs, config value.Value, err error) {
	inputs, err = s.decode(ctx, given, t, 0)
	if err == nil {
		config, err = lifecycle.Prepare(ctx, inputs, t)
	}
	return inputs, config, err
}

// List serves a list resource. Terraform's have no cursor, so what does not fit a page is kept for the next call.
func (s *Server) List(req *pulumirpc.ListRequest, stream grpc.ServerStreamingServer[pulumirpc.ListResponse]) (err error) {
	ctx, end := s.begin(stream.Context(), "", &err)
	defer end()
	r, err := s.resource(req.GetToken(), "")
	if err != nil {
		return err
	}
	if r.List == nil {
		return status.Errorf(codes.Unimplemented, "the provider cannot list %s", r.Token)
	}
	var rest []adapter.Listed
	var sent int64
	var sendErr error
	send := func(found adapter.Listed) bool {
		if sent++; req.GetPageSize() > 0 && sent > req.GetPageSize() {
			rest = append(rest, found)
		} else if sendErr == nil {
			result := &pulumirpc.ListResponse_Result{Id: found.ID, Name: value.Normal(found.Name)}
			sendErr = stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Result_{Result: result}})
		}
		return sendErr == nil
	}

	if token := req.GetContinuationToken(); token != "" {
		kept, _ := s.pages.LoadAndDelete(token)
		page, ok := kept.([]adapter.Listed)
		if !ok {
			return errors.New("the continuation token is used up, or from another run; list again from the start")
		}
		for _, found := range page {
			send(found)
		}
	} else if _, query, err := s.arguments(ctx, req.GetQuery(), r.List); err != nil {
		return err
	} else if !query.Known() {
		return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Computed_{Computed: &pulumirpc.ListResponse_Computed{}}})
	} else if err := s.session.List(ctx, r, query, req.GetLimit(), send); err != nil {
		return err
	}
	if sendErr != nil || len(rest) == 0 {
		return sendErr
	}
	next := &pulumirpc.ListResponse_Continuation{ContinuationToken: rand.Text()}
	s.pages.Store(next.GetContinuationToken(), rest)
	return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Continuation_{Continuation: next}})
}
