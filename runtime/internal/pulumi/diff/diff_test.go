package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/diff"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

func TestDiff(t *testing.T) {
	for name, c := range map[string]struct {
		saved, inputs, planned, replace, want string
		legacy                                bool
	}{
		"a map key that needs quotes": {saved: `{id:"1",tags:{"a.b":"x"}}`, inputs: `{tags:{"a.b":"y"}}`, planned: `{id:?,tags:{"a.b":"y"}}`,
			replace: "tags id", want: `~tags["a.b"]!`},
		"a computed cause is named": {saved: `{id:"1",ready:false}`, inputs: `{}`, planned: `{id:?,ready:?}`,
			replace: "id ready", want: "~ready!"},
		"a cause with no change": {saved: `{}`, inputs: `{}`, replace: "order", want: "~order!"},
		"only computed values":   {saved: `{id:"1"}`, inputs: `{}`, planned: `{id:?}`, want: "~id"},
		"a reordered set":        {saved: `{rules:[{name:"a"},{name:"b"}]}`, inputs: `{rules:[{name:"b"},{name:"a"}]}`},
		"an insertion in front, while the others' computed fields turn unknown": {
			saved: `{rules:[{name:"a",arn:"1"},{name:"b",arn:"2"}]}`, inputs: `{rules:[{name:"z"},{name:"a"},{name:"b"}]}`,
			planned: `{rules:[{name:"z",arn:?},{name:"a",arn:?},{name:"b",arn:?}]}`, want: "+rules[0]"},
		"a removal at its saved index": {saved: `{rules:[{name:"z"},{name:"b"},{name:"a"}]}`, inputs: `{rules:[{name:"b"},{name:"a"}]}`,
			want: "-rules[0]"},
		"a set inside a set": {saved: `{rules:[{name:"z",cidrs:["y","x"]},{name:"a"}]}`,
			inputs:  `{rules:[{name:"z",cidrs:["x","y","w"]},{name:"a"}]}`,
			replace: "rules", want: "+rules[0].cidrs[2]!"},
		"an element swapped for an unrelated one": {saved: `{rules:[{name:"a"}]}`, inputs: `{rules:[{name:"b"}]}`, want: "~rules[0]"},
		"an element that moves and changes": {saved: `{rules:[{name:"a",port:1},{name:"b"}]}`, inputs: `{rules:[{name:"b"},{name:"a",port:2}]}`,
			want: "+rules[1] -rules[0]"},
		"SDKv2 turns empty back into null": {saved: `{rules:[{name:"a",port:0,cidrs:[]}]}`, inputs: `{rules:[{name:"a"},{name:"b"}]}`,
			legacy: true,
			want:   "+rules[1]"},
		"a flattened block":         {saved: `{main:{port:1}}`, inputs: `{main:{port:2}}`, want: "~main.port"},
		"a flattened block appears": {saved: `{}`, inputs: `{main:{}}`, replace: "main.port", want: "+main!"},
		"a list shrinks":            {saved: `{order:["a","b"]}`, inputs: `{order:["a"]}`, want: "-order[1]"},
		"null becomes empty":        {saved: `{}`, inputs: `{order:[]}`, want: "+order"},
		"an unknown element":        {saved: `{order:["a"]}`, inputs: `{order:[?]}`, want: "~order[0]"},
		"inside a dynamic value":    {saved: `{any:{k:[1,{x:1}]}}`, inputs: `{any:{k:[1,{x:"1"}]}}`, want: "~any.k[1].x"},
		"a dynamic value's kind":    {saved: `{any:{k:1}}`, inputs: `{any:[1]}`, want: "~any"},
		"a secret's keys":           {saved: `{tags:<{k:"1"}>}`, inputs: `{tags:<{other:"1"}>}`, want: "~tags"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.planned == "" {
				c.planned = c.inputs
			}
			sides := diff.Sides{Saved: tt.Literal(t, tt.Firewall, c.saved), Inputs: tt.Literal(t, tt.Firewall, c.inputs)}
			sides.Prior = tfconfig.Complete(sides.Saved, tt.Firewall)
			sides.Planned = tfconfig.Complete(tt.Literal(t, tt.Firewall, c.planned), tt.Firewall)
			var replace []path.Path
			for text := range strings.FieldsSeq(c.replace) {
				p, _ := path.Parse(text)
				replace = append(replace, p)
			}
			var got []string
			for _, change := range diff.Explain(sides, tt.Firewall, replace, c.legacy) {
				got = append(got, "+-~"[change.Op:change.Op+1]+change.Path.String()+map[bool]string{true: "!"}[change.Replace])
			}
			slices.Sort(got)
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestDiffIsEmptyExactlyWhenNothingChanges(t *testing.T) {
	features := tt.Features{Wrapped: true, Settings: true, Secrets: true}
	tt.Check(t, func(t *rapid.T) {
		encoder := features.Encoder(t)
		prior, other := features.Value(t, encoder), tt.Features{Unknowns: true}.Value(t, encoder)
		planned := prior.Each(func(i int, same value.Value) value.Value {
			return rapid.SampledFrom([]value.Value{same, same, other.Elems[i]}).Draw(t, "field")
		})
		changes := diff.Explain(diff.Sides{Prior: prior, Planned: planned, Saved: prior, Inputs: planned}, encoder, nil,
			rapid.Bool().Draw(t, "legacy"))
		if (len(changes) == 0) != value.Equal(prior, planned) || strings.Contains(fmt.Sprint(changes), tt.SecretMark) {
			t.Fatalf("changes: %v", changes)
		}
		if shown := pairing.InOrderOf(prior, other, encoder); !value.Equal(value.Canonical(shown), prior) {
			t.Fatalf("ordering changed the value to %+v", shown)
		}
	})
}

func TestRefreshedInputs(t *testing.T) {
	for name, c := range map[string]struct{ inputs, prior, current, want string }{
		"a normalised input stays": {`{order:["A"]}`, `{order:["a"]}`, `{order:["a"],id:"2"}`, `{order:["A"]}`},
		"what was left out stays out": {
			`{main:{port:1}}`, `{main:{port:1,name:"x"}}`, `{main:{port:2,name:"y"},tags:{k:"v"}}`, `{main:{port:2}}`,
		},
		"a map drifts": {`{tags:{a:"1",b:<"2">}}`, `{tags:{a:"1",b:"2"}}`, `{tags:{b:"3",c:"4"}}`, `{tags:{b:<"3">,c:"4"}}`},
		"a set keeps its order and its equal elements": {`{rules:[{name:"z"},{name:"m",port:1},{name:"a"}]}`,
			`{rules:[{name:"z",port:9},{name:"m",port:1},{name:"a"}]}`, `{rules:[{name:"a"},{name:"m",port:2,arn:"1"},{name:"z",port:9}]}`,
			`{rules:[{name:"z"},{name:"m",port:2},{name:"a"}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			state := func(literal string) value.Value { return value.Canonical(tt.Literal(t, tt.Firewall, literal)) }
			inputs := tt.Literal(t, tt.Firewall, c.inputs)
			tt.Expect(t, tt.Firewall, diff.RefreshedInputs(inputs, state(c.prior), state(c.current), tt.Firewall), c.want)
		})
	}
}
