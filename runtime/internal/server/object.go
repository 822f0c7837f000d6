package server

import (
	"context"
	"fmt"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/props"
	"github.com/tfadapt/tfadapt/runtime/internal/state"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// existing is a saved object, upgraded.
type existing struct {
	link.Instance
	// shown is the saved outputs under today's schema, as far as they fit. It has their secrets and their order.
	shown          value.Value
	tainted, moved bool
	// outdated says that some saved outputs have an earlier release's shape.
	outdated bool
}

// load restores saved outputs and has the provider upgrade them.
func (s *Server) load(ctx context.Context, r *adapter.Resource, id string, outputs *structpb.Struct) (existing, error) {
	saved, err := state.Load(outputs, id, r)
	if err != nil {
		return existing{}, err
	}
	e := existing{tainted: saved.Tainted, moved: saved.Type != r.Name}
	e.shown, e.outdated = props.DecodeOutputs(outputs, r.Encoder)
	diag.From(ctx).Hide(e.shown)
	diag.From(ctx).Hide(saved.JSON)
	for _, warning := range saved.Warnings {
		diag.Warn(ctx, warning)
	}
	if e.Instance, err = s.session.Upgrade(ctx, r, saved); err != nil {
		return e, err
	}
	e.Value = plan.WithSecretsOf(e.Value, e.shown, r.Encoder)
	if e.moved || saved.Version != r.Version { // The provider may have put a secret somewhere else.
		e.Value = plan.WithEchoesHidden(e.Value, value.Value{}, saved.JSON)
	}
	return e, nil
}

// presented returns an object with the secrets of inputs, and its sets in their order.
func presented(v, inputs value.Value, t *adapter.Type) value.Value {
	return plan.InOrderOf(plan.WithEchoesHidden(plan.WithSecretsOf(v, inputs, t), inputs), inputs, t)
}

// outputs returns what Pulumi saves of an object, and its ID. Nothing here can fail, since the object exists.
func (s *Server) outputs(
	ctx context.Context, r *adapter.Resource, object link.Instance, inputs value.Value, tainted bool,
) (string, *structpb.Struct) {
	t := r.Encoder
	object.Value = presented(object.Value, inputs, t)
	id := s.id(ctx, r, object)
	if at := types.Index(t, "id"); at >= 0 && reveals(object.Value.At(at).Text, object.Value, inputs) {
		hidden := object.Value.Elems[at]
		hidden.Secret = true
		object.Value = object.Value.With(at, hidden)
	}
	if reveals(id, object.Value, inputs) {
		diag.Warn(ctx, "the resource's ID holds a secret, and Pulumi saves IDs in the clear, so it is given as \""+state.NoID+
			"\"; refer to the resource's other outputs instead")
		id = state.NoID
	}
	outputs, warnings := state.Save(r, object, tainted, inputs.HasSecret())
	warn(ctx, warnings)
	return id, outputs
}

// id takes the first that is not empty of: the hook's, the attributes named in settings, `id`, and the identity.
func (s *Server) id(ctx context.Context, r *adapter.Resource, object link.Instance) string {
	if hook := s.session.Hooks(r).ID; hook != nil {
		id, err := guarded(func() (string, error) { return hook(ctx, object.Value) })
		if err != nil {
			diag.Warn(ctx, "the package's ID hook failed, so the default ID is used: "+err.Error())
		} else if id != "" {
			return id
		}
	}
	for _, attributes := range [][]string{r.ID, {"id"}} {
		parts, found := make([]string, len(attributes)), false
		for i, name := range attributes {
			if v := object.Value.At(types.Index(r.Encoder, name)); v.Primitive() && v.Text != "" {
				parts[i], found = v.Text, true
			}
		}
		if found {
			return strings.Join(parts, "/")
		}
	}
	if object.Identity.Present() {
		return lifecycle.IdentityID(r, object.Identity)
	}
	return state.NoID
}

func guarded(hook func() (string, error)) (id string, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	return hook()
}

// shortestPart is the length below which a secret inside an ID is taken for chance.
const shortestPart = 6

// reveals reports whether id is or holds a secret that the program has not also given in the clear.
func reveals(id string, object, inputs value.Value) bool {
	held := map[string]bool{}
	look := func(secret string) {
		if secret != "" && (id == secret || len(secret) >= shortestPart && strings.Contains(id, secret)) {
			held[secret] = true
		}
	}
	object.Secrets(look)
	if inputs.Secrets(look); len(held) == 0 {
		return false
	}
	plan.PlainStrings(inputs, func(plain string) {
		for secret := range held {
			if strings.Contains(plain, secret) && strings.Contains(id, plain) {
				delete(held, secret)
			}
		}
	})
	return len(held) > 0
}
