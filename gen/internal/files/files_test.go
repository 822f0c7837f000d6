package files

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
)

func tree(t *testing.T) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // A folder has none.
		found[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestApplyIsAllOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	old, fresh := []byte("old"), []byte("new")
	if err := Apply(t.Context(), []Edit{{Path: "gone", New: old}, {Path: "full/kept", New: old}}); err != nil {
		t.Fatal(err)
	}
	before := tree(t)
	edits := []Edit{{Path: "gone", Old: old}, {Path: "full/kept", Old: old, New: fresh}, {Path: "a/b/made", New: fresh}}

	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for name, run := range map[string]func() error{
		"interrupted":   func() error { return Apply(interrupted, edits) },
		"cannot stage":  func() error { return Apply(t.Context(), append(edits, Edit{Path: "gone/below", New: fresh})) },
		"cannot rename": func() error { return Apply(t.Context(), append(edits, Edit{Path: "full", New: fresh})) },
	} {
		if err := run(); err == nil || !strings.Contains(err.Error(), "nothing was changed") || !maps.Equal(tree(t), before) {
			t.Errorf("%s: got %v and %v", name, err, tree(t))
		}
	}

	want := map[string]string{".": "", "full": "", "full/kept": "new", "a": "", "a/b": "", "a/b/made": "new"}
	if err := Apply(t.Context(), edits); err != nil || !maps.Equal(tree(t), want) {
		t.Errorf("got %v and %v", err, tree(t))
	}
}

func TestReadRefusesWhatIsPastTheLimit(t *testing.T) {
	for _, path := range []string{os.Args[0], "/dev/zero"} {
		if _, err := Read(path, 1<<20); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
