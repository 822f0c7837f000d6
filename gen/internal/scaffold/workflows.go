package scaffold

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/repo"
)

const (
	workflowFolder  = ".github/workflows/"
	maxWorkflowSize = 1 << 20
)

func isWorkflow(name string) bool { return strings.HasPrefix(name, workflowFolder) }

// WorkflowOptions are those of the workflows command.
type WorkflowOptions struct {
	// Linked says that the plugin links its provider in. Its upgrades then come through go.mod, and have no workflow.
	Linked bool
	// Force overwrites a workflow that differs.
	Force bool
}

// Workflows gives an existing repo the workflows that a new one gets.
func Workflows(ctx context.Context, r *repo.Repo, o WorkflowOptions, status io.Writer) error {
	contents, err := render(fields{Name: r.Name, Provider: r.Provider, Linked: o.Linked})
	if err != nil {
		return err
	}
	if o.Linked {
		delete(contents, workflowFolder+"upgrade.yml")
	}
	var changes []files.Edit
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		if !isWorkflow(name) {
			continue
		}
		change := files.Edit{Path: filepath.FromSlash(name), New: contents[name]}
		if change.Old, err = files.ReadIfAny(change.Path, maxWorkflowSize); err != nil {
			return err
		}
		switch {
		case bytes.Equal(bytes.ReplaceAll(change.Old, []byte("\r\n"), []byte("\n")), change.New):
			fmt.Fprintf(&lines, "%s is up to date.\n", name)
		case change.Old != nil && !o.Force:
			fmt.Fprintf(&lines, "Kept your %s, which differs; --force overwrites it.\n", name)
		default:
			changes = append(changes, change)
			fmt.Fprintf(&lines, "Wrote %s.\n", name)
		}
	}
	if err := files.Apply(ctx, changes); err != nil {
		return err
	}
	_, err = io.WriteString(status, lines.String())
	return err
}
