// Package aws is a provider repo with a few of the hardest aws resources. Its adapters are in generated/aws.
// The dump holds only those resources; dump.sh takes it. The benchmark generates and serves the whole provider.
package aws

//go:generate go run ../../gen/cmd/tfadapt generate
