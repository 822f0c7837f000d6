// Terraform-provider-mirror saves what it is given and does no more, in linear time. The provider SDKs compare
// each element of a set with all others, so a provider built on them would never finish the benchmark's large sets.
package main

import (
	"context"
	"log"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func main() {
	if err := tf6server.Serve("example.com/bench/mirror", func() tf.ProviderServer { return mirror{} }); err != nil {
		log.Fatal(err)
	}
}

var (
	members = &tf.SchemaNestedBlock{TypeName: "member", Nesting: tf.SchemaNestedBlockNestingModeSet, Block: &tf.SchemaBlock{
		Attributes: []*tf.SchemaAttribute{
			{Name: "id", Type: tftypes.String, Computed: true},
			{Name: "name", Type: tftypes.String, Required: true},
			{Name: "role", Type: tftypes.String, Optional: true, Computed: true},
		},
	}}
	// In a nested set, computed fields would show a change on every plan, as they do under OpenTofu.
	teamMembers = &tf.SchemaNestedBlock{TypeName: "member", Nesting: tf.SchemaNestedBlockNestingModeSet, Block: &tf.SchemaBlock{
		Attributes: []*tf.SchemaAttribute{{Name: "name", Type: tftypes.String, Required: true}},
	}}
	schema = &tf.Schema{Block: &tf.SchemaBlock{
		Attributes: []*tf.SchemaAttribute{
			{Name: "id", Type: tftypes.String, Computed: true},
			{Name: "labels", Type: tftypes.Map{ElementType: tftypes.String}, Optional: true},
			{Name: "text", Type: tftypes.String, Optional: true},
			{Name: "words", Type: tftypes.Set{ElementType: tftypes.String}, Optional: true},
		},
		BlockTypes: []*tf.SchemaNestedBlock{members, {TypeName: "team", Nesting: tf.SchemaNestedBlockNestingModeSet, Block: &tf.SchemaBlock{
			Attributes: []*tf.SchemaAttribute{{Name: "id", Type: tftypes.String, Computed: true}},
			BlockTypes: []*tf.SchemaNestedBlock{teamMembers},
		}}},
	}}
	thing = schema.ValueType()
)

// mirror leaves out the calls that the benchmark does not make.
type mirror struct{ tf.ProviderServer }

func (mirror) GetProviderSchema(context.Context, *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	return &tf.GetProviderSchemaResponse{
		Provider: &tf.Schema{Block: &tf.SchemaBlock{}}, ResourceSchemas: map[string]*tf.Schema{"mirror_thing": schema},
		ServerCapabilities: &tf.ServerCapabilities{GetProviderSchemaOptional: true},
	}, nil
}

func (mirror) GetResourceIdentitySchemas(
	context.Context, *tf.GetResourceIdentitySchemasRequest,
) (*tf.GetResourceIdentitySchemasResponse, error) {
	return &tf.GetResourceIdentitySchemasResponse{}, nil
}

func (mirror) ValidateProviderConfig(context.Context, *tf.ValidateProviderConfigRequest) (*tf.ValidateProviderConfigResponse, error) {
	return &tf.ValidateProviderConfigResponse{}, nil
}

func (mirror) ConfigureProvider(context.Context, *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error) {
	return &tf.ConfigureProviderResponse{}, nil
}

func (mirror) ValidateResourceConfig(context.Context, *tf.ValidateResourceConfigRequest) (*tf.ValidateResourceConfigResponse, error) {
	return &tf.ValidateResourceConfigResponse{}, nil
}

func (mirror) UpgradeResourceState(_ context.Context, r *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error) {
	state, err := encode(r.RawState.Unmarshal(thing))
	return &tf.UpgradeResourceStateResponse{UpgradedState: state}, err
}

func (mirror) ReadResource(_ context.Context, r *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error) {
	return &tf.ReadResourceResponse{NewState: r.CurrentState}, nil
}

func (mirror) PlanResourceChange(_ context.Context, r *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	state, err := fillComputed(r.ProposedNewState, tftypes.UnknownValue)
	return &tf.PlanResourceChangeResponse{PlannedState: state}, err
}

func (mirror) ApplyResourceChange(_ context.Context, r *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	state, err := fillComputed(r.PlannedState, "computed")
	return &tf.ApplyResourceChangeResponse{NewState: state}, err
}

// fillComputed gives a value to each computed attribute that has none.
func fillComputed(state *tf.DynamicValue, with any) (*tf.DynamicValue, error) {
	v, err := state.Unmarshal(thing)
	if err != nil {
		return nil, err
	}
	return encode(tftypes.Transform(v, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if name, _ := at.LastStep().(tftypes.AttributeName); (name == "id" || name == "role") && (v.IsNull() || !v.IsKnown()) {
			return tftypes.NewValue(tftypes.String, with), nil
		}
		return v, nil
	}))
}

func encode(v tftypes.Value, err error) (*tf.DynamicValue, error) {
	if err != nil {
		return nil, err
	}
	encoded, err := tf.NewDynamicValue(thing, v)
	return &encoded, err
}
