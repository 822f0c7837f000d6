package harness

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Client is a running plugin, called as the engine calls it. It is safe for concurrent use.
type Client struct {
	*Process
	RPC pulumirpc.ResourceProviderClient
	// Port is where the plugin listens, and Engine the address that it logs to.
	Port, Engine string

	name   string
	engine *engine
}

// engine takes the plugin's log messages.
type engine struct {
	pulumirpc.UnimplementedEngineServer
	mu       sync.Mutex
	warnings []string
	all      strings.Builder
}

func (e *engine) Log(_ context.Context, r *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if r.GetSeverity() == pulumirpc.LogSeverity_WARNING {
		e.warnings = append(e.warnings, r.GetMessage())
	}
	fmt.Fprintln(&e.all, r.GetSeverity(), r.GetMessage())
	return &emptypb.Empty{}, nil
}

// Launch starts a plugin with flags and shakes hands with it. It gives it its parameter, if it has one.
func Launch(t testing.TB, p Plugin, flags ...string) *Client {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	server, logs := grpc.NewServer(), &engine{}
	pulumirpc.RegisterEngineServer(server, logs)
	go server.Serve(listener) //nolint:errcheck // It ends when it is stopped.
	t.Cleanup(server.Stop)

	address := listener.Addr().String()
	c := Spawn(t, p, append(flags, address)...)
	c.Engine, c.engine = address, logs
	_, err = c.RPC.Handshake(t.Context(), &pulumirpc.ProviderHandshakeRequest{EngineAddress: address, ConfigureWithUrn: true})
	if status.Code(err) != codes.Unimplemented { // The engine allows that, and the bridge answers so.
		Must(t, err)
	}
	if p.Parameterization != nil {
		Must(t, c.TryParameterize(p.Name, p.Parameterization))
	}
	return c
}

// Spawn starts a plugin with just these arguments, as one does by hand to debug it, and makes no call.
func Spawn(t testing.TB, p Plugin, args ...string) *Client {
	t.Helper()
	reader, writer, err := os.Pipe()
	Must(t, err)
	t.Cleanup(func() { _ = reader.Close() })
	cmd := exec.Command(p.Path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout = t.TempDir(), slices.Concat(Env(t), p.Env), writer
	c := &Client{Process: start(t, cmd, os.Interrupt), name: p.Name, engine: &engine{}}
	Must(t, writer.Close())
	port, err := bufio.NewReader(reader).ReadString('\n')
	if err != nil {
		t.Fatalf("%s printed no port: %v\n%s", p.Path, err, c.Output())
	}
	c.Port = strings.TrimSpace(port)
	conn, err := grpc.NewClient("127.0.0.1:"+c.Port, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(400<<20)))
	Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	c.RPC = pulumirpc.NewResourceProviderClient(conn)
	return c
}

// Open launches a plugin and configures it.
func Open(t testing.TB, p Plugin, config Props) *Client {
	t.Helper()
	c := Launch(t, p)
	Must(t, c.TryConfigure(config))
	return c
}

// Warnings returns the warnings logged since it was last called.
func (c *Client) Warnings() (warnings []string) {
	c.engine.mu.Lock()
	defer c.engine.mu.Unlock()
	warnings, c.engine.warnings = c.engine.warnings, nil
	return warnings
}

// Logs returns every message sent to the engine, and the plugin's standard error.
func (c *Client) Logs() string {
	c.engine.mu.Lock()
	defer c.engine.mu.Unlock()
	return c.engine.all.String() + c.Output()
}
