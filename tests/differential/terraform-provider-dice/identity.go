package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/tinylib/msgp/msgp"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

// identityServer gives identities to the resources that the script says have one. The SDKs never see them, so that the
// rest of a reply is the same for a host that sends none.
type identityServer struct {
	tfprotov6.ProviderServer
	resources map[string]*script.Resource
}

func newIdentityServer(inner tfprotov6.ProviderServer, resources []*script.Resource) *identityServer {
	s := &identityServer{inner, map[string]*script.Resource{}}
	for _, r := range resources {
		if r.Identified {
			s.resources[script.Prefix+r.Name] = r
		}
	}
	return s
}

func (s *identityServer) GetResourceIdentitySchemas(
	context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	var attributes []*tfprotov6.ResourceIdentitySchemaAttribute
	for _, name := range []string{"aliases", "call", "serial"} {
		attributes = append(attributes, &tfprotov6.ResourceIdentitySchemaAttribute{
			Name: name, Type: protocolType(script.IdentityType.AttributeType(name)), OptionalForImport: true,
		})
	}
	schemas := map[string]*tfprotov6.ResourceIdentitySchema{}
	for name, r := range s.resources {
		schemas[name] = &tfprotov6.ResourceIdentitySchema{Version: int64(r.Version), IdentityAttributes: attributes}
	}
	return &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: schemas}, nil
}

// identity returns nil if the resource has none, or if there is no object.
func (s *identityServer) identity(typeName, call string, state *tfprotov6.DynamicValue) *tfprotov6.ResourceIdentityData {
	r := s.resources[typeName]
	if r == nil || state == nil || msgp.IsNil(state.MsgPack) {
		return nil
	}
	data := must(msgpack.Marshal(r.Identity(call, state.MsgPack), script.IdentityType))
	return &tfprotov6.ResourceIdentityData{IdentityData: &tfprotov6.DynamicValue{MsgPack: data}}
}

func (s *identityServer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	req.CurrentIdentity = nil
	reply := must(s.ProviderServer.ReadResource(ctx, req))
	reply.NewIdentity = s.identity(req.TypeName, "read", reply.NewState)
	return reply, nil
}

func (s *identityServer) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	prior := req.PriorIdentity
	req.PriorIdentity = nil
	reply := must(s.ProviderServer.PlanResourceChange(ctx, req))
	reply.PlannedIdentity = s.identity(req.TypeName, "plan", reply.PlannedState)
	if reply.PlannedIdentity == nil {
		reply.PlannedIdentity = prior // A delete keeps it.
	}
	return reply, nil
}

func (s *identityServer) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	req.PlannedIdentity = nil
	reply := must(s.ProviderServer.ApplyResourceChange(ctx, req))
	reply.NewIdentity = s.identity(req.TypeName, "apply", reply.NewState)
	return reply, nil
}
