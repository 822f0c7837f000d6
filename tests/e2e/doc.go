// Package e2e tests generated plugins from outside, with the real Pulumi CLI and real providers.
package e2e
