package plugin

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/server"
)

const (
	// maxMessage is the engine's own limit.
	maxMessage = 400 << 20
	// A fixed flow-control window spares each call the pings that gRPC sends to size one.
	window = 4 << 20
	// Standing workers keep the stacks that they have grown.
	workers = 16
	// stopTimeout leaves time to end the provider within the five seconds that the engine allows.
	stopTimeout = 2 * time.Second
)

// A program is a plugin's executable.
type program struct {
	name, version string
	// serve runs until ctx ends. The options say where messages go.
	serve func(ctx context.Context, o server.Options) error
}

func (p program) main() {
	if err := p.run(os.Args[1:]); err != nil {
		fmt.Fprintf(os.Stderr, "pulumi-resource-%s: %v\n", p.name, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func (p program) run(args []string) error {
	flags := flag.NewFlagSet("pulumi-resource-"+p.name, flag.ExitOnError)
	verbosity := flags.Int("v", 0, "show the provider's logs: 1 for info, 5 for debug, 9 for trace")
	showVersion := flags.Bool("version", false, "print the version and exit")
	flags.Bool("logtostderr", false, "accepted for the engine")
	flags.Bool("logflow", false, "accepted for the engine")
	flags.String("tracing", "", "accepted for the engine")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *showVersion {
		_, err := fmt.Fprintln(os.Stdout, p.version)
		return err
	}
	o := server.Options{Engine: flags.Arg(0), LogLevel: logLevel(*verbosity), Logs: os.Stderr, LogsToEngine: true}
	if name := os.Getenv("TF_LOG_PATH"); name != "" && o.LogLevel != "" {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return fmt.Errorf("TF_LOG_PATH: %w", err)
		}
		defer file.Close()
		o.Logs = file
		o.LogsToEngine = false
	}

	// Once the engine is gone, writing to its pipes must not end the plugin before it has ended the provider.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if o.Engine != "" {
		go whenOrphaned(stop)
	}
	return p.serve(ctx, o)
}

func logLevel(verbosity int) string {
	switch level := cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG")); {
	case strings.EqualFold(level, "off"):
		return ""
	case level != "":
		return level
	case verbosity >= 9:
		return "TRACE"
	case verbosity >= 5:
		return "DEBUG"
	case verbosity >= 1:
		return "INFO"
	}
	return ""
}

// whenOrphaned calls stop once the process that started the plugin has ended.
func whenOrphaned(stop func()) {
	for parent := os.Getppid(); os.Getppid() == parent; {
		time.Sleep(time.Second)
	}
	stop()
}

func serve(ctx context.Context, provider pulumirpc.ResourceProviderServer, options ...grpc.ServerOption) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	rpc := grpc.NewServer(append(options, grpc.MaxRecvMsgSize(maxMessage), grpc.NumStreamWorkers(workers),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window))...)
	pulumirpc.RegisterResourceProviderServer(rpc, provider)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if _, err := fmt.Fprintln(os.Stdout, port); err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- rpc.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	// Operations under way are cut short, and get a moment to return what state they have.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	go func() {
		_, _ = provider.Cancel(grace, &emptypb.Empty{})
		rpc.GracefulStop()
		cancel()
	}()
	<-grace.Done()
	return nil
}
