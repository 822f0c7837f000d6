package lifecycle

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Import finds an object by an ID, or by an identity written as a JSON object, and reads it.
// The result is null if there is no such object.
func (s *Session) Import(ctx context.Context, r *adapter.Resource, id string, l Lookup) (link.Instance, error) {
	s.secrets.Remember(l.Inputs)
	if l.Inputs.IsNull() {
		l.Inputs = types.Blank(r.Encoder) // Nothing was given in the clear, and what the importer returns does not count as such.
	}
	ctx, cancel := l.Limit.On("read").Deadline(ctx)
	defer cancel()
	request := &tfprotov6.ImportResourceStateRequest{
		TypeName: r.Name, ID: id, ClientCapabilities: &tfprotov6.ImportResourceStateClientCapabilities{},
	}
	if r.Identity != nil && strings.HasPrefix(id, "{") {
		identity, err := parseIdentity(id, r.Identity)
		if err != nil {
			return link.Instance{}, err
		}
		if identity.Present() {
			request.ID = ""
			request.Identity = s.encodeIdentity(r, identity)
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
			v, err := s.decode(imported.State, r.Encoder)
			if err != nil {
				return err
			}
			found = append(found, link.Instance{Value: v, Private: imported.Private, Identity: s.decodeIdentity(ctx, r, imported.Identity)})
		}
		return nil
	})
	switch {
	case err != nil || len(found) == 0 || found[0].Value.IsNull():
		return link.Instance{}, err
	case len(found) > 1:
		return link.Instance{}, fmt.Errorf("the ID names %d objects, and one is imported at a time; use an ID that names one", len(found))
	}
	return s.Read(ctx, r, found[0], Lookup{Inputs: l.Inputs})
}
