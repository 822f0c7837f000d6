// Pulumi-tfgen-depot is the bridge's generator for the example provider.
package main

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfgen"

	"github.com/tfadapt/tfadapt/tests/peer/depot"
)

func main() { tfgen.MainWithMuxer("depot", depot.Info()) }
