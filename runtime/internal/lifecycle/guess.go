package lifecycle

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

type earlyPlan = earlyCall[tfprotov6.PlanResourceChangeRequest, tfprotov6.PlanResourceChangeResponse]

// guess is the request for an object's plan, supposing that its upgrade changes nothing.
type guess struct {
	request *tfprotov6.PlanResourceChangeRequest
	// sent is nil for a guess that is only made to see whether it is right.
	sent *earlyPlan
}

// guesses decides which are sent. A wrong one is a request that Terraform would not make, and so might crash a provider.
type guesses struct {
	mu sync.Mutex
	// wasRight is of the latest guess for each resource type.
	wasRight map[string]bool
	// sent may still be under way.
	sent []*earlyPlan
	// over says that the provider has had work that a crash would harm.
	over bool
}

// PlanEarly guesses at the plan of a prepared configuration, without waiting for the upgrade of the saved object.
// It sends the guess if the last one for that type was right.
func (s *Session) PlanEarly(ctx context.Context, r *adapter.Resource, saved *Saved, config value.Value, e *Early) {
	prior, err := wire.DecodeJSON(e.upgrade.request.RawState.JSON, r.Encoder)
	if err != nil {
		return
	}
	identity, ok := currentIdentity(r, saved)
	if !ok {
		return
	}
	object := link.Instance{Value: tfconfig.Complete(prior, r.Encoder), Private: saved.Private, Identity: identity}
	e.guess = &guess{request: s.planRequest(r, object, config)}

	g := &s.guesses
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.over || !g.wasRight[r.Name] {
		return
	}
	e.guess.sent = callEarly(ctx, s, client.Client.PlanResourceChange, e.guess.request)
	g.sent = append(slices.DeleteFunc(g.sent, isDone), e.guess.sent)
}

func isDone(p *earlyPlan) bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// replyTo judges an object's guess, and waits for its reply if it was right and sent. Otherwise it returns nil.
func (g *guesses) replyTo(ctx context.Context, e *Early, req *tfprotov6.PlanResourceChangeRequest) *tfprotov6.PlanResourceChangeResponse {
	if e == nil || e.guess == nil {
		return nil
	}
	right := reflect.DeepEqual(e.guess.request, req)
	g.mu.Lock()
	g.wasRight[req.TypeName] = right
	g.mu.Unlock()
	if !right || e.guess.sent == nil {
		return nil
	}
	return e.guess.sent.wait(ctx)
}

// end sends no more guesses, and waits for those under way.
func (g *guesses) end(ctx context.Context) error {
	g.mu.Lock()
	g.over = true
	sent := g.sent
	g.mu.Unlock()
	for _, p := range sent {
		select {
		case <-p.done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// acquireForEffects is [pool.acquire] for a call that changes the world, which no guess may run beside.
func (s *Session) acquireForEffects(ctx context.Context) (*claim, error) {
	if err := s.guesses.end(ctx); err != nil {
		return nil, err
	}
	return s.pool.acquire(ctx)
}
