// Terraform-provider-dice serves the resources of package script, and appends each request to the file named by
// DICE_JOURNAL. It keeps nothing: each reply is random, but the same for the same request.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

// batch is set with -ldflags=-X=main.batch=FIRST+COUNT, since a dump runs a provider with no environment.
var batch = "0+3"

func main() {
	var first, count int
	must(fmt.Sscanf(batch, "%d+%d", &first, &count))
	bySDK := map[script.SDK][]*script.Resource{}
	resources := script.Batch(first, count)
	for _, r := range resources {
		bySDK[r.SDK] = append(bySDK[r.SDK], r)
	}
	log.SetOutput(io.Discard)

	ctx := context.Background()
	sdk := must(tf5to6server.UpgradeServer(ctx, sdkProvider(bySDK[script.SDKv2]).GRPCProvider))
	mux := must(tf6muxserver.NewMuxServer(ctx,
		func() tfprotov6.ProviderServer { return sdk },
		providerserver.NewProtocol6(frameworkProvider(bySDK[script.Framework])),
		func() tfprotov6.ProviderServer { return newRawServer(bySDK[script.Raw]) },
	))
	recording := &recorder{ProviderServer: newIdentityServer(mux.ProviderServer(), resources), journal: io.Discard}
	if path := os.Getenv("DICE_JOURNAL"); path != "" {
		recording.journal = must(os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644))
	}
	check(tf6server.Serve("example.com/tfadapt/dice", func() tfprotov6.ProviderServer { return recording }))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
