package plugintest_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/generated/random"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/plugintest"
	"github.com/tfadapt/tfadapt/runtime/providertest"
)

func Example() {
	t := exampleT{} // In a test, this is the *testing.T.
	lowerCase := adapter.On(adapter.Hooks[random.Pet]{BeforeCheck: func(_ context.Context, pet *random.Pet) error {
		pet.Prefix = adapter.StringOf(strings.ToLower(pet.Prefix.Get()))
		return nil
	}})
	// provider.Binary("terraform-provider-random") would be the real one.
	source := providertest.Source(providertest.For(providertest.Resource[random.Pet]{
		Create: func(_ context.Context, pet *random.Pet) error {
			pet.ID = adapter.StringOf(pet.Prefix.Get() + "-otter")
			return nil
		},
	}))

	p := plugintest.Start(t, &random.Package, source, nil, lowerCase)
	pet, err := p.Create(t.Context(), "random:index/pet:Pet", "pet", plugintest.Properties{"prefix": "WEB"})
	fmt.Println(pet.ID, err)
	fmt.Println(p.Diff(t.Context(), pet, plugintest.Properties{"prefix": "api"}))
	// Output:
	// web-otter <nil>
	// map[prefix:UPDATE_REPLACE] <nil>
}

type exampleT struct{ testing.TB }

func (exampleT) Helper()                  {}
func (exampleT) Cleanup(func())           {}
func (exampleT) Output() io.Writer        { return io.Discard }
func (exampleT) Context() context.Context { return context.Background() }
