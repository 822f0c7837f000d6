// Pulumi-resource-postgresql serves terraform-provider-postgresql to Pulumi.
package main

import (
	"github.com/tfadapt/tfadapt/generated/postgresql"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() { plugin.Main(&postgresql.Package) }
