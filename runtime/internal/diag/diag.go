// Package diag turns a provider's diagnostics into errors and warnings, and keeps secrets out of both.
package diag

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Problem is one thing wrong, at a Pulumi property path that may be empty.
type Problem struct {
	Path, Reason string
}

func (p Problem) String() string {
	if p.Path == "" {
		return p.Reason
	}
	return p.Path + ": " + p.Reason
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

// Report sends a provider's warnings to the scope and returns its errors. Paths are those of v, of type t.
func Report(ctx context.Context, diagnostics []*tfprotov6.Diagnostic, v value.Value, t *adapter.Type) error {
	var problems Problems
	for _, d := range diagnostics {
		if d == nil {
			continue
		}
		problem := Problem{Path: path.Locate(d.Attribute, v, t).Path.String(), Reason: strings.TrimSpace(d.Summary)}
		if detail := strings.TrimSpace(d.Detail); detail != "" && detail != problem.Reason {
			problem.Reason = strings.TrimSuffix(problem.Reason, ".") + ": " + detail
		}
		if d.Severity == tfprotov6.DiagnosticSeverityWarning {
			Warn(ctx, problem.String())
		} else {
			problems = append(problems, problem)
		}
	}
	return problems.Err()
}
