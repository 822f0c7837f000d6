package wire_test

import (
	"bytes"
	"runtime"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"pgregory.net/rapid"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	tt "github.com/tfadapt/tfadapt/runtime/internal/typetest"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

func oracleType(t *rapid.T, notation []byte) tftypes.Type {
	parsed, err := tftypes.ParseJSONType(notation) //nolint:staticcheck // The oracle's only reader of types.
	if err != nil {
		t.Fatalf("type %s: %v", notation, err)
	}
	return parsed
}

// oracleValue builds what a self-describing value means with tftypes' own constructors, and no codec.
func oracleValue(t *rapid.T, v value.Value) tftypes.Value {
	of := oracleType(t, wire.TypeOf(v))
	switch v.Kind {
	case value.Null:
		return tftypes.NewValue(of, nil)
	case value.Unknown:
		return tftypes.NewValue(of, tftypes.UnknownValue)
	case value.String:
		return tftypes.NewValue(of, v.Text)
	case value.Bool:
		return tftypes.NewValue(of, v.Text == "true")
	case value.Number:
		return tftypes.NewValue(of, v.Big())
	}
	items, entries := []tftypes.Value{}, map[string]tftypes.Value{}
	for i, child := range v.Elems {
		items = append(items, oracleValue(t, child))
		if v.Kind.IsKeyed() {
			entries[v.Keys[i]] = items[i]
		}
	}
	if v.Kind.IsKeyed() {
		return tftypes.NewValue(of, entries)
	}
	return tftypes.NewValue(of, items)
}

// meaning prints a value without types, which tftypes leaves as the schema's at a dynamic attribute's parent.
func meaning(v tftypes.Value) []string {
	var leaves []string
	_ = tftypes.Walk(v, func(p *tftypes.AttributePath, leaf tftypes.Value) (bool, error) {
		if _, isObject := leaf.Type().(tftypes.Object); !isObject && !leaf.Type().Is(tftypes.Tuple{}) {
			leaves = append(leaves, p.String()+"="+leaf.String())
			return false, nil
		}
		if leaf.IsNull() || !leaf.IsKnown() {
			leaves = append(leaves, p.String()+"="+map[bool]string{true: "null", false: "unknown"}[leaf.IsNull()])
		}
		return true, nil
	})
	return leaves
}

func TestMsgpackMeansTheSameAsTftypes(t *testing.T) {
	features := tt.Features{Wrapped: true, Unknowns: true}
	tt.Check(t, func(t *rapid.T) {
		encoder := features.Encoder(t)
		v, schema := features.Value(t, encoder), oracleType(t, wire.AppendType(nil, encoder))
		want := oracleValue(t, wire.Describe(v, encoder))

		ours := wire.Encode(v, encoder)
		got, err := (&tfprotov6.DynamicValue{MsgPack: ours}).Unmarshal(schema)
		if err != nil {
			t.Fatalf("tftypes cannot read our bytes: %v", err)
		}
		sameMeaning(t, got, want)

		theirs, err := tfprotov6.NewDynamicValue(schema, got)
		if err != nil {
			t.Fatal(err)
		}
		back, err := wire.Decode(theirs.MsgPack, encoder)
		if err != nil || !value.Identical(back, v) {
			t.Fatalf("read from tftypes' bytes: %+v, %v; want %+v", back, err, v)
		}
		if again := wire.Encode(back, encoder); !bytes.Equal(again, ours) {
			t.Fatalf("the round trip changed the bytes from %q to %q", ours, again)
		}
	})
}

func sameMeaning(t *rapid.T, got, want tftypes.Value) {
	wanted := map[string]bool{}
	for _, leaf := range meaning(want) {
		wanted[leaf] = true
	}
	leaves := meaning(got)
	for _, leaf := range leaves {
		if !wanted[leaf] {
			t.Fatalf("tftypes reads %s, which is not in %v", leaf, want)
		}
	}
	if len(leaves) != len(wanted) {
		t.Fatalf("tftypes reads %v, want %v", got, want)
	}
}

func TestStateJSONMeansTheSameAsMsgpack(t *testing.T) {
	features := tt.Features{Wrapped: true}
	tt.Check(t, func(t *rapid.T) {
		encoder := features.Encoder(t)
		v, schema := features.Value(t, encoder), oracleType(t, wire.AppendType(nil, encoder))
		text := wire.JSON(v, encoder).AppendJSON(nil)
		got, err := tfprotov6.RawState{JSON: text}.Unmarshal(schema)
		if err != nil {
			t.Fatalf("tftypes cannot read %s: %v", text, err)
		}
		sameMeaning(t, got, oracleValue(t, wire.Describe(v, encoder)))
		back, err := wire.DecodeJSON(text, encoder)
		if err != nil || !bytes.Equal(wire.Encode(back, encoder), wire.Encode(v, encoder)) {
			t.Fatalf("%s reads back as %+v, %v", text, back, err)
		}
	})
}

func FuzzDecode(f *testing.F) {
	blocks := tt.List(tt.Object(tt.Field("any", tt.Dynamic, adapter.Optional)))
	blocks.Wrapped = true
	encoder := tt.Object(
		tt.Field("any", tt.Dynamic, adapter.Optional), tt.Field("blocks", blocks, adapter.Optional|adapter.Block),
		tt.Field("n", tt.Number, adapter.Optional), tt.Field("sets", tt.Set(tt.Set(tt.Number)), adapter.Optional),
		tt.Field("tags", tt.Map(tt.List(tt.String)), adapter.Optional),
	)
	f.Add(wire.Encode(types.Blank(encoder), encoder))
	f.Add([]byte("\x85\xa3any\x92\xc4\x11[\"list\",\"string\"]\xdd\xff\xff\xff\xff"))
	f.Add([]byte("\x85\xa1n\xab1e999999999"))
	for seed := range 20 {
		values := rapid.Custom(func(t *rapid.T) value.Value { return tt.Features{Unknowns: true}.Value(t, encoder) })
		f.Add(wire.Encode(values.Example(seed), encoder))
	}
	f.Fuzz(func(t *testing.T, msgpack []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		v, err := wire.Decode(msgpack, encoder)
		runtime.ReadMemStats(&after)
		// A short decimal such as 1e-2400 is the worst: it takes thousands of digits to write out.
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20+uint64(len(msgpack))<<16 {
			t.Fatalf("%d bytes of input allocated %d", len(msgpack), used)
		}
		if err != nil {
			return
		}
		once := wire.Encode(v, encoder)
		if again, err := wire.Decode(once, encoder); err != nil || !bytes.Equal(wire.Encode(again, encoder), once) {
			t.Fatalf("%q does not read back the same: %v", once, err)
		}
	})
}
