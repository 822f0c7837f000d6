// Package provider is depot, a Terraform provider that keeps its objects as JSON files in a local folder.
// It shows the cases that no real provider does.
//
// depot_file and depot_note are written with SDKv2. depot_bucket, depot_document and depot_lease are written with
// the Plugin Framework.
//
// Two things in the folder help tests. If a file named journal exists, each operation adds a line to it that says
// what the provider was given. A file drills/OPERATION makes that operation go wrong in the way that it names:
//
//	create, update   fail (half way), panic, hang (until stopped), garble (return what was not planned)
//	read, delete     fail, panic, hang
//	plan             garble (plan what was not configured)
//	upgrade          null
//
// Where there is hang there is also wait, which lasts until the drill ends and then succeeds. A file
// drills/OPERATION-NAME gives fail, panic, hang or wait to one object. In a create, a note goes by its text.
package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
)

// Release is a major version of the provider. All are kept so that upgrades can be tested.
//
// Release 2 turns depot_bucket's versioning from a bool into an object, raises depot_file's schema version, lifts the
// limit of one from its owner and puts it on its mirror, and removes depot_note's author and depot_document's format.
// Release 3 raises depot_bucket's schema version again and can no longer upgrade the buckets of release 1.
type Release int

// Latest is the release that tests/depot is generated from.
const Latest Release = 3

// Server returns both halves behind a mux.
func Server(release Release) func() tfprotov6.ProviderServer {
	return func() tfprotov6.ProviderServer {
		ctx := context.Background()
		sdk, err := tf5to6server.UpgradeServer(ctx, SDK(release).GRPCProvider)
		if err != nil {
			panic(err)
		}
		mux, err := tf6muxserver.NewMuxServer(ctx,
			func() tfprotov6.ProviderServer { return sdk }, providerserver.NewProtocol6(Framework(release)))
		if err != nil {
			panic(err)
		}
		return mux.ProviderServer()
	}
}

// A mux requires its halves to describe the configuration alike.
const (
	directoryDescription = "The folder that holds the objects. Defaults to the environment variable DEPOT_DIRECTORY."
	tokenDescription     = "What the folder's file named token holds, if it has one."
)
