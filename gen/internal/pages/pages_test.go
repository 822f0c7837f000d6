package pages_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/pages"
	"github.com/tfadapt/tfadapt/gen/internal/render"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

func shop(t testing.TB) *model.Package {
	t.Helper()
	data, err := os.ReadFile("testdata/schema.json")
	if err != nil {
		t.Fatal(err)
	}
	in := model.Input{}
	if in.Dump, err = dump.Read("schema.json", data, "shop"); err != nil {
		t.Fatal(err)
	}
	if in.Settings, err = settings.Read("tfadapt.yaml", []byte("format: 1\nname: shop")); err != nil {
		t.Fatal(err)
	}
	p, err := model.Build(in)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// markdown lets a test write a backtick as an apostrophe.
var markdown = strings.NewReplacer("'", "`").Replace

func read(t *testing.T, p *model.Package, source string) *snapshot.Page {
	t.Helper()
	page, err := pages.Read(p.Entries[0], "order.md", markdown(source))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

var layouts = map[string]string{
	"sentences before each list": `## Argument Reference
* 'name' - (Required) Own.
* 'buyer' - (Optional) Who pays.

The 'buyer' block supports:

* 'name' - (Required) Of the buyer.

Each 'address' supports the following:

* 'name' - Of the address.

A 'line_item' block has:

* 'name' - Of the item.`,
	"a heading for each block": `## Argument Reference
* 'name' - Own.
* 'buyer' - Who pays.
### Line Item
* 'name' - Of the item.
### 'buyer' Configuration Block
* 'name' - Of the buyer.
#### address
* 'name' - Of the address.`,
	"nested lists": `## Arguments
- 'buyer' - Who pays.
    - 'address' -
        - 'name' - Of the address.
    - 'name' - Of the buyer.
- 'line_item' -
    - 'name' - Of the item.
- 'name' - Own.`,
	"tfplugindocs": `## Schema
### Optional
- 'name' (String) Own.
- 'buyer' (Block List, Max: 1) Who pays. (see [below for nested schema](#nestedblock--buyer))

<a id="nestedblock--buyer"></a>
### Nested Schema for 'buyer'
Required:

- 'name' (String) Of the buyer.
### Nested Schema for 'buyer.address'
- 'name' (String) Of the address.
### Nested Schema for 'line_item'
- 'name' (String) Of the item.`,
}

func TestEachNameKeepsItsOwnText(t *testing.T) {
	want := map[string]string{
		"name": "Own.", "buyer": "Who pays.", "buyer.name": "Of the buyer.", "buyer.address.name": "Of the address.",
		"line_item.name": "Of the item.",
	}
	for layout, source := range layouts {
		got := map[string]string{}
		for path, prose := range read(t, shop(t), source).Properties {
			if prose.Description != "" {
				got[path] = string(prose.Description)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", layout, diff)
		}
	}
}

func TestWhatForcesANewResource(t *testing.T) {
	for text, want := range map[string]bool{
		"(Required, Forces new resource) A name.":                    true,
		"A name. Changing this forces a new\n  Order to be created.": true,
		"A name. Changing this does not force a new resource.":       false,
		"A name.": false,
	} {
		if got := read(t, shop(t), "## Argument Reference\n* 'name' - "+text).Properties["name"].WillReplace; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestProse(t *testing.T) {
	p := shop(t)
	for source, want := range map[string]string{
		"---\ntitle: [broken\n---\n# shop_order\n\nText.":                            "Text.",
		"~> **Note:** Take care.":                                                    "> **Note:** Take care.",
		"See [one](https://example.com/a), [two](../b.html) and [3](#c).":            "See [one](https://example.com/a), two and 3.",
		"A [link](javascript:run) and <script>x</script>.":                           "A link and",
		"Run 'terraform apply'.":                                                     "Run `pulumi up`.",
		"Set 'due_date'.":                                                            "python=\"`due_date`\" pulumi-lang-yaml=\"`dueDate`\"",
		"Like a 'shop_order'.":                                                       ">`shop.Order`</span>",
		"## Import\n~~~\n% terraform import shop_order.first 12/a\n~~~":              "$ pulumi import shop:index/order:Order first 12/a",
		"## Import\n~~~terraform\nimport {\n to = shop_order.a\n id = \"7\"\n}\n~~~": `$ pulumi import shop:index/order:Order a "7"`,
	} {
		got := render.New(p).Page(p.Entries[0], read(t, p, source), render.InSchema)
		if !strings.Contains(got, want) || strings.Contains(got, "<script") || strings.Contains(got, "broken") {
			t.Errorf("%q: got %q, want %q in it", source, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, source := range layouts {
		f.Add(markdown(source))
	}
	f.Add("{{< shortcode >}} {{% examples %}}\n\n| a |\n|---|\n| {{% b %}} |\n\n## Import\n\n    terraform import a.b {{< c >}}")
	p := shop(f)
	f.Fuzz(func(t *testing.T, source string) {
		page, err := pages.Read(p.Entries[0], "order.md", strings.ToValidUTF8(source, "?"))
		if err != nil {
			return
		}
		got := render.New(p).Page(p.Entries[0], page, render.InSchema)
		if strings.Contains(got, "{{%") || strings.Contains(got, "{{<") {
			t.Errorf("upstream's text has become the Registry's markup: %q", got)
		}
	})
}
