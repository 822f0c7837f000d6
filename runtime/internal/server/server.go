// Package server answers Pulumi's ResourceProvider calls with the lifecycle.
package server

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/assets"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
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
	// secrets holds those of the provider's configuration and, while it logs, all others too.
	secrets *diag.Scope
	logging bool
	// toldOfPreviews says that the engine sets Preview on an Invoke. Without that, an action would run in a preview.
	toldOfPreviews atomic.Bool
	pages          sync.Map // From a continuation token to the rest of a listing.

	mu      sync.Mutex
	running map[*diag.Scope]context.CancelCauseFunc
}

// New starts the provider in the background, so that it is up by the time the engine has shaken hands.
func New(o Options) (*Server, error) {
	hooks := link.Hooks{Resources: map[string]link.ResourceHooks{}}
	for _, hook := range o.Hooks {
		hook(&hooks)
	}
	if len(hooks.Twice) > 0 {
		return nil, fmt.Errorf("hooks are given twice for %s; merge them into one", strings.Join(hooks.Twice, ", "))
	}
	s := &Server{
		pkg: o.Package, version: o.Version, engine: &engine{address: o.Engine, fallback: o.Logs},
		logging: o.LogLevel != "", running: map[*diag.Scope]context.CancelCauseFunc{},
		secrets: &diag.Scope{Emit: func(_ diag.Level, line string) { _, _ = fmt.Fprintln(o.Logs, line) }},
	}
	if o.LogsToEngine {
		s.secrets.Emit = func(level diag.Level, line string) { s.engine.say("", level, line) }
	}
	if s.version == "" {
		s.version = s.pkg.Version
	}
	s.session = lifecycle.Start(s.pkg, o.Source, client.Options{
		Package: s.pkg.Name, LogLevel: o.LogLevel, Log: func(line string) { s.secrets.Say(diag.Debug, line) },
	}, hooks)
	return s, nil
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
	scope := &diag.Scope{Parent: s.secrets, Shared: s.logging, Emit: func(level diag.Level, text string) { s.engine.say(urn, level, text) }}
	ctx, cancel := context.WithCancelCause(diag.With(ctx, scope))
	s.mu.Lock()
	s.running[scope] = cancel
	s.mu.Unlock()
	return ctx, func() {
		if fault := recover(); fault != nil {
			*err = fmt.Errorf("the plugin failed: %v\n%s", fault, debug.Stack())
		}
		if _, masked := status.FromError(*err); !masked {
			*err = status.Error(codes.Unknown, message(scope, *err))
		}
		s.mu.Lock()
		delete(s.running, scope)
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

// GetSchema returns the generated package schema.
func (s *Server) GetSchema(_ context.Context, req *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	if req.GetVersion() != 0 {
		return nil, fmt.Errorf("schema format %d is not supported", req.GetVersion())
	}
	schema, err := s.embedded(s.pkg.Schema)
	return &pulumirpc.GetSchemaResponse{Schema: schema}, err
}

// GetMappings names the Terraform provider that `pulumi convert` can map to this package.
func (s *Server) GetMappings(_ context.Context, req *pulumirpc.GetMappingsRequest) (*pulumirpc.GetMappingsResponse, error) {
	if !s.maps(req.GetKey()) {
		return &pulumirpc.GetMappingsResponse{}, nil
	}
	return &pulumirpc.GetMappingsResponse{Providers: []string{s.pkg.Provider}}, nil
}

// GetMapping returns the generated mapping from Terraform's names.
func (s *Server) GetMapping(_ context.Context, req *pulumirpc.GetMappingRequest) (*pulumirpc.GetMappingResponse, error) {
	if !s.maps(req.GetKey()) || req.GetProvider() != "" && req.GetProvider() != s.pkg.Provider {
		return &pulumirpc.GetMappingResponse{}, nil
	}
	mapping, err := s.embedded(s.pkg.Mapping)
	return &pulumirpc.GetMappingResponse{Provider: s.pkg.Provider, Data: []byte(mapping)}, err
}

func (s *Server) maps(key string) bool {
	return (key == "terraform" || key == "tf") && s.pkg.Mapping != nil
}

// embedded unpacks a generated JSON document, and gives it the version that the plugin was built with.
func (s *Server) embedded(gzipped *string) (string, error) {
	if gzipped == nil {
		return "", errors.New("the package has no schema; run `tfadapt generate`")
	}
	var text strings.Builder
	reader, err := gzip.NewReader(strings.NewReader(*gzipped))
	if err == nil {
		_, err = io.Copy(&text, reader)
	}
	if err != nil || s.version == s.pkg.Version {
		return text.String(), err
	}
	return withVersion(text.String(), s.version)
}

// typeToken returns a resource's type, which older engines give only inside the URN.
func typeToken(token, urn string) string {
	if token != "" {
		return token
	}
	if parts := strings.SplitN(urn, "::", 4); len(parts) == 4 {
		return parts[2][strings.LastIndex(parts[2], "$")+1:]
	}
	return ""
}

func findResource(pkg *adapter.Package, token string) *adapter.Resource {
	return find(pkg.Resources, token, func(r *adapter.Resource) (string, []string) { return r.Token, r.Aliases })
}

// resource finds the type that a request is about.
func (s *Server) resource(token, urn string) (*adapter.Resource, error) {
	token = typeToken(token, urn)
	r := findResource(s.pkg, token)
	if r == nil {
		return nil, fmt.Errorf("%s %s has no resource type %q; check the plugin's version", s.pkg.Name, s.version, token)
	}
	return r, nil
}

// find looks a token up in a sorted table, and then among the aliases.
func find[T any](table []*T, token string, tokens func(*T) (string, []string)) *T {
	i, ok := slices.BinarySearchFunc(table, token, func(entry *T, token string) int {
		current, _ := tokens(entry)
		return strings.Compare(current, token)
	})
	if ok {
		return table[i]
	}
	for _, entry := range table {
		if _, aliases := tokens(entry); slices.Contains(aliases, token) {
			return entry
		}
	}
	return nil
}

// failures splits an error into problems that the engine shows by property, and anything else.
func failures(ctx context.Context, err error) ([]*pulumirpc.CheckFailure, error) {
	var problems diag.Problems
	if !errors.As(err, &problems) {
		return nil, err
	}
	list := make([]*pulumirpc.CheckFailure, len(problems))
	for i, p := range problems {
		list[i] = &pulumirpc.CheckFailure{Property: p.Path, Reason: strings.ToValidUTF8(diag.From(ctx).Mask(p.Reason), "\uFFFD")}
	}
	return list, nil
}
