package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"
)

const (
	// maxMessage is what terraform-plugin-go's servers allow.
	maxMessage = 256 << 20
	// window is fixed, because gRPC sizes a dynamic one by sending a ping with each reply.
	window = 16 << 20
)

var callOptions = []grpc.CallOption{grpc.ForceCodecV2(codec{})}

func dialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessage), grpc.MaxCallSendMsgSize(maxMessage)),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		grpc.WithIdleTimeout(0), grpc.WithDisableRetry(), grpc.WithNoProxy(),
	}
}

// remote is a provider in another process.
type remote struct {
	conn *grpc.ClientConn
	info Info
	// exitError explains a lost connection, or returns nil if it cannot.
	exitError func() error
	close     func()
	// connected is set by the first reply, and lost by a call that found the connection broken.
	connected, lost atomic.Bool
}

// ErrLost marks the error of a call during which the provider crashed or its connection broke.
var ErrLost = errors.New("the provider is lost")

type lostError struct{ error }

func (lostError) Is(target error) bool { return target == ErrLost }

// IsLost reports whether a provider can take no more calls, because its process or its connection has ended.
func IsLost(c Client) bool {
	r, ok := c.(*remote)
	return ok && (r.lost.Load() || r.connected.Load() && r.conn.GetState() != connectivity.Ready)
}

func (c *remote) Info() Info { return c.info }
func (c *remote) Close()     { c.close() }

// pick chooses between what protocols 5 and 6 call one thing.
func (c *remote) pick(five, six string) string {
	if c.info.Protocol == 5 {
		return five
	}
	return six
}

func (c *remote) path(method string) string {
	return c.pick("/tfplugin5.Provider/", "/tfplugin6.Provider/") + method
}

func call[T any](ctx context.Context, c *remote, method string, in request, of func(*T) layout) (*T, error) {
	out := new(T)
	if err := c.conn.Invoke(ctx, c.path(method), in, of(out), callOptions...); err != nil {
		return nil, c.explain(ctx, method, err)
	}
	c.connected.Store(true)
	return out, nil
}

type verdict = struct{ Diagnostics []*tfprotov6.Diagnostic }

// check makes a call whose reply is only diagnostics.
func check[T ~verdict](ctx context.Context, c *remote, method string, in request) (*T, error) {
	out, err := call(ctx, c, method, in, func(v *verdict) layout { return layout{1: diagnostics(&v.Diagnostics)} })
	if err != nil {
		return nil, err
	}
	return new(T(*out)), nil
}

// stream makes its call when it is iterated. An error becomes the last event, by way of failed.
func stream[T any](ctx context.Context, c *remote, method string, in request, failed func(error) T, of func(*T) layout) iter.Seq[T] {
	return func(yield func(T) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		s, err := c.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, c.path(method), callOptions...)
		if err == nil {
			err = s.SendMsg(in) // With no client stream, this also ends the request.
		}
		for err == nil {
			var event T
			if err = s.RecvMsg(of(&event)); err == nil && !yield(event) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(failed(c.explain(ctx, method, err)))
		}
	}
}

// explain turns a gRPC error into one for people. None of them is a gRPC status, which would pass for the plugin's own.
func (c *remote) explain(ctx context.Context, method string, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%s: %w", method, context.Cause(ctx))
	}
	s := status.Convert(err)
	switch s.Code() {
	case codes.Unimplemented:
		return unsupported(c.info, method)
	case codes.ResourceExhausted:
		return fmt.Errorf("%s: a message to or from the provider is too large: %s", method, s.Message())
	case codes.Unavailable:
		c.lost.Store(true)
		if err := c.exitError(); err != nil {
			return lostError{fmt.Errorf("%s: %w", method, err)}
		}
		return lostError{fmt.Errorf("%s: lost the connection to the provider (%s): %s", method, c.info.Origin, s.Message())}
	default:
		return fmt.Errorf("%s: %s", method, s.Message())
	}
}

func unsupported(info Info, method string) error {
	return fmt.Errorf("%w: the provider (%s) does not implement %s", errors.ErrUnsupported, info.Origin, method)
}
