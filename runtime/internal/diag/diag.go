// Package diag turns a provider's diagnostics into errors, and sends warnings to whoever began the operation.
package diag

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Problem is one thing wrong, at a path that may be empty. Only a provider's has a Detail.
type Problem struct {
	Path, Reason, Detail string
}

// Message returns the problem without its path.
func (p Problem) Message() string {
	if p.Detail == "" || p.Detail == p.Reason {
		return p.Reason
	}
	return strings.TrimSuffix(p.Reason, ".") + ": " + p.Detail
}

func (p Problem) String() string {
	if p.Path == "" {
		return p.Message()
	}
	return p.Path + ": " + p.Message()
}

// Problems is an error made of one or more problems.
type Problems []Problem //nolint:errname // It is a list first, and an error only if it is not empty.

func (ps Problems) Error() string { return strings.Join(ps.Lines(), "\n") }

// Lines returns each problem as text.
func (ps Problems) Lines() []string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return lines
}

// Err returns ps, or nil if it is empty.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return ps
}

// Report sends a provider's warnings to the context's sink and returns its errors. Paths are those of v, of type t.
func Report(ctx context.Context, diagnostics []*tfprotov6.Diagnostic, v value.Value, t *adapter.Type) error {
	var problems Problems
	for _, d := range diagnostics {
		if d == nil {
			continue
		}
		problem := Problem{
			Path:   path.Locate(d.Attribute, v, t).Path.String(),
			Reason: strings.TrimSpace(d.Summary),
			Detail: strings.TrimSpace(d.Detail),
		}
		if d.Severity == tfprotov6.DiagnosticSeverityWarning {
			Send(ctx, Warning, problem)
		} else {
			problems = append(problems, problem)
		}
	}
	return problems.Err()
}

// Checker collects problems at the places that a walk has reached.
type Checker struct {
	path.Walker
	Problems Problems
}

// Fail notes a problem at the present place.
func (c *Checker) Fail(reason string) {
	c.Problems = append(c.Problems, Problem{Path: c.Path().String(), Reason: reason})
}
