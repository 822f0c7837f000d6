// Package address tests providers that are named by their addresses: fetching, the commands that fetch, and the plugin for
// any provider. The registry and the mirror are on loopback, and OpenTofu vouches for them.
package address
