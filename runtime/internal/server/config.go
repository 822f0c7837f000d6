package server

import (
	"context"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/props"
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
	reply.Failures, err = failures(ctx, err)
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
	t, oldInputs := s.pkg.Config, req.GetOldInputs()
	if oldInputs == nil {
		oldInputs = req.GetOlds()
	}
	ignored, err := ignoredPaths(req.GetIgnoreChanges())
	if err != nil {
		return nil, err
	}
	// What cannot be read is null. CheckConfig has judged the new side, and the old one is past mending.
	olds, _ := props.Decode(oldInputs, t, props.Config|props.Saved)
	news, _ := props.Decode(req.GetNews(), t, props.Config|props.Saved)
	before, after := plan.Complete(olds, t), plan.Complete(plan.Ignore(news, olds, t, ignored, plan.IntoConfig), t)
	var changes []plan.Change
	for i := range t.Fields {
		if f := &t.Fields[i]; !value.Equal(before.Elems[i], after.Elems[i]) {
			change := plan.Change{Path: path.Path{path.Key(f.Pulumi)}, Op: plan.Update}
			if before.Elems[i].Empty() {
				change.Op = plan.Add
			} else if after.Elems[i].Empty() {
				change.Op = plan.Delete
			}
			change.Replace = f.Is&adapter.ReplacesProvider != 0 && change.Op != plan.Add
			changes = append(changes, change)
		}
	}
	return diffReply(changes), nil
}

// Configure configures the provider. A refresh or destroy does so from saved settings, with no CheckConfig first.
func (s *Server) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (_ *pulumirpc.ConfigureResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	inputs, err := s.decode(ctx, req.GetArgs(), s.pkg.Config, props.Config|props.Saved)
	s.secrets.Hide(inputs)
	if err == nil {
		err = s.session.Configure(ctx, inputs)
	}
	s.secrets.Hide(s.session.Config())
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true, SupportsAutonamingConfiguration: true}, err
}

// Call serves the provider's one method, terraformConfig: its settings in Terraform's shape, each a secret.
func (s *Server) Call(_ context.Context, req *pulumirpc.CallRequest) (*pulumirpc.CallResponse, error) {
	if req.GetTok() != "pulumi:providers:"+s.pkg.Name+"/terraformConfig" {
		return nil, fmt.Errorf("%s has no method %q", s.pkg.Name, req.GetTok())
	}
	config, settings := wire.Describe(s.session.Config(), s.pkg.Config), map[string]*structpb.Value{}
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
		diag.Warn(ctx, problem.String())
	}
}
