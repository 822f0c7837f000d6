// Package providertest fakes a Terraform provider, for tests of programs that call generated adapters and of plugins.
//
// The fake has the generated schema, and runs the test's functions in place of a provider's. It serves resources only.
package providertest

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/provider"
)

// Resource is what the fake does for the resource whose generated struct is T. The functions may run concurrently.
type Resource[T any] struct {
	// Create fills in what the provider computes. What it leaves unknown becomes null. It may be nil.
	Create func(ctx context.Context, planned *T) error
	// Update changes an object in place. If it is nil, every change is a replacement.
	Update func(ctx context.Context, prior, planned *T) error
	// Delete may be nil.
	Delete func(ctx context.Context, state *T) error
	// Read brings a state up to date. For an import, the state has only its id. If it is nil, nothing ever drifts.
	Read func(ctx context.Context, state *T) (exists bool, err error)
}

// Fake is one resource type of a fake provider. [For] makes it.
type Fake struct {
	table *adapter.Resource
	// canUpdate says that a change needs no replacement.
	canUpdate bool
	apply     func(ctx context.Context, prior, planned value.Value) (value.Value, error)
	read      func(ctx context.Context, prior value.Value) (value.Value, error)
}

// For binds a resource's functions to its type.
func For[T any, P provider.Resource[T]](r Resource[T]) Fake {
	unpack := func(v value.Value) *T { return new(adapter.Attributes[T, P](adapter.Object[T]{Opaque: link.Wrap(v)})) }
	pack := func(v *T) value.Value { return link.Unwrap(adapter.ObjectOf[T, P](*v).Opaque) }
	apply := func(ctx context.Context, prior, planned value.Value) (value.Value, error) {
		if planned.IsNull() {
			return planned, call(ctx, r.Delete, unpack(prior))
		}
		object := unpack(planned)
		var err error
		if prior.IsNull() {
			err = call(ctx, r.Create, object)
		} else {
			err = r.Update(ctx, unpack(prior), object)
		}
		return pack(object), err
	}
	read := func(ctx context.Context, prior value.Value) (value.Value, error) {
		if r.Read == nil {
			return prior, nil
		}
		object := unpack(prior)
		exists, err := r.Read(ctx, object)
		if !exists {
			return value.Value{}, err
		}
		return pack(object), err
	}
	return Fake{table: P(nil).TFResource(), canUpdate: r.Update != nil, apply: apply, read: read}
}

func call[T any](ctx context.Context, f func(context.Context, *T) error, object *T) error {
	if f == nil {
		return nil
	}
	return f(ctx, object)
}

// Source returns a provider that takes any configuration, and serves the given resources. An error from one of their
// functions is the provider's error, and leaves the object as it was.
func Source(resources ...Fake) provider.Source {
	s := &server{resources: map[string]Fake{}}
	for _, r := range resources {
		s.resources[r.table.Name] = r
	}
	return provider.Linked6(func() tfprotov6.ProviderServer { return s })
}
