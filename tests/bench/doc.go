// Package bench measures tfadapt against the dynamic bridge and against the provider called directly.
// Run it with `make bench`, on Linux. docs/performance.md has the method and the figures.
package bench
