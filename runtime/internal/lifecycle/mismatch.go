package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/internal/providerfile"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// liveSchema is the running provider's schema. Fetching it takes seconds on a large provider, so that is done only
// for one that insists, and to explain a failure. Values never go through it.
type liveSchema struct {
	once  sync.Once
	reply atomic.Pointer[tfprotov6.GetProviderSchemaResponse]
	// origin names the provider in messages. It is set before the first call.
	origin string
}

// fetchFrom returns nil if the provider gives no schema.
func (l *liveSchema) fetchFrom(ctx context.Context, c client.Client) *tfprotov6.GetProviderSchemaResponse {
	l.once.Do(func() {
		reply, err := c.GetProviderSchema(context.WithoutCancel(ctx), &tfprotov6.GetProviderSchemaRequest{})
		if err == nil && reply.Provider != nil {
			l.reply.Store(reply)
		}
	})
	return l.reply.Load()
}

func (s *Session) fetchSchema(ctx context.Context) *tfprotov6.GetProviderSchemaResponse {
	c, err := s.pool.acquire(ctx)
	if err != nil {
		return nil
	}
	defer c.release()
	return s.live.fetchFrom(ctx, c.Client)
}

// can reports whether the provider has a capability. A dump from Terraform or OpenTofu does not say, so the provider is asked.
func (s *Session) can(ctx context.Context, capability adapter.Capabilities) bool {
	live := s.live.reply.Load()
	if live == nil && s.pkg.Capabilities&adapter.Declared == 0 {
		live = s.fetchSchema(ctx)
	}
	if live == nil || live.ServerCapabilities == nil {
		return s.pkg.Capabilities&capability != 0
	}
	return capability == adapter.PlansDestroy && live.ServerCapabilities.PlanDestroy ||
		capability == adapter.MovesState && live.ServerCapabilities.MoveResourceState
}

// checkVersion runs once the provider is up. A binary that says it is another release is compared with the adapters
// before any use, since a schema version that differs fails no call, yet would be saved wrong.
func (s *Session) checkVersion(ctx context.Context, c client.Client) error {
	s.live.origin = c.Info().Origin
	version := c.Info().Version
	other := version != "" && s.pkg.ProviderVersion != "" && version != s.pkg.ProviderVersion
	if s.pkg.Capabilities&(adapter.Declared|adapter.SchemaOptional) != adapter.Declared && !other {
		return nil
	}
	live := s.live.fetchFrom(ctx, c)
	if live == nil || !other {
		return nil
	}
	for _, r := range s.pkg.Resources {
		if schema := live.ResourceSchemas[r.Name]; schema != nil && schema.Version != r.Version {
			return s.mismatch(fmt.Sprintf("its %s has schema version %d, not %d", r.Name, schema.Version, r.Version))
		}
	}
	return nil
}

// A subject picks one schema out of the live ones.
type subject func(live *tfprotov6.GetProviderSchemaResponse, name string) *tfprotov6.Schema

func providerConfig(live *tfprotov6.GetProviderSchemaResponse, _ string) *tfprotov6.Schema {
	return live.Provider
}

func managed(live *tfprotov6.GetProviderSchemaResponse, name string) *tfprotov6.Schema {
	return live.ResourceSchemas[name]
}

func dataSource(live *tfprotov6.GetProviderSchemaResponse, name string) *tfprotov6.Schema {
	return live.DataSourceSchemas[name]
}

func ephemeral(live *tfprotov6.GetProviderSchemaResponse, name string) *tfprotov6.Schema {
	return live.EphemeralResourceSchemas[name]
}

var errUnreadable = errors.New("the provider's reply does not fit the adapter")

// matching runs a call that has no effects. If it fails with no property to blame, the binary may be the wrong one,
// which the error then says, or may have wanted its schema fetched first, and is then tried again.
func (s *Session) matching(ctx context.Context, of subject, name string, t *adapter.Type, try func() error) error {
	fetched := s.live.reply.Load() != nil
	err := try()
	var problems diag.Problems
	if !errors.Is(err, errUnreadable) &&
		(!errors.As(err, &problems) || !slices.ContainsFunc(problems, func(p diag.Problem) bool { return p.Path == "" })) {
		return err
	}
	live := s.fetchSchema(ctx)
	if live == nil {
		return err
	}
	schema := of(live, name)
	what := cmp.Or(name, "configuration")
	if schema == nil {
		return s.mismatch("it has no " + what)
	}
	theirs, _ := schema.ValueType().MarshalJSON() //nolint:staticcheck // The only way to a type's notation.
	if difference := compareTypes(theirs, wire.AppendType(nil, t)); difference != "" {
		return s.mismatch("its " + what + " " + difference)
	}
	if !fetched && s.pkg.Capabilities&adapter.Declared == 0 {
		return try()
	}
	return err
}

// compareTypes says how the provider's object type differs from ours, or nothing.
func compareTypes(theirsJSON, oursJSON []byte) string {
	theirs := attributeTypes(theirsJSON)
	ours := attributeTypes(oursJSON)
	for _, name := range theirs.Keys {
		if ours.Find(name) < 0 {
			return fmt.Sprintf("has %q, which the adapters lack", name)
		}
	}
	for i, name := range ours.Keys {
		switch j := theirs.Find(name); {
		case j < 0:
			return fmt.Sprintf("lacks %q", name)
		case !value.Equal(ours.Elems[i], theirs.Elems[j]) && !strings.Contains(string(ours.Elems[i].AppendJSON(nil)), `"dynamic"`):
			return fmt.Sprintf("has another type for %q", name)
		}
	}
	return ""
}

// attributeTypes takes the notation of an object type, ["object", {...}].
func attributeTypes(objectType []byte) value.Value {
	tree, err := value.ParseJSON(objectType)
	if err != nil {
		return value.Value{}
	}
	return tree.At(1)
}

func (s *Session) mismatch(difference string) error {
	release := strings.TrimSpace(providerfile.Name(s.pkg.Provider, "") + " " + s.pkg.ProviderVersion)
	return fmt.Errorf("the provider (%s) does not match this plugin's adapters: %s. They were generated from %s; "+
		"use that binary, or run `tfadapt dump` and `tfadapt generate` with this one", s.live.origin, difference, release)
}
