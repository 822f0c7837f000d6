package server_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/server"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// scripted is a provider for what depends on the clock, or on replies that no real provider at hand gives.
type scripted struct {
	client.Client
	t       *testing.T
	stopped chan struct{}

	mu    sync.Mutex
	calls []string
}

func (p *scripted) record(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = append(p.calls, fmt.Sprintf(format, args...))
}

func (p *scripted) expect(want ...string) {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Equal(p.calls, want) {
		p.t.Errorf("the provider got %q, want %q", p.calls, want)
	}
}

var named = tt.Object(tt.Field("name", tt.String, adapter.Optional))

func start(t *testing.T) (*server.Server, *scripted) {
	p := &scripted{t: t, stopped: make(chan struct{})}
	s, err := server.New(server.Options{
		Package: &adapter.Package{
			Name: "x", Config: tt.Object(), Capabilities: adapter.Declared | adapter.SchemaOptional,
			Resources: []*adapter.Resource{{Name: "x_a", Token: "x:index:A", Encoder: named, Identity: named, IdentityVersion: 1, List: named}},
			Functions: []*adapter.Function{{Kind: adapter.Ephemeral, Name: "x_lease", Token: "x:index:openLease", Encoder: named}},
		},
		Source: func(context.Context, client.Options) (client.Client, error) { return p, nil },
		Logs:   t.Output(),
	})
	if err != nil {
		t.Fatal(err)
	}
	return s, p
}

func (p *scripted) encode(literal string) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: wire.Encode(tt.Literal(p.t, named, literal), named)}
}

func (*scripted) Info() client.Info { return client.Info{} }
func (p *scripted) Close()          { p.record("end") }

func (*scripted) ValidateEphemeralResourceConfig(
	context.Context, *tfprotov6.ValidateEphemeralResourceConfigRequest,
) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{}, nil
}

func (*scripted) OpenEphemeralResource(
	_ context.Context, req *tfprotov6.OpenEphemeralResourceRequest,
) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	return &tfprotov6.OpenEphemeralResourceResponse{Result: req.Config, Private: []byte("1"), RenewAt: time.Now().Add(time.Minute)}, nil
}

func (p *scripted) RenewEphemeralResource(
	_ context.Context, req *tfprotov6.RenewEphemeralResourceRequest,
) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	p.record("renew %s", req.Private)
	return &tfprotov6.RenewEphemeralResourceResponse{Private: append(req.Private, '1'), RenewAt: time.Now().Add(time.Minute)}, nil
}

func (p *scripted) CloseEphemeralResource(
	_ context.Context, req *tfprotov6.CloseEphemeralResourceRequest,
) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	p.record("close %s", req.Private)
	return &tfprotov6.CloseEphemeralResourceResponse{}, nil
}

func TestEphemeralIsRenewedUntilThePluginEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, p := start(t)
		if _, err := s.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "x:index:openLease"}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(150 * time.Second)
		s.Close()
		p.expect("renew 1", "renew 11", "close 111", "end")
	})
}

func (*scripted) UpgradeResourceState(
	_ context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{JSON: req.RawState.JSON}}, nil
}

func (p *scripted) UpgradeResourceIdentity(
	_ context.Context, req *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	p.record("upgrade identity %d %s", req.Version, req.RawIdentity.JSON)
	return &tfprotov6.UpgradeResourceIdentityResponse{
		UpgradedIdentity: &tfprotov6.ResourceIdentityData{IdentityData: p.encode(`{name:"new"}`)},
	}, nil
}

func (p *scripted) PlanResourceChange(
	_ context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	if req.PriorIdentity != nil {
		p.record("plan %q", req.PriorIdentity.IdentityData.MsgPack)
	}
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.ProposedNewState}, nil
}

func TestOldIdentityIsUpgradedAndSent(t *testing.T) {
	s, p := start(t)
	olds := tt.Properties(t, `{__tfadapt:"{\"format\":1,\"type\":\"x_a\",\"identity\":{\"version\":0,\"value\":{\"key\":1}}}"}`)
	if _, err := s.Diff(t.Context(), &pulumirpc.DiffRequest{Type: "x:index:A", Olds: olds}); err != nil {
		t.Fatal(err)
	}
	p.expect(`upgrade identity 0 {"key":1}`, `plan "\x81\xa4name\xa3new"`)
}

func (p *scripted) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	reply := &tfprotov6.ApplyResourceChangeResponse{NewState: req.PlannedState}
	select {
	case <-time.After(time.Hour):
	case <-p.stopped:
		reply.Diagnostics = []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: "stopped"}}
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	return reply, nil
}

func (p *scripted) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	p.record("stop")
	close(p.stopped)
	return &tfprotov6.StopProviderResponse{}, nil
}

func TestTimeoutStopsTheProviderOnceOtherOperationsAreDone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, p := start(t)
		defer s.Close()
		var others sync.WaitGroup
		others.Go(func() {
			if _, err := s.Create(t.Context(), &pulumirpc.CreateRequest{Type: "x:index:A"}); err != nil {
				t.Errorf("the other create: %v", err)
			}
		})
		time.Sleep(10 * time.Minute)
		began := time.Now()
		_, err := s.Create(t.Context(), &pulumirpc.CreateRequest{Type: "x:index:A", Timeout: 2})
		if err == nil || !strings.Contains(err.Error(), "timed out after 2s") || time.Since(began) != 50*time.Minute {
			t.Errorf("after %v: %v", time.Since(began), err)
		}
		if details := status.Convert(err).Details(); len(details) != 1 {
			t.Errorf("the error has the details %v, want the object's state", details)
		}
		others.Wait()
		synctest.Wait()
		p.expect("stop", "end")
	})
}

func (*scripted) ValidateListResourceConfig(
	context.Context, *tfprotov6.ValidateListResourceConfigRequest,
) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	return &tfprotov6.ValidateListResourceConfigResponse{}, nil
}

func (p *scripted) ListResource(context.Context, *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	var results []tfprotov6.ListResourceResult
	for _, name := range []string{"a", "b", "c", "d"} {
		results = append(results, tfprotov6.ListResourceResult{
			DisplayName: name, Identity: &tfprotov6.ResourceIdentityData{IdentityData: p.encode(`{name:"` + name + `"}`)},
		})
	}
	return &tfprotov6.ListResourceServerStream{Results: slices.Values(results)}, nil
}

type page struct {
	grpc.ServerStream
	ids, next string
	computed  bool
}

func (*page) Context() context.Context { return context.Background() }

func (p *page) Send(reply *pulumirpc.ListResponse) error {
	p.ids, p.next = p.ids+reply.GetResult().GetId(), reply.GetContinuation().GetContinuationToken()
	p.computed = reply.GetComputed() != nil
	return nil
}

func TestListPages(t *testing.T) {
	s, _ := start(t)
	list := func(query, token string) (p page) {
		request := &pulumirpc.ListRequest{Token: "x:index:A", Query: tt.Properties(t, query), Limit: 3, PageSize: 2, ContinuationToken: token}
		if err := s.List(request, &p); err != nil {
			t.Fatal(err)
		}
		return p
	}
	first := list(`{}`, "")
	if last := list(`{}`, first.next); first.ids != `{"name":"a"}{"name":"b"}` || last.ids != `{"name":"c"}` || last.next != "" {
		t.Errorf("the pages are %+v and %+v", first, last)
	}
	if unknown := list(`{name:?}`, ""); !unknown.computed || unknown.ids != "" {
		t.Errorf("an unknown query gives %+v", unknown)
	}
}
