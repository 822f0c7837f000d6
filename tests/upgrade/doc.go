// Package upgrade tests the generator on real releases of real providers: the change report between two of them,
// and whole packages for the largest.
package upgrade
