// Package stacks deploys random stacks with Pulumi's engine and with OpenTofu, injects faults, and compares what
// becomes of the objects. See docs/stacks.md.
package stacks
