package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

// rawServer speaks the protocol itself. An empty Framework provider answers the calls that concern no resource.
type rawServer struct {
	tfprotov6.ProviderServer
	resources map[string]*script.Resource
}

func newRawServer(resources []*script.Resource) *rawServer {
	s := &rawServer{providerserver.NewProtocol6(frameworkProvider(nil))(), map[string]*script.Resource{}}
	for _, r := range resources {
		s.resources[script.Prefix+r.Name] = r
	}
	return s
}

func (s *rawServer) GetMetadata(ctx context.Context, req *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	reply := must(s.ProviderServer.GetMetadata(ctx, req))
	for name := range s.resources {
		reply.Resources = append(reply.Resources, tfprotov6.ResourceMetadata{TypeName: name})
	}
	return reply, nil
}

func (s *rawServer) GetProviderSchema(
	ctx context.Context, req *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	reply := must(s.ProviderServer.GetProviderSchema(ctx, req))
	for name, r := range s.resources {
		reply.ResourceSchemas[name] = &tfprotov6.Schema{Version: int64(r.Version), Block: rawBlock(r.Type)}
	}
	return reply, nil
}

var (
	blockNestings = map[script.Kind]tfprotov6.SchemaNestedBlockNestingMode{
		script.Object: tfprotov6.SchemaNestedBlockNestingModeSingle, script.List: tfprotov6.SchemaNestedBlockNestingModeList,
		script.Set: tfprotov6.SchemaNestedBlockNestingModeSet, script.Map: tfprotov6.SchemaNestedBlockNestingModeMap,
	}
	objectNestings = map[script.Kind]tfprotov6.SchemaObjectNestingMode{
		script.Object: tfprotov6.SchemaObjectNestingModeSingle, script.List: tfprotov6.SchemaObjectNestingModeList,
		script.Set: tfprotov6.SchemaObjectNestingModeSet, script.Map: tfprotov6.SchemaObjectNestingModeMap,
	}
)

func rawBlock(t *script.Type) *tfprotov6.SchemaBlock {
	block := &tfprotov6.SchemaBlock{}
	for _, f := range t.Fields {
		if f.Block {
			nested := &tfprotov6.SchemaNestedBlock{TypeName: f.Name, Nesting: blockNestings[f.Kind], Block: rawBlock(f.Leaf())}
			if f.Group {
				nested.Nesting = tfprotov6.SchemaNestedBlockNestingModeGroup
			} else if f.One {
				nested.MaxItems = 1
			}
			block.BlockTypes = append(block.BlockTypes, nested)
			continue
		}
		attribute := &tfprotov6.SchemaAttribute{
			Name: f.Name, Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly,
		}
		if f.Nested {
			attribute.NestedType = &tfprotov6.SchemaObject{Nesting: objectNestings[f.Kind], Attributes: rawBlock(f.Leaf()).Attributes}
		} else {
			attribute.Type = protocolType(f.Cty())
		}
		block.Attributes = append(block.Attributes, attribute)
	}
	return block
}

func unpack(r *script.Resource, v *tfprotov6.DynamicValue) cty.Value {
	return must(msgpack.Unmarshal(v.MsgPack, r.Cty()))
}

func pack(r *script.Resource, v cty.Value) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: must(msgpack.Marshal(v, r.Cty()))}
}

func (s *rawServer) ValidateResourceConfig(
	context.Context, *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (s *rawServer) UpgradeResourceState(
	_ context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	r := s.resources[req.TypeName]
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: pack(r, must(ctyjson.Unmarshal(req.RawState.JSON, r.Cty())))}, nil
}

func (s *rawServer) ReadResource(_ context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	r := s.resources[req.TypeName]
	current := found(r, unpack(r, req.CurrentState))
	return &tfprotov6.ReadResourceResponse{NewState: pack(r, current), Private: script.RawStamp(req.Private, "read")}, nil
}

func (s *rawServer) PlanResourceChange(
	_ context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	r := s.resources[req.TypeName]
	prior := unpack(r, req.PriorState)
	planned := withoutWriteOnly(r, unpack(r, req.ProposedNewState))
	planned = script.Rewrite(planned, r.Type, func(f *script.Field, v cty.Value) cty.Value {
		if f.Default != cty.NilVal && v.IsNull() {
			return script.Typed(f.Default, f)
		}
		return v
	})
	if !planned.RawEquals(prior) {
		planned = script.Rewrite(planned, r.Type, func(f *script.Field, v cty.Value) cty.Value {
			if f.Computed && (v.IsNull() || !f.Stable && !f.Input()) {
				return cty.UnknownVal(f.Implied())
			}
			return v
		})
	}
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: pack(r, garbled(r, planned)), PlannedPrivate: script.RawStamp(req.PriorPrivate, "plan"),
		RequiresReplace: append(forcing(r.Type, tftypes.NewAttributePath(), prior), forcing(r.Type, tftypes.NewAttributePath(), planned)...),
	}, nil
}

// forcing returns the path of each force-new field in an object, changed or not: the host has to sift them.
func forcing(t *script.Type, at *tftypes.AttributePath, object cty.Value) (paths []*tftypes.AttributePath) {
	if object.IsNull() || !object.IsKnown() {
		return nil
	}
	for _, f := range t.Fields {
		path := at.WithAttributeName(f.Name)
		v := object.GetAttr(f.Name)
		switch {
		case f.Misdirected:
			paths = append(paths, path.WithElementKeyInt(7))
		case f.ForceNew:
			paths = append(paths, path)
		case !f.Structured() || f.Kind == script.Set || v.IsNull() || !v.IsKnown():
		case f.Elem == nil:
			paths = append(paths, forcing(f.Type, path, v)...)
		case f.Kind == script.Map:
			for key, elem := range v.Elements() {
				paths = append(paths, forcing(f.Elem, path.WithElementKeyString(key.AsString()), elem)...)
			}
		default:
			for i, elem := range v.AsValueSlice() {
				paths = append(paths, forcing(f.Elem, path.WithElementKeyInt(i), elem)...)
			}
		}
	}
	return paths
}

func (s *rawServer) ApplyResourceChange(
	_ context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	r := s.resources[req.TypeName]
	applied := garbled(r, settled(r, unpack(r, req.PlannedState)))
	return &tfprotov6.ApplyResourceChangeResponse{NewState: pack(r, applied), Private: script.RawStamp(req.PlannedPrivate, "apply")}, nil
}

// garbled may change a careless resource's answer. Both hosts must then refuse it, or both accept it.
func garbled(r *script.Resource, object cty.Value) cty.Value {
	if !r.Careless {
		return object
	}
	if d := r.Dice(object.GoString()); d.Chance(25) {
		return drifted(r, d, object)
	}
	return object
}
