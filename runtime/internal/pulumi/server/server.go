// Package server answers Pulumi's ResourceProvider calls with the lifecycle.
package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/assets"
)

// Options are all that a Server is made from.
type Options struct {
	Package *adapter.Package
	Source  client.Source
	Hooks   []adapter.Hook
	// Version, if set, stands in for the package's.
	Version string
	// Engine is the address to send warnings to, if it is known yet.
	Engine string
	// LogLevel is as TF_LOG. Logs gets the provider's logs, and warnings while there is no engine.
	LogLevel string
	Logs     io.Writer
	// LogsToEngine sends the provider's logs to the engine instead, which hides a plugin's standard error.
	LogsToEngine bool
}

// Server is one Pulumi provider.
type Server struct {
	pulumirpc.UnimplementedResourceProviderServer

	pkg        *adapter.Package
	version    string
	session    *lifecycle.Session
	engine     *engine
	assets     assets.Files
	deployment deployment
	// toldOfPreviews says that the engine sets Preview on an Invoke. Without that, an action would run in a preview.
	toldOfPreviews atomic.Bool
	pages          sync.Map // From a continuation token to the rest of a listing.

	mu      sync.Mutex
	running map[context.Context]context.CancelCauseFunc
}

// New returns a server. It starts the provider at the first call that needs one.
func New(o Options) (*Server, error) {
	s := newIdle(o)
	if err := s.start(o); err != nil {
		return nil, err
	}
	return s, nil
}

// newIdle returns a server that has no package yet.
func newIdle(o Options) *Server {
	return &Server{engine: &engine{address: o.Engine, fallback: o.Logs}, running: map[context.Context]context.CancelCauseFunc{}}
}

func (s *Server) start(o Options) (err error) {
	s.pkg = o.Package
	s.version = cmp.Or(o.Version, o.Package.Version)
	log := func(line string) { _, _ = fmt.Fprintln(o.Logs, line) } // There is nowhere to report a failure.
	if o.LogsToEngine {
		log = func(line string) { s.engine.say("", diag.Debug, line) }
	}
	s.session, err = lifecycle.Start(s.pkg, o.Source, client.Options{Package: s.pkg.Name, LogLevel: o.LogLevel, Log: log}, o.Hooks)
	return err
}

// Close ends the provider.
func (s *Server) Close() {
	s.session.Close()
	s.assets.Close()
	s.engine.close()
}

// begin starts an operation on the resource that urn names. Defer end: it masks the error, and turns a panic,
// which can only be a hook's or our own bug, into one.
func (s *Server) begin(ctx context.Context, urn string, err *error) (_ context.Context, end func()) {
	sink := func(level diag.Level, message diag.Problem) {
		s.engine.say(urn, level, s.session.Mask(message.String()))
	}
	ctx, cancel := context.WithCancelCause(diag.With(ctx, sink))
	s.mu.Lock()
	s.running[ctx] = cancel
	s.mu.Unlock()
	return ctx, func() {
		if fault := recover(); fault != nil {
			*err = fmt.Errorf("the plugin failed: %v\n%s", fault, debug.Stack())
		}
		*err = s.toStatus(*err)
		s.mu.Lock()
		delete(s.running, ctx)
		s.mu.Unlock()
		cancel(nil)
	}
}

// Cancel stops what is under way, and does not wait for that. An apply still returns the state that it has reached.
func (s *Server) Cancel(_ context.Context, _ *emptypb.Empty) (*emptypb.Empty, error) {
	s.mu.Lock()
	idle := len(s.running) == 0
	for _, cancel := range s.running {
		cancel(lifecycle.ErrCancelled)
	}
	s.mu.Unlock()
	if idle {
		s.session.CloseEphemerals() // The engine also cancels as it ends, while it still shows warnings.
	}
	return &emptypb.Empty{}, nil
}

// Handshake says what the plugin accepts. Resource references arrive as their IDs.
func (s *Server) Handshake(_ context.Context, req *pulumirpc.ProviderHandshakeRequest) (*pulumirpc.ProviderHandshakeResponse, error) {
	s.engine.moveTo(req.GetEngineAddress())
	s.deployment.reset()
	s.toldOfPreviews.Store(req.GetInvokeWithPreview())
	return &pulumirpc.ProviderHandshakeResponse{AcceptSecrets: true, SupportsAutonamingConfiguration: true}, nil
}

// Attach connects a plugin that was started by hand to an engine.
func (s *Server) Attach(_ context.Context, req *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	s.engine.moveTo(req.GetAddress())
	s.deployment.reset()
	return &emptypb.Empty{}, nil
}

// GetPluginInfo returns the version.
func (s *Server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.version}, nil
}
