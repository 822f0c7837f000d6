package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"path"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

const reattachVariable = "TF_REATTACH_PROVIDERS"

// ReattachOr is a Source that takes the provider's entry in TF_REATTACH_PROVIDERS, if it has one, before another source.
func ReattachOr(other Source) Source {
	return func(ctx context.Context, o Options) (Client, error) {
		if c, err := reattach(ctx, o.Name); c != nil || err != nil {
			return c, err
		}
		return other(ctx, o)
	}
}

// reattach connects to the named provider if TF_REATTACH_PROVIDERS lists it, and else returns nil. Close leaves it running.
func reattach(ctx context.Context, name string) (Client, error) {
	setting := os.Getenv(reattachVariable)
	if setting == "" {
		return nil, nil
	}
	var running map[string]struct {
		ProtocolVersion int
		Addr            struct{ Network, String string }
	}
	if err := json.Unmarshal([]byte(setting), &running); err != nil {
		return nil, fmt.Errorf("%s is not the JSON that a provider prints when run with -debug: %w", reattachVariable, err)
	}
	addresses := slices.DeleteFunc(slices.Sorted(maps.Keys(running)), func(address string) bool { return path.Base(address) != name })
	if len(addresses) == 0 {
		return nil, nil
	}
	entry := running[addresses[0]]
	info := Info{Origin: addresses[0] + " in " + reattachVariable, Protocol: cmp.Or(entry.ProtocolVersion, 5)}
	if info.Protocol != 5 && info.Protocol != 6 {
		return nil, fmt.Errorf("%s has protocol %d; only 5 and 6 are supported", info.Origin, info.Protocol)
	}
	dial := func(ctx context.Context, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, entry.Addr.Network, entry.Addr.String)
	}
	probe, err := dial(ctx, "")
	if err != nil {
		return nil, fmt.Errorf("%s is not running: %w; start it again or unset the variable", info.Origin, err)
	}
	_ = probe.Close()
	conn, err := grpc.NewClient("passthrough:///provider",
		append(dialOptions(), grpc.WithContextDialer(dial), grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	if err != nil {
		return nil, err
	}
	return &remote{conn: conn, info: info, exitError: func() error { return nil }, close: func() { _ = conn.Close() }}, nil
}
