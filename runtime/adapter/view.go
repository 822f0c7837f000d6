package adapter

import (
	"cmp"
	"context"

	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// A view shows an object to a hook as a T.
type view[T any] struct {
	open  func(link.Object) *T
	close func(*T) (value.Value, error)
}

func structView[T any, P Struct[T]]() view[T] {
	return view[T]{
		open: func(o link.Object) *T {
			members := new(T)
			unpack(P(members), o.Value)
			return members
		},
		close: func(members *T) (value.Value, error) { return pack(P(members)), nil },
	}
}

func untypedView() view[Untyped] {
	return view[Untyped]{
		open:  func(o link.Object) *Untyped { return &Untyped{object: o} },
		close: func(u *Untyped) (value.Value, error) { return u.object.Value, u.err },
	}
}

func (v view[T]) edit(hook func(context.Context, *T) error) link.Edit {
	if hook == nil {
		return nil
	}
	return func(ctx context.Context, o link.Object) (value.Value, error) {
		shown := v.open(o)
		err := hook(ctx, shown)
		edited, misuse := v.close(shown)
		return edited, cmp.Or(err, misuse)
	}
}

func (v view[T]) onResources(selector link.Selector, hooks Hooks[T]) Hook {
	bound := link.ResourceHooks{
		Selector: selector, BeforeCheck: v.edit(hooks.BeforeCheck), AfterRead: v.edit(hooks.AfterRead), AfterApply: v.edit(hooks.AfterApply),
	}
	if hooks.ID != nil {
		bound.ID = func(ctx context.Context, o link.Object) (string, error) { return hooks.ID(ctx, v.open(o)) }
	}
	if hooks.AutoName != nil {
		bound.AutoName = func(ctx context.Context, naming link.Naming, o link.Object) (string, error) {
			return hooks.AutoName(ctx, Naming(naming), v.open(o))
		}
	}
	if hooks.BeforeUpgrade != nil {
		bound.BeforeUpgrade = func(ctx context.Context, version int64, json []byte) (int64, []byte, error) {
			raw := RawState{Version: version, JSON: json}
			err := hooks.BeforeUpgrade(ctx, &raw)
			return raw.Version, raw.JSON, err
		}
	}
	return func(all *link.Hooks) { all.Resources = append(all.Resources, bound) }
}

func (v view[T]) onDataSources(selector link.Selector, hooks DataSourceHooks[T]) Hook {
	bound := link.DataSourceHooks{Selector: selector, BeforeRead: v.edit(hooks.BeforeRead), AfterRead: v.edit(hooks.AfterRead)}
	return func(all *link.Hooks) { all.DataSources = append(all.DataSources, bound) }
}
