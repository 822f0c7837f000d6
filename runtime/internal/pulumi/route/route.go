// Package route serves one Pulumi package from two providers: the generated adapters, and a fallback for the rest.
package route

import (
	"context"
	"sync"
	"sync/atomic"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
)

// Server sends each call to the provider that serves its type, and those about the provider itself to both.
type Server struct {
	rpc.UnimplementedResourceProviderServer

	own  rpc.ResourceProviderServer
	pkg  *adapter.Package
	only func(terraformType string) bool
	// served says, of each token that was generated, whether own serves it.
	served map[string]bool

	// open starts the fallback once. It waits for the first call, which may bring the engine's address.
	open     func() (*Fallback, error)
	opened   atomic.Bool
	engine   atomic.Pointer[string]
	accepted atomic.Pointer[abilities]
}

// New returns a server for pkg. own serves the Terraform types that only accepts, or all if only is nil.
// engineAddress may be empty until Handshake or Attach gives it.
func New(own rpc.ResourceProviderServer, pkg *adapter.Package, only func(string) bool, open Opener, engineAddress string) *Server {
	if only == nil {
		only = func(string) bool { return true }
	}
	s := &Server{own: own, pkg: pkg, only: only, served: map[string]bool{"pulumi:providers:" + pkg.Name + "/terraformConfig": true}}
	add := func(name, token string, aliases []string) {
		s.served[token] = only(name)
		for _, alias := range aliases {
			if _, live := s.served[alias]; !live {
				s.served[alias] = s.served[token]
			}
		}
	}
	for _, r := range pkg.Resources {
		add(r.Name, r.Token, r.Aliases)
	}
	for _, f := range pkg.Functions {
		add(f.Name, f.Token, f.Aliases)
		if f.ResourceToken != "" {
			add(f.Name, f.ResourceToken, f.ResourceAliases)
		}
	}
	s.engine.Store(&engineAddress)
	s.open = sync.OnceValues(func() (*Fallback, error) {
		s.opened.Store(true)
		return open(*s.engine.Load())
	})
	return s
}

// Close ends the fallback, if it was started.
func (s *Server) Close() {
	if s.opened.Load() {
		if f, err := s.open(); err == nil {
			f.close()
		}
	}
}

// A method is one call of the fallback's.
type method[In, Out any] func(rpc.ResourceProviderClient, context.Context, In, ...grpc.CallOption) (Out, error)

// ask sends a request to the fallback as it is.
func ask[In, Out any](ctx context.Context, s *Server, m method[In, Out], in In) (out Out, err error) {
	f, err := s.open()
	if err != nil {
		return out, err
	}
	return m(f.client, ctx, in)
}

// owns reports whether a request is about one of own's resources.
func (s *Server) owns(r urn.Request) bool { return s.served[urn.TypeOf(r)] }

// Check goes to the resource's provider.
func (s *Server) Check(ctx context.Context, r *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	if s.owns(r) {
		return s.own.Check(ctx, r)
	}
	if !s.can().autonaming {
		r.Autonaming = nil
	}
	out, err := ask(ctx, s, rpc.ResourceProviderClient.Check, reveal(s, r))
	s.conceal(out.GetInputs(), r.News)
	return out, err
}

// Diff goes to the resource's provider.
func (s *Server) Diff(ctx context.Context, r *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	if s.owns(r) {
		return s.own.Diff(ctx, r)
	}
	return ask(ctx, s, rpc.ResourceProviderClient.Diff, reveal(s, r))
}

// Create goes to the resource's provider. A fallback that knows no previews would take one for the real thing.
func (s *Server) Create(ctx context.Context, r *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	if s.owns(r) {
		return s.own.Create(ctx, r)
	}
	if r.Preview && !s.can().preview {
		return &rpc.CreateResponse{Properties: r.Properties}, nil
	}
	out, err := ask(ctx, s, rpc.ResourceProviderClient.Create, reveal(s, r))
	s.conceal(out.GetProperties(), r.Properties)
	return out, s.concealPartial(err, r.Properties, r.Properties)
}

// Read goes to the resource's provider.
func (s *Server) Read(ctx context.Context, r *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	if s.owns(r) {
		return s.own.Read(ctx, r)
	}
	out, err := ask(ctx, s, rpc.ResourceProviderClient.Read, reveal(s, r))
	s.conceal(out.GetProperties(), r.Properties)
	s.conceal(out.GetInputs(), r.Inputs)
	return out, s.concealPartial(err, r.Properties, r.Inputs)
}

// Update goes to the resource's provider.
func (s *Server) Update(ctx context.Context, r *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	if s.owns(r) {
		return s.own.Update(ctx, r)
	}
	if r.Preview && !s.can().preview {
		return &rpc.UpdateResponse{Properties: r.News}, nil
	}
	out, err := ask(ctx, s, rpc.ResourceProviderClient.Update, reveal(s, r))
	s.conceal(out.GetProperties(), r.News)
	return out, s.concealPartial(err, r.News, r.News)
}

// Delete goes to the resource's provider.
func (s *Server) Delete(ctx context.Context, r *rpc.DeleteRequest) (*emptypb.Empty, error) {
	if s.owns(r) {
		return s.own.Delete(ctx, r)
	}
	return ask(ctx, s, rpc.ResourceProviderClient.Delete, reveal(s, r))
}

// Invoke goes to the function's provider.
func (s *Server) Invoke(ctx context.Context, r *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	if s.served[r.Tok] {
		return s.own.Invoke(ctx, r)
	}
	out, err := ask(ctx, s, rpc.ResourceProviderClient.Invoke, reveal(s, r))
	s.concealResults(out.GetReturn(), r.Args)
	return out, err
}

// Call goes to the method's provider. The engine sends its secrets whatever a provider accepts.
func (s *Server) Call(ctx context.Context, r *rpc.CallRequest) (*rpc.CallResponse, error) {
	if s.served[r.Tok] {
		return s.own.Call(ctx, r)
	}
	return ask(ctx, s, rpc.ResourceProviderClient.Call, r)
}

// Construct goes to the fallback, since only it can have components.
func (s *Server) Construct(ctx context.Context, r *rpc.ConstructRequest) (*rpc.ConstructResponse, error) {
	if !s.can().secrets {
		return nil, errComponentSecrets
	}
	return ask(ctx, s, rpc.ResourceProviderClient.Construct, r)
}

// List goes to the resource's provider.
func (s *Server) List(r *rpc.ListRequest, stream grpc.ServerStreamingServer[rpc.ListResponse]) error {
	if s.served[r.Token] {
		return s.own.List(r, stream)
	}
	f, err := s.open()
	if err != nil {
		return err
	}
	return f.list(reveal(s, r), stream)
}

// GetPluginInfo gives the package's version, whatever the fallback's is.
func (s *Server) GetPluginInfo(ctx context.Context, r *emptypb.Empty) (*rpc.PluginInfo, error) {
	return s.own.GetPluginInfo(ctx, r)
}
