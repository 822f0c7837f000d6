// Package postgresql is the provider repo of the postgresql plugin. Its adapters are in generated/postgresql.
package postgresql

//go:generate go run ../../gen/cmd/tfadapt generate
