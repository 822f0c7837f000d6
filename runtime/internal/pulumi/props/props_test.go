package props_test

import (
	"os"
	"path/filepath"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

var (
	retries = tt.Object(tt.Field("max_retries", tt.Number, adapter.Optional), tt.Field("key", tt.String, adapter.Optional|adapter.Sensitive))
	thing   = tt.Object(
		tt.Field("arn", tt.String, adapter.Computed), tt.Field("insecure", tt.Bool, adapter.Optional),
		tt.Field("size", tt.Number, adapter.Optional), tt.Field("source", tt.String, adapter.Optional|adapter.Asset|adapter.Archive),
		tt.Field("ports", tt.Map(tt.Number), adapter.Optional), tt.Field("policies", tt.List(retries), adapter.Optional),
		tt.Field("retries", tt.List(retries), adapter.Optional|adapter.Block|adapter.Flatten),
	)
)

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		mode              props.Mode
		given, same, fail string
	}{
		{given: `{size:"1.50",insecure:"true",source:7}`, same: `{size:1.5,insecure:true,source:"7"}`},
		{given: `{__defaults:["size"],ports:{a:1,__defaults:[]},gone:null}`, same: `{ports:{a:1}}`},
		{given: `{size:"big"}`, fail: "size: expected a number, got a string"},
		{given: `{size:"1e999999"}`, fail: "size: expected a number, got a string"},
		{given: `{retries:[{}]}`, fail: "retries: expected an object, got a list"},
		{given: `{policies:[{max_retries:1}]}`, fail: `policies[0].max_retries: unknown property; did you mean "maxRetries"?`},
		{given: `{ports:<{hunter2:true}>}`, fail: "ports: expected a number, got a bool"},
		{given: `{arn:"a"}`, fail: "arn: the provider sets this property; remove it from the inputs"},
		{mode: props.Saved, given: `{retries:[{maxRetries:1}],policy:{maxRetries:2},gone:1,arn:"a"}`,
			same: `{retries:{maxRetries:1},policies:[{maxRetries:2}]}`},
		{mode: props.Config, given: `{version:"1",insecure:"",size:"3",retries:"{\"maxRetries\":\"2\"}",ports:"{\"a\":1}",source:"{}"}`,
			same: `{size:3,retries:{maxRetries:2},ports:{a:1},source:"{}"}`},
		{mode: props.Config, given: `{ports:"{"}`, fail: "ports: expected a map, got a string"},
	} {
		got, err := props.Decode(tt.Properties(t, c.given), thing, c.mode)
		if c.fail != "" {
			if err == nil || err.Error() != c.fail {
				t.Errorf("%s: got %v, want %s", c.given, err, c.fail)
			}
		} else if want := tt.Literal(t, thing, c.same); err != nil || string(wire.Encode(got, thing)) != string(wire.Encode(want, thing)) {
			t.Errorf("%s: got %s, %v; want %s", c.given, wire.JSON(got, thing).AppendJSON(nil), err, c.same)
		}
	}
}

func TestMarkSensitive(t *testing.T) {
	for given, want := range map[string]string{
		`{policies:[{key:"a"},{key:null},{key:<"b">}],size:1}`: `{policies:[{key:<"a">},{key:null},{key:<"b">}],size:1}`,
		`{retries:{key:"a"}}`:         `{retries:{key:<"a">}}`,
		`{retries:"{\"key\":\"a\"}"}`: `{retries:<"{\"key\":\"a\"}">}`,
	} {
		inputs := tt.Properties(t, given)
		props.MarkSensitive(inputs, thing)
		if !proto.Equal(inputs, tt.Properties(t, want)) {
			t.Errorf("%s became %v", given, inputs.AsMap())
		}
	}
}

func TestAnAssetDecodesToAPathAndWritesNothing(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	const asset = `"4dabf18193072939515e22adb298388d":"c44067f5952c0a294b673a41bacd8c17"`
	dynamic := tt.Object(tt.Field("source", &adapter.DynamicType, adapter.Optional))
	for members, want := range map[string]string{
		`hash:"1",text:"hello"`:    "pulumi-asset-1",
		`hash:"1"`:                 "pulumi-asset-1",
		`hash:"/../../x",text:"x"`: "pulumi-asset-%2F..%2F..%2Fx",
	} {
		for _, object := range []*adapter.Type{thing, dynamic} {
			v, err := props.Decode(tt.Properties(t, `{source:{`+asset+`,`+members+`}}`), object, 0)
			if err != nil {
				t.Fatal(err)
			}
			if got := v.Elems[len(v.Elems)-1].Text; got != filepath.Join(temp, want) {
				t.Errorf("%s is %s", members, got)
			}
		}
	}
	if written, err := os.ReadDir(temp); err != nil || len(written) > 0 {
		t.Errorf("decoding wrote %v, %v", written, err)
	}
	if _, err := props.Decode(tt.Properties(t, `{size:{`+asset+`,hash:"1"}}`), thing, 0); err == nil {
		t.Error("a property that takes no asset took one")
	}
}

func TestOutdatedOutputs(t *testing.T) {
	for outputs, want := range map[string]bool{
		`{arn:"a",retries:{},policies:[],removed:1}`: false,
		`{retries:[{}]}`: true,
		`{policy:{}}`:    true,
		`{insecure:{}}`:  true,
	} {
		if _, outdated := props.DecodeOutputs(tt.Properties(t, outputs), thing); outdated != want {
			t.Errorf("%s: outdated is %v", outputs, outdated)
		}
	}
}
