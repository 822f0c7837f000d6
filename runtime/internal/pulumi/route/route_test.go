package route

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
)

// These cover the merges. The tests in tests/cli run a fallback under the real engine.

// canned gives fixed answers.
type canned struct {
	rpc.UnimplementedResourceProviderServer
	schema string
	diff   *rpc.DiffResponse
	adds   map[string]*structpb.Value
	// checked is what CheckConfig was given.
	checked *structpb.Struct
}

func (c *canned) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	return &rpc.GetSchemaResponse{Schema: c.schema}, nil
}

func (c *canned) DiffConfig(context.Context, *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return c.diff, nil
}

func (c *canned) CheckConfig(_ context.Context, r *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	c.checked = r.News
	return &rpc.CheckResponse{Inputs: &structpb.Struct{Fields: c.adds}}, nil
}

func pair(own, fallback *canned) *Server {
	pkg := &adapter.Package{Name: "p", Config: &adapter.Encoder{Fields: []adapter.Field{{Pulumi: "region"}}}, Resources: []*adapter.Resource{
		{Name: "p_moved", Token: "p:m:Moved", Aliases: []string{"p:m:Old", "p:m:Stays"}}, {Name: "p_stays", Token: "p:m:Stays"},
	}}
	open := Linked(func(string) (rpc.ResourceProviderServer, error) { return fallback, nil })
	return New(own, pkg, func(name string) bool { return name == "p_moved" }, open, "")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWhoOwnsAType(t *testing.T) {
	s := pair(nil, nil)
	for token, want := range map[string]bool{"p:m:Moved": true, "p:m:Old": true, "p:m:Stays": false, "p:m:Extra": false} {
		equal(t, s.owns(&rpc.CheckRequest{Type: token}), want)
		equal(t, s.owns(&rpc.CheckRequest{Urn: "urn:pulumi:s::p::a:b:Parent$" + token + "::odd::name"}), want)
	}
}

func TestSchemaTakesOnlyTheTypesThatAreServed(t *testing.T) {
	own := &canned{schema: `{"name": "p", "version": "2.0.0",
		"resources": {"p:m:Moved": {"$ref": "#/types/p:m%2Fa:A"}, "p:m:Stays": {"$ref": "#/types/p:m:C"}},
		"types": {"p:m/a:A": {"$ref": "#/types/p:m:B"}, "p:m:B": "ours", "p:m:C": "ours"}}`}
	fallback := &canned{schema: `{"name": "p", "version": "1.0.0", "license": "MIT", "parameterization": {},
		"resources": {"p:m:Moved": "theirs", "p:m:Stays": "theirs"}, "types": {"p:m:B": "theirs", "p:m:C": "theirs"}}`}
	reply, err := pair(own, fallback).GetSchema(t.Context(), &rpc.GetSchemaRequest{})
	equal(t, err, nil)
	var got, want any
	equal(t, json.Unmarshal([]byte(reply.Schema), &got), nil)
	equal(t, json.Unmarshal([]byte(`{"name": "p", "version": "2.0.0", "license": "MIT", "functions": {},
		"resources": {"p:m:Moved": {"$ref": "#/types/p:m%2Fa:A"}, "p:m:Stays": "theirs"},
		"types": {"p:m/a:A": {"$ref": "#/types/p:m:B"}, "p:m:B": "ours", "p:m:C": "theirs"}}`), &want), nil)
	equal(t, got, want)

	for fallback.schema = range map[string]bool{`{"name": "q"}`: true, `[]`: true, `null`: true} {
		if _, err := pair(own, fallback).GetSchema(t.Context(), &rpc.GetSchemaRequest{}); err == nil {
			t.Errorf("%s passed", fallback.schema)
		}
	}
}

func TestCheckConfigKeepsWhatTheFallbackAdds(t *testing.T) {
	type fields = map[string]*structpb.Value
	text := structpb.NewStringValue
	own := &canned{adds: fields{"region": text("ours")}}
	fallback := &canned{adds: fields{"region": props.Secret(text("theirs")), "extra": text("x")}}
	news := &structpb.Struct{Fields: fields{"region": text("r"), "extra": text("x")}}
	reply, err := pair(own, fallback).CheckConfig(t.Context(), &rpc.CheckRequest{News: news})
	equal(t, err, nil)
	equal(t, own.checked.Fields, fields{"region": text("r")})
	equal(t, reply.Inputs.Fields, fields{"region": props.Secret(text("ours")), "extra": text("x")})
}

func TestDiffConfigLosesNoReplacement(t *testing.T) {
	type details = map[string]*rpc.PropertyDiff
	const some, none = rpc.DiffResponse_DIFF_SOME, rpc.DiffResponse_DIFF_NONE
	region := []string{"region"}
	detailed := func(kind rpc.PropertyDiff_Kind) *rpc.DiffResponse {
		return &rpc.DiffResponse{Changes: some, Diffs: region, HasDetailedDiff: true, DetailedDiff: details{"region": {Kind: kind}}}
	}
	update, replace := detailed(rpc.PropertyDiff_UPDATE), detailed(rpc.PropertyDiff_UPDATE_REPLACE)
	for name, c := range map[string]struct{ ours, theirs, want *rpc.DiffResponse }{
		"theirs replaces": {update, replace, replace},
		"ours replaces":   {replace, update, replace},
		"no opinion":      {&rpc.DiffResponse{Changes: none}, &rpc.DiffResponse{}, &rpc.DiffResponse{Changes: none}},
		"no details": {
			replace, &rpc.DiffResponse{Changes: some, Diffs: []string{"extra"}},
			&rpc.DiffResponse{Changes: some, Diffs: []string{"extra", "region"}, Replaces: region},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := pair(&canned{diff: c.ours}, &canned{diff: c.theirs}).DiffConfig(t.Context(), &rpc.DiffRequest{})
			equal(t, err, nil)
			equal(t, got, c.want)
		})
	}
}
