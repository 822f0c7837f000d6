package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// Saved is an object as some release of its provider wrote it.
type Saved struct {
	// Type is the Terraform type, and Version the schema version that JSON follows.
	Type    string
	Version int64
	// JSON is a tree for [value.Value.AppendJSON].
	JSON value.Value
	// Fitted is the same object under today's schema, as far as it fits. It says where the secrets are.
	Fitted          value.Value
	Private         []byte
	Identity        []byte
	IdentityVersion int64
	// Tainted and Unverified are as in [link.Instance].
	Tainted, Unverified bool
	// Early may hold this object's upgrade.
	Early *Early
}

// Upgrade has the provider bring saved state up to today's schema. Terraform does so on every load.
func (s *Session) Upgrade(ctx context.Context, r *adapter.Resource, saved *Saved) (link.Instance, error) {
	s.secrets.Remember(saved.JSON)
	s.secrets.Remember(saved.Fitted)
	object, err := s.moveOrUpgrade(ctx, r, saved)
	if err != nil {
		return link.Instance{}, err
	}
	sources := secrets.Sources{Before: saved.Fitted}
	if saved.Type != r.Name || saved.Version != r.Version { // The provider may have put a secret somewhere else.
		sources.Reshaped = saved.JSON
	}
	object.Value = s.secrets.Mark(object.Value, r.Encoder, sources)
	object.Tainted = saved.Tainted
	object.Unverified = saved.Unverified
	return object, nil
}

func (s *Session) moveOrUpgrade(ctx context.Context, r *adapter.Resource, saved *Saved) (link.Instance, error) {
	if saved.Type == r.Name {
		return s.upgrade(ctx, r, saved)
	}
	moved, err := s.move(ctx, r, saved)
	if err != nil && s.hasSameSchema(r, saved) {
		// Providers often serve one schema under an old and a new name, and then have nothing to convert.
		return s.upgrade(ctx, r, saved)
	}
	return moved, err
}

func (s *Session) upgrade(ctx context.Context, r *adapter.Resource, saved *Saved) (link.Instance, error) {
	version, tree, err := s.beforeUpgrade(ctx, r, saved)
	if err != nil {
		return link.Instance{}, err
	}
	if version > r.Version {
		return link.Instance{}, fmt.Errorf("the state was saved by a newer release of the provider (%s schema version %d; "+
			"this one has %d), so it is left as it is; use the newer release", r.Name, version, r.Version)
	}

	request := upgradeRequest(r, version, tree)
	object := link.Instance{Private: saved.Private}
	early := saved.Early
	err = s.matching(ctx, managed, r.Name, r.Encoder, func() (err error) {
		reply := early.upgraded(ctx, request)
		early = nil // A second try asks the provider again.
		if reply == nil {
			reply, err = query(ctx, s, client.Client.UpgradeResourceState, request)
		}
		if err == nil {
			object.Value, err = s.loaded(ctx, reply.UpgradedState, reply.Diagnostics, r.Encoder)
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

func upgradeRequest(r *adapter.Resource, version int64, tree value.Value) *tfprotov6.UpgradeResourceStateRequest {
	if version == r.Version {
		pruned, _ := wire.Prune(tree, r.Encoder) // A provider may drop an attribute and keep its version.
		tree = wire.SortSets(pruned, r.Encoder)
	}
	state := &tfprotov6.RawState{JSON: tree.AppendJSON(nil)}
	return &tfprotov6.UpgradeResourceStateRequest{TypeName: r.Name, Version: version, RawState: state}
}

// loaded reads the state that an upgrade or a move returned.
func (s *Session) loaded(
	ctx context.Context, state *tfprotov6.DynamicValue, diagnostics []*tfprotov6.Diagnostic, t *adapter.Type,
) (value.Value, error) {
	v, err := s.decode(state, t)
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
	return tfconfig.Complete(v, t), nil
}
