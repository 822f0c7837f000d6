// Pulumi-resource-depot serves the example provider to Pulumi. The provider is linked in, so this is the only binary.
package main

import (
	"github.com/tfadapt/tfadapt/runtime/plugin"
	"github.com/tfadapt/tfadapt/runtime/provider"
	depot "github.com/tfadapt/tfadapt/tests/depot/generated"
	server "github.com/tfadapt/tfadapt/tests/depot/provider"
)

func main() {
	plugin.Main(&depot.Package, plugin.WithProvider(provider.Linked6(server.Server(server.Latest))))
}
