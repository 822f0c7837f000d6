// Package takeover has the hooks of a package that takes over pulumi-aws. Its main passes them to plugin.WithHooks.
package takeover

import (
	"context"

	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// Hooks returns them.
func Hooks() []adapter.Hook {
	return []adapter.Hook{fifoName("aws_sqs_queue", "fifo_queue"), fifoName("aws_sns_topic", "fifo_topic")}
}

// fifoName ends the name of a FIFO queue or topic as AWS demands.
func fifoName(resource, attribute string) adapter.Hook {
	return adapter.OnResources(resource, adapter.Hooks[adapter.Untyped]{
		AutoName: func(_ context.Context, naming adapter.Naming, inputs *adapter.Untyped) (string, error) {
			if adapter.Attribute[adapter.Bool](inputs, attribute).Get() {
				return naming.Proposed + ".fifo", nil
			}
			return naming.Proposed, nil
		},
	})
}
