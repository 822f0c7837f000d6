package e2e

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestKeyWithADotIsQuoted(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Generate(t, h.Spec{Name: "null"})).Program(`
resources:
  trigger:
    type: "null:Resource"
    properties:
      triggers: {a.b: one, 'say "hi"': one, a: one}
`)
	s.Up()
	s.Edit("a.b: one", "a.b: two").Preview().ExpectDiff("trigger", h.Diff{`triggers["a.b"]`: "update-replace"})
	s.Edit(`'say "hi"': one, `, "").Up().
		ExpectDiff("trigger", h.Diff{`triggers["a.b"]`: "update-replace", `triggers["say \"hi\""]`: "delete-replace"})

	// State edited by hand still loads.
	state := s.Export()
	state.Resource("trigger")["outputs"].(Props)["triggers"] = nil
	state.Resource("trigger")["inputs"].(Props)["triggers"] = nil
	s.Restore(state)
	s.Refresh()
	s.Destroy().Expect(h.Ops{"trigger": "delete"})
}

// depot_bucket lists its region as requiring replacement in every plan.
func TestUnchangedRequiresReplacePathIsAnUpdate(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	inputs := Props{"name": "b", "region": "north", "tags": Props{"a": "1"}}
	b := c.Create(bucket, inputs)
	expectDiff(t, c.Diff(b, with(inputs, Props{"tags": Props{"a": "2"}})), h.Diff{"tags.a": "update"})
	expectDiff(t, c.Diff(b, with(inputs, Props{"tags": Props{"b": "1"}, "region": "south"})),
		h.Diff{"tags.a": "delete", "tags.b": "add", "region": "update-replace"})
	expectDiff(t, c.Diff(b, with(inputs, Props{"region": nil})), h.Diff{"region": "delete-replace"})
	expectDiff(t, c.Diff(b, with(inputs, Props{"region": h.Unknown})), h.Diff{"region": "update-replace"})
}

func TestCertificateRenewsWithUnchangedInputs(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "tls")).Program(`
resources:
  key: {type: tls:PrivateKey, properties: {algorithm: ED25519}}
  certificate:
    type: tls:SelfSignedCert
    properties:
      privateKeyPem: ${key.privateKeyPem}
      allowedUses: [server_auth]
      validityPeriodHours: 1
      earlyRenewalHours: 2
`)
	first := s.Up().Step("certificate").Outputs["certPem"]
	second := s.Up().Expect(h.Ops{"certificate": "replace"}).ExpectDiff("certificate", h.Diff{"readyForRenewal": "update-replace"})
	if second.Step("certificate").Outputs["certPem"] == first {
		t.Error("the certificate is the same")
	}
}

func TestSetOfBlocksIsMatchedByValue(t *testing.T) {
	t.Parallel()
	c := h.Open(t, h.Generate(t, h.Spec{Name: "archive"}), nil)
	path := filepath.Join(t.TempDir(), "out.zip")
	archive := func(names ...string) Props {
		var sources List
		for _, name := range names {
			sources = append(sources, Props{"filename": name, "content": "text of " + name})
		}
		return Props{"type": "zip", "outputPath": path, "sources": sources}
	}
	zip := c.Create("archive:index/file:File", archive("c", "a", "b"))
	expectSettled(t, c, zip, archive("c", "a", "b"))
	expectDiff(t, c.Diff(zip, archive("b", "c", "a")), nil)
	added := c.Diff(zip, archive("z", "c", "a", "b")).Diff
	if len(added) != 1 || !strings.HasPrefix(added["sources[0]"], "add") {
		t.Errorf("got %v, want one addition at sources[0]", added)
	}
}

func TestSetsInsideSets(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	match := func(label string, values ...any) Props { return Props{"label": label, "values": values} }
	rule := func(prefix string, matches ...any) Props {
		return Props{"prefix": prefix, "days": 1, "matches": matches}
	}
	rules := func(rules ...any) Props { return Props{"name": "b", "rules": rules} }

	inputs := rules(rule("z", match("y", "2", "1"), match("x", "3")), rule("a", match("w", h.Secret("hidden"), "open")))
	b := c.Create(bucket, inputs)
	h.Lacks(t, h.InTheClear(b.Outputs), "hidden")
	expectSettled(t, c, b, inputs)
	reordered := rules(rule("a", match("w", "open", h.Secret("hidden"))), rule("z", match("x", "3"), match("y", "1", "2")))
	expectDiff(t, c.Diff(b, reordered), nil)

	// Whatever shape the change takes, it lies in the element that changed.
	changed := c.Diff(b, rules(rule("z", match("y", "2", "1"), match("x", "3", "4")), rule("a", match("w", h.Secret("hidden"), "open"))))
	h.Equal(t, "step", changed.Op, "update")
	for path := range changed.Diff {
		h.Contains(t, path, "rules[0]")
	}

	// The provider's order is not the program's, and drift in one element must not move the secret of another.
	depot.Tamper("bucket", "b", `["3"]`, `["0"]`)
	read := c.Read(b)
	h.Lacks(t, h.InTheClear(read.Inputs)+h.InTheClear(read.Outputs), "hidden")
	h.Contains(t, h.JSON(read.Inputs), `["0"]`, h.JSON(h.At(inputs, "rules", 1)))
}

func TestComputedFieldsStayWithTheirSetElements(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	long, short, given := Props{"prefix": "long"}, Props{"prefix": "s"}, Props{"prefix": "given", "days": 7}
	days := func(b h.Object) map[any]any {
		byPrefix := map[any]any{}
		for _, rule := range b.Outputs["rules"].(List) {
			byPrefix[h.At(rule, "prefix")] = h.At(rule, "days")
		}
		return byPrefix
	}
	want := map[any]any{"long": 40.0, "s": 10.0, "given": 7.0}
	inputs := Props{"name": "b", "rules": List{given, long, short}}
	b := c.Create(bucket, inputs)
	h.Equal(t, "days", days(b), want)
	expectSettled(t, c, b, inputs)

	reversed := Props{"name": "b", "rules": List{short, long, given}}
	expectDiff(t, c.Diff(b, reversed), nil)
	tagged := with(reversed, Props{"tags": Props{"a": "1"}})
	expectDiff(t, c.Diff(b, tagged), h.Diff{"tags": "add"})
	h.Equal(t, "days after an update", days(c.Update(b, tagged)), want)
	expectDiff(t, c.Diff(b, Props{"name": "b", "rules": List{short, Props{"prefix": "new"}, long, given}}), h.Diff{"rules[1]": "add"})
}

func TestSetDiffsUseTheProgramsIndexes(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	rules := func(prefixes ...any) Props {
		var list List
		for _, prefix := range prefixes {
			list = append(list, Props{"prefix": prefix})
		}
		return Props{"name": "b", "rules": list}
	}
	b := c.Create(bucket, rules("z", "a", "m"))
	for _, test := range []struct {
		inputs Props
		want   h.Diff
	}{
		{rules("z", "m"), h.Diff{"rules[1]": "delete"}},
		{rules("m", "z"), h.Diff{"rules[1]": "delete"}},
		{rules("z", "a", "m", "z"), nil},
		{rules("b", "z", "c", "a", "m"), h.Diff{"rules[0]": "add", "rules[2]": "add"}},
		{rules("a", "m", "new"), h.Diff{"rules[0]": "delete", "rules[2]": "add"}},
		{rules("z", "a", "m", h.Unknown, h.Unknown), h.Diff{"rules[3]": "add", "rules[4]": "add"}},
		{rules(h.Unknown, "z", "a", "m"), h.Diff{"rules[0]": "add"}},
		{rules(), h.Diff{"rules": "delete"}},
	} {
		h.Equal(t, "diff to "+h.JSON(test.inputs), c.Diff(b, test.inputs).Diff, test.want)
	}
}

func TestDefaultsStayOutOfInputs(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	inputs := Props{"name": "f", "content": "text"}
	f := c.Create(file, inputs)
	expectJSON(t, "inputs", f.Inputs, h.JSON(inputs))
	h.Equal(t, "mode", f.Outputs["mode"], any("0644"))
	expectSettled(t, c, f, inputs)
	expectDiff(t, c.Diff(f, with(inputs, Props{"mode": "0644"})), nil)

	// Terraform puts a default back that has drifted.
	depot.Tamper("file", "f", "0644", "0777")
	expectDiff(t, c.Diff(c.Read(f), inputs), h.Diff{"mode": "update"})
}

// Terraform's strings are in Unicode's composed form (NFC), and the program's key is not.
func TestChangeUnderADecomposedKeyIsAnUpdate(t *testing.T) {
	t.Parallel()
	const key = "cafe\u0301"
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(`
variables:
  value: before
resources:
  file: {type: depot:File, properties: {name: f, content: a, labels: {KEY: "${value}"}}}
  bucket: {type: depot:Bucket, properties: {name: b, tags: {KEY: "${value}"}}}
`, "KEY", key)
	s.Up()
	preview := s.Edit("before", "after").Preview()
	up := s.Up().Expect(h.Ops{"file": "update", "bucket": "update"})
	for _, name := range []string{"file", "bucket"} {
		h.Equal(t, "changes of the "+name, slices.Collect(maps.Values(up.Step(name).Diff)), []string{"update"})
	}
	h.Equal(t, "changes shown in\n"+preview.Output, strings.Count(preview.Output, key+` : "before" => "after"`), 2)
	h.Contains(t, h.ReadFile(t, depot.Path("file", "f")), `:"after"`)
	h.Contains(t, h.ReadFile(t, depot.Path("bucket", "b")), `:"after"`)
	s.Settled()
}
