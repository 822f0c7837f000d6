package server

import (
	"cmp"
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Check validates inputs. It returns them as the program wrote them, apart from an automatic name, an asset's hash, secrecy for what
// is sensitive, and a hook's changes. Defaults never enter them.
func (s *Server) Check(ctx context.Context, req *pulumirpc.CheckRequest) (_ *pulumirpc.CheckResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	if action := s.action(req); action != nil {
		s.deployment.noteUnknowns(req.GetUrn(), req.GetNews())
		return s.checkAction(ctx, action, req)
	}
	r, err := s.resource(urn.TypeOf(req))
	if err != nil {
		return nil, err
	}
	checked := req.GetNews()
	if checked.GetFields() == nil {
		checked = &structpb.Struct{Fields: map[string]*structpb.Value{}}
	}
	delete(checked.GetFields(), props.DefaultsKey)

	err = s.check(ctx, r, req, checked)
	props.MarkSensitive(checked, r.Encoder)
	s.deployment.noteUnknowns(req.GetUrn(), checked)
	if hasOldState(req) {
		s.deployment.noteCheckOfExisting(req.GetUrn(), req.GetOldOutputs())
	} else {
		s.deployment.noteCheckOfNew(req.GetUrn(), r, checked)
	}
	reply := &pulumirpc.CheckResponse{Inputs: checked}
	reply.Failures, err = s.failures(err)
	return reply, err
}

func hasOldState(req *pulumirpc.CheckRequest) bool {
	return len(req.GetOlds().GetFields())+len(req.GetOldOutputs().GetFields()) > 0
}

// check validates inputs, and changes them in place.
func (s *Server) check(ctx context.Context, r *adapter.Resource, req *pulumirpc.CheckRequest, checked *structpb.Struct) error {
	inputs, err := s.decode(ctx, checked, r.Encoder, 0)
	if err != nil {
		return err
	}
	inputs, err = fillHashes(r, inputs, checked, req.GetOlds())
	if err != nil {
		return err
	}
	inputs, err = s.beforeCheck(ctx, r, inputs, checked)
	if err != nil {
		return err
	}
	s.diffEarly(ctx, r, req, checked) // No sooner, since a plan may read the files of assets and hooks.
	return s.validateNamed(ctx, r, req, inputs, checked)
}

// decode reads what a program has given, and writes the files of its assets. It marks sensitive properties as secrets.
func (s *Server) decode(ctx context.Context, given *structpb.Struct, t *adapter.Type, mode props.Mode) (value.Value, error) {
	props.MarkSensitive(given, t)
	unwritten := s.assets.Write(ctx, given) // It comes first, since it gives an asset the hash that names its file.
	inputs, err := props.Decode(given, t, mode)
	return inputs, cmp.Or(err, unwritten)
}

// beforeCheck runs the hook, and writes the properties that it changed into checked.
func (s *Server) beforeCheck(ctx context.Context, r *adapter.Resource, inputs value.Value, checked *structpb.Struct) (value.Value, error) {
	edited, ran, err := s.session.BeforeCheck(ctx, r, inputs)
	if !ran || err != nil {
		return inputs, err
	}
	properties := props.EncodeInputs(edited, r.Encoder).GetFields()
	for i := range r.Encoder.Fields {
		name, before, after := r.Encoder.Fields[i].Pulumi, inputs.Elems[i], edited.Elems[i]
		switch {
		case value.Identical(before, after) && before.HasSecret() == after.HasSecret():
		case name == "":
			return inputs, errors.New("the package's BeforeCheck hook set the omitted attribute " + r.Encoder.Fields[i].Name() +
				", which inputs cannot hold; give it a default in tfadapt.yaml instead")
		case properties[name] == nil:
			delete(checked.GetFields(), name)
		default:
			checked.Fields[name] = properties[name]
		}
	}
	return edited, nil
}

func (s *Server) validate(ctx context.Context, r *adapter.Resource, inputs value.Value) error {
	_, err := s.session.Validate(ctx, r, inputs)
	return err
}
