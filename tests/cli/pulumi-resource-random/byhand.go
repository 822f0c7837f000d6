package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync/atomic"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

const schema = `{
	"name": "random",
	"config": {"variables": {"greeting": {"type": "string"}}},
	"provider": {"inputProperties": {"greeting": {"type": "string"}}},
	"types": {"random:index/Tone:Tone": {"type": "object", "properties": {"pitch": {"type": "number"}}}},
	"resources": {
		"random:index/echo:Echo": {
			"inputProperties": {"text": {"type": "string"}, "tone": {"$ref": "#/types/random:index/Tone:Tone"}},
			"properties": {"text": {"type": "string"}, "greeting": {"type": "string"}, "seen": {"type": "number"}}
		},
		"random:index/pet:Pet": {"description": "By hand.", "inputProperties": {"prefix": {"type": "string"}}}
	}
}`

// byHand is written as an old provider is: it has no Handshake, and knows nothing of secrets or previews.
type byHand struct {
	rpc.UnimplementedResourceProviderServer
	greeting, parameters string
	cancelled            atomic.Bool
}

func (*byHand) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	return &rpc.GetSchemaResponse{Schema: schema}, nil
}

func (*byHand) GetMapping(context.Context, *rpc.GetMappingRequest) (*rpc.GetMappingResponse, error) {
	return &rpc.GetMappingResponse{Provider: "random", Data: []byte(`{"resources": {
		"random_pet": {"tok": "by hand"}, "random_echo": {"tok": "random:index/echo:Echo"}}}`)}, nil
}

func (p *byHand) Parameterize(_ context.Context, r *rpc.ParameterizeRequest) (*rpc.ParameterizeResponse, error) {
	p.parameters = strings.Join(r.GetArgs().GetArgs(), ",")
	return &rpc.ParameterizeResponse{}, nil
}

func (*byHand) CheckConfig(_ context.Context, r *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	reply := &rpc.CheckResponse{Inputs: r.News}
	for key := range r.News.GetFields() {
		if key != "greeting" && key != "version" {
			reply.Failures = append(reply.Failures, &rpc.CheckFailure{Property: key, Reason: "nobody knows this setting"})
		}
	}
	return reply, nil
}

func (p *byHand) Configure(_ context.Context, r *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	p.greeting = r.Args.GetFields()["greeting"].GetStringValue()
	return &rpc.ConfigureResponse{}, nil
}

func (p *byHand) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	p.cancelled.Store(true)
	return &emptypb.Empty{}, nil
}

func (*byHand) Check(_ context.Context, r *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: r.News}, nil
}

func (*byHand) Diff(context.Context, *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return &rpc.DiffResponse{}, nil // The engine compares the inputs.
}

func (p *byHand) state(inputs *structpb.Struct) *structpb.Struct {
	if text, ok := inputs.Fields["text"]; ok {
		inputs.Fields["seen"] = structpb.NewNumberValue(float64(len(text.GetStringValue())))
		inputs.Fields["greeting"] = structpb.NewStringValue(p.greeting)
	}
	return inputs
}

func (p *byHand) Create(_ context.Context, r *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	switch text := r.Properties.Fields["text"].GetStringValue(); {
	case r.Preview:
		return nil, errors.New("this would have made it for real")
	case text == "panic":
		panic("as asked")
	case strings.HasPrefix(text, "half"):
		failure, err := status.New(codes.Unknown, "half made").WithDetails(
			&rpc.ErrorResourceInitFailed{Id: "half", Properties: r.Properties, Inputs: r.Properties, Reasons: []string{"half made"}})
		return nil, cmp.Or(err, failure.Err())
	}
	return &rpc.CreateResponse{Id: "by-hand", Properties: p.state(r.Properties)}, nil
}

func (p *byHand) Update(_ context.Context, r *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	return &rpc.UpdateResponse{Properties: p.state(r.News)}, nil
}

func (*byHand) Read(_ context.Context, r *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	return &rpc.ReadResponse{Id: r.Id, Properties: r.Properties, Inputs: r.Inputs}, nil
}

func (*byHand) Delete(context.Context, *rpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (p *byHand) Invoke(context.Context, *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	facts, err := structpb.NewStruct(map[string]any{"pid": os.Getpid(), "cancelled": p.cancelled.Load(), "parameters": p.parameters})
	return &rpc.InvokeResponse{Return: facts}, err
}

func (*byHand) List(r *rpc.ListRequest, stream grpc.ServerStreamingServer[rpc.ListResponse]) error {
	return stream.Send(&rpc.ListResponse{Response: &rpc.ListResponse_Result_{Result: &rpc.ListResponse_Result{Id: r.Token}}})
}
