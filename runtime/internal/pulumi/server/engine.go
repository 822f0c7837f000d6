package server

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/tfadapt/tfadapt/runtime/internal/diag"
)

const logTimeout = 5 * time.Second

// engine shows messages to the user. It connects at the first one.
type engine struct {
	fallback io.Writer

	mu      sync.Mutex
	address string
	conn    *grpc.ClientConn
	// warned keeps a warning that validate, plan and apply all give from being shown three times.
	warned map[[2]string]bool
}

// moveTo starts over with the engine at address. A plugin that is attached to serves one run after another.
func (e *engine) moveTo(address string) {
	if address == "" {
		return
	}
	e.close()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.address = address
	e.warned = nil
}

func (e *engine) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.conn != nil {
		_ = e.conn.Close() // It only fails if closed already.
		e.conn = nil
	}
}

func (e *engine) say(urn string, level diag.Level, text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	request := &pulumirpc.LogRequest{Severity: pulumirpc.LogSeverity_INFO, Urn: urn, Message: strings.ToValidUTF8(text, "\uFFFD")}
	if level == diag.Warning {
		key := [2]string{urn, text}
		if e.warned[key] {
			return
		}
		if e.warned == nil {
			e.warned = map[[2]string]bool{}
		}
		e.warned[key] = true
		request.Severity = pulumirpc.LogSeverity_WARNING
	}
	e.send(request)
}

// status shows text until the next status replaces it.
func (e *engine) status(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.send(&pulumirpc.LogRequest{Severity: pulumirpc.LogSeverity_INFO, Message: strings.ToValidUTF8(text, "\uFFFD"), Ephemeral: true})
}

// send needs the lock held.
func (e *engine) send(request *pulumirpc.LogRequest) {
	if e.conn == nil && e.address != "" {
		e.conn, _ = grpc.NewClient(e.address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	}
	if e.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), logTimeout)
		defer cancel()
		if _, err := pulumirpc.NewEngineClient(e.conn).Log(ctx, request); err == nil {
			return
		}
	}
	_, _ = fmt.Fprintf(e.fallback, "%s: %s\n", strings.ToLower(request.GetSeverity().String()), request.GetMessage())
}
