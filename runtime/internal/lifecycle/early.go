package lifecycle

import (
	"bytes"
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
)

// EarlyUpgrade is an upgrade that was sent before it was needed. Its reply only ever answers the very same request.
type EarlyUpgrade struct {
	request *tfprotov6.UpgradeResourceStateRequest
	// reply is set before done is closed. It is nil if the call failed.
	done  chan struct{}
	reply *tfprotov6.UpgradeResourceStateResponse
}

// UpgradeEarly starts the call that [Session.Upgrade] would make, and does not wait for it. It returns nil where an
// upgrade is more than that one call: for another type or schema version, or with a hook.
func (s *Session) UpgradeEarly(ctx context.Context, r *adapter.Resource, saved *Saved) *EarlyUpgrade {
	if saved.Type != r.Name || saved.Version != r.Version || len(s.hooks.ofResource(ctx, r).beforeUpgrade) > 0 {
		return nil
	}
	s.secrets.Remember(saved.JSON)
	early := &EarlyUpgrade{request: upgradeRequest(r, saved.Version, saved.JSON), done: make(chan struct{})}
	go func() {
		defer close(early.done)
		// The end of the session ends the call. If it fails, Upgrade makes it again and reports that.
		reply, err := call(context.WithoutCancel(ctx), s, client.Client.UpgradeResourceState, early.request)
		if err == nil {
			early.reply = reply
		}
	}()
	return early
}

// replyTo waits for the reply, and returns nil if there is none to this request.
func (e *EarlyUpgrade) replyTo(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) *tfprotov6.UpgradeResourceStateResponse {
	if e == nil || e.request.TypeName != req.TypeName || e.request.Version != req.Version {
		return nil
	}
	if !bytes.Equal(e.request.RawState.JSON, req.RawState.JSON) {
		return nil
	}
	select {
	case <-e.done:
		return e.reply
	case <-ctx.Done():
		return nil
	}
}
