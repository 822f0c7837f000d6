// Package differential runs random resources through OpenTofu and through a tfadapt plugin, and compares what the
// provider is sent. See docs/opentofu.md.
package differential
