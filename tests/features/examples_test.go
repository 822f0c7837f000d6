package features

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// renamed returns a plugin whose executable has the name that the engine looks for.
func renamed(t *testing.T, name, path string) h.Plugin {
	link := filepath.Join(t.TempDir(), "pulumi-resource-"+name)
	h.Must(t, os.Symlink(path, link))
	return h.Plugin{Name: name, Path: link}
}

func TestLinkedExample(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, renamed(t, "time", h.Build(t, "examples/linked"))).Program(`
resources:
  later: {type: time:Offset, properties: {baseRfc3339: "2020-01-01T00:00:00Z", offsetDays: 7}}
outputs:
  day: ${later.day}
`)
	s.Up()
	h.Equal(t, "outputs", s.Outputs(), h.Props{"day": 8.0})
	s.Settled()
}

func TestFallbackExample(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, renamed(t, "random", h.Build(t, "examples/fallback")).Serving(h.Provider(t, "random", ""))).Program(`
resources:
  coin: {type: random:Coin}
  pet: {type: random:Pet, properties: {prefix: "${coin.side}"}}
outputs:
  side: ${coin.side}
  pet: ${pet.id}
`)
	s.Preview().Expect(h.Ops{"coin": "create", "pet": "create"})
	s.Up()
	outputs := s.Outputs()
	h.Contains(t, "heads tails", outputs["side"].(string))
	h.Contains(t, outputs["pet"].(string), outputs["side"].(string)+"-")
	s.Settled()
	s.Destroy()
}

func TestRolesExample(t *testing.T) {
	t.Parallel()
	pg, dir := h.StartPostgres(t), t.TempDir()
	program, binary := h.Build(t, "examples/roles"), h.Provider(t, "postgresql", "")
	run := func(roles ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, append([]string{"-provider", binary}, roles...)...)
		cmd.Dir = dir
		cmd.Env = slices.Concat(h.Env(t), pg.Env())
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return string(output)
	}
	expectRoles := func(want string) {
		t.Helper()
		const query = `SELECT coalesce(string_agg(rolname || '=' || rolconnlimit, ' ' ORDER BY rolname), '')
			FROM pg_roles WHERE rolname !~ '^(pg_|postgres)'`
		var got string
		h.Must(t, pg.QueryRow(query).Scan(&got))
		h.Equal(t, "roles", got, want)
	}

	h.Equal(t, "the first run", run("reader=5", "writer=10"), "reader create []\nwriter create []\n")
	expectRoles("reader=5 writer=10")
	h.Equal(t, "the same again", run("reader=5", "writer=10"), "reader no-op []\nwriter no-op []\n")

	_, err := pg.Exec("CREATE ROLE guest CONNECTION LIMIT 1; ALTER ROLE reader CREATEDB")
	h.Must(t, err)
	h.Contains(t, run("guest=2", "reader=6"), "guest update [", "reader update [connection_limit create_database]", "writer destroy")
	expectRoles("guest=2 reader=6")
	run()
	expectRoles("")
	h.Equal(t, "the state", h.ReadFile(t, filepath.Join(dir, "roles.json")), "{}")
}
