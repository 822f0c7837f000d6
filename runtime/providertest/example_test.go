package providertest_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/tfadapt/tfadapt/generated/postgresql"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/provider"
	"github.com/tfadapt/tfadapt/runtime/providertest"
)

func Example() {
	limits := map[string]adapter.Number{"guest": adapter.IntOf(1)}
	fake := providertest.Source(providertest.For(providertest.Resource[postgresql.Role]{
		Read: func(_ context.Context, role *postgresql.Role) (bool, error) {
			limit, exists := limits[role.ID.Get()]
			role.Name = role.ID
			role.ConnectionLimit = limit
			return exists, nil
		},
		Update: func(_ context.Context, _, role *postgresql.Role) error {
			limits[role.ID.Get()] = role.ConnectionLimit
			return nil
		},
		Delete: func(context.Context, *postgresql.Role) error { return errors.New("the role owns a table") },
	}))

	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	ctx := context.Background()
	p, err := provider.Open(ctx, fake, &postgresql.Config{})
	check(err)
	defer p.Close()
	roles := postgresql.RoleAdapter{Provider: p}

	guest, err := provider.Import[postgresql.Role](ctx, p, "guest")
	check(err)
	limited := &postgresql.Role{Name: guest.Value.Name, ConnectionLimit: adapter.IntOf(5)}
	change := adapter.Change[postgresql.Role]{Prior: guest, Config: limited}
	check(roles.Plan(ctx, &change))
	check(roles.Apply(ctx, &change))
	fmt.Println(change.Step, change.Changed, limits)

	change = adapter.Change[postgresql.Role]{Prior: change.New}
	check(roles.Plan(ctx, &change))
	err = roles.Apply(ctx, &change)
	fmt.Println(err, "and so is still", change.New.Value.Name)
	// Output:
	// update [connection_limit] map[guest:5]
	// the role owns a table and so is still guest
}
