package e2e

import (
	"path/filepath"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func savedID(s *h.Stack, name string) string {
	id, _ := s.Export().Resource(name)["id"].(string)
	return id
}

// The string's ID is its result, which the engine sends back as a secret.
func TestAdditionalSecretOutputsLeaveTheID(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "random"), h.Example(t, "local")).Program(`
resources:
  string:
    type: random:String
    properties: {length: 12, special: false}
    options: {additionalSecretOutputs: [result]}
  file: {type: local:File, properties: {filename: id.txt, content: "${string.id}"}}
outputs:
  result: ${string.result}
`)
	s.Up()
	result := s.Outputs()["result"].(string)
	s.Refresh().Expect(nil)
	s.Up().Expect(nil)
	h.Equal(t, "ID", savedID(s, "string"), result)
	h.Equal(t, "content", h.ReadFile(t, filepath.Join(s.Dir, "id.txt")), result)
}

func secretInAnID(t *testing.T, db database) {
	s := h.NewStack(t, db.plugin).Program(`
resources:
  owner: {type: postgresql:Role, properties: {name: {fn::secret: quiet_owner}}}
  owned: {type: postgresql:Database, properties: {name: owned, owner: "${owner.id}"}}
`)
	up := s.Up().ExpectWarning("in the clear")
	h.Equal(t, "warnings", len(up.Warnings), 1)
	db.expect("select datdba::regrole from pg_database where datname = 'owned'", "quiet_owner")
	h.Equal(t, "warnings of a refresh", s.Refresh().Expect(nil).Warnings, nil)
	s.Up().Expect(nil)
	h.Equal(t, "ID", savedID(s, "owner"), "quiet_owner")
}

func editedID(t *testing.T, db database) {
	s := h.NewStack(t, db.plugin).Program("resources:\n  role: {type: postgresql:Role, properties: {name: maiden, connectionLimit: 3}}")
	editID := func(id string) {
		t.Helper()
		state := s.Export()
		state.Resource("role")["id"] = id
		s.Restore(state)
	}
	s.Up()

	// While the object is there under its old name, the edit is not followed.
	editID("stranger")
	s.Refresh().ExpectWarning("stranger")
	h.Equal(t, "name", h.At(s.Export().Resource("role"), "outputs", "name"), any("maiden"))

	db.exec("alter role maiden rename to married")
	editID("married")
	s.Refresh().ExpectWarning("married")
	h.Equal(t, "ID", savedID(s, "role"), "married")
	s.Edit("maiden", "married").Settled()
	s.Destroy().Expect(h.Ops{"role": "delete"})
	db.expect("select count(*) from pg_roles where rolname = 'married'", "0")
}

// The provider changes the role's id in an update, whose reply cannot carry a new ID.
func renamedInPlace(t *testing.T, db database) {
	s := h.NewStack(t, db.plugin).Program("resources:\n  role: {type: postgresql:Role, properties: {name: first_name}}")
	s.Up()
	oid := db.value("select oid from pg_roles where rolname = 'first_name'")

	s.Edit("first_name", "second_name").Up().Expect(h.Ops{"role": "update"})
	h.Equal(t, "warnings of the refresh", s.Refresh().Warnings, nil)
	h.Equal(t, "ID after a refresh", savedID(s, "role"), "second_name")

	s.Edit("second_name", "third_name").Up().Expect(h.Ops{"role": "update"})
	h.Equal(t, "warnings of the next up", s.Up().Expect(nil).Warnings, nil)
	h.Equal(t, "ID after the next up", savedID(s, "role"), "third_name")
	db.expect("select rolname from pg_roles where oid = "+oid, "third_name")
}
