package e2e

import (
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestUnknownsReachTheProviderAtTheirDepth(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	existing := c.Create(bucket, Props{"name": "b"})
	inMatch := func(values any) Props {
		return Props{"rules": List{Props{"prefix": "a", "matches": List{Props{"label": "l", "values": values}}}}}
	}
	for want, inputs := range map[string]Props{
		"[tags]":                    {"tags": h.Unknown},
		"[tags.*]":                  {"tags": Props{"a": "known", "b": h.Unknown}},
		"[rule]":                    {"rules": h.Unknown},
		"[rule.*.prefix]":           {"rules": List{Props{"prefix": h.Unknown}}},
		"[rule.*.match.*.values]":   inMatch(h.Unknown),
		"[rule.*.match.*.values.*]": inMatch(List{"known", h.Unknown}),
		"[versioning]":              {"versioning": h.Unknown},
		"[versioning.enabled]":      {"versioning": Props{"enabled": h.Unknown}},
		"[region]":                  {"region": h.Secret(h.Unknown)},
	} {
		inputs["name"] = "b"
		preview, err := c.TryCreate(bucket, inputs, h.Options{Preview: true})
		if err != nil {
			t.Errorf("%s: %v", want, err)
			continue
		}
		h.Equal(t, "unknown in a create", last(t, depot.Journal("plan bucket unknown=")), want)
		h.Contains(t, h.JSON(preview.Outputs), h.Unknown)
		if c.Diff(existing, inputs).Op == "same" {
			t.Errorf("%s: no diff", want)
		}
		h.Equal(t, "unknown in a diff", last(t, depot.Journal("plan bucket unknown=")), want)
	}
	h.Equal(t, "applies", len(depot.Journal("create bucket")), 1)
}

// Terraform has no way to write a block that is unknown as a whole, and the Framework refuses one that has required
// attributes. The nearest thing is a block whose attributes are all unknown.
func TestOneUnknownBlock(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	for token, inputs := range map[string]Props{
		bucket: {"rules": List{Props{"prefix": "a"}, h.Unknown}},
		file:   {"content": "a", "owners": List{Props{"email": "a"}, h.Unknown}, "mirror": h.Unknown},
	} {
		preview, err := c.TryCreate(token, inputs, h.Options{Preview: true})
		noError(t, err)
		h.Contains(t, h.JSON(List{h.At(preview.Outputs, "rules", 1), h.At(preview.Outputs, "owners", 1)}), h.Unknown)
	}
	h.Contains(t, last(t, depot.Journal("plan bucket unknown=")), "rule.*")
}

// These pass through the engine's own encodings of state too.
func TestAwkwardValuesSettle(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.NewDepot(t).Release(3)).Program(`
variables:
  strings: {"": a, empty: "", __internal: a, "*": a, 'back\slash': a, "e\u0301": "e\u0301", "[0]": "\u0000\n", snake_case: "007"}
resources:
  bucket:
    type: depot:Bucket
    properties: {region: "", tags: "${strings}", rules: [{prefix: p, days: 0}, {prefix: p, days: 0}], versioning: {enabled: false}}
  file:
    type: depot:File
    properties: {content: "", labels: {a.b: "", "%": a}, paths: [], owners: [{email: ""}], timeouts: {}}
  document:
    type: depot:Document
    properties:
      content:
        strings: ${strings}
        numbers: [0.1, -0.0, 1e21, 1e-7, 123456789012345678]
        nothing: null
        hollow: [null, {}, [], {a: null}, [[]]]
`)
	s.Up()
	s.Settled()
	s.Edit(`'back\slash': a`, `'back\slash': b`).Edit(`"": a`, `"": b`).Edit(`"*": a`, `"*": b`).Up().
		ExpectDiff("bucket", h.Diff{`tags["back\slash"]`: "update", `tags[""]`: "update", `tags["*"]`: "update"})
	s.Settled()
}

func TestPreviewShowsWhatThePlanKnows(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	inputs := Props{"name": "f", "content": h.Unknown, "mirror": Props{"site": h.Unknown}}
	preview, err := c.TryCreate(file, inputs, h.Options{Preview: true})
	noError(t, err)
	expectJSON(t, "name, mode and site", List{preview.Outputs["name"], preview.Outputs["mode"], h.At(preview.Outputs, "mirror", "site")},
		h.JSON(List{"f", "0644", h.Unknown}))
	h.Equal(t, "files", depot.Names("file"), nil)

	n := c.Create(note, Props{"name": "n", "text": "before"})
	preview, err = c.TryUpdate(n, Props{"name": "n", "text": "after"}, h.Options{Preview: true})
	noError(t, err)
	h.Equal(t, "text", preview.Outputs["text"], any("after"))
	h.Contains(t, h.ReadFile(t, depot.Path("document", "n")), "before")
}

func TestAbsentAndEmptyStayDistinct(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	absent := Props{"name": "b"}
	empty := with(absent, Props{"tags": Props{}, "timeouts": Props{}})
	b := c.Create(bucket, absent)
	expectSettled(t, c, b, absent)
	expectDiff(t, c.Diff(b, with(absent, Props{"rules": List{}})), nil)
	expectDiff(t, c.Diff(b, empty), h.Diff{"tags": "add", "timeouts": "add"})

	b = c.Update(b, empty)
	h.Contains(t, h.ReadFile(t, depot.Path("bucket", "b")), `"tags":{}`)
	expectJSON(t, "tags", b.Outputs["tags"], "{}")
	expectSettled(t, c, b, empty)
	expectDiff(t, c.Diff(b, with(empty, Props{"tags": nil})), h.Diff{"tags": "delete"})
}

func TestIntegerBeyondFloat64(t *testing.T) {
	t.Parallel()
	const integer = "random:index/integer:Integer"
	c := h.Open(t, h.Example(t, "random"), nil)
	inputs := Props{"min": float64(1 << 53), "max": float64(1<<53 + 2), "seed": "a"}
	n := c.Create(integer, inputs)
	h.Equal(t, "ID", n.ID, "9007199254740993")
	h.Contains(t, strings.Join(c.Warnings(), "\n"), "result", "rounded", "type: string")
	expectSettled(t, c, n, inputs)

	// With that setting, the same state shows every digit: none was lost on the way through float64.
	c = h.Open(t, h.Generate(t, h.Spec{Name: "random", Settings: `
resources:
  random_integer:
    properties:
      result: {type: string}
`}), nil)
	h.Equal(t, "result after a refresh", c.Read(n).Outputs["result"], any("9007199254740993"))
	h.Equal(t, "result", c.Create(integer, inputs).Outputs["result"], any("9007199254740993"))
	h.Equal(t, "warnings", c.Warnings(), nil)
}

func TestDynamicValueChangesType(t *testing.T) {
	t.Parallel()
	bothWays(t, func(t *testing.T, plugin h.Plugin, _ *h.Depot) {
		c := h.Open(t, plugin, nil)
		d := c.Create(document, Props{"name": "d", "content": "text"})
		for _, content := range []any{
			1.5, "1.5", List{"a", 1, true, nil, List{}}, Props{"snake_case": Props{"user": "u", "password": h.Secret("hunter2")}},
			Props{"value": 1, "type": "number"}, Props{}, List{}, false,
		} {
			inputs := Props{"name": "d", "content": content}
			h.Equal(t, "step to "+h.JSON(content), c.Diff(d, inputs).Op, "update")
			d = c.Update(d, inputs)
			expectJSON(t, "content", h.Reveal(d.Outputs["content"]), h.JSON(h.Reveal(content)))
			h.Lacks(t, h.InTheClear(d.Outputs)+h.InTheClear(c.Read(d).Outputs), "hunter2")
			expectSettled(t, c, d, inputs)
		}
		c.Delete(d)
	})
}

// depot_document always names content.kind and content.parts[0].kind as requiring replacement, and warns of a draft at
// content.parts[0].reviewer.
func TestProviderPathsThatDoNotFit(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	inputs := func(content any) Props { return Props{"name": "d", "draft": true, "content": content} }
	d := c.Create(document, inputs("scalar"))
	for _, content := range []any{List{"a"}, Props{"parts": Props{"0": "map"}}, Props{"parts": List{}}, Props{"parts": List{"scalar"}}} {
		h.Equal(t, "step to "+h.JSON(content), c.Diff(d, inputs(content)).Op, "update")
		d = c.Update(d, inputs(content))
	}
	h.Contains(t, strings.Join(c.Warnings(), "\n"), "Not reviewed", "content")

	// The path fits only the new side, so the nearest property takes the blame.
	expectDiff(t, c.Diff(d, inputs(Props{"parts": List{Props{"kind": "a"}}})), h.Diff{"content.parts[0]": "update-replace"})
	d = c.Create(document, Props{"content": Props{"kind": "a", "n": 1}})
	expectDiff(t, c.Diff(d, Props{"content": Props{"kind": "b", "n": 2}}), h.Diff{"content.kind": "update-replace", "content.n": "update"})
	expectDiff(t, c.Diff(d, Props{"content": "scalar"}), h.Diff{"content": "update-replace"})
}

// tests/depot flattens layout, a list of lists whose limit of one is not in the dump.
func TestLimitOneListComesBackWithTwo(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	c := h.Open(t, depot.Linked(), nil)
	inputs := Props{"name": "f", "content": "text", "mirror": Props{"site": "first"}, "layout": List{"a", "b"}}
	f := c.Create(file, inputs)
	expectJSON(t, "layout", f.Outputs["layout"], `["a","b"]`)
	expectSettled(t, c, f, inputs)
	h.Equal(t, "warnings", c.Warnings(), nil)

	depot.Tamper("file", "f", `"site":"first"}`, `"site":"first"},{"site":"second"}`)
	depot.Tamper("file", "f", `[["a","b"]]`, `[["a","b"],["extra"]]`)
	f = c.Read(f)
	h.Contains(t, strings.Join(c.Warnings(), "\n"), "mirror", "layout")
	h.Contains(t, h.JSON(f.Outputs), "second", "extra")

	// The provider gets both back, and so plans to take one away.
	h.Equal(t, "changed", c.Diff(f, inputs).Diffs, []string{"layout", "mirror"})
	f = c.Update(f, inputs)
	h.Lacks(t, h.ReadFile(t, depot.Path("file", "f")), "second", "extra")
	expectSettled(t, c, f, inputs)
}

func TestBadInputsNameTheirCause(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	for _, test := range []struct {
		inputs Props
		want   []string
	}{
		{Props{"tags": List{"a"}}, []string{"tags", "map"}},
		{Props{"rules": List{Props{"prefix": "a", "days": "soon"}}}, []string{"rules[0].days", "number"}},
		{Props{"rules": List{Props{"days": 1}}}, []string{"rules[0].prefix", "required"}},
		{Props{"regoin": "north"}, []string{"regoin"}},
		{Props{"versioning": Props{"enabled": true, "kept": 1}}, []string{"versioning", "kept"}},
		{Props{"versioning": Props{"enabled": h.Secret("hunter2")}}, []string{"versioning.enabled", "bool"}},
	} {
		_, err := c.TryCheck(h.Object{Token: bucket}, test.inputs, h.Options{})
		h.Fails(t, err, test.want...)
		h.Lacks(t, err.Error(), "hunter2")
	}
	_, err := c.TryCreate("depot:index/shelf:Shelf", nil, h.Options{})
	h.Fails(t, err, "depot:index/shelf:Shelf")

	// The provider's own findings come under Pulumi's names too.
	_, err = h.Open(t, h.Example(t, "tls"), nil).TryCheck(h.Object{Token: "tls:index/selfSignedCert:SelfSignedCert"},
		Props{"privateKeyPem": "", "validityPeriodHours": 1, "allowedUses": List{"server_auth", "juggling"}}, h.Options{})
	h.Fails(t, err, "allowedUses[1]", "juggling")
}

func TestDataSources(t *testing.T) {
	t.Parallel()
	bothWays(t, func(t *testing.T, plugin h.Plugin, _ *h.Depot) {
		c := h.Open(t, plugin, nil)
		c.Create(note, Props{"name": "n", "text": "hello"})
		h.Equal(t, "text", c.Invoke("depot:index/getNote:getNote", Props{"name": "n"})["text"], any("hello"))
		expectJSON(t, "names", c.Invoke("depot:index/getInventory:getInventory", Props{"kind": "document"})["names"], `["n"]`)
		_, err := c.TryInvoke("depot:index/getNote:getNote", Props{"name": "other"})
		h.Fails(t, err, `there is no note "other"`)
		_, err = c.TryInvoke("depot:index/getNote:getNote", nil)
		h.Fails(t, err, "name", "required")
	})
}

func TestDataSourceWaitsForItsArguments(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.NewDepot(t).Release(3)).Program(`
resources:
  note: {type: depot:Note, properties: {text: hello}}
variables:
  read:
    fn::invoke: {function: depot:getNote, arguments: {name: "${note.id}"}}
outputs:
  text: ${read.text}
`)
	s.Preview()
	s.Up()
	h.Equal(t, "outputs", s.Outputs(), Props{"text": "hello"})
}
