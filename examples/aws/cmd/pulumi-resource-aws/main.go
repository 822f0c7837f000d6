// Pulumi-resource-aws serves terraform-provider-aws to Pulumi.
package main

import (
	"github.com/tfadapt/tfadapt/generated/aws"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() { plugin.Main(&aws.Package) }
