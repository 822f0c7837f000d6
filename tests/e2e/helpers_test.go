package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

type (
	Props = h.Props
	List  = h.List
)

const (
	bucket   = "depot:index/bucket:Bucket"
	document = "depot:index/document:Document"
	file     = "depot:index/file:File"
	lease    = "depot:index/lease:Lease"
	note     = "depot:index/note:Note"
)

// openDepot serves the latest release of the example provider as a binary, on an empty folder.
func openDepot(t *testing.T) (*h.Client, *h.Depot) {
	t.Helper()
	depot := h.NewDepot(t)
	return h.Open(t, depot.Release(3), nil), depot
}

// bothWays runs a test with the example provider linked in and as a binary.
func bothWays(t *testing.T, test func(t *testing.T, plugin h.Plugin, depot *h.Depot)) {
	t.Run("linked", func(t *testing.T) {
		depot := h.NewDepot(t)
		test(t, depot.Linked(), depot)
	})
	t.Run("binary", func(t *testing.T) {
		depot := h.NewDepot(t)
		test(t, depot.Release(3), depot)
	})
}

// program returns the Pulumi program of a repo in the checkout, without its name and runtime.
func program(t *testing.T, repo string) string {
	t.Helper()
	_, rest, _ := strings.Cut(h.ReadFile(t, filepath.Join("..", "..", repo, "program", "Pulumi.yaml")), "runtime: yaml\n")
	return rest
}

// with returns props with some keys changed. A nil value takes its key out.
func with(props, changes Props) Props {
	merged := Props{}
	for _, from := range []Props{props, changes} {
		for key, v := range from {
			merged[key] = v
			if v == nil {
				delete(merged, key)
			}
		}
	}
	return merged
}

func expectDiff(t *testing.T, plan h.Plan, want h.Diff) {
	t.Helper()
	h.Equal(t, "detailed diff", plan.Diff, want)
}

// expectJSON compares exactly: null is not empty.
func expectJSON(t *testing.T, what string, got any, want string) {
	t.Helper()
	if text := h.JSON(got); text != want {
		t.Errorf("%s:\n got %s\nwant %s", what, text, want)
	}
}

// expectSettled requires that a refresh changes nothing and that inputs give no diff, before it or after.
func expectSettled(t *testing.T, c *h.Client, object h.Object, inputs Props) {
	t.Helper()
	expectDiff(t, c.Diff(object, inputs), nil)
	read := c.Read(object)
	h.Equal(t, "ID after a refresh", read.ID, object.ID)
	expectJSON(t, "inputs after a refresh", read.Inputs, h.JSON(object.Inputs))
	expectDiff(t, c.Diff(read, inputs), nil)
}

func expectGone(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		t.Errorf("%s is still there (%v)", path, err)
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func last(t *testing.T, entries []string) string {
	t.Helper()
	if len(entries) == 0 {
		t.Fatal("the provider's journal has no such entry")
	}
	return entries[len(entries)-1]
}
