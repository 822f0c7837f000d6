// Pulumi-resource-random serves the generated random package, and one hand-written resource beside it.
//
//	go build -o pulumi-resource-random
package main

import (
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfadapt/tfadapt/generated/random"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() {
	// A provider made with the bridge, or with pulumi-go-provider, can be returned here just as well.
	newFallback := func(string) (pulumirpc.ResourceProviderServer, error) { return coinProvider{}, nil }
	plugin.Main(&random.Package, plugin.WithFallback(newFallback))
}
