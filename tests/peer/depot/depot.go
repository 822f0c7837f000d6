// Package depot puts the example provider under the static bridge, as a maintainer of a bridged package would.
// Its SDKv2 resources get the bridge's SDKv2 flavour, and the others its Plugin Framework flavour.
//
// The package departs from the bridge's defaults in each of the common ways, so that `tfadapt adopt` has work to do.
package depot

import (
	"context"
	_ "embed"

	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/tokens"
	sdk "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"

	"github.com/tfadapt/tfadapt/tests/depot/provider"
)

//go:generate go run ../cmd/pulumi-tfgen-depot schema --skip-docs --skip-examples --out .
//go:generate sh -c "rm Pulumi.yaml && go run ../cmd/pulumi-resource-depot -get-provider-info > mapping.json"

// Schema is the published schema.
//
//go:embed schema.json
var Schema []byte

//go:embed bridge-metadata.json
var metadata []byte

type fields = map[string]*info.Schema

// Info describes the package to the bridge.
func Info() info.Provider {
	p := info.Provider{
		P: pf.MuxShimWithPF(context.Background(), sdk.NewProvider(provider.SDK(provider.Latest)), provider.Framework(provider.Latest)),

		Name: "depot", Version: "2.4.0", Publisher: "Example", Repository: "https://example.com/pulumi-depot", GitHubOrg: "example",
		Description:  "A depot under the static bridge.",
		MetadataInfo: tfbridge.NewProviderMetadata(metadata),
		Golang:       &info.Golang{ImportBasePath: "example.com/pulumi-depot/sdk/v2/go/depot"},
		Config:       fields{"directory": {Name: "folder", Default: &info.Default{EnvVars: []string{"DEPOT_FOLDER"}}}},
		Resources: map[string]*info.Resource{
			"depot_file": {Tok: "depot:storage/textFile:TextFile", Fields: fields{
				"content": {Name: "body"},
				"labels":  {Secret: new(true)},
				"owner":   {MaxItemsOne: new(true), Elem: &info.Schema{Fields: fields{"comment": {Default: &info.Default{Value: "on call"}}}}},
				"mirror":  {Elem: &info.Schema{TypeName: new("Replica")}},
			}},
			"depot_bucket": {
				Tok: "depot:storage/bucket:Bucket", Aliases: []info.Alias{{Type: new("depot:index/bin:Bin")}},
				Fields: fields{"region": {Default: &info.Default{Value: "north", EnvVars: []string{"DEPOT_REGION"}}}},
			},
			// Having a setting of its own, the name is not made up.
			"depot_lease": {Fields: fields{"name": {Name: "leaseName"}}},
		},
	}
	p.RenameResourceWithAlias("depot_note", "depot:index/memo:Memo", "depot:index/note:Note", "index", "index", nil)
	p.MustComputeTokens(tokens.SingleModule("depot_", "index", tokens.MakeStandard("depot")))
	p.SetAutonaming(255, "-")
	p.MustApplyAutoAliases()
	return p
}
