package server

import (
	"context"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/assets"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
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
	var args value.Value
	inputs, err := s.decode(ctx, req.GetArgs(), f.Encoder, 0)
	if err == nil {
		args, err = s.session.PrepareCall(ctx, f, inputs)
	}
	reply := &pulumirpc.InvokeResponse{Return: &structpb.Struct{}}
	reply.Failures, err = s.failures(err)
	if err != nil || len(reply.GetFailures()) > 0 || !args.Known() {
		return reply, err
	}
	result, err := s.session.Invoke(ctx, f, args, req.GetPreview())
	if err != nil {
		return nil, err
	}
	if f.Kind == adapter.DataSource {
		result = pairing.InOrderOf(result, inputs, f.Encoder)
	}
	shown := props.Encode(result, lifecycle.ResultType(f))
	warn(ctx, shown.Warnings)
	assets.Restore(shown.Properties, lifecycle.ResultType(f), req.GetArgs())
	return &pulumirpc.InvokeResponse{Return: shown.Properties}, nil
}

// arguments returns what a program has given, and the configuration that the provider gets for it.
func (s *Server) arguments(ctx context.Context, given *structpb.Struct, t *adapter.Type) (inputs, config value.Value, err error) {
	inputs, err = s.decode(ctx, given, t, 0)
	if err == nil {
		config, err = lifecycle.Prepare(inputs, t)
	}
	return inputs, config, err
}
