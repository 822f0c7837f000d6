package e2e

import (
	"path/filepath"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// releasedStack returns a stack with a program of testdata/released, and the state that the first release saved of it.
// That release wrote "missing ID" in place of an ID that held a secret. Never make these files again.
func releasedStack(t *testing.T, name string, plugins ...h.Plugin) *h.Stack {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", "released", name))
	noError(t, err)
	s := h.NewStack(t, plugins...).Program(h.ReadFile(t, path+".yaml"))
	s.Run("stack", "import", "--file", path+".json")
	return s
}

// A refresh had overwritten the string's ID, and the next run had written that to the file. The note's create had failed.
func TestReleasedStateHealsOnARefresh(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := releasedStack(t, "files", h.Example(t, "random"), h.Example(t, "local"), depot.Release(3))
	path := filepath.Join(s.Dir, "id.txt")
	h.WriteFile(t, path, "missing ID")
	h.WriteFile(t, depot.Path("document", "half-made"), `{"text":"a"}`)
	s.Preview().Expect(h.Ops{"halfMade": "replace"})

	const result, bytes = "zozOxvLUsupk", "424cfddf594730c9"
	s.Refresh()
	h.Equal(t, "the string's ID", savedID(s, "string"), result)
	h.Equal(t, "the ID of a resource that has no id", savedID(s, "bytes"), "missing ID")

	s.Up().Expect(h.Ops{"file": "replace", "halfMade": "replace"})
	h.Equal(t, "content", h.ReadFile(t, path), result)
	h.Equal(t, "notes", depot.Names("document"), []string{"half-made"})
	h.Equal(t, "outputs", s.Outputs(), Props{"result": result, "bytes": bytes})
	s.Settled()
}

// One role has a secret name. The other's update had failed, and its outputs hold a limit and a grant that it never got.
func releasedRoles(t *testing.T, db database) {
	db.exec("create role released_hidden; create role released_failed connection limit 5; create role released_later")
	s := releasedStack(t, "roles", db.plugin)
	s.Refresh()
	h.Equal(t, "ID", savedID(s, "hidden"), "released_hidden")

	expectApplied := func(up *h.Result) {
		t.Helper()
		up.Expect(h.Ops{"failed": "update"})
		db.expect("select rolconnlimit from pg_roles where rolname = 'released_failed'", "7")
		db.expect("select pg_has_role('released_failed', 'released_later', 'member')", "true")
	}
	expectApplied(s.Up())
	s.Settled()

	// The failed update is also made good with no refresh.
	db.exec("alter role released_failed connection limit 5; revoke released_later from released_failed")
	expectApplied(releasedStack(t, "roles", db.plugin).Up())
}
