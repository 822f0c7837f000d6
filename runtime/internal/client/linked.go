package client

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"log"
	"runtime/debug"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tfsdklog"
)

// Linked6 runs a provider of protocol 6 in this process.
func Linked6(newServer func() tfprotov6.ProviderServer) Source {
	return link(6, newServer)
}

// linked is a provider in this process. A reply may share memory with its request.
type linked struct {
	server     tfprotov6.ProviderServer
	info       Info
	level      hclog.Level
	restoreLog func()

	mu sync.Mutex
	// calls ends when the calls now in flight are to stop.
	calls  context.Context
	cancel context.CancelFunc
}

func link(protocol int, newServer func() tfprotov6.ProviderServer) Source {
	return func(_ context.Context, o Options) (_ Client, err error) {
		logger := newLogger(o)
		l := &linked{info: Info{Origin: "linked in", Protocol: protocol}, level: logger.level}
		l.calls, l.cancel = context.WithCancel(context.Background())
		l.restoreLog = divertLog(logger, o.Package != "")
		defer func() {
			if p := recover(); p != nil {
				err = panicked("starting", p)
				l.Close()
			}
		}()
		l.server = newServer()
		return l, nil
	}
}

func (l *linked) Info() Info { return l.info }

func (l *linked) Close() {
	l.cancelCalls()
	l.restoreLog()
}

func (l *linked) cancelCalls() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cancel()
	l.calls, l.cancel = context.WithCancel(context.Background())
}

// begin returns the context of one call, and the function that ends it.
func (l *linked) begin(ctx context.Context) (context.Context, func()) {
	if l.level != hclog.Off { // Without these, tflog drops its lines. With them it writes to the standard logger.
		level := tfsdklog.WithLevel(l.level)
		ctx = tfsdklog.NewRootProviderLogger(tfsdklog.NewRootSDKLogger(tfsdklog.ContextWithStandardLogging(ctx, ""), level), level)
	}
	ctx, cancel := context.WithCancel(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	release := context.AfterFunc(l.calls, cancel)
	return ctx, func() { release(); cancel() }
}

func panicked(during string, p any) error {
	stack := debug.Stack()
	if _, below, ok := bytes.Cut(stack, []byte("\npanic(")); ok {
		stack = append([]byte("panic("), below...)
	}
	return fmt.Errorf("%s: the provider panicked: %v\n%s", during, p, stack[:min(len(stack), maxKept)])
}

// guarded calls a method of S, an interface that the provider may lack.
func guarded[S, In, Out any](
	ctx context.Context, l *linked, name string, method func(S, context.Context, In) (*Out, error), in In,
) (out *Out, err error) {
	server, ok := l.server.(S)
	if !ok {
		return nil, unsupported(l.info, name)
	}
	ctx, end := l.begin(ctx)
	defer end()
	defer func() {
		if p := recover(); p != nil {
			out = nil
			err = panicked(name, p)
		}
	}()
	if out, err = method(server, ctx, in); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if out == nil {
		return nil, fmt.Errorf("%s: the provider gave no reply", name)
	}
	return out, nil
}

// guardedStream makes its call when it is iterated. An error becomes the last event, by way of failed.
func guardedStream[S, T any](
	ctx context.Context, l *linked, name string, failed func(error) T, open func(context.Context, S) (iter.Seq[T], error),
) iter.Seq[T] {
	return func(yield func(T) bool) {
		wanted := true
		_, err := guarded(ctx, l, name, func(server S, ctx context.Context, _ struct{}) (*struct{}, error) {
			events, err := open(ctx, server)
			if events != nil {
				for event := range events {
					wanted = yield(event)
					if !wanted {
						break
					}
				}
			}
			return &struct{}{}, err
		}, struct{}{})
		if err != nil && wanted {
			yield(failed(err))
		}
	}
}

// stdLog takes the place of the standard logger's writer while any linked provider is open.
var stdLog struct {
	sync.Mutex
	open     int
	previous io.Writer
}

// divertLog sends what providers write to the standard logger to l. In a plugin that is every line. In another program it
// is the lines with a level such as [DEBUG], since the rest are likely the program's own.
func divertLog(l logger, everyLine bool) (restore func()) {
	stdLog.Lock()
	defer stdLog.Unlock()
	stdLog.open++
	if stdLog.open == 1 {
		stdLog.previous = log.Writer()
	}
	log.SetOutput(divertedLog{l, everyLine, stdLog.previous})
	return sync.OnceFunc(func() {
		stdLog.Lock()
		defer stdLog.Unlock()
		stdLog.open--
		if stdLog.open == 0 {
			log.SetOutput(stdLog.previous)
		}
	})
}

type divertedLog struct {
	logger
	everyLine bool
	rest      io.Writer
}

func (d divertedLog) Write(line []byte) (int, error) {
	level := levelOf(line)
	if level == hclog.NoLevel && !d.everyLine {
		return d.rest.Write(line)
	}
	d.print(level, bytes.TrimRight(line, "\n"))
	return len(line), nil
}
