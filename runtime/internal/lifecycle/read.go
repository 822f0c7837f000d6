package lifecycle

import (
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
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// Read calls ReadResource. The result is null if the object is gone.
func (s *Session) Read(ctx context.Context, r *adapter.Resource, prior link.Instance) (link.Instance, error) {
	t := r.Encoder
	reply, err := query(ctx, s, client.Client.ReadResource, &tfprotov6.ReadResourceRequest{
		TypeName: r.Name, CurrentState: encode(prior.Value, t), Private: prior.Private,
		CurrentIdentity: encodeIdentity(r, prior.Identity), ProviderMeta: s.providerMeta(),
		ClientCapabilities: &tfprotov6.ReadResourceClientCapabilities{},
	})
	if err != nil {
		return link.Instance{}, err
	}
	v, err := decode(ctx, reply.NewState, t)
	if err = errors.Join(diag.Report(ctx, reply.Diagnostics, prior.Value, t), err); err != nil {
		return link.Instance{}, err
	}
	if reply.Deferred != nil {
		return link.Instance{}, errDeferred
	}
	if _, unknowns := plan.Unknowns(v, t); len(unknowns) > 0 {
		return link.Instance{}, providerBug("invalid object after a read", unknowns)
	}
	if hook := s.Hooks(r).AfterRead; hook != nil && v.Present() {
		if v, err = RunHook(ctx, "AfterRead", hook, v, t); err != nil {
			return link.Instance{}, err
		}
		if !v.Known() {
			return link.Instance{}, errors.New("the package's AfterRead hook made a value unknown")
		}
	}
	return link.Instance{Value: plan.Complete(v, t), Private: reply.Private, Identity: decodeIdentity(ctx, r, reply.NewIdentity)}, nil
}

// Import finds an object by an ID, or by an identity written as a JSON object, and reads it.
// The result is null if there is no such object.
func (s *Session) Import(ctx context.Context, r *adapter.Resource, id string) (link.Instance, error) {
	request := &tfprotov6.ImportResourceStateRequest{
		TypeName: r.Name, ID: id, ClientCapabilities: &tfprotov6.ImportResourceStateClientCapabilities{},
	}
	if r.Identity != nil && strings.HasPrefix(id, "{") {
		identity, err := parseIdentity(id, r.Identity)
		if err != nil {
			return link.Instance{}, err
		}
		if identity.Present() {
			request.ID, request.Identity = "", encodeIdentity(r, identity)
		}
	}
	var found []link.Instance
	err := s.matching(ctx, managed, r.Name, r.Encoder, func() error {
		reply, err := query(ctx, s, client.Client.ImportResourceState, request)
		if err != nil {
			return err
		}
		if err := diag.Report(ctx, reply.Diagnostics, value.Value{}, r.Encoder); err != nil {
			return err
		}
		for _, imported := range reply.ImportedResources {
			if imported.TypeName != r.Name {
				diag.Warn(ctx, "the provider also found a "+imported.TypeName+", which has to be imported by itself")
				continue
			}
			v, err := decode(ctx, imported.State, r.Encoder)
			if err != nil {
				return err
			}
			found = append(found, link.Instance{Value: v, Private: imported.Private, Identity: decodeIdentity(ctx, r, imported.Identity)})
		}
		return nil
	})
	switch {
	case err != nil || len(found) == 0 || found[0].Value.IsNull():
		return link.Instance{}, err
	case len(found) > 1:
		return link.Instance{}, fmt.Errorf("the ID names %d objects, and Pulumi imports one at a time; use an ID that names one", len(found))
	}
	return s.Read(ctx, r, found[0])
}

// IdentityID returns an identity as an ID that Import takes.
func IdentityID(r *adapter.Resource, identity value.Value) string {
	tree := wire.JSON(identity, r.Identity)
	set := value.Value{Kind: value.Object}
	for i, member := range tree.Elems {
		if !member.IsNull() {
			set.Keys, set.Elems = append(set.Keys, tree.Keys[i]), append(set.Elems, member)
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
		err = plan.CheckConfig(identity, t)
	}
	if err != nil {
		return identity, fmt.Errorf("the ID is not an identity of the type %s: %s", wire.AppendType(nil, t), err.Error())
	}
	return identity, nil
}

// List runs a list resource for a prepared query, and calls found with each object until it returns false.
// A limit of zero is none.
func (s *Session) List(ctx context.Context, r *adapter.Resource, query value.Value, limit int64, found func(adapter.Listed) bool) error {
	if limit <= 0 {
		limit = 1<<31 - 1 // Providers take zero at its word.
	}
	config := encode(query, r.List)
	checked, err := call(ctx, s, client.Client.ValidateListResourceConfig, &tfprotov6.ValidateListResourceConfigRequest{
		TypeName: r.Name, Config: config,
		IncludeResourceObject: encode(value.Boolean(false), &adapter.BoolType), Limit: encode(value.Int(limit), &adapter.NumberType),
	})
	if err == nil {
		err = diag.Report(ctx, checked.Diagnostics, query, r.List)
	}
	if err != nil {
		return err
	}
	c, err := s.pool.acquire(ctx)
	if err != nil {
		return err
	}
	defer c.release() // The stream does its work while it is read.
	stream, err := c.ListResource(ctx, &tfprotov6.ListResourceRequest{TypeName: r.Name, Config: config, Limit: limit})
	if err != nil {
		return err
	}
	for event := range stream.Results {
		if err := diag.Report(ctx, event.Diagnostics, query, r.List); err != nil {
			return err
		}
		identity := decodeIdentity(ctx, r, event.Identity)
		if !identity.Present() {
			continue
		}
		if limit--; !found(adapter.Listed{ID: IdentityID(r, identity), Name: event.DisplayName}) || limit == 0 {
			break
		}
	}
	return nil
}
