package plugin_test

import (
	"context"

	"github.com/tfadapt/tfadapt/generated/random"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

// This is the whole of a plugin's main function. It prints a port, and serves the engine there.
func Example() {
	underscores := adapter.On(adapter.Hooks[random.Pet]{BeforeCheck: func(_ context.Context, pet *random.Pet) error {
		if adapter.IsNull(pet.Separator) {
			pet.Separator = adapter.StringOf("_")
		}
		return nil
	}})
	plugin.Main(&random.Package, plugin.WithHooks(underscores), plugin.WithVersion("1.2.3"))
}
