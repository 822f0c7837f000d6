package server

import (
	"context"
	"fmt"
	"time"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
)

func timeout(operation string, seconds float64) timeouts.Timeout {
	const century = 100 * 365 * 24 * 3600
	return timeouts.Timeout{Operation: operation, Duration: time.Duration(min(max(seconds, 0), century) * float64(time.Second))}
}

// deadline limits an operation whose timeout could not be handed over to the provider.
func deadline(ctx context.Context, limit timeouts.Timeout, handedOver bool) (context.Context, context.CancelFunc) {
	if handedOver || limit.Duration == 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, limit.Duration,
		fmt.Errorf("the %s timed out after %s (customTimeouts)", limit.Operation, limit.Duration))
}

// withTimeout limits a read or a delete. Having no configuration, those find their timeouts in state.
func withTimeout(
	ctx context.Context, r *adapter.Resource, limit timeouts.Timeout, object link.Instance,
) (context.Context, link.Instance, context.CancelFunc) {
	var handedOver bool
	object.Value, handedOver = limit.Into(object.Value, r.Encoder)
	if handedOver {
		object.Private = limit.IntoPrivate(object.Private, false)
	}
	ctx, cancel := deadline(ctx, limit, handedOver)
	return ctx, object, cancel
}
