package path_test

import (
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// FuzzParse holds the parser to the engine's, and a parsed path to its own text.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"a", "a.b[0].c", `tags["a.b"]`, `["x"]["y\"z"]`, "*", "a[*].b", "a.*", `a["*"]`, "a.[0]", "a..b", "a[-1]", "a[0]b",
		`a["\\"]`, `a[""]`, "", ".a", "a.", "a[", "a[x]", `a["x`, `a["x"`, "a[99999999999999999999]",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := path.Parse(text)
		want, engineErr := resource.ParsePropertyPath(text)
		if (err != nil) != (engineErr != nil) && text != "" {
			t.Fatalf("%q: our error is %v, the engine's %v", text, err, engineErr)
		}
		if err != nil {
			return
		}
		if p.String() != text {
			t.Fatalf("%q prints as %q", text, p)
		}
		var got resource.PropertyPath
		var built path.Path
		printable := true
		for _, step := range p {
			if step.IsIndex {
				got, built = append(got, step.Index), append(built, path.Index(step.Index))
			} else {
				got, built = append(got, step.Key), append(built, path.Key(step.Key))
				printable = printable && path.Printable(step.Key)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%q is %#v, and to the engine %#v", text, got, want)
		}
		if again, err := resource.ParsePropertyPath(built.String()); printable && (err != nil || !reflect.DeepEqual(again, want)) {
			t.Fatalf("the engine reads %q as %#v, %v; want %#v", built, again, err, want)
		}
	})
}

func TestLocate(t *testing.T) {
	rule := tt.Object(tt.Field("from_port", tt.Number, adapter.Optional))
	encoder := tt.Object(
		tt.Field("any", tt.Dynamic, adapter.Optional),
		tt.Field("one_rule", tt.List(rule), adapter.Optional|adapter.Flatten),
		tt.Field("rules", tt.List(rule), adapter.Optional),
		tt.Field("rule_set", tt.Set(rule), adapter.Optional),
		tt.Field("tokens", tt.Map(tt.String), adapter.Optional|adapter.Sensitive),
	)
	v, err := wire.DecodeJSON([]byte(`{
		"any": {"type": ["object", {"data": ["map", "string"]}], "value": {"data": {"a.b": "x"}}},
		"one_rule": [{"from_port": 1}], "rules": [{"from_port": 2}], "rule_set": [{"from_port": 3}], "tokens": {"k": "v"}}`), encoder)
	if err != nil {
		t.Fatal(err)
	}
	at := tftypes.NewAttributePath().WithAttributeName
	for _, c := range []struct {
		from        *tftypes.AttributePath
		path, value string
	}{
		{at("one_rule").WithElementKeyInt(0).WithAttributeName("from_port"), "oneRule.fromPort", "1"},
		{at("rules").WithElementKeyInt(0).WithAttributeName("from_port"), "rules[0].fromPort", "2"},
		{at("rules").WithElementKeyInt(7).WithAttributeName("from_port"), "rules[7].fromPort", "null"},
		{at("rules").WithElementKeyString("k"), "rules", "null"},
		{at("rules").WithElementKeyInt(-1), "rules", "null"},
		{at("any").WithAttributeName("data").WithElementKeyString("a.b"), `any.data["a.b"]`, `"x"`},
		{at("any").WithAttributeName("data").WithElementKeyInt(0).WithAttributeName("x"), "any.data", "null"},
		{at("any").WithAttributeName("data").WithAttributeName("a.b").WithAttributeName("x"), `any.data["a.b"]`, "null"},
		{at("tokens").WithElementKeyString("k"), "tokens", `"v"`},
		{at("gone"), "", "null"},
	} {
		place := path.Locate(c.from, v, encoder)
		if got := string(place.Value.AppendJSON(nil)); place.Path.String() != c.path || got != c.value {
			t.Errorf("%s leads to %s at %q, want %s at %q", c.from, got, place.Path, c.value, c.path)
		}
	}
	if place := path.Locate(at("rule_set").WithElementKeyInt(0), v, encoder); place.Path.String() != "ruleSet" || len(place.Value.Elems) != 1 {
		t.Errorf("a path into a set leads to %+v, want the set", place)
	}
}
