package lifecycle

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// IdentityID returns an identity as an ID that Import takes.
func IdentityID(r *adapter.Resource, identity value.Value) string {
	tree := wire.JSON(identity, r.Identity)
	set := value.Value{Kind: value.Object}
	for i, member := range tree.Elems {
		if !member.IsNull() {
			set.Keys = append(set.Keys, tree.Keys[i])
			set.Elems = append(set.Elems, member)
		}
	}
	return string(set.AppendJSON(nil))
}

// parseIdentity takes Terraform's names and Pulumi's. It gives null for text that is not JSON, and so is a plain ID.
func parseIdentity(id string, t *adapter.Type) (value.Value, error) {
	tree, err := value.ParseJSON([]byte(id))
	if err != nil {
		return value.Value{}, nil
	}
	for n, key := range tree.Keys {
		if i := types.Property(t, key); i >= 0 {
			tree.Keys[n] = t.Fields[i].Name()
		}
	}
	identity, err := wire.DecodeJSON(value.Keyed(value.Object, tree.Keys, tree.Elems).AppendJSON(nil), t)
	if err == nil {
		err = tfconfig.Check(identity, t)
	}
	if err != nil {
		return identity, fmt.Errorf("the ID is not an identity of the type %s: %s", wire.AppendType(nil, t), err.Error())
	}
	return identity, nil
}

// currentIdentity returns a saved identity, and whether it needs no upgrade.
func currentIdentity(r *adapter.Resource, saved *Saved) (value.Value, bool) {
	if saved.Identity == nil || r.Identity == nil || saved.Type != r.Name {
		return value.Value{}, true
	}
	identity, err := wire.DecodeJSON(saved.Identity, r.Identity)
	return identity, err == nil && saved.IdentityVersion == r.IdentityVersion
}

func (s *Session) upgradeIdentity(ctx context.Context, r *adapter.Resource, saved *Saved) (value.Value, error) {
	if identity, ok := currentIdentity(r, saved); ok {
		return identity, nil
	}
	if saved.IdentityVersion > r.IdentityVersion {
		return value.Value{}, fmt.Errorf("its identity has version %d, from a newer release of the provider", saved.IdentityVersion)
	}
	reply, err := query(ctx, s, client.Client.UpgradeResourceIdentity, &tfprotov6.UpgradeResourceIdentityRequest{
		TypeName: r.Name, Version: saved.IdentityVersion, RawIdentity: &tfprotov6.RawState{JSON: saved.Identity},
	})
	if err != nil {
		return value.Value{}, err
	}
	return s.decodeIdentity(ctx, r, reply.UpgradedIdentity), diag.Report(ctx, reply.Diagnostics, value.Value{}, r.Identity)
}

func (s *Session) encodeIdentity(r *adapter.Resource, identity value.Value) *tfprotov6.ResourceIdentityData {
	if r.Identity == nil || identity.IsNull() {
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: s.encode(identity, r.Identity)}
}

// decodeIdentity gives null for an identity that cannot be read: providers accept an absent one, and bookkeeping
// must not fail an apply.
func (s *Session) decodeIdentity(ctx context.Context, r *adapter.Resource, data *tfprotov6.ResourceIdentityData) value.Value {
	if r.Identity == nil || data == nil {
		return value.Value{}
	}
	identity, err := s.decode(data.IdentityData, r.Identity)
	if err != nil {
		diag.Warn(ctx, "the resource's identity is not saved: "+err.Error())
	}
	return identity
}
