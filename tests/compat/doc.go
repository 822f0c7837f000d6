// Package compat tests that what users made with a released tfadapt, frozen in tests/frozen, still works.
package compat
