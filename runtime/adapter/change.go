package adapter

import (
	"context"
	"errors"
	"time"

	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Provider is an open, configured provider. Package provider makes them. Its methods are only for generated code:
// to stand in for a provider, write a provider.Source or use package providertest.
type Provider interface {
	Plan(ctx context.Context, r *Resource, c *link.Change) error
	Apply(ctx context.Context, r *Resource, c *link.Change) (link.Instance, error)
	Read(ctx context.Context, r *Resource, prior link.Instance) (link.Instance, error)
	Invoke(ctx context.Context, f *Function, args value.Value) (value.Value, error)
	List(ctx context.Context, r *Resource, query value.Value, limit int64) ([]Listed, error)
}

// State is an object that exists. Package provider saves and loads it.
type State[T any] struct {
	Value T
	// Private and Identity are the provider's own data. Pass them on as they are.
	Private  []byte
	Identity Value
	// Tainted says that the object's create failed half way, so the next plan replaces it. Clear it to keep the object.
	Tainted bool
	// Unverified says that this is what a failed apply left, so the next plan reads the object first.
	Unverified bool
}

// Change is one object's way from Prior to Config. Set those two, call Plan, then Apply.
type Change[T any] struct {
	// Prior is nil to create.
	Prior *State[T]
	// Config is nil to destroy.
	Config *T
	// Timeout limits Apply, or each half of a replacement. Zero leaves the provider's own limits.
	Timeout time.Duration

	// Step and Planned are set by Plan. Planned may hold unknowns.
	Step    Step
	Planned T
	// Changed are the paths at which the plan of an update or a replacement differs from Prior, and Replacing those that
	// force the replacement. Plan sets both. They have Terraform's names, as in rule[0].from_port, and stop at a set.
	Changed, Replacing []string

	// New is set by Apply, even when it fails, to what exists afterwards. It is nil if nothing does.
	New *State[T]

	plan *link.Change
}

// Step is what applying a change will do.
type Step string

// The steps. A replacement destroys first.
const (
	NoOp    Step = "no-op"
	Create  Step = "create"
	Update  Step = "update"
	Replace Step = "replace"
	Destroy Step = "destroy"
)

// Plan is only for generated code. It validates a change and calls PlanResourceChange.
func Plan[T any, P Struct[T]](ctx context.Context, p Provider, r *Resource, c *Change[T]) error {
	plan := &link.Change{Prior: instance[T, P](c.Prior)}
	if c.Config != nil {
		plan.Config = pack(P(c.Config))
	}
	c.plan = nil
	if err := p.Plan(ctx, r, plan); err != nil {
		return err
	}
	c.plan = plan
	c.Step = stepOf(plan)
	c.Changed = plan.Changed
	c.Replacing = plan.Replacing
	unpack(P(&c.Planned), plan.Planned.Value)
	return nil
}

func stepOf(c *link.Change) Step {
	switch {
	case c.Replace:
		return Replace
	case value.Equal(c.Prior.Value, c.Planned.Value):
		return NoOp
	case c.Prior.Value.IsNull():
		return Create
	case c.Config.IsNull():
		return Destroy
	}
	return Update
}

var errNotPlanned = errors.New("the change has no plan: call Plan before each Apply")

// Apply is only for generated code. It calls ApplyResourceChange with the change as it was planned.
func Apply[T any, P Struct[T]](ctx context.Context, p Provider, r *Resource, c *Change[T]) error {
	if c.plan == nil {
		return errNotPlanned
	}
	c.plan.Timeout = c.Timeout
	applied, err := p.Apply(ctx, r, c.plan)
	c.plan = nil
	c.New = state[T, P](applied)
	return err
}

// Read is only for generated code. It calls ReadResource, and returns nil if the object is gone.
func Read[T any, P Struct[T]](ctx context.Context, p Provider, r *Resource, prior *State[T]) (*State[T], error) {
	current, err := p.Read(ctx, r, instance[T, P](prior))
	return state[T, P](current), err
}

func instance[T any, P Struct[T]](s *State[T]) link.Instance {
	if s == nil {
		return link.Instance{}
	}
	return link.Instance{
		Value:      pack(P(&s.Value)),
		Private:    s.Private,
		Identity:   tree(s.Identity),
		Tainted:    s.Tainted,
		Unverified: s.Unverified,
	}
}

func state[T any, P Struct[T]](i link.Instance) *State[T] {
	if i.Value.IsNull() {
		return nil
	}
	s := &State[T]{Private: i.Private, Identity: typed[Value](i.Identity), Tainted: i.Tainted, Unverified: i.Unverified}
	unpack(P(&s.Value), i.Value)
	return s
}

// Invoke is only for generated code. It runs a function of any kind and fills result, which may be args itself, or nil
// for an action.
func Invoke(ctx context.Context, p Provider, f *Function, args, result Fielder) error {
	v, err := p.Invoke(ctx, f, pack(args))
	if err == nil && result != nil {
		unpack(result, v)
	}
	return err
}

// Listed is an object that a list resource found.
type Listed struct {
	// ID imports the object.
	ID string
	// Name is for people.
	Name string
}

// Find is only for generated code. It runs a list resource. A limit of zero is none.
func Find(ctx context.Context, p Provider, r *Resource, query Fielder, limit int64) ([]Listed, error) {
	return p.List(ctx, r, pack(query), limit)
}
