package tables

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/tfadapt/tfadapt/generated/tls"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

func encoded(t testing.TB) []byte {
	p := tls.Package
	p.Schema = new("schema")
	p.SchemaJSON = nil
	data, err := Encode(&p)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSharedTypesStayShared(t *testing.T) {
	shared := &adapter.Type{Kind: adapter.ListKind, Elem: &adapter.StringType}
	data, err := Encode(&adapter.Package{Config: &adapter.Encoder{Fields: []adapter.Field{{Type: shared}, {Type: shared}}}})
	if err != nil {
		t.Fatal(err)
	}
	p, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	if fields := p.Config.Fields; fields[0].Type != fields[1].Type || fields[0].Type.Elem != &adapter.StringType {
		t.Errorf("got %+v", fields)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	data := encoded(t)
	for i := range data {
		changed := slices.Clone(data)
		changed[i] ^= 1
		_, afterChange := Decode(changed)
		_, afterCut := Decode(data[:i])
		if afterChange == nil || afterCut == nil {
			t.Fatalf("at byte %d, a change gave %v and a cut %v", i, afterChange, afterCut)
		}
	}
}

func FuzzDecode(f *testing.F) {
	data := encoded(f)
	f.Add(data[:len(data)-crc32.Size])
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := Decode(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))); err == nil {
			if _, err := Encode(p); err != nil {
				t.Error(err)
			}
		}
	})
}
