package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tfadapt/tfadapt/internal/parameterize"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
)

// Parameterized is a [Server] that gets its package from the engine's Parameterize call. Serve it with its
// [Parameterized.Guards].
type Parameterized struct {
	*Server

	plugin  parameterize.Plugin
	options Options
	// loaded says that the Server has been started.
	loaded atomic.Bool

	// loading is held through a Parameterize call, which ends with life.
	loading sync.Mutex
	life    context.Context
	endLife context.CancelCauseFunc
}

// NewParameterized returns a server that waits for its package. It ignores the package and source in o.
func NewParameterized(plugin parameterize.Plugin, o Options) *Parameterized {
	p := &Parameterized{Server: newIdle(o), plugin: plugin, options: o}
	p.life, p.endLife = context.WithCancelCause(context.Background())
	return p
}

// Parameterize loads the package.
func (p *Parameterized) Parameterize(ctx context.Context, req *pulumirpc.ParameterizeRequest) (*pulumirpc.ParameterizeResponse, error) {
	p.loading.Lock()
	defer p.loading.Unlock()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.life, func() { cancel(context.Cause(p.life)) })()

	result, err := p.plugin.Load(ctx, parameterize.Request{
		Args:    req.GetArgs().GetArgs(),
		Value:   req.GetValue().GetValue(),
		Name:    req.GetValue().GetName(),
		Version: req.GetValue().GetVersion(),
		Warn:    func(message string) { p.engine.say("", diag.Warning, message) },
		Status:  p.engine.status,
	})
	if err == nil {
		err = p.serve(result)
	}
	if err != nil {
		return nil, errors.New(strings.ToValidUTF8(err.Error(), "\uFFFD"))
	}
	return &pulumirpc.ParameterizeResponse{Name: p.pkg.Name, Version: p.pkg.Version}, nil
}

// serve takes the same package again, since a plugin that is attached to serves one run after another.
func (p *Parameterized) serve(result parameterize.Result) error {
	if p.loaded.Load() {
		if *result.Package.Schema != *p.pkg.Schema {
			return fmt.Errorf("this process already serves %s %s; start another for each package", p.pkg.Name, p.pkg.Version)
		}
		return nil
	}
	o := p.options
	o.Package = result.Package
	o.Source = client.ReattachOr(client.Binary(result.Binary))
	if err := p.start(o); err != nil {
		return err
	}
	p.loaded.Store(true)
	return nil
}

// needNoPackage are the calls that are answered before Parameterize.
var needNoPackage = []string{
	pulumirpc.ResourceProvider_Handshake_FullMethodName, pulumirpc.ResourceProvider_Attach_FullMethodName,
	pulumirpc.ResourceProvider_GetPluginInfo_FullMethodName, pulumirpc.ResourceProvider_Parameterize_FullMethodName,
	pulumirpc.ResourceProvider_GetSchema_FullMethodName, pulumirpc.ResourceProvider_GetMapping_FullMethodName,
	pulumirpc.ResourceProvider_GetMappings_FullMethodName, pulumirpc.ResourceProvider_Cancel_FullMethodName,
}

// Guards refuse the calls that need a package, until there is one.
func (p *Parameterized) Guards() []grpc.ServerOption {
	unary := func(ctx context.Context, req any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		if err := p.admit(info.FullMethod); err != nil {
			return nil, err
		}
		return next(ctx, req)
	}
	streaming := func(srv any, stream grpc.ServerStream, info *grpc.StreamServerInfo, next grpc.StreamHandler) error {
		if err := p.admit(info.FullMethod); err != nil {
			return err
		}
		return next(srv, stream)
	}
	return []grpc.ServerOption{grpc.UnaryInterceptor(unary), grpc.StreamInterceptor(streaming)}
}

func (p *Parameterized) admit(method string) error {
	if p.loaded.Load() || slices.Contains(needNoPackage, method) {
		return nil
	}
	return status.Errorf(codes.FailedPrecondition,
		"the plugin %s has no resources of its own; add a provider with `pulumi package add %[1]s ADDRESS`", p.plugin.Name)
}

// GetPluginInfo returns the plugin's version, which is not the package's.
func (p *Parameterized) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: p.plugin.Version}, nil
}

// GetSchema returns the package's schema, or else one that has no resources.
func (p *Parameterized) GetSchema(ctx context.Context, req *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	if p.loaded.Load() {
		return p.Server.GetSchema(ctx, req)
	}
	schema, err := json.Marshal(map[string]string{"name": p.plugin.Name, "version": p.plugin.Version, "description": p.plugin.Description})
	return &pulumirpc.GetSchemaResponse{Schema: string(schema)}, err
}

// GetMappings names no provider until there is one. `pulumi convert` asks every installed plugin.
func (p *Parameterized) GetMappings(ctx context.Context, req *pulumirpc.GetMappingsRequest) (*pulumirpc.GetMappingsResponse, error) {
	if p.loaded.Load() {
		return p.Server.GetMappings(ctx, req)
	}
	return &pulumirpc.GetMappingsResponse{}, nil
}

// GetMapping is empty until there is a provider.
func (p *Parameterized) GetMapping(ctx context.Context, req *pulumirpc.GetMappingRequest) (*pulumirpc.GetMappingResponse, error) {
	if p.loaded.Load() {
		return p.Server.GetMapping(ctx, req)
	}
	return &pulumirpc.GetMappingResponse{}, nil
}

// Cancel also stops a download.
func (p *Parameterized) Cancel(ctx context.Context, req *emptypb.Empty) (*emptypb.Empty, error) {
	if p.loaded.Load() {
		return p.Server.Cancel(ctx, req)
	}
	p.endLife(lifecycle.ErrCancelled)
	return &emptypb.Empty{}, nil
}

// Close waits for a download to clear up after itself, and ends the provider.
func (p *Parameterized) Close() {
	p.endLife(lifecycle.ErrCancelled)
	p.loading.Lock()
	defer p.loading.Unlock()
	if p.loaded.Load() {
		p.Server.Close()
	} else {
		p.engine.close()
	}
}
