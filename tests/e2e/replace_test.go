package e2e

import (
	"path/filepath"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// Before it deletes the template, the engine asks whether app would be replaced if its template were unknown.
func replacedTemplate(t *testing.T, db database) {
	s := h.NewStack(t, db.plugin).Program(`
resources:
  tpl: {type: postgresql:Database, properties: {name: tpl, template: template0, lcCollate: C}}
  app: {type: postgresql:Database, properties: {name: app, template: "${tpl.name}"}}
`)
	s.Up()
	app := db.in("app")
	app.exec("create table orders as select 42 as total")

	s.Edit("lcCollate: C", "lcCollate: C.UTF-8")
	s.Preview().Expect(h.Ops{"tpl": "replace"})
	s.Up().Expect(h.Ops{"tpl": "replace"})
	db.expect("select datcollate from pg_database where datname = 'tpl'", "C.UTF-8")
	app.expect("select total from orders", "42")
	s.Settled()
}

// The schema's inputs do not change, but dropping its database drops it too.
func dependentTakenAlong(t *testing.T, db database) {
	s := h.NewStack(t, db.plugin).Program(`
resources:
  shop: {type: postgresql:Database, properties: {name: shop, template: template0, lcCollate: C}}
  stock: {type: postgresql:Schema, properties: {name: stock, database: "${shop.name}"}}
`)
	s.Up()
	s.Edit("lcCollate: C", "lcCollate: C.UTF-8").Up()
	db.expect("select datcollate from pg_database where datname = 'shop'", "C.UTF-8")
	db.in("shop").expect("select count(*) from pg_namespace where nspname = 'stock'", "1")
	h.Equal(t, "resources", s.Export().Names(), []string{"shop", "stock"})
	s.Settled()
}

func inputBecomesASecret(t *testing.T, db database) {
	db.exec("create role keeper")
	s := h.NewStack(t, db.plugin).Program(`
variables:
  owner: keeper
resources:
  named:
    type: postgresql:Database
    properties: {name: named, owner: "${owner}"}
    options: {replaceOnChanges: [owner]}
  starred:
    type: postgresql:Database
    properties: {name: starred, owner: "${owner}"}
    options: {replaceOnChanges: ["*"]}
`)
	s.Up()
	const oids = "select string_agg(oid::text, ' ' order by datname) from pg_database where datname in ('named', 'starred')"
	before := db.value(oids)

	s.Edit("owner: keeper", "owner: {fn::secret: keeper}").Up().Expect(h.Ops{"named": "update", "starred": "update"})
	db.expect(oids, before)
	h.Lacks(t, s.Export().Text, "keeper")
	s.Settled()
}

// The engine does not ask the plugin about these replacements. It creates the same file again, and then deletes the old one.
func TestForcedReplacementKeepsTheFile(t *testing.T) {
	t.Parallel()
	const urn = "urn:pulumi:test::test::local:index/file:File::file"
	for name, replace := range map[string]func(*h.Stack) *h.Result{
		"replacementTrigger": func(s *h.Stack) *h.Result { return s.Edit("Trigger: first", "Trigger: second").Up() },
		"--replace":          func(s *h.Stack) *h.Result { return s.Up("--replace", urn) },
		"taint": func(s *h.Stack) *h.Result {
			s.Run("state", "taint", "--yes", urn)
			return s.Up()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := h.NewStack(t, h.Example(t, "local")).Program(`
resources:
  file:
    type: local:File
    properties: {filename: kept.txt, content: text}
    options: {replacementTrigger: first}
`)
			s.Up()
			path := filepath.Join(s.Dir, "kept.txt")
			replace(s).Expect(h.Ops{"file": "replace"}).ExpectWarning("deleteBeforeReplace")
			h.Equal(t, "content", h.ReadFile(t, path), "text")
			s.Settled()
			s.Destroy().Expect(h.Ops{"file": "delete"})
			expectGone(t, path)
		})
	}
}

// A file's ID is the digest of its content, so the old file and the new one have the same ID.
func TestRenamedFileIsDeletedAfterItsSuccessorIsMade(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "local")).Program(`
resources:
  file:
    type: local:File
    properties: {filename: old.txt, content: text}
    options: {deleteBeforeReplace: false}
`)
	s.Up()
	up := s.Edit("old.txt", "new.txt").Up()
	h.Equal(t, "steps", up.Order(), []string{"create-replacement file", "delete-replaced file"})
	h.Equal(t, "warnings", up.Warnings, nil)
	h.Equal(t, "content", h.ReadFile(t, filepath.Join(s.Dir, "new.txt")), "text")
	expectGone(t, filepath.Join(s.Dir, "old.txt"))
}
