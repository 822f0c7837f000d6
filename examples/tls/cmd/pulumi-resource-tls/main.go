// Pulumi-resource-tls serves terraform-provider-tls to Pulumi.
package main

import (
	"github.com/tfadapt/tfadapt/generated/tls"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() { plugin.Main(&tls.Package) }
