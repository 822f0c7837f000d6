// Package depot is the provider repo of the depot plugin. Its adapters are in generated/depot.
package depot

// The provider's source is here too, so its dump is generated like the rest.
//go:generate go build -o ../../bin/ ./cmd/terraform-provider-depot
//go:generate go run ../../gen/cmd/tfadapt dump --binary ../../bin/terraform-provider-depot --provider-version 3.0.0
//go:generate go run ../../gen/cmd/tfadapt generate
