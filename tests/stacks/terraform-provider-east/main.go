// Terraform-provider-east is one of the two providers of the random stacks.
package main

import "github.com/tfadapt/tfadapt/tests/stacks/provider"

func main() { provider.Main("east") }
