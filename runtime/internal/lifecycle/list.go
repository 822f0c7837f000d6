package lifecycle

import (
	"context"
	"math"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// List runs a list resource for a prepared query, and calls found with each object until it returns false.
// A limit of zero is none.
func (s *Session) List(ctx context.Context, r *adapter.Resource, query value.Value, limit int64, found func(adapter.Listed) bool) error {
	if limit <= 0 {
		limit = math.MaxInt32 // Providers take zero at its word.
	}
	config := s.encode(query, r.List)
	checked, err := call(ctx, s, client.Client.ValidateListResourceConfig, &tfprotov6.ValidateListResourceConfigRequest{
		TypeName: r.Name, Config: config,
		IncludeResourceObject: s.encode(value.Boolean(false), &adapter.BoolType), Limit: s.encode(value.Int(limit), &adapter.NumberType),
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
		identity := s.decodeIdentity(ctx, r, event.Identity)
		if !identity.Present() {
			continue
		}
		limit--
		if !found(adapter.Listed{ID: IdentityID(r, identity), Name: event.DisplayName}) || limit == 0 {
			break
		}
	}
	return nil
}
