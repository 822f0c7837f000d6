package provider

import (
	"context"
	"errors"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/statefile"
)

// Resource ties the generated struct of a resource to its pointer type. Go infers it.
type Resource[T any] interface {
	adapter.Struct[T]
	TFResource() *adapter.Resource
}

var errNotOpened = errors.New("the provider is not one that provider.Open returned; to change what a provider does, wrap its Source")

// Import finds an object by its import ID, or by its identity as a JSON object. It returns nil if there is none.
//
//	state, err := provider.Import[postgresql.Role](ctx, p, "reader")
func Import[T any, P Resource[T]](ctx context.Context, p Provider, id string) (*adapter.State[T], error) {
	o, ok := p.(*opened)
	if !ok {
		return nil, errNotOpened
	}
	found, err := o.session.Import(o.withSink(ctx), o.resource(P(nil).TFResource()), id, lifecycle.Lookup{})
	return stateOf[T, P](found), o.export(err)
}

// Save returns a state as a JSON document for [Load]. It holds secrets in the clear, as Terraform's state does, so store
// it where only its owner can read it.
func Save[T any, P Resource[T]](state *adapter.State[T]) ([]byte, error) {
	if state == nil {
		return nil, errors.New("there is no state to save: the object does not exist")
	}
	r := P(nil).TFResource()
	object := completed(instanceOf[T, P](state), r)
	if !object.Value.Known() {
		return nil, errors.New("the state holds unknown values: save what Apply or Read returned, and not a plan")
	}
	return statefile.Write(r, object)
}

// Load reads what [Save] wrote, with this release of the provider or an earlier one, and has the provider upgrade it.
// It does not read the object.
func Load[T any, P Resource[T]](ctx context.Context, p Provider, saved []byte) (*adapter.State[T], error) {
	o, ok := p.(*opened)
	if !ok {
		return nil, errNotOpened
	}
	r := o.resource(P(nil).TFResource())
	parsed, err := statefile.Read(r, saved)
	if err != nil {
		return nil, o.export(err)
	}
	object, err := o.session.Upgrade(o.withSink(ctx), r, parsed)
	return stateOf[T, P](object), o.export(err)
}

func instanceOf[T any, P Resource[T]](s *adapter.State[T]) link.Instance {
	return link.Instance{
		Value:      link.Unwrap(adapter.ObjectOf[T, P](s.Value).Opaque),
		Private:    s.Private,
		Identity:   link.Unwrap(s.Identity.Opaque),
		Tainted:    s.Tainted,
		Unverified: s.Unverified,
	}
}

func stateOf[T any, P Resource[T]](object link.Instance) *adapter.State[T] {
	if object.Value.IsNull() {
		return nil
	}
	return &adapter.State[T]{
		Value:      adapter.Attributes[T, P](adapter.Object[T]{Opaque: link.Wrap(object.Value)}),
		Private:    object.Private,
		Identity:   adapter.Value{Opaque: link.Wrap(object.Identity)},
		Tainted:    object.Tainted,
		Unverified: object.Unverified,
	}
}
