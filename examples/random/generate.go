// Package random is the provider repo of the random plugin. Its adapters are in generated/random.
package random

//go:generate go run ../../gen/cmd/tfadapt generate
