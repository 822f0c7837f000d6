package adapter

import (
	"context"
	"errors"

	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Provider is an open, configured provider. Package provider makes them; its methods are for this package alone.
type Provider interface {
	Plan(ctx context.Context, r *Resource, c *link.Change) error
	Apply(ctx context.Context, r *Resource, c *link.Change) (link.Instance, error)
	Read(ctx context.Context, r *Resource, prior link.Instance) (link.Instance, error)
	Invoke(ctx context.Context, f *Function, args value.Value) (value.Value, error)
	List(ctx context.Context, r *Resource, query value.Value, limit int64) ([]Listed, error)
}

// State is an object that exists.
type State[T any] struct {
	Value T
	// Private is the provider's own data. Pass it on as it is.
	Private  []byte
	identity value.Value
}

// Change is one object's way from Prior to Config. Set those two, call Plan, then Apply.
type Change[T any] struct {
	// Prior is nil to create.
	Prior *State[T]
	// Config is nil to destroy.
	Config *T

	// Step and Planned are set by Plan. Planned may hold unknowns.
	Step    Step
	Planned T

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

// Plan validates a change and calls PlanResourceChange. Generated adapters call it.
func Plan[T any, P Struct[T]](ctx context.Context, p Provider, r *Resource, c *Change[T]) error {
	plan := &link.Change{Prior: instance[T, P](c.Prior)}
	if c.Config != nil {
		plan.Config = pack(P(c.Config))
	}
	c.plan = nil
	if err := p.Plan(ctx, r, plan); err != nil {
		return err
	}
	c.plan, c.Step = plan, stepOf(plan)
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

// Apply calls ApplyResourceChange with the change as it was planned. Generated adapters call it.
func Apply[T any, P Struct[T]](ctx context.Context, p Provider, r *Resource, c *Change[T]) error {
	if c.plan == nil {
		return errNotPlanned
	}
	applied, err := p.Apply(ctx, r, c.plan)
	c.plan, c.New = nil, state[T, P](applied)
	return err
}

// Read calls ReadResource. It returns nil if the object is gone. Generated adapters call it.
func Read[T any, P Struct[T]](ctx context.Context, p Provider, r *Resource, prior *State[T]) (*State[T], error) {
	current, err := p.Read(ctx, r, instance[T, P](prior))
	return state[T, P](current), err
}

func instance[T any, P Struct[T]](s *State[T]) link.Instance {
	if s == nil {
		return link.Instance{}
	}
	return link.Instance{Value: pack(P(&s.Value)), Private: s.Private, Identity: s.identity}
}

func state[T any, P Struct[T]](i link.Instance) *State[T] {
	if i.Value.IsNull() {
		return nil
	}
	s := &State[T]{Private: i.Private, identity: i.Identity}
	unpack(P(&s.Value), i.Value)
	return s
}

// Invoke runs a function of any kind and fills result, which may be args itself, or nil for an action.
// Generated adapters call it.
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

// Find runs a list resource. A limit of zero is none. Generated adapters call it.
func Find(ctx context.Context, p Provider, r *Resource, query Fielder, limit int64) ([]Listed, error) {
	return p.List(ctx, r, pack(query), limit)
}
