package lifecycle

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
)

// Early holds the calls for one object that were sent before they were needed. A nil Early holds none.
type Early struct {
	upgrade *earlyCall[tfprotov6.UpgradeResourceStateRequest, tfprotov6.UpgradeResourceStateResponse]
	// guess is nil until [Session.PlanEarly] has made one.
	guess *guess
}

// earlyCall is a call with no effects. Its reply only ever answers the very same request.
type earlyCall[Request, Reply any] struct {
	request *Request
	// reply is set before done is closed. It is nil if the call failed, which its later caller then finds out anew.
	done  chan struct{}
	reply *Reply
}

func callEarly[Request, Reply any](ctx context.Context, s *Session, m method[Request, Reply], request *Request) *earlyCall[Request, Reply] {
	c := &earlyCall[Request, Reply]{request: request, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		reply, err := call(context.WithoutCancel(ctx), s, m, request) // The end of the session ends it.
		if err == nil {
			c.reply = reply
		}
	}()
	return c
}

// wait returns the reply, or nil.
func (c *earlyCall[Request, Reply]) wait(ctx context.Context) *Reply {
	select {
	case <-c.done:
		return c.reply
	case <-ctx.Done():
		return nil
	}
}

// UpgradeEarly starts the call that [Session.Upgrade] would make, and does not wait for it. It returns nil where an
// upgrade is more than that one call: for another type or schema version, or with a hook.
func (s *Session) UpgradeEarly(ctx context.Context, r *adapter.Resource, saved *Saved) *Early {
	if saved.Type != r.Name || saved.Version != r.Version || len(s.hooks.ofResource(ctx, r).beforeUpgrade) > 0 {
		return nil
	}
	s.secrets.Remember(saved.JSON)
	return &Early{upgrade: callEarly(ctx, s, client.Client.UpgradeResourceState, upgradeRequest(r, saved.Version, saved.JSON))}
}

// upgraded waits for the reply to a request, and returns nil if there is none.
func (e *Early) upgraded(ctx context.Context, request *tfprotov6.UpgradeResourceStateRequest) *tfprotov6.UpgradeResourceStateResponse {
	if e == nil || !reflect.DeepEqual(e.upgrade.request, request) {
		return nil
	}
	return e.upgrade.wait(ctx)
}
