// Package host calls Pulumi's language hosts, for the languages whose generators cannot be linked in.
package host

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	codegenrpc "github.com/pulumi/pulumi/sdk/v3/proto/go/codegen"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

const startTimeout = time.Minute

// ErrMissing says that a host is not installed.
var ErrMissing = errors.New("is neither on PATH nor beside pulumi; install the Pulumi CLI, which has it")

// Find returns the path of the host for "dotnet", "java" or "yaml".
func Find(runtime string) (string, error) {
	name := "pulumi-language-" + runtime
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	cli, err := exec.LookPath("pulumi")
	if err == nil {
		cli, err = filepath.EvalSymlinks(cli)
	}
	if err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(cli), name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s %w", name, ErrMissing)
}

// Host is a running language host.
type Host struct {
	name   string
	cmd    *exec.Cmd
	conn   *grpc.ClientConn
	client pulumirpc.LanguageRuntimeClient
}

// Start runs a host. The caller must close it.
func Start(ctx context.Context, runtime string) (*Host, error) {
	path, err := Find(runtime)
	if err != nil {
		return nil, err
	}
	h := &Host{name: filepath.Base(path), cmd: exec.CommandContext(ctx, path)}
	var stderr bytes.Buffer
	h.cmd.Stderr = &stderr
	h.cmd.Dir = os.TempDir()
	h.cmd.WaitDelay = time.Second
	stdout, err := h.cmd.StdoutPipe()
	if err == nil {
		err = h.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", path, err)
	}
	timer := time.AfterFunc(startTimeout, func() { _ = h.cmd.Process.Kill() })
	port, err := bufio.NewReader(stdout).ReadString('\n')
	timer.Stop()
	if err == nil {
		h.conn, err = grpc.NewClient(net.JoinHostPort("127.0.0.1", strings.TrimSpace(port)),
			grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	}
	if err != nil {
		h.Close()
		return nil, fmt.Errorf("%s did not start (%w): %s", path, err, bytes.TrimSpace(stderr.Bytes()))
	}
	h.client = pulumirpc.NewLanguageRuntimeClient(h.conn)
	return h, nil
}

// Close ends the host.
func (h *Host) Close() {
	if h.conn != nil {
		_ = h.conn.Close()
	}
	_ = h.cmd.Process.Kill()
	_ = h.cmd.Wait()
}

// ErrDied says that a call has ended the host, as a panic in its generator does.
var ErrDied = errors.New("crashed")

// Program returns the files of a program, by name. packages are all that it uses.
func (h *Host) Program(ctx context.Context, pcl string, packages []*schema.PackageSpec) (map[string][]byte, error) {
	address, stop, err := serve(packages)
	if err != nil {
		return nil, err
	}
	defer stop()
	request := &pulumirpc.GenerateProgramRequest{Source: map[string]string{"main.pp": pcl}, LoaderTarget: address, Strict: true}
	reply, err := h.client.GenerateProgram(ctx, request)
	return reply.GetSource(), h.failure(err, reply.GetDiagnostics())
}

// Package writes an SDK into a folder.
func (h *Host) Package(ctx context.Context, spec *schema.PackageSpec, dir string) error {
	address, stop, err := serve(nil)
	if err != nil {
		return err
	}
	defer stop()
	data, err := json.Marshal(spec)
	if err != nil {
		return err
	}
	reply, err := h.client.GeneratePackage(ctx, &pulumirpc.GeneratePackageRequest{Directory: dir, Schema: string(data), LoaderTarget: address})
	return h.failure(err, reply.GetDiagnostics())
}

func (h *Host) failure(err error, diagnostics []*codegenrpc.Diagnostic) error {
	if status.Code(err) == codes.Unavailable {
		return fmt.Errorf("%s %w", h.name, ErrDied)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", h.name, status.Convert(err).Message())
	}
	for _, d := range diagnostics {
		if d.GetSeverity() == codegenrpc.DiagnosticSeverity_DIAG_ERROR {
			return fmt.Errorf("%s: %s", h.name, d.GetSummary())
		}
	}
	return nil
}

// loader answers a host's requests for schemas, so that it starts no plugin.
type loader struct {
	codegenrpc.UnimplementedLoaderServer
	packages []*schema.PackageSpec
}

func serve(packages []*schema.PackageSpec) (address string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := grpc.NewServer()
	codegenrpc.RegisterLoaderServer(server, loader{packages: packages})
	go func() { _ = server.Serve(listener) }() // A failure shows in the host's reply.
	return listener.Addr().String(), server.Stop, nil
}

func (l loader) GetSchema(_ context.Context, request *codegenrpc.GetSchemaRequest) (*codegenrpc.GetSchemaResponse, error) {
	for _, spec := range l.packages {
		if spec.Name == request.GetPackage() {
			data, err := json.Marshal(spec)
			return &codegenrpc.GetSchemaResponse{Schema: data}, err
		}
	}
	return nil, status.Errorf(codes.NotFound, "there is no package %q here", request.GetPackage())
}
