package e2e

import (
	"encoding/json"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestRandomFromSDKToFramework(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Generate(t, h.Spec{Name: "random", Version: "3.1.0"})).Program(`
resources:
  password: {type: random:Password, properties: {length: 16}}
  string: {type: random:String, properties: {length: 16, special: false, keepers: {a: b}}}
outputs:
  password: ${password.result}
  string: ${string.result}
`)
	s.Up()
	before := s.Outputs()
	s.Use(h.Example(t, "random"))
	s.Preview().Expect(nil)
	s.Refresh()
	s.Up().Expect(nil)
	h.Equal(t, "outputs", s.Outputs(), before)
	s.Destroy().Expect(h.Ops{"password": "delete", "string": "delete"})
}

// See provider.Release for what each release changes.
const firstReleaseProgram = `
resources:
  bucket: {type: depot:Bucket, properties: {name: b, versioning: true, tags: {}, rules: [{prefix: p}]}}
  file: {type: depot:File, properties: {name: f, content: text, owner: {email: e}, mirrors: [{site: s}]}}
  note: {type: depot:Note, properties: {name: n, text: a, author: me}}
  document: {type: depot:Document, properties: {name: d, content: [1, {a: b}], format: wide}}
`

func reshape(s *h.Stack) {
	s.Edit("versioning: true", "versioning: {enabled: true}").Edit(", author: me", "").Edit(", format: wide", "").
		Edit("owner: {email: e}, mirrors: [{site: s}]", "owners: [{email: e}], mirror: {site: s}")
}

func TestUpgradeAcrossReleases(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(1)).Program(firstReleaseProgram)
	s.Up()

	s.Use(depot.Release(2))
	reshape(s)
	warnings := s.Preview().Expect(nil).Warnings
	h.Equal(t, "warnings, for the bucket and the file", len(warnings), 2)
	for _, warning := range warnings {
		h.Contains(t, warning, "shape of an earlier release", "pulumi refresh")
	}
	var given any
	noError(t, json.Unmarshal([]byte(last(t, depot.Journal("upgrade bucket"))), &given))
	expectJSON(t, "state given to the upgrader", given,
		`{"id":"b","name":"b","region":null,"rule":[{"days":10,"match":[],"prefix":"p"}],"tags":{},"timeouts":null,"versioning":true}`)

	// An up that changes nothing saves the new inputs beside the old outputs. A refresh then saves the new version.
	s.Up().Expect(nil)
	s.Refresh().Expect(nil)
	h.Equal(t, "warnings after a refresh", s.Preview().Warnings, nil)
	s.Use(depot.Release(3))
	s.Settled()
	s.Destroy()
	h.Equal(t, "objects left", len(depot.Names("bucket"))+len(depot.Names("file"))+len(depot.Names("document")), 0)
}

// A refresh or a destroy can come first, with the old release's inputs still in state.
func TestOldStateLoadsInEveryCall(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	old, current := h.Open(t, depot.Release(1), nil), h.Open(t, depot.Release(2), nil)
	for token, inputs := range map[string][2]Props{
		bucket: {{"versioning": true}, {"versioning": Props{"enabled": true}}},
		file: {
			{"content": "text", "owner": Props{"email": h.Secret("hunter2")}, "mirrors": List{Props{"site": "s"}}},
			{"content": "text", "owners": List{Props{"email": h.Secret("hunter2")}}, "mirror": Props{"site": "s"}},
		},
		note: {{"text": "a", "author": "me"}, {"text": "a"}},
	} {
		object := old.Create(token, inputs[0])
		expectDiff(t, current.Diff(object, inputs[1]), nil)
		read := current.Read(object)
		h.Lacks(t, h.InTheClear(read.Outputs)+h.InTheClear(read.Inputs), "hunter2")
		expectDiff(t, current.Diff(read, inputs[1]), nil)
		current.Delete(object)
	}
}

func TestStateThatCannotBeUpgradedIsKept(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(1)).Program(`
resources:
  bucket: {type: depot:Bucket, properties: {name: b}}
`)
	s.Up()
	saved := s.Export().Resource("bucket")["outputs"]
	refused := func(want ...string) {
		t.Helper()
		for _, operation := range []string{"up", "refresh", "destroy"} {
			h.Fails(t, s.Try(operation).Err, want...)
		}
		expectJSON(t, "outputs", s.Export().Resource("bucket")["outputs"], h.JSON(saved))
		h.Equal(t, "buckets", depot.Names("bucket"), []string{"b"})
	}

	s.Use(depot.Release(3))
	refused("version 0", "upgrade")
	s.Use(depot.Release(2))
	depot.Drill("upgrade", "null")
	refused("depot_bucket", "upgrad")
}

// SDKv2 does not check this itself.
func TestStateFromANewerReleaseIsRefused(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	f := c.Create(file, Props{"name": "f", "content": "text"})
	old := h.Open(t, depot.Release(1), nil)
	_, err := old.TryDiff(f, f.Inputs, h.Options{})
	h.Fails(t, err, "newer", "version 1")
	_, err = old.TryRead(f)
	h.Fails(t, err, "newer")
	h.Fails(t, old.TryDelete(f, h.Options{}), "newer")
	h.Equal(t, "files", depot.Names("file"), []string{"f"})
}
