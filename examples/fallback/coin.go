package main

import (
	"context"
	"math/rand/v2"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// schema holds only what the fallback adds. The plugin merges it with the generated one.
const schema = `{
	"name": "random",
	"resources": {
		"random:index/coin:Coin": {
			"description": "A coin that is tossed once.",
			"properties": {"side": {"type": "string"}},
			"required": ["side"]
		}
	}
}`

// coinProvider serves random:Coin, which has no inputs.
type coinProvider struct {
	pulumirpc.UnimplementedResourceProviderServer
}

func (coinProvider) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	return &pulumirpc.GetSchemaResponse{Schema: schema}, nil
}

func (coinProvider) Configure(context.Context, *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return &pulumirpc.ConfigureResponse{}, nil
}

func (coinProvider) Check(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return &pulumirpc.CheckResponse{Inputs: req.GetNews()}, nil
}

func (coinProvider) Diff(context.Context, *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}, nil
}

func (coinProvider) Create(context.Context, *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	side := []string{"heads", "tails"}[rand.IntN(2)]
	outputs := &structpb.Struct{Fields: map[string]*structpb.Value{"side": structpb.NewStringValue(side)}}
	return &pulumirpc.CreateResponse{Id: side, Properties: outputs}, nil
}

func (coinProvider) Read(_ context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	return &pulumirpc.ReadResponse{Id: req.GetId(), Properties: req.GetProperties(), Inputs: req.GetInputs()}, nil
}

func (coinProvider) Delete(context.Context, *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}
