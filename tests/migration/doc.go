// Package migration tests the switch from the bridge and the way back, with the real bridge of tests/peer and with
// published SDKs.
package migration
