package provider_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/generated/random"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/provider"
	"github.com/tfadapt/tfadapt/runtime/providertest"
)

// randomProvider stands in for provider.Binary("terraform-provider-random").
func randomProvider() provider.Source {
	return providertest.Source(providertest.For(providertest.Resource[random.Pet]{
		Create: func(_ context.Context, pet *random.Pet) error {
			pet.ID = adapter.StringOf(pet.Prefix.Get() + "-otter")
			return nil
		},
	}))
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func Example() {
	ctx := context.Background()
	p, err := provider.Open(ctx, randomProvider(), &random.Config{})
	check(err)
	defer p.Close()
	pets := random.PetAdapter{Provider: p}

	change := adapter.Change[random.Pet]{Config: &random.Pet{Prefix: adapter.StringOf("web")}}
	check(pets.Plan(ctx, &change))
	check(pets.Apply(ctx, &change))
	fmt.Println(change.Step, change.New.Value.ID)
	saved, err := provider.Save(change.New)
	check(err)

	// A later run goes on from what was saved.
	prior, err := provider.Load[random.Pet](ctx, p, saved)
	check(err)
	change = adapter.Change[random.Pet]{Prior: prior, Config: &random.Pet{Prefix: adapter.StringOf("api")}}
	check(pets.Plan(ctx, &change))
	fmt.Println(change.Step, "because of", change.Replacing)
	// Output:
	// create web-otter
	// replace because of [prefix]
}

// frozen is a provider that warns of each plan, and applies none.
type frozen struct{ provider.Client }

func (f frozen) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	reply, err := f.Client.PlanResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	warning := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: "Change freeze", Detail: "Ends on Monday."}
	reply.Diagnostics = append(reply.Diagnostics, warning)
	return reply, nil
}

func (frozen) ApplyResourceChange(context.Context, *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	refusal := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Not during the freeze"}
	return &tfprotov6.ApplyResourceChangeResponse{Diagnostics: []*tfprotov6.Diagnostic{refusal}}, nil
}

// A Source may wrap another.
func ExampleSource() {
	source := func(ctx context.Context, options provider.SourceOptions) (provider.Client, error) {
		inner, err := randomProvider()(ctx, options)
		if err != nil {
			return nil, err
		}
		return frozen{inner}, nil
	}
	ctx := context.Background()
	p, err := provider.OpenWith(ctx, source, &random.Config{}, provider.Options{
		OnWarning: func(_ context.Context, warning provider.Diagnostic) { fmt.Println("warning:", warning) },
	})
	check(err)
	defer p.Close()

	pets := random.PetAdapter{Provider: p}
	change := adapter.Change[random.Pet]{Config: &random.Pet{}}
	check(pets.Plan(ctx, &change))
	fmt.Println("error:", pets.Apply(ctx, &change))
	// Output:
	// warning: Change freeze: Ends on Monday.
	// error: Not during the freeze
}
