package lifecycle

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// move converts the state of another type, which an alias has led here.
func (s *Session) move(ctx context.Context, r *adapter.Resource, saved *Saved) (moved link.Instance, err error) {
	request := &tfprotov6.MoveResourceStateRequest{
		SourceProviderAddress: sourceAddress(s.pkg), SourceTypeName: saved.Type, TargetTypeName: r.Name,
		SourceSchemaVersion: saved.Version, SourceState: &tfprotov6.RawState{JSON: saved.JSON.AppendJSON(nil)},
		SourcePrivate: saved.Private, SourceIdentitySchemaVersion: saved.IdentityVersion,
	}
	if saved.Identity != nil {
		request.SourceIdentity = &tfprotov6.RawState{JSON: saved.Identity}
	}
	var reply *tfprotov6.MoveResourceStateResponse
	err = errors.New("the provider cannot move state between types")
	if s.can(ctx, adapter.MovesState) {
		reply, err = query(ctx, s, client.Client.MoveResourceState, request)
	}
	if err == nil {
		moved = link.Instance{Private: reply.TargetPrivate, Identity: s.decodeIdentity(ctx, r, reply.TargetIdentity)}
		moved.Value, err = s.loaded(ctx, reply.TargetState, reply.Diagnostics, r.Encoder)
	}
	if err != nil {
		return moved, fmt.Errorf("cannot convert the saved %s to a %s, so it is left as it is; remove the alias, "+
			"or import the object under the new type: %s", saved.Type, r.Name, err.Error())
	}
	return moved, nil
}

// sourceAddress returns the provider's address in full, with the parts that Terraform implies. Providers check it
// before they convert another type's state.
func sourceAddress(pkg *adapter.Package) string {
	const defaultHost, defaultNamespace = "registry.terraform.io/", "hashicorp/"
	address := cmp.Or(pkg.Source, pkg.Provider)
	switch strings.Count(address, "/") {
	case 0:
		return defaultHost + defaultNamespace + address
	case 1:
		return defaultHost + address
	}
	return address
}

// hasSameSchema reports whether the saved type has the very schema of r, as far as the package still tells.
func (s *Session) hasSameSchema(r *adapter.Resource, saved *Saved) bool {
	_, hasOtherAttributes := wire.Prune(saved.JSON, r.Encoder)
	if hasOtherAttributes || saved.Version != r.Version {
		return false
	}
	for _, other := range s.pkg.Resources {
		if other.Name == saved.Type {
			return bytes.Equal(wire.AppendType(nil, other.Encoder), wire.AppendType(nil, r.Encoder))
		}
	}
	return len(saved.JSON.Keys) == len(r.Encoder.Fields)
}
