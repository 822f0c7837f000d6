package provider

import (
	"context"
	"errors"
	"log/slog"

	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
)

// Diagnostic is one error or warning. Its text holds no secret.
type Diagnostic struct {
	// Path is the attribute at fault under Terraform's names, as in rule[0].from_port, or empty.
	Path string
	// Summary is a few words. Detail may be empty.
	Summary, Detail string
}

func (d Diagnostic) String() string {
	return diag.Problem{Path: d.Path, Reason: d.Summary, Detail: d.Detail}.String()
}

// Error is the error of a call to an open provider. Its text holds no secret.
type Error struct {
	// Diagnostics are what the provider, or the checks that Terraform makes before it, found wrong. There are none for
	// other failures, such as a crash.
	Diagnostics []Diagnostic

	message string
	cause   error
}

func (e *Error) Error() string { return e.message }

// Is finds a cause such as [context.Canceled] or a hook's own error.
func (e *Error) Is(target error) bool { return errors.Is(e.cause, target) }

// Unwrap returns the cause, unless its text holds a secret.
func (e *Error) Unwrap() error {
	if e.cause == nil || e.cause.Error() != e.message {
		return nil
	}
	return e.cause
}

// export returns an error of the lifecycle as a program gets it.
func (p *opened) export(err error) error {
	if err == nil {
		return nil
	}
	exported := &Error{message: p.session.Mask(err.Error()), cause: err}
	var problems diag.Problems
	if errors.As(err, &problems) {
		for _, problem := range problems {
			exported.Diagnostics = append(exported.Diagnostics, p.diagnostic(problem))
		}
	}
	return exported
}

func (p *opened) diagnostic(problem diag.Problem) Diagnostic {
	return Diagnostic{Path: problem.Path, Summary: p.session.Mask(problem.Reason), Detail: p.session.Mask(problem.Detail)}
}

// withSink returns a context whose messages go to the program.
func (p *opened) withSink(ctx context.Context) context.Context {
	if link.HostOf(ctx) != nil {
		return ctx // A hook's messages go where those of its own operation do.
	}
	return diag.With(ctx, func(level diag.Level, problem diag.Problem) {
		d := p.diagnostic(problem)
		switch {
		case level != diag.Warning:
			slog.InfoContext(ctx, d.String())
		case p.onWarning != nil:
			p.onWarning(ctx, d)
		default:
			slog.WarnContext(ctx, d.String())
		}
	})
}
