package timeouts

import (
	"context"
	"fmt"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
)

// Deadline limits an operation whose timeout cannot be handed to the provider.
func (to Timeout) Deadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if to.Duration == 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, to.Duration, fmt.Errorf("the %s timed out after %s (%s)", to.Operation, to.Duration, to.Option))
}

// IntoState limits a read or a delete. Having no configuration, those find their timeouts in state.
func (to Timeout) IntoState(
	ctx context.Context, object link.Instance, t *adapter.Type,
) (context.Context, link.Instance, context.CancelFunc) {
	timed, handedOver := to.Into(object.Value, t)
	if !handedOver {
		ctx, cancel := to.Deadline(ctx)
		return ctx, object, cancel
	}
	object.Value = timed
	object.Private = to.IntoPrivate(object.Private, false)
	return ctx, object, func() {}
}
