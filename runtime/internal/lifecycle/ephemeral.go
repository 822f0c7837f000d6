package lifecycle

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

const (
	// closeTimeout leaves time to end the provider within the five seconds that the engine allows.
	closeTimeout = 2 * time.Second
	// renewPause keeps a provider that asks to be renewed in the past from being called in a tight loop.
	renewPause = 100 * time.Millisecond
)

// leases are the ephemeral resources that are open.
type leases struct {
	mu   sync.Mutex
	open []lease
}

type lease struct {
	end    context.CancelFunc
	closed chan struct{}
}

func (s *Session) open(ctx context.Context, f *adapter.Function, args value.Value) (value.Value, error) {
	c, err := s.acquireForEffects(ctx)
	if err != nil {
		return value.Value{}, err
	}
	defer c.release()
	c.keepAlive()
	reply, err := c.OpenEphemeralResource(ctx, &tfprotov6.OpenEphemeralResourceRequest{
		TypeName: f.Name, Config: s.encode(args, f.Encoder), ClientCapabilities: &tfprotov6.OpenEphemeralResourceClientCapabilities{},
	})
	if err != nil {
		return value.Value{}, err
	}
	result, unreadable := s.decode(reply.Result, f.Encoder)
	if err := diag.Report(ctx, reply.Diagnostics, args, f.Encoder); err != nil {
		return value.Value{}, err
	}
	if reply.Deferred != nil {
		return value.Value{}, errDeferred
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	l := lease{end, make(chan struct{})}
	s.leases.mu.Lock()
	s.leases.open = append(s.leases.open, l)
	s.leases.mu.Unlock()
	go func() {
		defer close(l.closed)
		s.hold(life, f, reply.Private, reply.RenewAt)
	}()
	return result, unreadable
}

// hold renews an ephemeral resource until life ends, and then closes it.
func (s *Session) hold(life context.Context, f *adapter.Function, private []byte, renewAt time.Time) {
	for !renewAt.IsZero() && sleep(life, max(time.Until(renewAt), renewPause)) {
		reply, err := call(life, s, client.Client.RenewEphemeralResource, &tfprotov6.RenewEphemeralResourceRequest{
			TypeName: f.Name, Private: private,
		})
		if err == nil {
			err = diag.Report(life, reply.Diagnostics, value.Value{}, f.Encoder)
		}
		if err != nil {
			if !errors.Is(err, context.Canceled) {
				diag.Warn(life, "cannot renew "+f.Token+", so its values may expire: "+err.Error())
			}
			break
		}
		private = reply.Private
		renewAt = reply.RenewAt
	}
	<-life.Done()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(life), closeTimeout)
	defer cancel()
	reply, err := call(ctx, s, client.Client.CloseEphemeralResource, &tfprotov6.CloseEphemeralResourceRequest{
		TypeName: f.Name, Private: private,
	})
	if err == nil {
		err = diag.Report(ctx, reply.Diagnostics, value.Value{}, f.Encoder)
	}
	if err != nil {
		diag.Warn(ctx, "cannot close "+f.Token+": "+err.Error())
	}
}

func sleep(ctx context.Context, d time.Duration) (whole bool) {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// CloseEphemerals closes every ephemeral resource that is open.
func (s *Session) CloseEphemerals() {
	s.leases.mu.Lock()
	defer s.leases.mu.Unlock()
	for _, l := range s.leases.open {
		l.end()
	}
	for _, l := range s.leases.open {
		<-l.closed
	}
	s.leases.open = nil
}
