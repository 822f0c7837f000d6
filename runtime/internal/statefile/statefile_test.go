package statefile_test

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/statefile"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

func TestStateSurvivesItsDocument(t *testing.T) {
	features := tt.Features{Wrapped: true, Settings: true, Secrets: true}
	tt.Check(t, func(t *rapid.T) {
		r := &adapter.Resource{Name: "x_thing", Version: 2, Encoder: features.Encoder(t)}
		object := link.Instance{Value: features.Value(t, r.Encoder), Private: rapid.SliceOf(rapid.Byte()).Draw(t, "private")}
		text, err := statefile.Write(r, object)
		if err != nil {
			t.Fatal(err)
		}
		saved, err := statefile.Read(r, text)
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := wire.DecodeJSON(saved.JSON.AppendJSON(nil), r.Encoder)
		if err != nil || !value.Equal(decoded, object.Value) || !bytes.Equal(saved.Private, object.Private) {
			t.Fatalf("%s is read as %s, %v", text, decoded.AppendKey(nil), err)
		}
		marked := new(secrets.Keeper).Mark(secrets.WithSensitive(decoded, r.Encoder), r.Encoder, secrets.Sources{Before: saved.Fitted})
		object.Value.Leaves(func(leaf value.Value) {
			if leaf.Secret && !marked.HasSecret() {
				t.Fatalf("the secrets of %s are lost", text)
			}
		})
		marked.Leaves(func(leaf value.Value) {
			if !leaf.Secret && strings.Contains(leaf.Text, tt.SecretMark) {
				t.Fatalf("%s shows %q", text, leaf.Text)
			}
		})
	})
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"format":1,"type":"x","attributes":{"rules":[{"name":"a"}],"any":{"type":"bool","value":true}},"secrets":[["rules","0"]]}`))
	f.Add([]byte(`{"format":1,"type":"x","attributes":{"tags":[1],"main":{"k":[]}},"secrets":[["tags","-1"],[]]}`))
	r := &adapter.Resource{Name: "x", Encoder: tt.Firewall}
	blank := tt.Literal(f, tt.Firewall, `{tags:{k:"v"},main:{name:"n"},rules:[{name:"a"}],order:["a"],any:[1]}`)
	f.Fuzz(func(t *testing.T, text []byte) {
		saved, err := statefile.Read(r, text)
		if err != nil {
			return
		}
		if marked := new(secrets.Keeper).Mark(blank, r.Encoder, secrets.Sources{Before: saved.Fitted}); !value.Equal(marked, blank) {
			t.Fatalf("marking changed the value to %s", marked.AppendKey(nil))
		}
	})
}
