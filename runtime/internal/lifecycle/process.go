package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/internal/client"
)

// A role says which of a session's processes takes a call.
type role uint8

const (
	primary role = iota
	// spare takes the calls that may crash the provider. It never applies, so its crash loses no object.
	spare
)

type roleKey struct{}

// Isolated returns a context whose calls go to a process that has no apply under way.
func Isolated(ctx context.Context) context.Context { return context.WithValue(ctx, roleKey{}, spare) }

func roleOf(ctx context.Context) role {
	r, _ := ctx.Value(roleKey{}).(role) // The zero role is primary.
	return r
}

// process is one running provider. A linked provider's server counts as one.
type process struct {
	// client and startErr are set before started is closed.
	started  chan struct{}
	client   client.Client
	startErr error

	// The pool's lock guards the rest.
	calls int
	// overdue counts those of the calls that are to be stopped.
	overdue int
	// retired says that the process was stopped or has crashed, and gets no more calls.
	retired bool
	// hasLeases keeps it alive all the same, since an ephemeral resource such as a tunnel may live in it.
	hasLeases bool
}

func (p *process) isLost() bool {
	select {
	case <-p.started:
		return p.startErr == nil && client.IsLost(p.client)
	default:
		return false
	}
}

func (p *process) close() {
	<-p.started
	if p.client != nil {
		p.client.Close()
	}
}

// pool keeps a provider running, and starts another in place of one that was stopped or has crashed.
type pool struct {
	launch func(context.Context) (client.Client, error)
	// prepare readies a new process for calls. isFirst is true for the session's first.
	prepare func(ctx context.Context, c client.Client, isFirst bool) error
	life    context.Context
	endLife context.CancelFunc

	mu      sync.Mutex
	current [spare + 1]*process
	open    map[*process]bool
	closing sync.WaitGroup
}

// start launches a process in the background. The caller holds the lock.
func (pl *pool) start(r role) *process {
	isFirst := pl.current == [spare + 1]*process{}
	p := &process{started: make(chan struct{})}
	pl.current[r] = p
	pl.open[p] = true
	go func() {
		defer close(p.started)
		p.client, p.startErr = pl.launch(pl.life)
		if p.startErr == nil {
			p.startErr = pl.prepare(pl.life, p.client, isFirst)
		}
		if p.startErr == nil || isFirst {
			return
		}
		// The provider has worked before, so the next call may have more luck.
		p.startErr = fmt.Errorf("cannot start the provider again: %s", p.startErr.Error())
		pl.mu.Lock()
		defer pl.mu.Unlock()
		pl.retire(p)
	}()
	return p
}

// retire ends a process once its calls have returned. The caller holds the lock.
func (pl *pool) retire(p *process) {
	p.retired = true
	if p.calls == 0 && !p.hasLeases && pl.open[p] {
		delete(pl.open, p)
		pl.closing.Go(p.close)
	}
}

// close ends every process and waits for them.
func (pl *pool) close() {
	pl.mu.Lock()
	pl.endLife()
	for p := range pl.open {
		delete(pl.open, p)
		pl.closing.Go(p.close)
	}
	pl.mu.Unlock()
	pl.closing.Wait()
}

// claim is one call's hold on a process.
type claim struct {
	client.Client
	pool    *pool
	process *process
	// The pool's lock guards these.
	overdue, released bool
}

var errClosed = errors.New("the provider is closed")

// acquire waits for a process that can take a call. Release the claim when the call has returned.
func (pl *pool) acquire(ctx context.Context) (*claim, error) {
	p, err := pl.reserve(roleOf(ctx))
	if err != nil {
		return nil, err
	}
	c := &claim{pool: pl, process: p}
	select {
	case <-p.started:
		err = p.startErr
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		c.release()
		return nil, err
	}
	c.Client = p.client
	return c, nil
}

func (pl *pool) reserve(r role) (*process, error) {
	pl.mu.Lock()
	defer pl.mu.Unlock()
	if pl.life.Err() != nil {
		return nil, errClosed
	}
	p := pl.current[r]
	if p != nil && p.isLost() {
		pl.retire(p)
	}
	if p == nil || p.retired {
		p = pl.start(r)
	}
	p.calls++
	return p, nil
}

func (c *claim) release() {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	c.released = true
	c.process.calls--
	if c.overdue {
		c.process.overdue--
	}
	if c.process.retired {
		c.pool.retire(c.process)
	}
	c.pool.stopIfAllOverdue(c.process)
}

// stop has the provider cut the call short. The protocol can only stop all calls at once, so that waits until every
// call under way is to be stopped.
func (c *claim) stop() {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	if c.released {
		return
	}
	c.overdue = true
	c.process.overdue++
	c.pool.stopIfAllOverdue(c.process)
}

// keepAlive keeps a retired process running until the session ends.
func (c *claim) keepAlive() {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	c.process.hasLeases = true
}

func (pl *pool) stopIfAllOverdue(p *process) {
	if p.retired || p.overdue == 0 || p.overdue < p.calls {
		return
	}
	pl.retire(p)
	go func() {
		// If this fails, the calls run to their end or report the crash.
		_, _ = p.client.StopProvider(pl.life, &tfprotov6.StopProviderRequest{})
	}()
}

// A method is one call of the protocol.
type method[Request, Reply any] func(client.Client, context.Context, *Request) (*Reply, error)

// call makes one request once the provider is up.
func call[Request, Reply any](ctx context.Context, s *Session, m method[Request, Reply], request *Request) (*Reply, error) {
	c, err := s.pool.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer c.release()
	return m(c.Client, ctx, request)
}

// query is call for a request with no effects. One crash fails every call under way, so each gets a second try.
func query[Request, Reply any](ctx context.Context, s *Session, m method[Request, Reply], request *Request) (*Reply, error) {
	reply, err := call(ctx, s, m, request)
	if errors.Is(err, client.ErrLost) && roleOf(ctx) == primary {
		return call(Isolated(ctx), s, m, request)
	}
	return reply, err
}
