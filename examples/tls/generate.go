// Package tls is the provider repo of the tls plugin. Its adapters are in generated/tls.
package tls

//go:generate go run ../../gen/cmd/tfadapt generate
