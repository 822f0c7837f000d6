package server

import (
	"context"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/ignore"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/diff"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// CheckConfig validates the provider's settings. It adds nothing to them, so no credential from the environment
// is ever saved.
func (s *Server) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (_ *pulumirpc.CheckResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	inputs, err := s.decode(ctx, req.GetNews(), s.pkg.Config, props.Config)
	if err == nil {
		_, err = s.session.ValidateConfig(ctx, inputs)
	}
	s.deployment.noteUnknowns(req.GetUrn(), req.GetNews())
	reply := &pulumirpc.CheckResponse{Inputs: req.GetNews()}
	reply.Failures, err = s.failures(err)
	return reply, err
}

// DiffConfig compares settings by value. Only those that the maintainer names replace the provider, since that
// replaces every resource of it.
func (s *Server) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (_ *pulumirpc.DiffResponse, err error) {
	_, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	if len(s.deployment.triedProperties(req.GetUrn(), req.GetNews())) > 0 {
		return diffReply(nil), nil // A trial, with no evidence: to replace the provider would delete all of its resources.
	}
	t := s.pkg.Config
	oldInputs := req.GetOldInputs()
	if oldInputs == nil {
		oldInputs = req.GetOlds()
	}
	ignored, err := ignoredPaths(req.GetIgnoreChanges())
	if err != nil {
		return nil, err
	}
	// CheckConfig has judged the new side, and the old one is past mending.
	olds := props.DecodeLeniently(oldInputs, t, props.Config)
	news := props.DecodeLeniently(req.GetNews(), t, props.Config)
	before := tfconfig.Complete(olds, t)
	after := tfconfig.Complete(ignore.Config.Copy(news, olds, t, ignored), t)
	var changes []diff.Entry
	for i := range t.Fields {
		if value.Equal(before.Elems[i], after.Elems[i]) {
			continue
		}
		f := &t.Fields[i]
		entry := propertyEntry(f.Pulumi, before.Elems[i].Empty(), after.Elems[i].Empty())
		entry.Replace = f.Is&adapter.ReplacesProvider != 0 && entry.Op != diff.Add
		changes = append(changes, entry)
	}
	return diffReply(changes), nil
}

// Configure configures the provider. A refresh or destroy does so from saved settings, with no CheckConfig first.
func (s *Server) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (_ *pulumirpc.ConfigureResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	inputs, err := s.decode(ctx, req.GetArgs(), s.pkg.Config, props.Config|props.Saved)
	if err == nil {
		err = s.session.Configure(ctx, inputs)
	}
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true, SupportsAutonamingConfiguration: true}, err
}

// Call serves the provider's one method, terraformConfig: its settings in Terraform's shape, each a secret.
func (s *Server) Call(_ context.Context, req *pulumirpc.CallRequest) (*pulumirpc.CallResponse, error) {
	if req.GetTok() != "pulumi:providers:"+s.pkg.Name+"/terraformConfig" {
		return nil, fmt.Errorf("%s has no method %q", s.pkg.Name, req.GetTok())
	}
	config := wire.Describe(s.session.Config(), s.pkg.Config)
	settings := map[string]*structpb.Value{}
	for i, name := range config.Keys {
		if setting := config.Elems[i]; !setting.IsNull() {
			setting.Secret = true
			settings[name] = props.EncodeUntyped(setting)
		}
	}
	return &pulumirpc.CallResponse{Return: props.Object(map[string]*structpb.Value{"result": props.Object(settings)}).GetStructValue()}, nil
}

func warn(ctx context.Context, problems diag.Problems) {
	for _, problem := range problems {
		diag.Send(ctx, diag.Warning, problem)
	}
}
