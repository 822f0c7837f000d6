package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/state"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// Upgrade has the provider bring saved state up to today's schema. Terraform does so on every load.
func (s *Session) Upgrade(ctx context.Context, r *adapter.Resource, saved *state.Saved) (link.Instance, error) {
	if saved.Type != r.Name {
		moved, err := s.move(ctx, r, saved)
		// Providers often serve one schema under an old and a new name, and then have nothing to convert.
		if _, misfit := state.Prune(saved.JSON, r.Encoder); err == nil || misfit || saved.Version != r.Version || !s.twins(r, saved) {
			return moved, err
		}
	}
	version, tree := saved.Version, saved.JSON
	if hook := s.Hooks(r).BeforeUpgrade; hook != nil {
		var text []byte
		var err error
		if version, text, err = hook(ctx, version, tree.AppendJSON(nil)); err == nil {
			tree, err = value.ParseJSON(text)
		}
		if err != nil {
			return link.Instance{}, fmt.Errorf("the package's BeforeUpgrade hook: %w", err)
		}
	}
	if version > r.Version {
		return link.Instance{}, fmt.Errorf("the state was saved by a newer release of the provider (%s schema version %d; "+
			"this one has %d), so it is left as it is; use the newer release", r.Name, version, r.Version)
	}
	if version == r.Version {
		tree, _ = state.Prune(tree, r.Encoder)
		tree = wire.SortSets(tree, r.Encoder)
	}

	object := link.Instance{Private: saved.Private}
	err := s.matching(ctx, managed, r.Name, r.Encoder, func() error {
		reply, err := query(ctx, s, client.Client.UpgradeResourceState, &tfprotov6.UpgradeResourceStateRequest{
			TypeName: r.Name, Version: version, RawState: &tfprotov6.RawState{JSON: tree.AppendJSON(nil)},
		})
		if err == nil {
			object.Value, err = loaded(ctx, reply.UpgradedState, reply.Diagnostics, r.Encoder)
		}
		return err
	})
	if err == nil {
		object.Identity, err = s.upgradeIdentity(ctx, r, saved)
	}
	if err != nil {
		return object, fmt.Errorf("cannot upgrade the saved state from %s schema version %d to %d, so it is left as it is: %s",
			r.Name, version, r.Version, err.Error())
	}
	return object, nil
}

// loaded reads the state that an upgrade or a move returned.
func loaded(ctx context.Context, state *tfprotov6.DynamicValue, diagnostics []*tfprotov6.Diagnostic, t *adapter.Type) (value.Value, error) {
	v, err := decode(ctx, state, t)
	if failed := diag.Report(ctx, diagnostics, v, t); failed != nil {
		return v, failed
	}
	switch {
	case err != nil:
		return v, err
	case v.IsNull():
		return v, errors.New("the provider returned null for the state")
	case !v.Known():
		return v, errors.New("the provider returned a state with unknown values")
	}
	return plan.Complete(v, t), nil
}

func (s *Session) upgradeIdentity(ctx context.Context, r *adapter.Resource, saved *state.Saved) (value.Value, error) {
	switch {
	case saved.Identity == nil || r.Identity == nil || saved.Type != r.Name:
		return value.Value{}, nil
	case saved.IdentityVersion > r.IdentityVersion:
		return value.Value{}, fmt.Errorf("its identity has version %d, from a newer release of the provider", saved.IdentityVersion)
	case saved.IdentityVersion == r.IdentityVersion:
		if identity, err := wire.DecodeJSON(saved.Identity, r.Identity); err == nil {
			return identity, nil
		}
	}
	reply, err := query(ctx, s, client.Client.UpgradeResourceIdentity, &tfprotov6.UpgradeResourceIdentityRequest{
		TypeName: r.Name, Version: saved.IdentityVersion, RawIdentity: &tfprotov6.RawState{JSON: saved.Identity},
	})
	if err != nil {
		return value.Value{}, err
	}
	return decodeIdentity(ctx, r, reply.UpgradedIdentity), diag.Report(ctx, reply.Diagnostics, value.Value{}, r.Identity)
}

// move converts the state of another type, which an alias has led here.
func (s *Session) move(ctx context.Context, r *adapter.Resource, saved *state.Saved) (moved link.Instance, err error) {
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
		moved = link.Instance{Private: reply.TargetPrivate, Identity: decodeIdentity(ctx, r, reply.TargetIdentity)}
		moved.Value, err = loaded(ctx, reply.TargetState, reply.Diagnostics, r.Encoder)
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

// twins reports whether the saved type has the very schema of r, as far as the package still tells.
func (s *Session) twins(r *adapter.Resource, saved *state.Saved) bool {
	for _, other := range s.pkg.Resources {
		if other.Name == saved.Type {
			return string(wire.AppendType(nil, other.Encoder)) == string(wire.AppendType(nil, r.Encoder))
		}
	}
	return len(saved.JSON.Keys) == len(r.Encoder.Fields)
}

func encodeIdentity(r *adapter.Resource, identity value.Value) *tfprotov6.ResourceIdentityData {
	if r.Identity == nil || identity.IsNull() {
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: encode(identity, r.Identity)}
}

// decodeIdentity gives null for an identity that cannot be read: providers accept an absent one, and bookkeeping
// must not fail an apply.
func decodeIdentity(ctx context.Context, r *adapter.Resource, data *tfprotov6.ResourceIdentityData) value.Value {
	if r.Identity == nil || data == nil {
		return value.Value{}
	}
	identity, err := decode(ctx, data.IdentityData, r.Identity)
	if err != nil {
		diag.Warn(ctx, "the resource's identity is not saved: "+err.Error())
	}
	return identity
}
