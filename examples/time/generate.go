// Package time is the provider repo of the time plugin. Its adapters are in generated/time.
package time

//go:generate go run ../../gen/cmd/tfadapt generate
