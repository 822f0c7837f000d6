// Package planted shows that the oracles can fail: it plants one fault at a time in the runtime, and runs them.
package planted
