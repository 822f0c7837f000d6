package convert_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfadapt/tfadapt/gen/internal/convert"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

func shop(t testing.TB) *model.Package {
	t.Helper()
	data, err := os.ReadFile("../pages/testdata/schema.json")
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

func order(body string) string { return "resource \"shop_order\" \"o\" {\n" + body + "\n}\n" }

// The suite in tests/docs compiles and deploys what is generated from such programs.
var converted = map[string]string{
	order(`buyer { name = "a" }`):                  `buyer = { name = "a"`,
	order(`line_item { name = "a" }`):              `lineItems = [`,
	order(`due_date = upper("may-${1 + 1}")`):      `dueDate = "MAY-2"`,
	order(`name = 5`):                              `name = "5"`,
	order("name = <<-EOT\n  a\n   b\n  EOT"):       `name = "a\n b\n"`,
	order(`name = var.who`):                        `config "who" "string"`,
	order("count = 2\nname = \"n${count.index}\""): `name = "n1"`,
	order("dynamic \"line_item\" {\nfor_each = [\"x\"]\ncontent { name = line_item.value }\n}"): `name = "x"`,
	order(``) + `output "x" { value = shop_order.o.buyer[0].name }`:                             `o.buyer.name`,
}

func TestConvert(t *testing.T) {
	scope := convert.NewScope(shop(t), nil)
	for source, want := range converted {
		program, err := scope.Convert(source, "yaml")
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if !strings.Contains(strings.Join(strings.Fields(program.PCL), " "), want) {
			t.Errorf("%s: want %s in\n%s", source, want, program.PCL)
		}
	}
}

func TestWhatCannotBeSaidExactlyIsRefused(t *testing.T) {
	scope := convert.NewScope(shop(t), nil)
	for source, want := range map[string]string{
		order(`colour = "red"`):                                 "colour",
		order(`total = 1`):                                      "total",
		order(`name = bcrypt("a")`):                             "bcrypt",
		order(`name = shop_order.o.name`):                       "refers to itself",
		order("buyer { name = \"a\" }\nbuyer { name = \"b\" }"): "buyer",
		order(`count = 1000`):                                   "instances",
		order(``) + order(``):                                   "twice",
		order(`name = "`):                                       "not valid HCL",
		`name = "a"`:                                            "fragment",
		`resource "other_thing" "a" {}`:                         "nothing of this package",
		strings.Repeat("#\n", 40_000):                           "longer than",
	} {
		if _, err := scope.Convert(source, "yaml"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100s: got %v, want %q", source, err, want)
		}
	}
}

func FuzzConvert(f *testing.F) {
	for source := range converted {
		f.Add(source)
	}
	f.Add("locals { a = [for k, v in {x = 1} : format(\"%s%d\", k, v) if v > 0] }\n" +
		order(`name = jsonencode(local.a[*]) == "" ? null : "b"`))
	scope := convert.NewScope(shop(f), nil)
	f.Fuzz(func(t *testing.T, source string) {
		for _, language := range []string{"typescript", "yaml"} {
			program, err := scope.Convert(source, language)
			if err != nil {
				continue
			}
			if _, diagnostics := hclsyntax.ParseConfig([]byte(program.PCL), "", hcl.InitialPos); diagnostics.HasErrors() {
				t.Errorf("%v in\n%s", diagnostics, program.PCL)
			}
		}
	})
}
