package server

import (
	"context"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/state"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// providerID returns an object's `id` attribute, or nothing.
func providerID(r *adapter.Resource, object value.Value) string {
	if id := object.At(types.Index(r.Encoder, "id")); id.Primitive() {
		return id.Text
	}
	return ""
}

// id returns the Pulumi ID for an object: the first that is not empty of the hook's, the attributes named in
// settings, `id`, and the identity. It is [state.NoID] if there is none, or if `id` is withheld.
func (s *Server) id(ctx context.Context, r *adapter.Resource, object link.Instance, inputs value.Value) (id string, withheld bool) {
	if id := s.session.HookID(ctx, r, pairing.InOrderOf(object.Value, inputs, r.Encoder)); id != "" {
		return id, false
	}
	if id := joinedID(r, object.Value); id != "" {
		return id, false
	}
	if id := providerID(r, object.Value); id != "" {
		if isSensitiveID(id, r.Encoder, object.Value, inputs) {
			return state.NoID, true
		}
		return id, false
	}
	if object.Identity.Present() {
		return lifecycle.IdentityID(r, object.Identity), false
	}
	return state.NoID, false
}

// newID is id for an object whose ID Pulumi has not saved yet. It warns of what the user should know about it.
func (s *Server) newID(ctx context.Context, r *adapter.Resource, object link.Instance, inputs value.Value) string {
	id, withheld := s.id(ctx, r, object, inputs)
	switch {
	case withheld:
		diag.Warn(ctx, "the resource's ID is a secret, and Pulumi saves IDs in the clear, so it is given as \""+state.NoID+
			"\"; refer to the resource's other outputs instead")
	case id != state.NoID && secrets.Reveals(id, object.Value, inputs, r.Encoder):
		diag.Warn(ctx, "the resource's ID holds a secret, and Pulumi saves IDs in the clear")
	}
	return id
}

// changesID reports whether a refresh would give an object, whose `id` has changed, another ID than the saved one.
func (s *Server) changesID(ctx context.Context, r *adapter.Resource, object link.Instance, inputs value.Value, savedID string) bool {
	id, _ := s.id(ctx, r, object, inputs)
	return id != savedID && id != state.NoID
}

// refreshedID returns the ID to save after a refresh. Programs have passed the saved one on to other resources, so
// only a new `id` of the provider's changes it, and never to [state.NoID].
func (s *Server) refreshedID(
	ctx context.Context, r *adapter.Resource, savedID string, prior existing, current link.Instance, inputs value.Value,
) string {
	hasNone := savedID == "" || savedID == state.NoID
	idChanged := prior.StaleID || providerID(r, prior.Value) != providerID(r, current.Value)
	switch {
	case !hasNone && !idChanged:
		return savedID
	case s.changesID(ctx, r, current, inputs, savedID):
		return s.newID(ctx, r, current, inputs)
	case hasNone:
		return state.NoID
	}
	return savedID
}

// isEditedID reports whether a saved ID is not the one that this plugin gave, as after an edit of the exported stack.
func (s *Server) isEditedID(r *adapter.Resource, savedID string, prior existing) bool {
	at := types.Index(r.Encoder, "id")
	isPlainID := at >= 0 && r.Encoder.Fields[at].Type.Kind == adapter.StringKind && len(r.ID) == 0 && !s.session.HasIDHook(r)
	id := providerID(r, prior.Value)
	return isPlainID && !prior.StaleID && id != "" && !slices.Contains([]string{"", state.NoID, id}, savedID)
}

// joinedID follows the `id` setting.
func joinedID(r *adapter.Resource, object value.Value) string {
	parts := make([]string, len(r.ID))
	for i, name := range r.ID {
		if v := object.At(types.Index(r.Encoder, name)); v.Primitive() {
			parts[i] = v.Text
		}
	}
	if strings.Join(parts, "") == "" {
		return ""
	}
	if len(r.IDText) == 0 {
		return strings.Join(parts, "/")
	}
	var id strings.Builder
	for i, part := range slices.Concat(parts, []string{""}) {
		id.WriteString(r.IDText[i] + part)
	}
	return id.String()
}

// isSensitiveID reports whether the schema calls `id` sensitive, or id is the whole value of a sensitive attribute and
// of no other.
func isSensitiveID(id string, t *adapter.Type, object, inputs value.Value) bool {
	idField := &t.Fields[types.Index(t, "id")]
	if idField.Is&adapter.Sensitive != 0 {
		return true
	}
	var inSensitive, inOther bool
	look := func(f *adapter.Field, v value.Value) value.Value {
		if f != idField && v.Primitive() && v.Text == id {
			inSensitive = inSensitive || f.Is&adapter.Sensitive != 0
			inOther = inOther || f.Is&adapter.Sensitive == 0
		}
		return v
	}
	types.Rewrite(object, t, look)
	types.Rewrite(inputs, t, look) // A write-only value is there alone.
	return inSensitive && !inOther
}
