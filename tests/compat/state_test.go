package compat

import (
	"fmt"
	"testing"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/provider"
	depot "github.com/tfadapt/tfadapt/tests/depot/generated"
	server "github.com/tfadapt/tfadapt/tests/depot/provider"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestSavedStatesOfFormat1Load(t *testing.T) {
	ctx, shelf := t.Context(), h.NewDepot(t)
	p, err := provider.Open(ctx, provider.Linked6(server.Server(server.Latest)), &depot.Config{Directory: adapter.StringOf(shelf.Dir)})
	h.Must(t, err)
	defer p.Close()

	// The lease can only be read with the receipt in its private bytes.
	h.WriteFile(t, shelf.Path("lease", "lock"), `{"holder":"ci","receipt":"r1"}`)
	lease, err := provider.Load[depot.Lease](ctx, p, []byte(h.ReadFile(t, "../frozen/state1/lease.json")))
	h.Must(t, err)
	h.Equal(t, "the lease", fmt.Sprint(lease.Value, lease.Identity, lease.Tainted, lease.Unverified), `{[secret] lock} {["lock"]} true true`)
	_, err = depot.LeaseAdapter{Provider: p}.Read(ctx, lease)
	h.Must(t, err)

	// An earlier release of the provider saved the bucket.
	bucket, err := provider.Load[depot.Bucket](ctx, p, []byte(h.ReadFile(t, "../frozen/state1/bucket.json")))
	h.Must(t, err)
	h.Equal(t, "upgrades", len(shelf.Journal("upgrade bucket")), 1)
	rule := adapter.FirstMember(bucket.Value.Rule)
	h.Equal(t, "the bucket", fmt.Sprint(bucket.Value.Tags, rule.Prefix, rule.Days), `{["open":"1" "shut":[secret]]} [secret] 9007199254740993`)
	h.Equal(t, "its secrets", rule.Prefix.Get()+bucket.Value.Tags.At("shut").Get(), "a2")
}
