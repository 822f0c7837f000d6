package server_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/server"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// renaming takes a second to plan too. Its upgrade turns the name "old" into "new".
type renaming struct {
	slow
	planned []string
}

func (p *renaming) UpgradeResourceState(
	_ context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	time.Sleep(time.Second)
	upgraded := strings.Replace(string(req.RawState.JSON), "old", "new", 1)
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{JSON: []byte(upgraded)}}, nil
}

func (p *renaming) PlanResourceChange(
	_ context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	prior, err := wire.Decode(req.PriorState.MsgPack, named)
	if prior.Present() {
		p.mu.Lock()
		p.planned = append(p.planned, prior.Elems[0].Text)
		p.mu.Unlock()
		time.Sleep(time.Second)
		if prior.Elems[0].Text == "stuck" {
			time.Sleep(time.Minute)
		}
	}
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.ProposedNewState}, err
}

func (*renaming) ApplyResourceChange(
	_ context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return &tfprotov6.ApplyResourceChangeResponse{NewState: req.PlannedState}, nil
}

func serveRenaming(t *testing.T) (*server.Server, *renaming) {
	p := &renaming{slow: slow{scripted: &scripted{t: t}}}
	return serveLazily(t, func(context.Context, client.Options) (client.Client, error) { return p, nil }), p
}

// checkUnchanged returns the request for the Diff that would follow.
func checkUnchanged(t *testing.T, s *server.Server, name string) *pulumirpc.DiffRequest {
	inputs := fmt.Sprintf(`{name:%q}`, name)
	outputs := tt.Properties(t, fmt.Sprintf(`{name:%q,%s}`, name, record))
	checked, err := s.Check(t.Context(), &pulumirpc.CheckRequest{
		Type: "x:index:A", Olds: tt.Properties(t, inputs), OldOutputs: outputs, News: tt.Properties(t, inputs),
	})
	if err != nil {
		t.Fatal(err)
	}
	return &pulumirpc.DiffRequest{Type: "x:index:A", Olds: outputs, News: checked.GetInputs()}
}

func TestAPlanRunsBesideTheUpgradeWhileGuessesAreRight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, p := serveRenaming(t)
		for _, step := range []struct {
			name    string
			took    time.Duration
			planned []string
			changes pulumirpc.DiffResponse_DiffChanges
		}{
			{"first", 2 * time.Second, []string{"first"}, pulumirpc.DiffResponse_DIFF_NONE},
			{"second", time.Second, []string{"second"}, pulumirpc.DiffResponse_DIFF_NONE},
			{"old", 2 * time.Second, []string{"old", "new"}, pulumirpc.DiffResponse_DIFF_SOME},
			{"old", 2 * time.Second, []string{"new"}, pulumirpc.DiffResponse_DIFF_SOME},
			{"fifth", 2 * time.Second, []string{"fifth"}, pulumirpc.DiffResponse_DIFF_NONE},
			{"sixth", time.Second, []string{"sixth"}, pulumirpc.DiffResponse_DIFF_NONE},
		} {
			p.planned = nil
			began := time.Now()
			diff, err := s.Diff(t.Context(), checkUnchanged(t, s, step.name))
			took := time.Since(began)
			if err != nil || diff.GetChanges() != step.changes || took != step.took || !slices.Equal(p.planned, step.planned) {
				t.Errorf("got %v, %v after %v, with plans from %q; want %+v", diff, err, took, p.planned, step)
			}
		}
	})
}

func TestNoGuessRunsBesideAnApply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, p := serveRenaming(t)
		if _, err := s.Diff(t.Context(), checkUnchanged(t, s, "first")); err != nil {
			t.Fatal(err)
		}
		checkUnchanged(t, s, "stuck")
		began := time.Now()
		_, err := s.Create(t.Context(), &pulumirpc.CreateRequest{Type: "x:index:A"})
		if took := time.Since(began); err != nil || took != time.Minute {
			t.Errorf("the create gave %v after %v, and did not wait for the guess", err, took)
		}
		checkUnchanged(t, s, "later")
		synctest.Wait()
		if want := []string{"first", "stuck"}; !slices.Equal(p.planned, want) {
			t.Errorf("got plans from %q; want %q", p.planned, want)
		}
	})
}
