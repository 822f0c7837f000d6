package forecast_test

import (
	"testing"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/forecast"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

var (
	upstream = tt.Object(
		tt.Field("arn", tt.String, adapter.Computed), tt.Field("id", tt.String, adapter.Computed),
		tt.Field("name", tt.String, adapter.Optional), tt.Field("on", tt.Bool, adapter.Optional),
		tt.Field("port", tt.Number, adapter.Optional|adapter.Computed), tt.Field("space", tt.String, adapter.Optional),
		tt.Field("zone", tt.String, adapter.Optional),
	)
	block     = tt.Object(tt.Field("a", tt.String, adapter.Optional), tt.Field("b", tt.String, adapter.Optional))
	dependent = tt.Object(
		tt.Field("block", block, adapter.Optional), tt.Field("flag", tt.Bool, adapter.Optional),
		tt.Field("list", tt.List(tt.String), adapter.Optional), tt.Field("number", tt.Number, adapter.Optional),
		tt.Field("text", tt.String, adapter.Optional),
	)
)

func TestPredict(t *testing.T) {
	type replacement struct{ old, planned string }
	var (
		rezoned = replacement{
			`{id:"vpc-123", arn:"arn:vpc/vpc-123", name:"main", zone:"north", port:1, on:true}`,
			`{id:?, arn:?, name:"main", zone:"south", port:?, on:false}`,
		}
		sameName = replacement{`{id:"tpl", name:"tpl", zone:"C"}`, `{id:?, name:"tpl", zone:"POSIX"}`}
		renamed  = replacement{
			`{id:"production", name:"production", space:"team", port:80}`,
			`{id:?, name:"production-2", space:"team", port:81}`,
		}
		joined = replacement{`{id:"team/redis", name:"redis", space:"team"}`, `{id:?, name:"redis", space:"team"}`}
	)
	for name, c := range map[string]struct {
		replacement
		// want is empty where there is no evidence.
		input, want string
	}{
		"an ID":                                {rezoned, `{text:"vpc-123"}`, `{text:?}`},
		"an ID in a policy":                    {rezoned, `{text:"allow main vpc-123"}`, `{text:?}`},
		"a longer ID":                          {rezoned, `{text:"vpc-1234"}`, ``},
		"an ID beside a kept value":            {rezoned, `{block:{a:"main", b:"arn:vpc/vpc-123"}}`, `{block:{a:"main", b:?}}`},
		"an ID beside a chance match":          {rezoned, `{block:{a:"north", b:"vpc-123"}}`, `{block:{a:"north", b:?}}`},
		"a kept value":                         {rezoned, `{text:"main"}`, ``},
		"an unrelated value":                   {rezoned, `{text:"MAIN"}`, ``},
		"a changed value":                      {rezoned, `{text:"north"}`, `{text:"south"}`},
		"a changed value in a string":          {rezoned, `{text:"eu-north-logs"}`, `{text:"eu-south-logs"}`},
		"a changed and a kept one in a string": {rezoned, `{text:"main-north"}`, ``},
		"a changed value in a block":           {rezoned, `{block:{a:"north", b:"x"}}`, `{block:{a:"south", b:"x"}}`},
		"a chance match beside a kept value":   {rezoned, `{block:{a:"north", b:"main"}}`, ``},
		"two matches of which one may be real": {rezoned, `{block:{a:"north", b:"north"}}`, ``},
		"two matches in a flat list":           {rezoned, `{list:["north", "x-north"]}`, `{list:["south", "x-south"]}`},
		"a bool":                               {rezoned, `{flag:true}`, ``},
		"a number that only turns unknown":     {rezoned, `{number:1}`, ``},
		"a name that is also the ID":           {sameName, `{text:"tpl"}`, ``},
		"a short value in a string":            {sameName, `{text:"plan C"}`, ``},
		"a changed name that is also the ID":   {renamed, `{text:"production"}`, `{text:?}`},
		"such a name beside a kept value":      {renamed, `{block:{a:"production", b:"team"}}`, ``},
		"a changed number":                     {renamed, `{number:80}`, `{number:81}`},
		"a changed number as a string":         {renamed, `{text:"80"}`, `{text:"81"}`},
		"an ID that is made of kept values":    {joined, `{text:"team/redis"}`, ``},
	} {
		t.Run(name, func(t *testing.T) {
			var f forecast.Forecast
			f.Add(tt.Literal(t, upstream, c.old), tt.Literal(t, upstream, c.planned), upstream)
			anyChanges := false
			got := tt.Literal(t, dependent, c.input).Each(func(_ int, input value.Value) value.Value {
				predicted, changes := f.Predict(input)
				anyChanges = anyChanges || changes
				return predicted
			})
			if anyChanges != (c.want != "") || anyChanges && !value.Identical(got, tt.Literal(t, dependent, c.want)) {
				t.Errorf("%s becomes %s (changes: %v), want %q", c.input, got.AppendKey(nil), anyChanges, c.want)
			}
		})
	}
}

// A dependent that is replaced too may hold the ID inside a value that reached it through another provider.
func TestAnIDIsLostThoughAnotherObjectKeepsItsWords(t *testing.T) {
	var f forecast.Forecast
	f.Add(tt.Literal(t, upstream, `{id:"vpc-123", zone:"north"}`), tt.Literal(t, upstream, `{id:?, zone:"south"}`), upstream)
	f.Add(tt.Literal(t, upstream, `{id:"net-456", space:"vpc-123/x"}`), tt.Literal(t, upstream, `{id:?, space:"vpc-123/x"}`), upstream)
	if _, changes := f.Predict(value.Str("vpc-123")); !changes {
		t.Error("the ID is taken to stay")
	}
}

func TestARandomNameIsAReferenceEvenBesideAnotherMatch(t *testing.T) {
	var f forecast.Forecast
	f.AddRandomName("web-1a2b3c4")
	f.Add(tt.Literal(t, upstream, `{name:"web-1a2b3c4", zone:"north"}`), tt.Literal(t, upstream, `{name:?, zone:"south"}`), upstream)
	input := tt.Literal(t, block, `{a:"north", b:"web-1a2b3c4"}`)
	if predicted, _ := f.Predict(input); !value.Identical(predicted, tt.Literal(t, block, `{a:"north", b:?}`)) {
		t.Errorf("it becomes %s", predicted.AppendKey(nil))
	}
}
