package provider

import (
	"context"
	"errors"
	"sync"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// opened serves generated adapters with the lifecycle. It adds only what Pulumi's engine does for a plugin: it orders the
// two halves of a replacement, and reads what a failure left.
type opened struct {
	session   *lifecycle.Session
	onWarning func(context.Context, Diagnostic)
	// resources maps each generated table to its copy with Terraform's names.
	resources sync.Map
}

func (p *opened) Close() { p.session.Close() }

// resource returns the table that the lifecycle gets, so that its paths are Terraform's.
func (p *opened) resource(generated *adapter.Resource) *adapter.Resource {
	if r, ok := p.resources.Load(generated); ok {
		return r.(*adapter.Resource)
	}
	r := *generated
	r.Encoder = types.WithTerraformNames(r.Encoder)
	r.List = types.WithTerraformNames(r.List)
	p.resources.Store(generated, &r)
	return &r
}

// completed takes a state that the program may have filled in by hand.
func completed(object link.Instance, r *adapter.Resource) link.Instance {
	object.Value = tfconfig.Complete(secrets.WithSensitive(object.Value, r.Encoder), r.Encoder)
	return object
}

func (p *opened) Plan(ctx context.Context, r *adapter.Resource, c *link.Change) error {
	r = p.resource(r)
	plan, err := p.plan(p.withSink(ctx), r, completed(c.Prior, r), c.Config)
	if err != nil {
		return p.export(err)
	}
	*c = plan.Change
	if c.Prior.Value.Present() && c.Planned.Value.Present() {
		c.Changed = changedPaths(c.Prior.Value, c.Planned.Value, r.Encoder)
	}
	c.Replacing = replacingPaths(plan.RequiresReplace)
	return nil
}

func (p *opened) plan(ctx context.Context, r *adapter.Resource, prior link.Instance, inputs value.Value) (*lifecycle.Plan, error) {
	var err error
	if prior.Unverified {
		if prior, err = p.session.Read(ctx, r, prior, lifecycle.Lookup{}); err != nil {
			return nil, err
		}
	}
	switch {
	case inputs.IsNull() && prior.Value.IsNull():
		return &lifecycle.Plan{}, nil
	case inputs.IsNull():
		return p.session.PlanDestroy(ctx, r, prior)
	}
	inputs, _, err = p.session.BeforeCheck(ctx, r, secrets.WithSensitive(inputs, r.Encoder))
	if err != nil {
		return nil, err
	}
	config, err := p.session.Validate(ctx, r, inputs)
	if err != nil {
		return nil, err
	}
	update, err := p.session.Plan(ctx, r, prior, config, nil)
	if err != nil || !update.Replace && !prior.Tainted {
		return update, err
	}
	replacement, err := p.session.Plan(ctx, r, link.Instance{Private: update.Planned.Private}, config, nil)
	if err != nil {
		return nil, err
	}
	replacement.Prior = prior
	replacement.Replace = true
	replacement.RequiresReplace = update.RequiresReplace
	return replacement, nil
}

func (p *opened) Apply(ctx context.Context, r *adapter.Resource, c *link.Change) (link.Instance, error) {
	applied, err := p.apply(p.withSink(ctx), p.resource(r), c)
	return applied, p.export(err)
}

func (p *opened) apply(ctx context.Context, r *adapter.Resource, c *link.Change) (link.Instance, error) {
	limit := timeouts.Limit{Duration: max(c.Timeout, 0), Option: "Change.Timeout"}
	switch {
	case c.Config.IsNull() && c.Prior.Value.IsNull():
		return link.Instance{}, nil
	case c.Config.IsNull():
		return p.session.Destroy(ctx, r, c.Prior, limit)
	case !c.Replace:
		return p.session.Apply(ctx, r, &lifecycle.Plan{Change: *c, Shown: c.Planned.Value}, limit)
	case !c.Config.Known():
		return c.Prior, lifecycle.ErrUnknownInputs
	}
	if left, err := p.session.Destroy(ctx, r, c.Prior, limit); err != nil {
		return left, err
	}
	create, err := p.session.Plan(ctx, r, link.Instance{}, c.Config, nil)
	if err != nil {
		return link.Instance{}, err
	}
	return p.session.Apply(ctx, r, create, limit)
}

func (p *opened) Read(ctx context.Context, r *adapter.Resource, prior link.Instance) (link.Instance, error) {
	if prior.Value.IsNull() {
		return prior, nil
	}
	r = p.resource(r)
	current, err := p.session.Read(p.withSink(ctx), r, completed(prior, r), lifecycle.Lookup{})
	return current, p.export(err)
}

func (p *opened) Invoke(ctx context.Context, generated *adapter.Function, args value.Value) (value.Value, error) {
	f := *generated
	f.Encoder = types.WithTerraformNames(f.Encoder)
	result, err := p.invoke(p.withSink(ctx), &f, args)
	return result, p.export(err)
}

func (p *opened) invoke(ctx context.Context, f *adapter.Function, args value.Value) (value.Value, error) {
	if !args.Known() {
		return args, errors.New("the arguments hold unknown values")
	}
	// A struct holds arguments and results alike, and may come back for a second call.
	args, err := p.session.PrepareCall(ctx, f, secrets.WithSensitive(tfconfig.Configurable(args, f.Encoder), f.Encoder))
	if err != nil {
		return args, err
	}
	return p.session.Invoke(ctx, f, args, false)
}

func (p *opened) List(ctx context.Context, r *adapter.Resource, query value.Value, limit int64) ([]adapter.Listed, error) {
	r = p.resource(r)
	query, err := lifecycle.Prepare(secrets.WithSensitive(query, r.List), r.List)
	if err != nil {
		return nil, p.export(err)
	}
	var all []adapter.Listed
	err = p.session.List(p.withSink(ctx), r, query, limit, func(found adapter.Listed) bool {
		all = append(all, found)
		return true
	})
	return all, p.export(err)
}
