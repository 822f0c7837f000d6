// Pulumi-resource-local serves terraform-provider-local to Pulumi.
package main

import (
	"github.com/tfadapt/tfadapt/generated/local"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() { plugin.Main(&local.Package, plugin.WithHooks(fileHooks)) }
