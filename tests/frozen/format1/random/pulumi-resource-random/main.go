// Pulumi-resource-random is a plugin as a maintainer wrote one for generated code of format 1.
package main

import (
	"context"

	random "github.com/tfadapt/tfadapt/examples/frozen/format1/random/generated"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() {
	plugin.Main(&random.Package, plugin.WithVersion(""), plugin.WithHooks(
		adapter.OnConfigure(func(context.Context, *random.Config) error { return nil }),
		adapter.On(adapter.Hooks[random.RandomPet]{
			BeforeCheck: func(_ context.Context, pet *random.RandomPet) error {
				if adapter.IsNull(pet.Prefix) {
					pet.Prefix = adapter.StringOf("old")
				}
				return nil
			},
			ID:            func(_ context.Context, pet *random.RandomPet) (string, error) { return "pet/" + pet.ID.Get(), nil },
			AfterRead:     func(context.Context, *random.RandomPet) error { return nil },
			BeforeUpgrade: func(context.Context, *adapter.RawState) error { return nil },
		})))
}
