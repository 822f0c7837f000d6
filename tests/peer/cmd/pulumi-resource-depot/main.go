// Pulumi-resource-depot serves the example provider through the static bridge.
package main

import (
	"context"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"

	"github.com/tfadapt/tfadapt/tests/peer/depot"
)

func main() { tfbridge.MainWithMuxer(context.Background(), "depot", depot.Info(), depot.Schema) }
