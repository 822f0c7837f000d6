package diag

import "context"

// Level is how much a message matters.
type Level uint8

// The levels.
const (
	Debug Level = iota
	Progress
	Warning
)

// Sink takes the messages of one operation. They may hold secrets: the sink masks what it lets out of the process.
type Sink func(Level, Problem)

type sinkKey struct{}

// With returns a context whose messages go to sink.
func With(ctx context.Context, sink Sink) context.Context {
	return context.WithValue(ctx, sinkKey{}, sink)
}

// Quiet returns a context that drops its messages, for calls that only try something out.
func Quiet(ctx context.Context) context.Context { return With(ctx, func(Level, Problem) {}) }

// Send gives a message to the context's sink, if it has one.
func Send(ctx context.Context, level Level, message Problem) {
	if sink, ok := ctx.Value(sinkKey{}).(Sink); ok {
		sink(level, message)
	}
}

// Warn sends a warning.
func Warn(ctx context.Context, text string) { Send(ctx, Warning, Problem{Reason: text}) }

// Inform sends a message that is no warning.
func Inform(ctx context.Context, text string) { Send(ctx, Progress, Problem{Reason: text}) }
