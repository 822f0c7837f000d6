// Package local is the provider repo of the local plugin. Its adapters are in generated/local.
package local

//go:generate go run ../../gen/cmd/tfadapt generate
