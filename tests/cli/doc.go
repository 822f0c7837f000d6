// Package cli holds the tests of the command line, the tutorial and fallback providers that need real tools.
package cli
