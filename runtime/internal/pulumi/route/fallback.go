package route

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/tfadapt/tfadapt/runtime/internal/child"
)

const (
	// maxMessage is the engine's own limit.
	maxMessage = 400 << 20
	// exitGrace fits in the five seconds that the engine gives this plugin to exit.
	exitGrace  = 2 * time.Second
	startLimit = time.Minute
)

// Fallback is the other provider, once it runs.
type Fallback struct {
	client rpc.ResourceProviderClient
	list   func(*rpc.ListRequest, grpc.ServerStreamingServer[rpc.ListResponse]) error
	close  func()
}

// An Opener starts a fallback.
type Opener func(engineAddress string) (*Fallback, error)

// Linked runs a fallback in this process.
func Linked(newServer func(engineAddress string) (rpc.ResourceProviderServer, error)) Opener {
	return func(engineAddress string) (*Fallback, error) {
		server, err := newServer(engineAddress)
		if err != nil {
			return nil, fmt.Errorf("starting the fallback provider: %w", err)
		}
		return &Fallback{client: rpc.NewResourceProviderClient(direct{server: server}), list: server.List, close: func() {}}, nil
	}
}

// direct is a connection to a server in this process. Messages are copied as a real one would, since each side changes them.
// It has no streams.
type direct struct {
	grpc.ClientConnInterface
	server rpc.ResourceProviderServer
}

func (d direct) Invoke(ctx context.Context, method string, in, out any, _ ...grpc.CallOption) (err error) {
	// A crash would lose the state of every other operation in flight.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the fallback provider panicked: %v\n%s", p, debug.Stack())
		}
	}()
	methods := rpc.ResourceProvider_ServiceDesc.Methods
	i := slices.IndexFunc(methods, func(m grpc.MethodDesc) bool { return m.MethodName == path.Base(method) })
	reply, err := methods[i].Handler(d.server, ctx, func(request any) error {
		proto.Merge(request.(proto.Message), in.(proto.Message))
		return nil
	}, nil)
	if err == nil {
		proto.Merge(out.(proto.Message), reply.(proto.Message))
	}
	return err
}

// Binary runs another plugin as the fallback. With parameters it is parameterized, as `pulumi package add` does it.
func Binary(path string, parameters []string) Opener {
	return func(engineAddress string) (*Fallback, error) {
		f, err := launch(path, engineAddress)
		if err == nil && len(parameters) > 0 {
			args := &rpc.ParameterizeRequest_Args{Args: &rpc.ParameterizeRequest_ParametersArgs{Args: parameters}}
			if _, err = f.client.Parameterize(context.Background(), &rpc.ParameterizeRequest{Parameters: args}); err != nil {
				f.close()
			}
		}
		if err != nil {
			// Not wrapped: the status Unimplemented would pass for an answer to the call that started it.
			return nil, fmt.Errorf("starting the fallback provider %s: %s", path, status.Convert(err).Message())
		}
		return f, nil
	}
}

func launch(path, engineAddress string) (*Fallback, error) {
	cmd := exec.Command(path, engineAddress)
	stdout, printed := io.Pipe()
	cmd.Stdout = printed
	cmd.Stderr = os.Stderr
	process, err := child.Start(cmd)
	if err != nil {
		return nil, err
	}
	go func() {
		<-process.Done()
		_ = printed.Close()
	}()
	silence := time.AfterFunc(startLimit, process.Kill)
	output := bufio.NewReader(stdout)
	line, _ := output.ReadString('\n')
	silence.Stop()
	go func() { _, _ = io.Copy(os.Stderr, output) }()
	port, err := strconv.ParseUint(strings.TrimSpace(line), 10, 16)
	if err != nil {
		process.Kill()
		return nil, fmt.Errorf("it is not a Pulumi plugin, or it failed: it printed %.80q in place of a port (%s)", line, process.Status())
	}

	explainExit := func(
		ctx context.Context, method string, in, out any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
	) error {
		err := invoke(ctx, method, in, out, conn, options...)
		if status.Code(err) == codes.Unavailable && process.Exits(exitGrace) {
			return fmt.Errorf("the fallback provider %s ended unexpectedly (%s)", path, process.Status())
		}
		return err
	}
	conn, err := grpc.NewClient(fmt.Sprintf("passthrough:///127.0.0.1:%d", port), grpc.WithNoProxy(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithUnaryInterceptor(explainExit),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessage)))
	if err != nil {
		process.Kill()
		return nil, err
	}
	f := &Fallback{client: rpc.NewResourceProviderClient(conn), close: func() {
		_ = conn.Close()
		process.Stop(exitGrace)
	}}
	f.list = f.relayList
	return f, nil
}

func (f *Fallback) relayList(r *rpc.ListRequest, to grpc.ServerStreamingServer[rpc.ListResponse]) error {
	from, err := f.client.List(to.Context(), r)
	for err == nil {
		var event *rpc.ListResponse
		if event, err = from.Recv(); err == nil {
			err = to.Send(event)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
