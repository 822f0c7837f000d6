// Package parameterize is what passes between the runtime and a plugin that learns its package from the engine.
package parameterize

import (
	"context"

	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// Plugin is a plugin with no package of its own.
type Plugin struct {
	Name, Version string
	// Description is for the plugin's own schema.
	Description string
	Load        func(context.Context, Request) (Result, error)
}

// Request is the engine's Parameterize call.
type Request struct {
	// Args are those of `pulumi package add`. They count if there is no Value.
	Args []string
	// Value is the parameter from an SDK or a stack, and Name and Version are its package's.
	Value         []byte
	Name, Version string
	// Warn and Status show a message to the user. A status gives way to the next.
	Warn, Status func(message string)
}

// Result is what to serve.
type Result struct {
	Package *adapter.Package
	// Binary is the provider's.
	Binary string
}
