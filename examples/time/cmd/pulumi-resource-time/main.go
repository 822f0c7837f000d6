// Pulumi-resource-time serves terraform-provider-time to Pulumi.
package main

import (
	"github.com/tfadapt/tfadapt/generated/time"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() { plugin.Main(&time.Package) }
