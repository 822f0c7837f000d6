// Package format1 names the exported API that programs call, as it stood with format 1. It only has to compile.
package format1

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	random "github.com/tfadapt/tfadapt/examples/frozen/format1/random/generated"
	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/plugin"
	"github.com/tfadapt/tfadapt/runtime/plugintest"
	"github.com/tfadapt/tfadapt/runtime/provider"
)

type (
	ctx        = context.Context
	text       = adapter.String
	pet        = random.RandomPet
	kit        = *plugintest.Plugin
	resource   = plugintest.Resource
	properties = plugintest.Properties
)

var (
	_ func(gen.Input) (*gen.Output, error)           = gen.Generate
	_ func(gen.File, gen.Input) (*gen.Report, error) = gen.Diff

	_ = gen.Input{Settings: gen.File{Name: "", Data: nil}, Dump: gen.File{}, Lock: gen.File{}, ImportPath: "", Progress: nil}
	_ = gen.Output{Files: []gen.File{}, Lock: []byte{}, Report: &gen.Report{Changes: []gen.Change{}, Unserved: []string{}}}
	_ = gen.Change{Kind: "", Breaking: false, Token: "", Property: "", Detail: ""}
	_ = []func(*gen.Report) string{(*gen.Report).Summary, (*gen.Report).Markdown}
	_ = []func(*gen.Report) bool{(*gen.Report).Breaking}
)

var (
	_ func(provider.Source) plugin.Option                                        = plugin.WithProvider
	_ func(func(string) (pulumirpc.ResourceProviderServer, error)) plugin.Option = plugin.WithFallback
	_ func(...string) plugin.Option                                              = plugin.WithFallbackBinary
	_ func(func(string) bool) plugin.Option                                      = plugin.Only

	_ func(string) provider.Source                                          = provider.Binary
	_ func(func() tfprotov5.ProviderServer) provider.Source                 = provider.Linked5
	_ func(func() tfprotov6.ProviderServer) provider.Source                 = provider.Linked6
	_ func(ctx, provider.Source, adapter.Config) (provider.Provider, error) = provider.Open
	_ func(provider.Provider)                                               = provider.Provider.Close
	_ func(ctx, provider.Source, []string) (*provider.Description, error)   = provider.Describe

	_ = provider.Description{Schema: &tfprotov6.GetProviderSchemaResponse{}, Identities: nil, Protocol: 6, Version: ""}
)

var (
	_ func(testing.TB, *adapter.Package, provider.Source, properties, ...adapter.Hook) kit = plugintest.Start

	_ func(kit, ctx, string, string, properties) (resource, error)    = kit.Create
	_ func(kit, ctx, resource, properties) (map[string]string, error) = kit.Diff
	_ func(kit, ctx, resource, properties) (resource, error)          = kit.Update
	_ func(kit, ctx, resource) (resource, error)                      = kit.Read
	_ func(kit, ctx, resource) error                                  = kit.Delete
	_ func(kit, ctx, []byte) error                                    = kit.Replay

	_ = resource{Token: "", Name: "", ID: "", Inputs: properties{"a": plugintest.Secret(1)}, Outputs: nil}
)

var (
	_ = adapter.Change[pet]{Prior: &adapter.State[pet]{Value: pet{}, Private: []byte{}}, Config: &pet{}, Step: "", Planned: pet{}, New: nil}
	_ = []adapter.Step{adapter.NoOp, adapter.Create, adapter.Update, adapter.Replace, adapter.Destroy}
	_ = adapter.RawState{Version: int64(0), JSON: []byte{}}
	_ = adapter.Listed{ID: "", Name: ""}

	_ = []func(text) bool{adapter.IsNull[text], adapter.IsUnknown[text], adapter.IsSecret[text]}
	_ = []func(text) string{text.Get, text.String}
	_ = []func(adapter.Number) string{adapter.Number.Decimal, adapter.Number.String}

	_ text                                  = adapter.Secret(adapter.Unknown[text]())
	_ bool                                  = adapter.BoolOf(true).Get()
	_ float64                               = adapter.FloatOf(0.5).Float64()
	_ func() (int64, bool)                  = adapter.IntOf(1).Int64
	_ func(string) (adapter.Number, error)  = adapter.ParseNumber
	_ func([]byte) (adapter.Dynamic, error) = adapter.ParseDynamic
	_ func(adapter.Dynamic) ([]byte, error) = adapter.Dynamic.JSON
	_ []text                                = adapter.Items(adapter.ListOf(text{}))
	_ []text                                = adapter.Members(adapter.SetOf(text{}))
	_ map[string]text                       = adapter.Entries(adapter.MapOf(map[string]text{}))
	_ pet                                   = adapter.Attributes(adapter.ObjectOf(pet{}))
	_ pet                                   = adapter.Elements(adapter.TupleOf(pet{}))
)
