package providertest

import (
	"context"
	"errors"
	"fmt"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/tfadapt/tfadapt/runtime/internal/objchange"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// server answers the protocol. The runtime makes none of the calls that it leaves to the nil interface.
type server struct {
	tf.ProviderServer
	resources map[string]Fake
}

var errOnlyResources = errors.New("the fake provider serves only resources")

func (s *server) find(name string) (Fake, error) {
	r, ok := s.resources[name]
	if !ok {
		return r, fmt.Errorf("the fake provider has no %s; give it one with providertest.For", name)
	}
	return r, nil
}

func (r Fake) decode(v *tf.DynamicValue) (value.Value, error) {
	return wire.Decode(v.MsgPack, r.table.Encoder)
}

func (r Fake) encode(v value.Value) *tf.DynamicValue {
	return &tf.DynamicValue{MsgPack: wire.Encode(tfconfig.Complete(v, r.table.Encoder), r.table.Encoder)}
}

func failure(err error) []*tf.Diagnostic {
	return []*tf.Diagnostic{{Severity: tf.DiagnosticSeverityError, Summary: err.Error()}}
}

func (*server) GetProviderSchema(context.Context, *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	return &tf.GetProviderSchemaResponse{}, nil
}

func (*server) ValidateProviderConfig(context.Context, *tf.ValidateProviderConfigRequest) (*tf.ValidateProviderConfigResponse, error) {
	return &tf.ValidateProviderConfigResponse{}, nil
}

func (*server) ConfigureProvider(context.Context, *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error) {
	return &tf.ConfigureProviderResponse{}, nil
}

func (*server) StopProvider(context.Context, *tf.StopProviderRequest) (*tf.StopProviderResponse, error) {
	return &tf.StopProviderResponse{}, nil
}

func (s *server) ValidateResourceConfig(
	_ context.Context, req *tf.ValidateResourceConfigRequest,
) (*tf.ValidateResourceConfigResponse, error) {
	_, err := s.find(req.TypeName)
	return &tf.ValidateResourceConfigResponse{}, err
}

func (s *server) UpgradeResourceState(_ context.Context, req *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error) {
	_, err := s.find(req.TypeName)
	return &tf.UpgradeResourceStateResponse{UpgradedState: &tf.DynamicValue{JSON: req.RawState.JSON}}, err
}

func (s *server) PlanResourceChange(_ context.Context, req *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	r, err := s.find(req.TypeName)
	if err != nil {
		return nil, err
	}
	prior, priorErr := r.decode(req.PriorState)
	proposed, err := r.decode(req.ProposedNewState)
	if err = errors.Join(priorErr, err); err != nil {
		return nil, err
	}
	t := r.table.Encoder
	if prior.IsNull() {
		return &tf.PlanResourceChangeResponse{PlannedState: r.encode(tfconfig.WithComputedUnknown(proposed, t))}, nil
	}
	planned := tfconfig.WithoutWriteOnly(proposed, t)
	reply := &tf.PlanResourceChangeResponse{PlannedState: r.encode(planned)}
	for i := range planned.Elems {
		if !r.canUpdate && !value.Equal(prior.Elems[i], planned.Elems[i]) {
			reply.RequiresReplace = append(reply.RequiresReplace, tftypes.NewAttributePath().WithAttributeName(t.Fields[i].Name()))
		}
	}
	return reply, nil
}

func (s *server) ApplyResourceChange(ctx context.Context, req *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	r, err := s.find(req.TypeName)
	if err != nil {
		return nil, err
	}
	prior, priorErr := r.decode(req.PriorState)
	planned, err := r.decode(req.PlannedState)
	if err = errors.Join(priorErr, err); err != nil {
		return nil, err
	}
	applied, err := r.apply(ctx, prior, planned)
	if err != nil {
		return &tf.ApplyResourceChangeResponse{NewState: req.PriorState, Diagnostics: failure(err)}, nil
	}
	// The plan cannot know which computed values an update will change, so the result is not held to it.
	return &tf.ApplyResourceChangeResponse{
		NewState:                    r.encode(objchange.UnknownAsNull(applied)),
		UnsafeToUseLegacyTypeSystem: true, //nolint:staticcheck // See above.
	}, nil
}

func (s *server) ReadResource(ctx context.Context, req *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error) {
	r, err := s.find(req.TypeName)
	if err != nil {
		return nil, err
	}
	prior, err := r.decode(req.CurrentState)
	if err != nil {
		return nil, err
	}
	current, err := r.read(ctx, prior)
	if err != nil {
		return &tf.ReadResourceResponse{Diagnostics: failure(err)}, nil
	}
	return &tf.ReadResourceResponse{NewState: r.encode(current)}, nil
}

func (s *server) ImportResourceState(_ context.Context, req *tf.ImportResourceStateRequest) (*tf.ImportResourceStateResponse, error) {
	r, err := s.find(req.TypeName)
	if err != nil {
		return nil, err
	}
	at := types.Index(r.table.Encoder, "id")
	if at < 0 {
		return nil, fmt.Errorf("the fake provider cannot import a %s, which has no id", req.TypeName)
	}
	object := types.Blank(r.table.Encoder).With(at, value.Str(req.ID))
	return &tf.ImportResourceStateResponse{ImportedResources: []*tf.ImportedResource{{TypeName: req.TypeName, State: r.encode(object)}}}, nil
}

func (*server) MoveResourceState(context.Context, *tf.MoveResourceStateRequest) (*tf.MoveResourceStateResponse, error) {
	return nil, errors.New("the fake provider cannot move state between types")
}

func (*server) ValidateDataResourceConfig(
	context.Context, *tf.ValidateDataResourceConfigRequest,
) (*tf.ValidateDataResourceConfigResponse, error) {
	return nil, errOnlyResources
}

func (*server) ValidateEphemeralResourceConfig(
	context.Context, *tf.ValidateEphemeralResourceConfigRequest,
) (*tf.ValidateEphemeralResourceConfigResponse, error) {
	return nil, errOnlyResources
}

func (*server) CallFunction(context.Context, *tf.CallFunctionRequest) (*tf.CallFunctionResponse, error) {
	return nil, errOnlyResources
}
