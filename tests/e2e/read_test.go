package e2e

import (
	"os"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestRefreshReportsDrift(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(`
resources:
  bucket:
    type: depot:Bucket
    properties: {name: b, region: north, tags: {kept: one, drifts: before}, rules: [{prefix: z}, {prefix: a}]}
  file:
    type: depot:File
    properties: {name: f, content: text, paths: [one, before], mirror: {site: before}}
  gone: {type: depot:Note, properties: {name: gone, text: a}}
  steady: {type: depot:Note, properties: {name: steady, text: a}}
`)
	s.Up()
	depot.Tamper("bucket", "b", "before", "after")
	depot.Tamper("file", "f", "before", "after")
	depot.Tamper("file", "f", "before", "after")
	noError(t, os.Remove(depot.Path("document", "gone")))
	s.Refresh().Expect(h.Ops{"bucket": "update", "file": "update", "gone": "delete"}).
		ExpectDiff("bucket", h.Diff{"tags.drifts": "update"}).
		ExpectDiff("file", h.Diff{"paths[1]": "update", "mirror.site": "update"})

	state := s.Export()
	h.Equal(t, "resources", state.Names(), []string{"bucket", "file", "steady"})
	expectJSON(t, "the bucket's inputs", state.Resource("bucket")["inputs"],
		`{"name":"b","region":"north","rules":[{"prefix":"z"},{"prefix":"a"}],"tags":{"drifts":"after","kept":"one"}}`)
	expectJSON(t, "the file's inputs", state.Resource("file")["inputs"],
		`{"content":"text","mirror":{"site":"after"},"name":"f","paths":["one","after"]}`)

	s.Up().Expect(h.Ops{"bucket": "update", "file": "update", "gone": "create"})
	h.Lacks(t, h.ReadFile(t, depot.Path("bucket", "b"))+h.ReadFile(t, depot.Path("file", "f")), "after")
}

// A refresh asks for the diff from what it read to the saved inputs.
func TestDriftInsideASet(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	inputs := Props{"name": "b", "rules": List{Props{"prefix": "z"}, Props{"prefix": "m", "days": 2}, Props{"prefix": "a", "days": 3}}}
	b := c.Create(bucket, inputs)

	// The program has no opinion on the first rule's days.
	depot.Tamper("bucket", "b", `"days":10`, `"days":11`)
	expectSettled(t, c, b, inputs)

	depot.Tamper("bucket", "b", `"days":2`, `"days":9`)
	read := c.Read(b)
	expectJSON(t, "rules", read.Inputs["rules"], `[{"prefix":"z"},{"days":9,"prefix":"m"},{"days":3,"prefix":"a"}]`)
	expectDiff(t, c.Diff(read, inputs), h.Diff{"rules[1].days": "update"})
}

func TestFailedReadKeepsState(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	n := c.Create(note, Props{"text": "a"})
	depot.Drill("read", "fail")
	_, err := c.TryRead(n)
	h.Fails(t, err, "the disk filled up")
}

func TestImportAndGet(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	c.Create(bucket, Props{"name": "b", "region": "north", "tags": Props{"a.b": "c"}, "rules": List{Props{"prefix": "p", "days": 3}}})
	c.Create(lease, Props{"name": "l", "holder": "me"})
	c.Create(note, Props{"name": "n", "text": "hello"})
	c.Create(document, Props{"name": "d", "content": Props{"snake_case": List{1, "a"}}})

	s := h.NewStack(t, depot.Release(3))
	h.Fails(t, s.Try("import", s.ImportArgs(note, "missing", "missing")...).Err, "missing", "does not exist")
	code, imported := s.Import(bucket, "bucket", "b")
	h.Equal(t, "warnings", imported.Warnings, nil)
	s.Program(code).Settled()

	s.Program(strings.TrimSpace(code) + `
  lease: {type: depot:Lease, properties: {name: l, holder: me}, options: {import: l}}
  document: {type: depot:Document, properties: {name: d, content: {snake_case: [1, a]}}, options: {import: d}}
  byID: {type: depot:Note, get: {id: n}}
  withState: {type: depot:Note, get: {id: n, state: {name: n}}}
outputs:
  texts: ["${byID.text}", "${withState.text}"]
`)
	s.Up().Expect(h.Ops{"lease": "import", "document": "import"})
	expectJSON(t, "outputs", s.Outputs(), `{"texts":["hello","hello"]}`)
	s.Settled()

	// Giving up the lease takes the receipt that its import put in private state.
	s.Destroy()
	h.Equal(t, "leases", depot.Names("lease"), nil)
	h.Equal(t, "documents and notes", depot.Names("document"), []string{"n"})
}

func TestImportKeepsTheNameOfAnAutoNamedResource(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	c.Create(note, Props{"name": "n", "text": "a"})
	expectDiff(t, c.Diff(c.Read(h.Object{Token: note, ID: "n"}), Props{"text": "a"}), nil)
}

func TestRefreshThatFindsAnotherShape(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	inputs := Props{"name": "f", "content": "a", "labels": Props{"a": "1"}, "owners": List{Props{"email": "e"}}, "mirror": Props{"site": "s"}}
	f := c.Create(file, inputs)
	h.WriteFile(t, depot.Path("file", "f"),
		`{"content":"a","mode":"0644","paths":["added"],"owner":[{"email":"first"},{"email":"e","comment":"c"}]}`)
	f = c.Read(f)
	_, err := c.TryCheck(f, f.Inputs, h.Options{})
	noError(t, err)
	expectDiff(t, c.Diff(f, inputs), h.Diff{
		"labels.a": "add", "mirror": "add", "owners[0].email": "update", "owners[1]": "delete", "paths[0]": "delete",
	})
	expectSettled(t, c, c.Update(f, inputs), inputs)
}

func TestPrivateBytesReachEveryCall(t *testing.T) {
	t.Parallel()
	bothWays(t, func(t *testing.T, plugin h.Plugin, depot *h.Depot) {
		// Each call goes to a new plugin, so nothing can be carried in memory.
		fresh := func() *h.Client { return h.Open(t, plugin, nil) }

		f := fresh().Create(file, Props{"name": "f", "content": "first"})
		h.Contains(t, h.ReadFile(t, depot.Path("file", "f")), `"content":"first"`)
		expectSettled(t, fresh(), f, f.Inputs)
		fresh().Update(f, Props{"name": "f", "content": "second"})
		h.Contains(t, h.ReadFile(t, depot.Path("file", "f")), `"content":"second"`)

		stale := fresh().Create(lease, Props{"name": "l", "holder": "first"})
		l := fresh().Update(fresh().Read(stale), Props{"name": "l", "holder": "second"})
		h.Contains(t, last(t, depot.Journal("identity")), `<"l">`)
		expectSettled(t, fresh(), l, l.Inputs)
		h.Fails(t, fresh().TryDelete(stale, h.Options{}), "latest receipt")
		fresh().Delete(l)
		h.Equal(t, "leases", depot.Names("lease"), nil)
	})
}
