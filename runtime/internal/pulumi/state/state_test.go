package state_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/state"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// throughEngine passes outputs through the engine's own marshalling.
func throughEngine(t rapid.TB, outputs *structpb.Struct) *structpb.Struct {
	options := plugin.MarshalOptions{KeepSecrets: true, RejectUnknowns: true}
	held, err := plugin.UnmarshalProperties(outputs, options)
	if err == nil {
		outputs, err = plugin.MarshalProperties(held, options)
	}
	if err != nil {
		t.Fatalf("the engine refuses the outputs: %v", err)
	}
	return outputs
}

// inTheClear returns the text of outputs that the engine would not encrypt, and whether there is any that it would.
func inTheClear(p *structpb.Value) (text string, ciphertext bool) {
	if _, secret := props.Unwrap(p); secret {
		return "", true
	}
	text = p.GetStringValue()
	children := p.GetListValue().GetValues()
	for key, child := range p.GetStructValue().GetFields() {
		text, children = text+key, append(children, child)
	}
	for _, child := range children {
		childText, childCiphertext := inTheClear(child)
		text, ciphertext = text+childText, ciphertext || childCiphertext
	}
	return text, ciphertext
}

func TestStateSurvivesPulumiOutputs(t *testing.T) {
	features := tt.Features{Wrapped: true, Settings: true, Secrets: true}
	tt.Check(t, func(t *rapid.T) {
		r := &adapter.Resource{Name: "x_thing", Version: rapid.Int64Range(0, 3).Draw(t, "version"), Encoder: features.Encoder(t)}
		object := link.Instance{Value: features.Value(t, r.Encoder), Private: rapid.SliceOfN(rapid.Byte(), 0, 8).Draw(t, "private")}
		tainted := rapid.Bool().Draw(t, "tainted")
		object.Tainted = tainted
		outputs, _ := state.Save(r, object, state.Status{}, false)

		// The schema that reads it has nothing in common with the one that wrote it.
		saved, err := state.Load(throughEngine(t, outputs), "id", &adapter.Resource{Name: "x_other", Version: 9, Encoder: tt.Object()})
		if err != nil || len(saved.Warnings) > 0 {
			t.Fatalf("load: %v, %v", err, saved.Warnings)
		}
		got, want := saved.JSON.AppendJSON(nil), wire.JSON(object.Value, r.Encoder).AppendJSON(nil)
		if !bytes.Equal(got, want) {
			t.Fatalf("restored %s\nwant     %s\nfrom %v", got, want, outputs)
		}
		if saved.Type != r.Name || saved.Version != r.Version || saved.Tainted != tainted || !bytes.Equal(saved.Private, object.Private) {
			t.Fatalf("restored %+v", saved)
		}
		text, ciphertext := inTheClear(structpb.NewStructValue(outputs))
		if strings.Contains(text, tt.SecretMark) || ciphertext && !object.Value.HasSecret() {
			t.Fatalf("secrets are wrong in %v", outputs)
		}
	})
}

func parse(t testing.TB, text string) *structpb.Struct {
	t.Helper()
	outputs := new(structpb.Struct)
	if err := protojson.Unmarshal([]byte(text), outputs); err != nil {
		t.Fatal(err)
	}
	return outputs
}

type fixture struct {
	Outputs  json.RawMessage
	JSON     json.RawMessage
	Private  string
	Identity json.RawMessage
}

func readFixture(t testing.TB) (f fixture) {
	t.Helper()
	text, err := os.ReadFile("testdata/format1.json")
	if err == nil {
		err = json.Unmarshal(text, &f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

var today = &adapter.Resource{Name: "x_thing", Version: 3, Encoder: tt.Object(
	tt.Field("id", tt.String, adapter.Computed), tt.Field("big", tt.Number, adapter.Optional),
	tt.Field("any", tt.Dynamic, adapter.Optional),
	tt.Field("rule", tt.List(tt.Object(tt.Field("from_port", tt.Number, adapter.Optional))), adapter.Optional|adapter.Block|adapter.Flatten),
)}

func compact(t *testing.T, text []byte) string {
	t.Helper()
	tree, err := value.ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	return string(tree.AppendJSON(nil))
}

// This fixture and the next use every member of format 1. They are frozen: a later release must still read them so.
func TestFormat1StillLoads(t *testing.T) {
	f := readFixture(t)
	saved, err := state.Load(parse(t, string(f.Outputs)), "t-1", today)
	if err != nil || len(saved.Warnings) > 0 {
		t.Fatal(err, saved.Warnings)
	}
	if got, want := string(saved.JSON.AppendJSON(nil)), compact(t, f.JSON); got != want {
		t.Errorf("restored %s\nwant     %s", got, want)
	}
	if saved.Type != "x_thing" || saved.Version != 2 || !saved.Tainted || string(saved.Private) != f.Private ||
		saved.IdentityVersion != 1 || compact(t, saved.Identity) != compact(t, f.Identity) {
		t.Errorf("restored %+v", saved)
	}
}

func TestFormat1StatusStillLoads(t *testing.T) {
	outputs, err := os.ReadFile("testdata/format1-status.json")
	if err != nil {
		t.Fatal(err)
	}
	saved, err := state.Load(parse(t, string(outputs)), "t-0", today)
	if err != nil {
		t.Fatal(err)
	}
	want := state.Status{StaleID: true, Creation: "K4ZQ7M2XW6RB"}
	if !reflect.DeepEqual(saved.Status, want) || !saved.Tainted || !saved.Unverified {
		t.Errorf("restored %+v, want it tainted and unverified, with %+v", saved, want)
	}
}

func TestEditedStateDegradesWithAWarning(t *testing.T) {
	for name, c := range map[string]struct{ property, edit, want, warning string }{
		"a rounded number is changed":  {"big", `5`, `"big":5`, "edited"},
		"a dynamic value is retyped":   {"any", `true`, `"any":{"type":"bool","value":true}`, "edited"},
		"a value is set to null":       {"tags", `null`, `"tags":null`, ""},
		"a flattened block is removed": {"rule", `null`, `"rule":[]`, "edited"},
		"the record is damaged":        {"__tfadapt", `"{"`, `"rule":[{"from_port":80}]`, "damaged"},
		"the record is removed":        {"__tfadapt", `null`, `"rule":[{"from_port":80}]`, ""},
		"the envelope is damaged":      {"__meta", `"?"`, `"id":"t-1"`, "private data"},
	} {
		t.Run(name, func(t *testing.T) {
			outputs := parse(t, string(readFixture(t).Outputs))
			outputs.Fields[c.property] = parse(t, `{"v":`+c.edit+`}`).GetFields()["v"]
			saved, err := state.Load(outputs, "t-1", today)
			if err != nil {
				t.Fatal(err)
			}
			if got := string(saved.JSON.AppendJSON(nil)); !strings.Contains(got, c.want) || saved.Version != 2 {
				t.Errorf("restored version %d: %s, want 2 and %s", saved.Version, got, c.want)
			}
			if warnings := strings.Join(saved.Warnings, ""); !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("warnings %q, want %q", warnings, c.warning)
			}
		})
	}
}

func TestALaterFormatIsRefused(t *testing.T) {
	_, err := state.Load(parse(t, `{"__tfadapt": "{\"format\":2,\"shape\":7}"}`), "", today)
	if err == nil || !strings.Contains(err.Error(), "later release") {
		t.Fatalf("got %v", err)
	}
}

func TestPrivateBytesAreSecretOnlyBesideASecret(t *testing.T) {
	r := &adapter.Resource{Name: "x_thing", Encoder: tt.Object()}
	for _, c := range []struct {
		private              string
		secretInputs, secret bool
	}{
		{`{"key":"aHVudGVyMg=="}`, true, true},
		{"\xff", true, true},
		{`{"key":"aHVudGVyMg=="}`, false, false},
		{`{"schema_version":"1","e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":1}}`, true, false},
		{"null", true, false},
	} {
		object := link.Instance{Value: value.Value{Kind: value.Object}, Private: []byte(c.private)}
		outputs, _ := state.Save(r, object, state.Status{}, c.secretInputs)
		if _, secret := props.Unwrap(outputs.GetFields()["__meta"]); secret != c.secret {
			t.Errorf("%+v: secret is %v", c, secret)
		}
	}
}

func TestIdentityThatHoldsAShortSecretIsEncrypted(t *testing.T) {
	named := tt.Object(tt.Field("name", tt.String, adapter.Optional))
	object := link.Instance{Value: tt.Literal(t, named, `{name:<"zq">}`), Identity: tt.Literal(t, named, `{name:"db/zq"}`)}
	outputs, _ := state.Save(&adapter.Resource{Name: "x_thing", Encoder: named, Identity: named}, object, state.Status{}, true)
	if text, _ := inTheClear(structpb.NewStructValue(outputs)); strings.Contains(text, "zq") {
		t.Errorf("the outputs show %s", text)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte(readFixture(f).Outputs))
	f.Add([]byte(`{"rule":{"fromPort":1},"any":[1],"__meta":"{\"schema_version\":\"1\"}"}`))
	f.Add([]byte(`{"rules":["x"],"opt":{"on":true},"n":"1","__pulumi_raw_state_delta":{"obj":{"renamed":{"rules":"rule"},"ignored":["z"],
		"ps":{"rules":{"arr":{"el":{"0":{}}}},"n":{"num":{}},"m":{"map":{}},"d":{"replace":{"raw":1}},"opt":{"plu":{"i":{"obj":{}}}}}}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		outputs := new(structpb.Struct)
		if protojson.Unmarshal(text, outputs) != nil {
			return
		}
		_, _ = props.Decode(outputs, today.Encoder, props.Saved|props.Outputs)
		saved, err := state.Load(outputs, "id", today)
		if err != nil {
			return
		}
		pruned, _ := wire.Prune(saved.JSON, today.Encoder)
		for _, tree := range []value.Value{saved.JSON, pruned} {
			// Each element may be given every null of the shape, so the bound is the square.
			if restored := tree.AppendJSON(nil); !json.Valid(restored) || len(restored) > 1<<16+len(text)*(len(text)+1024) {
				t.Fatalf("%d bytes restored as %d: %.200s", len(text), len(restored), restored)
			}
		}
	})
}

func TestAttemptedSecretsAreEncrypted(t *testing.T) {
	r := &adapter.Resource{Name: "x_thing", Encoder: tt.Object()}
	outputs, _ := state.Save(r, link.Instance{Value: value.Value{Kind: value.Object}}, state.Status{Attempted: []string{"zq"}}, true)
	if text, _ := inTheClear(structpb.NewStructValue(outputs)); strings.Contains(text, "zq") {
		t.Errorf("the outputs show %s", text)
	}
	frozen, err := os.ReadFile("testdata/format1-attempted.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, given := range []*structpb.Struct{outputs, parse(t, string(frozen))} {
		if saved, err := state.Load(given, "", r); err != nil || !slices.Equal(saved.Attempted, []string{"zq"}) {
			t.Errorf("restored %+v, %v", saved, err)
		}
	}
}
