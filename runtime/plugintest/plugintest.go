// Package plugintest runs a package's adapters and hooks in a test, in the engine's order but without the Pulumi CLI.
// The Terraform provider is the real one, or a fake from package providertest.
package plugintest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/plugin"
	"github.com/tfadapt/tfadapt/runtime/provider"
)

// Properties are inputs or outputs under their Pulumi names, as encoding/json would decode them.
type Properties = map[string]any

// Secret marks a value as a secret. A secret in outputs equals what this returns for its value.
func Secret(v any) any {
	wrapper := props.Secret(structpb.NewNullValue()).GetStructValue().AsMap()
	wrapper["value"] = v
	return wrapper
}

// Resource is what a stack saves of one resource.
type Resource struct {
	Token, Name, ID string
	Inputs, Outputs Properties
}

// Plugin is a configured plugin.
type Plugin struct {
	pkg    string
	server pulumirpc.ResourceProviderServer
}

// Start configures a plugin with settings, and ends it with the test. Its warnings go to the test's log.
func Start(t testing.TB, pkg *adapter.Package, source provider.Source, settings Properties, hooks ...adapter.Hook) *Plugin {
	t.Helper()
	return StartWith(t, pkg, settings, plugin.WithProvider(source), plugin.WithHooks(hooks...))
}

// StartWith is [Start] with the options that the plugin's main gives to [plugin.Main], a fallback included.
func StartWith(t testing.TB, pkg *adapter.Package, settings Properties, options ...plugin.Option) *Plugin {
	t.Helper()
	s, end, err := plugin.NewServer(pkg, t.Output(), options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(end)
	args, err := structpb.NewStruct(settings)
	if err == nil {
		_, err = checked(s.CheckConfig(t.Context(), &pulumirpc.CheckRequest{News: args}))
	}
	if err == nil {
		_, err = s.Configure(t.Context(), &pulumirpc.ConfigureRequest{Args: args})
	}
	if err != nil {
		t.Fatalf("configuring %s: %v", pkg.Name, err)
	}
	return &Plugin{pkg: pkg.Name, server: s}
}

func checked(reply *pulumirpc.CheckResponse, err error) (*structpb.Struct, error) {
	for _, failure := range reply.GetFailures() {
		err = errors.Join(err, fmt.Errorf("%s: %s", failure.GetProperty(), failure.GetReason()))
	}
	return reply.GetInputs(), err
}

// wire converts a resource's properties.
func (r Resource) wire() (inputs, outputs *structpb.Struct, err error) {
	inputs, inputsErr := structpb.NewStruct(r.Inputs)
	outputs, outputsErr := structpb.NewStruct(r.Outputs)
	return inputs, outputs, errors.Join(inputsErr, outputsErr)
}

// check runs Check for new inputs to a resource, and returns its saved outputs too.
func (p *Plugin) check(ctx context.Context, r Resource, inputs Properties) (news, outputs *structpb.Struct, err error) {
	olds, outputs, err := r.wire()
	if err != nil {
		return nil, nil, err
	}
	if news, err = structpb.NewStruct(inputs); err != nil {
		return nil, nil, err
	}
	news, err = checked(p.server.Check(ctx, &pulumirpc.CheckRequest{
		Type: r.Token, Name: r.Name, Olds: olds, OldOutputs: outputs, News: news, RandomSeed: []byte(rand.Text()),
	}))
	return news, outputs, err
}

// Create checks inputs and creates a resource.
func (p *Plugin) Create(ctx context.Context, token, name string, inputs Properties) (Resource, error) {
	r := Resource{Token: token, Name: name}
	news, _, err := p.check(ctx, r, inputs)
	if err != nil {
		return r, err
	}
	reply, err := p.server.Create(ctx, &pulumirpc.CreateRequest{Type: token, Name: name, Properties: news})
	r.ID = reply.GetId()
	r.Inputs = news.AsMap()
	r.Outputs = reply.GetProperties().AsMap()
	return r, err
}

// Diff returns what new inputs would change: for each property path, a kind such as "UPDATE" or "ADD_REPLACE".
func (p *Plugin) Diff(ctx context.Context, r Resource, inputs Properties) (map[string]string, error) {
	news, outputs, err := p.check(ctx, r, inputs)
	if err != nil {
		return nil, err
	}
	reply, err := p.server.Diff(ctx, &pulumirpc.DiffRequest{Type: r.Token, Name: r.Name, Id: r.ID, Olds: outputs, News: news})
	changes := map[string]string{}
	for path, change := range reply.GetDetailedDiff() {
		changes[path] = change.GetKind().String()
	}
	return changes, err
}

// Update checks new inputs and updates a resource in place. It fails if they need a replacement.
func (p *Plugin) Update(ctx context.Context, r Resource, inputs Properties) (Resource, error) {
	news, outputs, err := p.check(ctx, r, inputs)
	if err != nil {
		return r, err
	}
	reply, err := p.server.Update(ctx, &pulumirpc.UpdateRequest{Type: r.Token, Name: r.Name, Id: r.ID, Olds: outputs, News: news})
	if err == nil {
		r.Inputs = news.AsMap()
		r.Outputs = reply.GetProperties().AsMap()
	}
	return r, err
}

// Read refreshes a resource, or imports one that has only a Token and an ID. The ID comes back empty if there is
// no such object.
func (p *Plugin) Read(ctx context.Context, r Resource) (Resource, error) {
	inputs, outputs, err := r.wire()
	if err != nil {
		return r, err
	}
	reply, err := p.server.Read(ctx, &pulumirpc.ReadRequest{Type: r.Token, Name: r.Name, Id: r.ID, Inputs: inputs, Properties: outputs})
	if err == nil {
		r.ID = reply.GetId()
		r.Inputs = reply.GetInputs().AsMap()
		r.Outputs = reply.GetProperties().AsMap()
	}
	return r, err
}

// Invoke calls a function, such as a data source.
func (p *Plugin) Invoke(ctx context.Context, token string, args Properties) (Properties, error) {
	given, err := structpb.NewStruct(args)
	if err != nil {
		return nil, err
	}
	reply, err := p.server.Invoke(ctx, &pulumirpc.InvokeRequest{Tok: token, Args: given})
	_, err = checked(&pulumirpc.CheckResponse{Failures: reply.GetFailures()}, err)
	return reply.GetReturn().AsMap(), err
}

// Delete destroys a resource.
func (p *Plugin) Delete(ctx context.Context, r Resource) error {
	_, outputs, err := r.wire()
	if err == nil {
		_, err = p.server.Delete(ctx, &pulumirpc.DeleteRequest{Type: r.Token, Name: r.Name, Id: r.ID, Properties: outputs})
	}
	return err
}
