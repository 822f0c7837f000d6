package objchange_test

import (
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/objchange"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

const (
	optionalComputed = adapter.Optional | adapter.Computed
	block            = adapter.Optional | adapter.Block
)

var (
	rule = tt.Object(tt.Field("name", tt.String, adapter.Optional), tt.Field("zone", tt.String, optionalComputed),
		tt.Field("arn", tt.String, adapter.Computed))
	resource = tt.Object(
		tt.Field("id", tt.String, adapter.Computed), tt.Field("name", tt.String, adapter.Optional),
		tt.Field("zone", tt.String, optionalComputed), tt.Field("password", tt.String, adapter.Optional|adapter.WriteOnly),
		tt.Field("list", tt.List(rule), block), tt.Field("set", tt.Set(rule), block), tt.Field("map", tt.Map(rule), block),
		tt.Field("nested", rule, optionalComputed|adapter.Nested), tt.Field("nested_set", tt.Set(rule), adapter.Optional|adapter.Nested),
	)
)

func object(t *testing.T, literal string) value.Value {
	t.Helper()
	if literal == "" {
		return value.Value{}
	}
	return tfconfig.Complete(tt.Literal(t, resource, literal), resource)
}

func TestProposedNew(t *testing.T) {
	for name, c := range map[string]struct{ prior, config, want string }{
		"a create proposes the configuration": {``, `{name:"a"}`, `{name:"a"}`},
		"computed values are kept":            {`{id:"1",zone:"z",name:"a"}`, `{name:"b"}`, `{id:"1",zone:"z",name:"b"}`},
		"an optional value is dropped":        {`{name:"a"}`, `{}`, `{}`},
		"a configured value wins":             {`{zone:"z"}`, `{zone:"y"}`, `{zone:"y"}`},
		"an unknown wins":                     {`{zone:"z"}`, `{zone:?}`, `{zone:?}`},
		"a list is merged by index": {
			`{list:[{name:"a",arn:"1"}]}`, `{list:[{name:"b"},{name:"a"}]}`, `{list:[{name:"b",arn:"1"},{name:"a"}]}`,
		},
		"a map is merged by key": {`{map:{k:{arn:"1"}}}`, `{map:{j:{},k:{name:"a"}}}`, `{map:{j:{},k:{name:"a",arn:"1"}}}`},
		"a set is merged by what was configured": {
			`{set:[{name:"a",arn:"1"},{name:"b",arn:"2"}]}`, `{set:[{name:"b"},{name:"c"}]}`, `{set:[{name:"b",arn:"2"},{name:"c"}]}`,
		},
		"a set element with another optional and computed value is new": {
			`{set:[{zone:"z",arn:"1"}]}`, `{set:[{zone:"y"}]}`, `{set:[{zone:"y"}]}`,
		},
		"a prior set element is used once": {
			`{set:[{name:"a",zone:"z",arn:"1"}]}`, `{set:[{name:"a"},{name:"a",zone:"z"}]}`,
			`{set:[{name:"a",zone:"z",arn:"1"},{name:"a"}]}`,
		},
		"a nested attribute that the provider made is kept": {`{nested:{arn:"1"}}`, `{}`, `{nested:{arn:"1"}}`},
		"one that a configuration made is dropped":          {`{nested:{name:"a",arn:"1"}}`, `{}`, `{}`},
	} {
		t.Run(name, func(t *testing.T) {
			got := objchange.ProposedNew(object(t, c.prior), object(t, c.config), resource)
			if want := object(t, c.want); !value.Identical(got, want) {
				t.Errorf("got %s, want %s", got.AppendKey(nil), want.AppendKey(nil))
			}
		})
	}
}

func expectProblems(t *testing.T, problems diag.Problems, want string) {
	t.Helper()
	if got := problems.Error(); !strings.Contains(got, want) || (got == "") != (want == "") {
		t.Errorf("the problems are %q, want %q", got, want)
	}
}

func TestAssertPlanValid(t *testing.T) {
	const miscounted = "nestedSet: the number of items"
	for name, c := range map[string]struct{ prior, config, planned, want string }{
		"computed values may be anything":   {``, `{}`, `{id:?,zone:"z"}`, ""},
		"the prior value may be kept":       {`{name:"A"}`, `{name:"a"}`, `{name:"A"}`, ""},
		"but not for a null":                {`{name:"A"}`, `{}`, `{name:"A"}`, `name: "A" was planned, but the configuration has null`},
		"a configured value may not change": {``, `{zone:"z"}`, `{zone:"y"}`, `zone: "y" was planned`},
		"nor turn unknown":                  {``, `{name:"a"}`, `{name:?}`, "name: an unknown was planned"},
		"a secret is not quoted":            {``, `{name:<"a">}`, `{name:"b"}`, "name: a secret value was planned"},
		"a write-only value is not planned": {``, `{password:"p"}`, `{password:"p"}`, "password: a value was planned for a write-only"},
		"a block is judged inside":          {``, `{list:[{name:"a"}]}`, `{list:[{name:"b"}]}`, "list[0].name: "},
		"a block may not be added":          {``, `{list:[{}]}`, `{list:[{},{}]}`, "list: the items planned"},
		"nor get another key":               {``, `{map:{k:{}}}`, `{map:{j:{}}}`, "map: the items planned"},

		"a set has room for the count": {``, `{nestedSet:[{name:"a"},{name:"b"}]}`, `{nestedSet:[{name:"a",arn:?},{name:"b",arn:?}]}`, ""},
		"a set is too short":           {``, `{nestedSet:[{name:"a"},{name:"b"}]}`, `{nestedSet:[{name:"a",arn:?}]}`, miscounted},
		"unknown elements may merge":   {``, `{nestedSet:[{name:"a"}]}`, `{nestedSet:[{name:"a",arn:?},{name:"b",arn:?}]}`, ""},
		"a set is too long":            {``, `{nestedSet:[{name:"a"}]}`, `{nestedSet:[{name:"a"},{name:"b"}]}`, miscounted},
		"configured ones may merge":    {``, `{nestedSet:[{name:?},{name:"b"}]}`, `{nestedSet:[{name:"b"}]}`, ""},
		"but not into none":            {``, `{nestedSet:[{name:?}]}`, `{nestedSet:[]}`, miscounted},
		"an empty set stays empty":     {``, `{nestedSet:[]}`, `{nestedSet:[{name:?}]}`, miscounted},
	} {
		t.Run(name, func(t *testing.T) {
			expectProblems(t, objchange.AssertPlanValid(object(t, c.prior), object(t, c.config), object(t, c.planned), resource), c.want)
		})
	}
}

func TestAssertObjectCompatible(t *testing.T) {
	const otherItems = "set: the items applied"
	for name, c := range map[string]struct{ planned, actual, want string }{
		"an unknown may become anything": {`{id:?,zone:?}`, `{id:"1"}`, ""},
		"a known value may not change":   {`{id:"1"}`, `{id:"2"}`, `id: "2" was applied, but the plan had "1"`},
		"nor may a null":                 {`{}`, `{zone:"z"}`, `zone: "z" was applied, but the plan had null`},
		"a list is judged by index":      {`{list:[{name:"a",arn:?}]}`, `{list:[{name:"b",arn:"1"}]}`, "list[0].name: "},
		"a map keeps its keys":           {`{map:{k:{}}}`, `{map:{j:{}}}`, "map: the items applied"},
		"set elements get their values":  {`{set:[{name:"a",arn:?},{name:"b",arn:?}]}`, `{set:[{name:"a",arn:"2"},{name:"b",arn:"1"}]}`, ""},
		"two may become one":             {`{set:[{name:?},{name:"b"}]}`, `{set:[{name:"b"}]}`, ""},
		"one may not become two":         {`{set:[{name:?}]}`, `{set:[{name:"a"},{name:"b"}]}`, otherItems},
		"a planned one may not vanish":   {`{set:[{name:"a",arn:?},{name:"b",arn:?}]}`, `{set:[{name:"a"}]}`, otherItems},
		"an unplanned one may not come":  {`{set:[{name:"a",arn:?},{name:"a",zone:?}]}`, `{set:[{name:"a"},{name:"c"}]}`, otherItems},
	} {
		t.Run(name, func(t *testing.T) {
			expectProblems(t, objchange.AssertObjectCompatible(object(t, c.planned), object(t, c.actual), resource), c.want)
		})
	}
}

func TestUnknownsInAState(t *testing.T) {
	state := object(t, `{id:"1",set:[{name:"a",arn:?},{name:"a"}]}`)
	expectProblems(t, objchange.AssertWhollyKnown(state, resource), "set: the value is still unknown")
	if got := objchange.UnknownAsNull(state); !value.Equal(got, object(t, `{id:"1",set:[{name:"a"}]}`)) {
		t.Errorf("got %s", got.AppendKey(nil))
	}
}
