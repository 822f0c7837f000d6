package e2e

import (
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestIgnoreChangesPaths(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	inputs := func(name, v string) Props {
		return Props{
			"name": name, "content": "text", "labels": Props{"a.b": v, "c": v},
			"owners": List{Props{"email": v, "comment": v}, Props{"email": v}}, "mirror": Props{"site": v},
		}
	}
	const (
		dotted, plain, site      = `labels["a.b"]`, "labels.c", "mirror.site"
		email0, comment0, email1 = "owners[0].email", "owners[0].comment", "owners[1].email"
	)
	all := []string{dotted, plain, email0, comment0, email1, site}
	for name, test := range map[string]struct{ ignored, left []string }{
		"nothing":    {nil, all},
		"quoted":     {[]string{dotted, `["owners"][0]["email"]`}, []string{plain, comment0, email1, site}},
		"wildcards":  {[]string{"labels.*", "owners[*].email"}, []string{comment0, site}},
		"below":      {[]string{"labels", "owners[0]"}, []string{email1, site}},
		"flattened":  {[]string{site}, []string{dotted, plain, email0, comment0, email1}},
		"misfits":    {[]string{"labels[0].x", "owners.email", "content.x", "owners[7]", "nothing"}, all},
		"everything": {[]string{"*"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f, want := c.Create(file, inputs(name, "old")), h.Diff{}
			for _, path := range test.left {
				want[path] = "update"
			}
			expectDiff(t, c.Diff(f, inputs(name, "new"), test.ignored...), want)

			// Update changes just what Diff showed.
			f = c.Update(f, inputs(name, "new"), test.ignored...)
			h.Equal(t, "values written", strings.Count(h.ReadFile(t, depot.Path("file", name)), `"new"`), len(test.left))
			expectDiff(t, c.Diff(c.Read(f), inputs(name, "new"), test.ignored...), nil)
		})
	}
}

func TestIgnoredChangeDoesNotReplace(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	b := c.Create(bucket, Props{"name": "b", "region": "north"})
	plan := c.Diff(b, Props{"name": "b", "region": "south", "tags": Props{"a": "1"}}, "region")
	h.Equal(t, "plan", plan, h.Plan{Op: "update", Diff: h.Diff{"tags": "add"}, Diffs: []string{"tags"}, DeleteFirst: plan.DeleteFirst})
}

func TestIgnoreChangesInsideSets(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	inputs := Props{"name": "b", "rules": List{Props{"prefix": "z", "days": 1}, Props{"prefix": "a", "days": 2}}}
	b := c.Create(bucket, inputs)
	depot.Tamper("bucket", "b", `"days":1`, `"days":8`)
	depot.Tamper("bucket", "b", `"days":2`, `"days":9`)
	b = c.Read(b)
	expectDiff(t, c.Diff(b, inputs), h.Diff{"rules[0].days": "update", "rules[1].days": "update"})
	expectDiff(t, c.Diff(b, inputs, "rules[0].days"), h.Diff{"rules[1].days": "update"})
	expectDiff(t, c.Diff(b, inputs, "rules[*].days"), nil)
	c.Update(b, with(inputs, Props{"tags": Props{"a": "1"}}), "rules[*].days")
	h.Contains(t, h.ReadFile(t, depot.Path("bucket", "b")), `"prefix":"z","days":8`, `"prefix":"a","days":9`)
}

// State holds the content's digest, which must not be written as the content.
func TestIgnoreChangesWithAStateFunction(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	f := c.Create(file, Props{"name": "f", "content": "first"})
	changed := Props{"name": "f", "content": "second", "mode": "0600"}
	expectDiff(t, c.Diff(f, changed, "content"), h.Diff{"mode": "update"})
	c.Update(f, changed, "content")
	h.Contains(t, h.ReadFile(t, depot.Path("file", "f")), `"content":"first"`, `"mode":"0600"`)
}

func TestIgnoreChangesKeepsWhatOthersAdded(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(`
resources:
  bucket:
    type: depot:Bucket
    properties: {name: b, tags: {mine: one}}
    options: {ignoreChanges: ['tags["added.by"]']}
`)
	s.Up()
	depot.Tamper("bucket", "b", `"tags":{`, `"tags":{"added.by":"controller",`)
	s.Refresh()
	s.Preview().Expect(nil)
	s.Edit("mine: one", "mine: two").Up().ExpectDiff("bucket", h.Diff{"tags.mine": "update"})
	h.Contains(t, h.ReadFile(t, depot.Path("bucket", "b")), `"tags":{"added.by":"controller","mine":"two"}`)
}
