// Package depot is the provider repo of the depot plugin.
package depot

// The provider's source is here too, so its dump is generated like the rest.
//go:generate go build -o ../../bin/ ./cmd/terraform-provider-depot
//go:generate go run github.com/tfadapt/tfadapt/gen/cmd/tfadapt dump --binary ../../bin/terraform-provider-depot --provider-version 3.0.0
//go:generate go run github.com/tfadapt/tfadapt/gen/cmd/tfadapt generate
