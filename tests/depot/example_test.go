package depot_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/provider"
	depot "github.com/tfadapt/tfadapt/tests/depot/generated"
	server "github.com/tfadapt/tfadapt/tests/depot/provider"
)

// The adapters work without Pulumi: open a provider, fill a struct, plan and apply.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "depot")
	check(err)
	defer os.RemoveAll(dir)

	// provider.Binary(path) would start a provider's executable instead.
	p, err := provider.Open(ctx, provider.Linked6(server.Server(server.Latest)), &depot.Config{Directory: adapter.StringOf(dir)})
	check(err)
	defer p.Close()
	buckets := depot.BucketAdapter{Provider: p}

	config := depot.Bucket{
		Name: adapter.StringOf("logs"),
		Rule: adapter.SetOf(adapter.ObjectOf(depot.Bucket_Rule{Prefix: adapter.StringOf("tmp")})),
	}
	change := adapter.Change[depot.Bucket]{Config: &config}
	check(buckets.Plan(ctx, &change))
	fmt.Println(change.Step, "with the ID", change.Planned.ID)
	check(buckets.Apply(ctx, &change))
	rule := adapter.Attributes(adapter.Members(change.New.Value.Rule)[0])
	fmt.Println(change.New.Value.ID, "keeps", rule.Prefix, "for", rule.Days, "days")

	config.Region = adapter.StringOf("north")
	change = adapter.Change[depot.Bucket]{Prior: change.New, Config: &config}
	check(buckets.Plan(ctx, &change))
	check(buckets.Apply(ctx, &change))
	fmt.Println(change.Step, "in", change.New.Value.Region)

	change = adapter.Change[depot.Bucket]{Prior: change.New}
	check(buckets.Plan(ctx, &change))
	check(buckets.Apply(ctx, &change))
	fmt.Println(change.Step, "leaves", change.New)

	// Output:
	// create with the ID [unknown]
	// logs keeps tmp for 30 days
	// replace in north
	// destroy leaves <nil>
}
