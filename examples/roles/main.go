// Roles manages PostgreSQL roles with the generated adapters and no Pulumi. It keeps their state in a file.
//
//	roles -provider ./terraform-provider-postgresql reader=5 writer=10
//
// Each argument is a role and its limit of connections. A role that exists already is imported, and one that an earlier
// run managed and this one does not name is dropped. The provider connects as PGHOST, PGUSER and PGPASSWORD say.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfadapt/tfadapt/generated/postgresql"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/provider"
)

func main() {
	binary := flag.String("provider", "terraform-provider-postgresql", "the provider's binary")
	statePath := flag.String("state", "roles.json", "the file that holds the state")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*binary, *statePath, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(binary, statePath string, args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	wanted, err := parseRoles(args)
	if err != nil {
		return err
	}
	file, err := openStateFile(statePath)
	if err != nil {
		return err
	}
	p, err := provider.Open(ctx, provider.Binary(binary), &postgresql.Config{})
	if err != nil {
		return err
	}
	defer p.Close()

	names := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(file.states))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if err := reconcile(ctx, p, file, name, wanted[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func parseRoles(args []string) (map[string]*postgresql.Role, error) {
	roles := map[string]*postgresql.Role{}
	for _, arg := range args {
		name, text, _ := strings.Cut(arg, "=")
		limit, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return nil, fmt.Errorf("%q is not a role and its limit, such as reader=5", arg)
		}
		roles[name] = &postgresql.Role{Name: adapter.StringOf(name), ConnectionLimit: adapter.IntOf(limit)}
	}
	return roles, nil
}

// reconcile brings one role to its configuration, which is nil to drop it.
func reconcile(ctx context.Context, p provider.Provider, file *stateFile, name string, config *postgresql.Role) error {
	prior, err := current(ctx, p, name, file.states[name])
	if err != nil {
		return err
	}
	roles := postgresql.RoleAdapter{Provider: p}
	change := adapter.Change[postgresql.Role]{Prior: prior, Config: config, Timeout: time.Minute}
	if err := roles.Plan(ctx, &change); err != nil {
		return err
	}
	fmt.Println(name, change.Step, change.Changed)

	// New is what exists afterwards even if the apply fails, so it is saved in any case.
	failed := roles.Apply(ctx, &change)
	if change.New == nil {
		return errors.Join(failed, file.remove(name))
	}
	saved, err := provider.Save(change.New)
	if err != nil {
		return errors.Join(failed, err)
	}
	return errors.Join(failed, file.put(name, saved))
}

// current returns a role as it is now, or nil if there is none.
func current(ctx context.Context, p provider.Provider, name string, saved []byte) (*adapter.State[postgresql.Role], error) {
	if saved == nil {
		return provider.Import[postgresql.Role](ctx, p, name)
	}
	state, err := provider.Load[postgresql.Role](ctx, p, saved)
	if err != nil {
		return nil, err
	}
	return postgresql.RoleAdapter{Provider: p}.Read(ctx, state)
}
