package lifecycle

import (
	"context"
	"errors"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Typed serves generated adapters. Where Pulumi's engine orders the steps of a replacement, this does so itself.
type Typed struct {
	Session *Session
	// Scope takes the messages of every call.
	Scope *diag.Scope
}

// scoped gives a call a scope of its own, and masks the call's error when done is deferred.
func (t Typed) scoped(ctx context.Context, err *error) (_ context.Context, done func()) {
	scope := &diag.Scope{Parent: t.Scope, Emit: t.Scope.Emit}
	return diag.With(ctx, scope), func() { *err = scope.MaskError(*err) }
}

// received completes a state that the caller may have filled in by hand.
func received(ctx context.Context, object link.Instance, r *adapter.Resource) link.Instance {
	object.Value = plan.Complete(plan.WithSensitive(object.Value, r.Encoder), r.Encoder)
	diag.From(ctx).Hide(object.Value)
	return object
}

// Plan implements [adapter.Provider].
func (t Typed) Plan(ctx context.Context, r *adapter.Resource, c *link.Change) (err error) {
	ctx, done := t.scoped(ctx, &err)
	defer done()
	p, err := t.plan(ctx, r, received(ctx, c.Prior, r), c.Config)
	if err != nil {
		return err
	}
	*c = p.Change
	c.Planned.Value = plan.WithSecretsOf(c.Planned.Value, c.Config, r.Encoder)
	return nil
}

func (t Typed) plan(ctx context.Context, r *adapter.Resource, prior link.Instance, inputs value.Value) (*Plan, error) {
	switch {
	case inputs.IsNull() && prior.Value.IsNull():
		return &Plan{}, nil
	case inputs.IsNull():
		return t.Session.PlanDestroy(ctx, r, prior)
	}
	config, err := Prepare(ctx, plan.WithSensitive(inputs, r.Encoder), r.Encoder)
	if err == nil {
		err = t.Session.Validate(ctx, r, config)
	}
	if err != nil {
		return nil, err
	}
	p, err := t.Session.Plan(ctx, r, prior, config, nil)
	if err != nil || !p.Replace {
		return p, err
	}
	if p, err = t.Session.Plan(ctx, r, link.Instance{Private: p.Planned.Private}, config, nil); err == nil {
		p.Prior, p.Replace = prior, true
	}
	return p, err
}

// Apply implements [adapter.Provider].
func (t Typed) Apply(ctx context.Context, r *adapter.Resource, c *link.Change) (_ link.Instance, err error) {
	ctx, done := t.scoped(ctx, &err)
	defer done()
	diag.From(ctx).Hide(c.Config)
	diag.From(ctx).Hide(c.Prior.Value)
	if !c.Config.Known() {
		return c.Prior, errors.New("the configuration holds unknown values; plan again once they are known")
	}
	if !c.Replace {
		if value.Equal(c.Prior.Value, c.Planned.Value) {
			return c.Prior, nil
		}
		return t.apply(ctx, r, &Plan{Change: *c})
	}
	p, err := t.Session.PlanDestroy(ctx, r, c.Prior)
	if err != nil {
		return c.Prior, err
	}
	if left, err := t.apply(ctx, r, p); err != nil {
		return left, err
	}
	if p, err = t.Session.Plan(ctx, r, link.Instance{}, c.Config, nil); err != nil {
		return link.Instance{}, err
	}
	return t.apply(ctx, r, p)
}

func (t Typed) apply(ctx context.Context, r *adapter.Resource, p *Plan) (link.Instance, error) {
	applied, err := t.Session.Apply(ctx, r, p)
	if err != nil && applied.Value.IsNull() {
		return p.Prior, err
	}
	applied.Value = plan.WithSecretsOf(applied.Value, p.Config, r.Encoder)
	return applied, err
}

// Read implements [adapter.Provider].
func (t Typed) Read(ctx context.Context, r *adapter.Resource, prior link.Instance) (_ link.Instance, err error) {
	if prior.Value.IsNull() {
		return prior, nil
	}
	ctx, done := t.scoped(ctx, &err)
	defer done()
	current, err := t.Session.Read(ctx, r, received(ctx, prior, r))
	current.Value = plan.WithSecretsOf(current.Value, prior.Value, r.Encoder)
	return current, err
}

// Invoke implements [adapter.Provider].
func (t Typed) Invoke(ctx context.Context, f *adapter.Function, args value.Value) (_ value.Value, err error) {
	ctx, done := t.scoped(ctx, &err)
	defer done()
	if !args.Known() {
		return args, errors.New("the arguments hold unknown values")
	}
	args, err = Prepare(ctx, plan.WithSensitive(plan.Configurable(args, f.Encoder), f.Encoder), f.Encoder)
	if err == nil {
		err = t.Session.ValidateCall(ctx, f, args)
	}
	if err != nil {
		return args, err
	}
	return t.Session.Invoke(ctx, f, args, false)
}

// List implements [adapter.Provider].
func (t Typed) List(ctx context.Context, r *adapter.Resource, query value.Value, limit int64) (all []adapter.Listed, err error) {
	ctx, done := t.scoped(ctx, &err)
	defer done()
	if query, err = Prepare(ctx, plan.WithSensitive(query, r.List), r.List); err != nil {
		return nil, err
	}
	err = t.Session.List(ctx, r, query, limit, func(found adapter.Listed) bool {
		all = append(all, found)
		return true
	})
	return all, err
}
