// Pulumi-resource-random serves terraform-provider-random to Pulumi.
package main

import (
	"github.com/tfadapt/tfadapt/generated/random"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() { plugin.Main(&random.Package) }
