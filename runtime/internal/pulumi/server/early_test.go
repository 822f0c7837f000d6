package server_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/server"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
)

const record = `__tfadapt:"{\"format\":1,\"type\":\"x_a\",\"shape\":{}}"`

// slow takes a second of the fake clock to validate, and one to upgrade.
type slow struct {
	*scripted
	// failures is how many upgrades are yet to fail.
	failures int
}

func (p *slow) ValidateResourceConfig(
	context.Context, *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	time.Sleep(time.Second)
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (p *slow) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	p.record("upgrade %s", req.RawState.JSON)
	time.Sleep(time.Second)
	if p.failures > 0 {
		p.failures--
		return nil, errors.New("the connection broke")
	}
	return p.scripted.UpgradeResourceState(ctx, req)
}

func serveLazily(t *testing.T, source client.Source) *server.Server {
	s, err := server.New(server.Options{Source: source, Logs: t.Output(), Package: &adapter.Package{
		Name: "x", Config: tt.Object(), Capabilities: adapter.Declared | adapter.SchemaOptional,
		SchemaJSON: new(`{"name":"x"}`),
		Resources:  []*adapter.Resource{{Name: "x_a", Token: "x:index:A", Encoder: named}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func TestAnUpgradeRunsBesideTheValidation(t *testing.T) {
	const ofA, ofB = `upgrade {"name":"a"}`, `upgrade {"name":"b"}`
	for name, c := range map[string]struct {
		given, diffed string
		failures      int
		took          time.Duration
		calls         []string
		changes       pulumirpc.DiffResponse_DiffChanges
	}{
		"unchanged inputs":    {"a", "a", 0, time.Second, []string{ofA}, pulumirpc.DiffResponse_DIFF_NONE},
		"changed inputs":      {"c", "a", 0, 2 * time.Second, []string{ofA}, pulumirpc.DiffResponse_DIFF_SOME},
		"other state in Diff": {"a", "b", 0, 2 * time.Second, []string{ofA, ofB}, pulumirpc.DiffResponse_DIFF_SOME},
		"a failed call":       {"a", "a", 1, 2 * time.Second, []string{ofA, ofA}, pulumirpc.DiffResponse_DIFF_NONE},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := &slow{scripted: &scripted{t: t}, failures: c.failures}
				s := serveLazily(t, func(context.Context, client.Options) (client.Client, error) { return p, nil })
				began := time.Now()
				checked, err := s.Check(t.Context(), &pulumirpc.CheckRequest{
					Type: "x:index:A", Olds: tt.Properties(t, `{name:"a"}`), OldOutputs: tt.Properties(t, `{name:"a",`+record+`}`),
					News: tt.Properties(t, `{name:"`+c.given+`"}`),
				})
				if err != nil {
					t.Fatal(err)
				}
				diff, err := s.Diff(t.Context(), &pulumirpc.DiffRequest{
					Type: "x:index:A", Olds: tt.Properties(t, `{name:"`+c.diffed+`",`+record+`}`), News: checked.GetInputs(),
				})
				if took := time.Since(began); err != nil || diff.GetChanges() != c.changes || took != c.took {
					t.Errorf("got %v, %v after %v; want %v after %v", diff, err, took, c.changes, c.took)
				}
				p.expect(c.calls...)
			})
		})
	}
}

func TestASchemaStartsNoProvider(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveLazily(t, func(context.Context, client.Options) (client.Client, error) {
			t.Error("the provider was started")
			return nil, errors.New("no provider")
		})
		_, greeted := s.Handshake(t.Context(), &pulumirpc.ProviderHandshakeRequest{})
		schema, err := s.GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{})
		_, cancelled := s.Cancel(t.Context(), nil)
		if err := errors.Join(greeted, err, cancelled); err != nil || schema.GetSchema() == "" {
			t.Errorf("got %v, %v", schema, err)
		}
		synctest.Wait()
	})
}
