package e2e

import (
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const role = "postgresql:index/role:Role"

// database is the one server that these tests share. Each has roles and tables of its own.
type database struct {
	*h.Postgres
	t      *testing.T
	plugin h.Plugin
}

func (db database) exec(statements string) {
	db.t.Helper()
	_, err := db.Exec(statements)
	noError(db.t, err)
}

func (db database) value(query string) string {
	db.t.Helper()
	var got string
	noError(db.t, db.QueryRow(query).Scan(&got))
	return got
}

func (db database) expect(query, want string) {
	db.t.Helper()
	h.Equal(db.t, query, db.value(query), want)
}

// in returns the server with its queries going to another database.
func (db database) in(name string) database {
	db.t.Helper()
	server := *db.Postgres
	server.DB = db.Connect(db.t, name)
	db.Postgres = &server
	return db
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	server := h.StartPostgres(t)
	for name, test := range map[string]func(*testing.T, database){
		"program":             postgresProgram,
		"bare role":           bareRole,
		"grants":              grants,
		"import":              importRole,
		"ignored drift":       ignoredDrift,
		"ignored list growth": ignoredListGrowth,

		"replaced template":       replacedTemplate,
		"dependent taken along":   dependentTakenAlong,
		"input becomes a secret":  inputBecomesASecret,
		"failed update":           failedUpdate,
		"create past its timeout": createPastItsTimeout,
		"secret in an ID":         secretInAnID,
		"edited ID":               editedID,
		"renamed in place":        renamedInPlace,
		"released state":          releasedRoles,
	} {
		// One at a time, since PostgreSQL refuses some concurrent changes to its catalogue.
		t.Run(name, func(t *testing.T) { test(t, database{server, t, h.Example(t, "postgresql").With(server.Env()...)}) })
	}
}

func postgresProgram(t *testing.T, db database) {
	db.exec("create role admin superuser login password 'first-password'")
	s := h.NewStack(t, db.plugin.With("PGUSER=admin", "PGPASSWORD=first-password")).Program(program(t, "examples/postgresql"))
	s.Up().Expect(h.Ops{"app": "create"})
	var oid string
	noError(t, db.QueryRow("select oid from pg_roles where rolname = 'app' and rolconnlimit = 5").Scan(&oid))

	s.Up("--config", "connections=6").Expect(h.Ops{"app": "update"}).ExpectDiff("app", h.Diff{"connectionLimit": "update"})
	db.expect("select rolconnlimit from pg_roles where oid = "+oid, "6")
	s.Settled()
	h.Lacks(t, s.Export("--show-secrets").Text, "first-password")

	db.exec("alter role admin password 'second-password'")
	s.Use(db.plugin.With("PGUSER=admin", "PGPASSWORD=second-password"))
	s.Destroy().Expect(h.Ops{"app": "delete"})
	db.expect("select count(*) from pg_roles where rolname = 'app'", "0")
}

// SDKv2 turns the role's null collections into empty ones when it reads them.
func bareRole(t *testing.T, db database) {
	s := h.NewStack(t, db.plugin).Program("resources:\n  bare: {type: postgresql:Role, properties: {name: bare}}")
	s.Up()
	s.Refresh("--expect-no-changes").Expect(nil)
	expectJSON(t, "inputs", s.Export().Resource("bare")["inputs"], `{"name":"bare"}`)
	s.Preview("--expect-no-changes")
}

func grants(t *testing.T, db database) {
	db.exec("create role reader; create role peeker; create table a (); create table b (); create table c (x int, y int)")
	s := h.NewStack(t, db.plugin).Program(`
resources:
  tables:
    type: postgresql:Grant
    properties: {database: postgres, schema: public, role: reader, objectType: table, objects: [a], privileges: [SELECT]}
  columns:
    type: postgresql:Grant
    properties:
      {database: postgres, schema: public, role: peeker, objectType: column, objects: [c], columns: ["y", x], privileges: [SELECT]}
`)
	s.Up("--parallel=1")
	s.Settled()
	s.Edit("objects: [a]", "objects: [a, b]").Up().Expect(h.Ops{"tables": "replace"}).ExpectDiff("tables", h.Diff{"objects[1]": "add-replace"})
	db.expect("select has_table_privilege('reader', 'a', 'select') and has_table_privilege('reader', 'b', 'select')", "true")
	db.expect("select has_column_privilege('peeker', 'c', 'y', 'select')", "true")
}

func importRole(t *testing.T, db database) {
	db.exec("create role existing login connection limit 3")
	s := h.NewStack(t, db.plugin)
	code, result := s.Import(role, "existing", "existing")
	h.Equal(t, "warnings", result.Warnings, nil)
	expectJSON(t, "inputs", s.Export().Resource("existing")["inputs"], `{"connectionLimit":3,"login":true,"name":"existing"}`)
	s.Program(code).Settled()
}

func ignoredDrift(t *testing.T, db database) {
	s := h.NewStack(t, db.plugin).Program(`
resources:
  limited:
    type: postgresql:Role
    properties: {name: limited, connectionLimit: 5, login: false}
    options: {ignoreChanges: [connectionLimit]}
`)
	s.Up()
	db.exec("alter role limited connection limit 9")
	s.Refresh()
	s.Edit("login: false", "login: true").Up().ExpectDiff("limited", h.Diff{"login": "update"})
	db.expect("select (rolconnlimit, rolcanlogin) from pg_roles where rolname = 'limited'", "(9,t)")
}

// Terraform ignores a path only if both sides have it, so the list grows.
func ignoredListGrowth(t *testing.T, db database) {
	c := h.Open(t, db.plugin, nil)
	seeker := c.Create(role, Props{"name": "seeker", "searchPaths": List{"a"}})
	grown := Props{"name": "seeker", "searchPaths": List{"a", "z"}}
	expectDiff(t, c.Diff(seeker, grown, "searchPaths[1]"), h.Diff{"searchPaths[1]": "add"})
	c.Update(seeker, grown, "searchPaths[1]")
	db.expect("select rolconfig[1] from pg_roles where rolname = 'seeker'", "search_path=a, z")
}
