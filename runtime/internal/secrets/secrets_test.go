package secrets_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"slices"
	"testing"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

func knowing(texts ...string) *secrets.Keeper {
	var k secrets.Keeper
	for _, text := range texts {
		k.Remember(value.Value{Kind: value.List, Secret: true, Elems: []value.Value{value.Str(text)}})
	}
	return &k
}

func TestMask(t *testing.T) {
	for _, c := range []struct{ secret, message, want string }{
		{"hunter2", "bad password xhunter2x", "bad password x[secret]x"},
		{"a\"b\nc<", `got "a\"b\nc<" and "a\"b\nc\u003c"`, `got "[secret]" and "[secret]"`},
		{"BEGIN KEY\nMIIEvQIBADANBgkq\nEND", "line:\n    MIIEvQIBADANBgkq", "line:\n    [secret]"},
		{"pw", `a pwd is not "pw"`, `a pwd is not "[secret]"`},
		{"name", "no namespace has the name", "no namespace has the [secret]"},
		{"secret", "secret secretsecret", "[secret] [secret]"},
		{" ", "a b", "a b"},
	} {
		if got := knowing(c.secret).Mask(c.message); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.secret, c.message, got, c.want)
		}
	}
}

func TestMaskJoinsSecretsThatOverlap(t *testing.T) {
	if got := knowing("abcdef", "cd", "efghi").Mask("<abcdefghi>"); got != "<[secret]>" {
		t.Errorf("got %q", got)
	}
}

func TestMaskKnowsEachSpelling(t *testing.T) {
	const secret = `Tr0ub&w"ör d'<`
	inJSON := func(s string) string {
		text, _ := json.Marshal(s)
		return string(text[1 : len(text)-1])
	}
	inGo := func(verb, s string) string {
		text := fmt.Sprintf(verb, s)
		return text[1 : len(text)-1]
	}
	k := knowing(secret)
	for _, spelling := range []string{
		inJSON(secret), inGo("%q", secret), inGo("%+q", secret), url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret),
		inJSON(inJSON(secret)), inGo("%q", inJSON(secret)), inJSON(inGo("%q", secret)), inJSON(html.EscapeString(secret)),
		url.QueryEscape(url.QueryEscape(secret)), fmt.Sprintf("%x", secret), base64.RawStdEncoding.EncodeToString([]byte(secret)),
	} {
		if got := k.Mask("( " + spelling + " )"); got != "( [secret] )" {
			t.Errorf("%s is shown as %s", spelling, got)
		}
	}
}

var resource = tt.Object(append(
	[]adapter.Field{tt.Field("object", tt.Dynamic, adapter.Optional|adapter.Computed)},
	tt.Firewall.Fields...,
)...)

func TestMark(t *testing.T) {
	settingsType := tt.Object(tt.Field("user", tt.String, adapter.Optional), tt.Field("token", tt.String, adapter.Optional|adapter.Sensitive),
		tt.Field("default_tags", tt.List(tt.Object(tt.Field("tags", tt.Map(tt.String), adapter.Optional))), adapter.Optional|adapter.Block))
	for name, c := range map[string]struct{ settings, inputs, earlier, state, want string }{
		"a set element, by value": {inputs: `{rules:[{name:<"z">},{name:"a"}]}`, state: `{rules:[{name:"a",arn:"1"},{name:"z",arn:"2"}]}`,
			want: `{rules:[{name:<"z">,arn:"2"},{name:"a",arn:"1"}]}`},
		"a set element that was rewritten": {inputs: `{rules:[{name:<"z">},{name:"a"}]}`, state: `{rules:[{name:"Z"},{name:"a"}]}`,
			want: `{rules:<[{name:"Z"},{name:"a"}]>}`},
		"a list that was reordered":       {inputs: `{order:[<"z">,"a"]}`, state: `{order:["a","z"]}`, want: `{order:<["a","z"]>}`},
		"a flattened block":               {inputs: `{main:{name:<"z">}}`, state: `{main:{name:"Z",port:1}}`, want: `{main:{name:<"Z">,port:1}}`},
		"a dynamic value of another kind": {inputs: `{any:{k:<1>}}`, state: `{any:"k=1"}`, want: `{any:<"k=1">}`},

		"a short value in a mirror": {inputs: `{tags:{k:<"1">,l:"1"}}`, state: `{tagsAll:{k:"1",l:"1"}}`, want: `{tagsAll:{k:<"1">,l:"1"}}`},
		"a number and a map in a mirror": {
			inputs: `{any:{spec:{n:<3>,data:<{a:"b"}>,on:true}}}`, state: `{object:{spec:{n:3,data:{a:"b",c:"d"},on:true}}}`,
			want: `{object:{spec:{n:<3>,data:<{a:"b",c:"d"}>,on:true}}}`,
		},
		"the mirror of a secret map":       {inputs: `{tags:<{k:"1"}>}`, state: `{tagsAll:{k:"1",l:"2"}}`, want: `{tagsAll:<{k:"1",l:"2"}>}`},
		"a map without its keys is none":   {inputs: `{tags:<{k:"1"}>}`, state: `{tagsAll:{l:"1"}}`, want: `{tagsAll:{l:"1"}}`},
		"nor is one that the program sets": {inputs: `{tags:{k:<"1">},object:{k:"1"}}`, state: `{object:{k:"1"}}`, want: `{object:{k:"1"}}`},
		"a secret default tag": {settings: `{defaultTags:[{tags:{k:<"1">}}]}`, inputs: `{}`, state: `{tagsAll:{k:"1",l:"1"}}`,
			want: `{tagsAll:{k:<"1">,l:"1"}}`},

		"a string that holds a secret": {inputs: `{main:{name:<"to&ken">}}`, state: `{id:"x/to&ken",object:"{\"v\":\"to\\u0026ken\"}"}`,
			want: `{id:<"x/to&ken">,object:<"{\"v\":\"to\\u0026ken\"}">}`},
		"a copy of a secret that the provider has rewritten": {inputs: `{main:{name:<"t0ken">}}`, state: `{main:{name:"T0KEN"},id:"x/T0KEN"}`,
			want: `{main:{name:<"T0KEN">},id:<"x/T0KEN">}`},
		"one of the provider's":     {settings: `{token:"t0ken"}`, inputs: `{}`, state: `{id:"u:t0ken@h"}`, want: `{id:<"u:t0ken@h">}`},
		"an earlier one":            {inputs: `{}`, earlier: `{id:<"t0ken">}`, state: `{order:["t0ken"]}`, want: `{order:[<"t0ken">]}`},
		"a short one is chance":     {inputs: `{main:{name:<"ab">}}`, state: `{id:"abc",order:["ab"]}`, want: `{id:"abc",order:["ab"]}`},
		"unless it is the whole ID": {inputs: `{main:{name:<"ab">}}`, state: `{id:"ab"}`, want: `{id:<"ab">}`},
		"what is also public":       {inputs: `{tags:{k:<"token">,l:"token"}}`, state: `{id:"token"}`, want: `{id:"token"}`},
		"a public string that holds it by chance": {inputs: `{tags:{k:<"admin">,l:"administrator"}}`,
			state: `{order:["admin","arn:administrator"]}`, want: `{order:[<"admin">,"arn:administrator"]}`},
		"the rest of a mirror that is secret as a whole": {inputs: `{tags:<{k:"1"}>}`, earlier: `{tagsAll:<{k:"1",region:"north"}>}`,
			state: `{id:"arn:north"}`, want: `{id:"arn:north"}`},
		"what is public in settings": {settings: `{user:"admin",token:"admin"}`, inputs: `{}`, state: `{id:"admin"}`, want: `{id:"admin"}`},
		"what is no longer given as a secret": {inputs: `{order:["t0ken"]}`, earlier: `{order:[<"t0ken">]}`, state: `{order:["t0ken"]}`,
			want: `{order:["t0ken"]}`},
	} {
		t.Run(name, func(t *testing.T) {
			var k secrets.Keeper
			if c.settings != "" {
				k.Configure(tt.Literal(t, settingsType, c.settings))
			}
			from := secrets.Sources{Inputs: tt.Literal(t, resource, c.inputs)}
			if c.earlier != "" {
				from.Earlier = tt.Literal(t, resource, c.earlier)
			}
			marked := k.Mark(value.Canonical(tt.Literal(t, resource, c.state)), resource, from)
			tt.Expect(t, resource, pairing.InOrderOf(marked, from.Inputs, resource), c.want)
		})
	}
}

func TestMissing(t *testing.T) {
	thing := tt.Object(
		tt.Field("held", tt.String, adapter.Optional), tt.Field("fresh", tt.String, adapter.Optional),
		tt.Field("once", tt.String, adapter.Optional|adapter.WriteOnly), tt.Field("open", tt.String, adapter.Optional),
	)
	inputs := tt.Literal(t, thing, `{held:<"a">,fresh:<"b">,once:<"c">,open:"d"}`)
	if got := secrets.Missing(tt.Literal(t, thing, `{held:<"a">}`), inputs, thing); !slices.Equal(got, []string{"b"}) {
		t.Errorf("got %q", got)
	}
}
