// Pulumi-resource-time is a plugin with its provider linked in, so it is the only binary to ship.
//
//	go build -o pulumi-resource-time
package main

import (
	"github.com/hashicorp/terraform-provider-time/shim"

	"github.com/tfadapt/tfadapt/generated/time"
	"github.com/tfadapt/tfadapt/runtime/plugin"
	"github.com/tfadapt/tfadapt/runtime/provider"
)

func main() {
	plugin.Main(&time.Package, plugin.WithProvider(provider.Linked6(shim.NewServer)))
}
