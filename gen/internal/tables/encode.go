package tables

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"hash/crc32"
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// header starts encoded tables, and has their format's version.
const header = "tfadapt tables 1\n"

var errUnreadable = errors.New("the tables are damaged or of another format")

// flat is a package whose types refer to each other by number, since gob would copy a type for each use. Zero is nil,
// the next numbers are the primitives, and the rest are Types.
type flat struct {
	// Package has no encoders. Roots are their numbers, in the order of [slots].
	Package adapter.Package
	Roots   []int32
	Types   []flatType
}

type flatType struct {
	Kind    adapter.Kind
	Wrapped bool
	Elem    int32
	// Fields have no Type. FieldTypes are their numbers.
	Fields     []adapter.Field
	FieldTypes []int32
}

var fixedTypes = []*adapter.Type{nil, &adapter.StringType, &adapter.NumberType, &adapter.BoolType, &adapter.DynamicType}

// slots returns each place in a package that holds an encoder.
func slots(p *adapter.Package) []**adapter.Encoder {
	all := []**adapter.Encoder{&p.Config}
	for _, r := range p.Resources {
		all = append(all, &r.Encoder, &r.Identity, &r.List)
	}
	for _, f := range p.Functions {
		all = append(all, &f.Encoder, &f.Result)
	}
	return all
}

// Encode returns a package as bytes for the cache.
func Encode(p *adapter.Package) ([]byte, error) {
	f := flattener{flat: flat{Package: *p}, numbers: map[*adapter.Type]int32{}}
	f.Package.Resources = cloneEach(p.Resources)
	f.Package.Functions = cloneEach(p.Functions)
	for i, t := range fixedTypes {
		f.numbers[t] = int32(i)
	}
	for _, slot := range slots(&f.Package) {
		f.Roots = append(f.Roots, f.number(*slot))
		*slot = nil
	}
	out := bytes.NewBufferString(header)
	if err := gob.NewEncoder(out).Encode(f.flat); err != nil {
		return nil, err
	}
	return binary.BigEndian.AppendUint32(out.Bytes(), crc32.ChecksumIEEE(out.Bytes())), nil
}

func cloneEach[T any](rows []*T) []*T {
	clones := make([]*T, len(rows))
	for i, row := range rows {
		clones[i] = new(*row)
	}
	return clones
}

type flattener struct {
	flat
	numbers map[*adapter.Type]int32
}

func (f *flattener) number(t *adapter.Type) int32 {
	if number, ok := f.numbers[t]; ok {
		return number
	}
	index := len(f.Types)
	f.numbers[t] = int32(len(fixedTypes) + index)
	f.Types = append(f.Types, flatType{})
	made := flatType{Kind: t.Kind, Wrapped: t.Wrapped, Elem: f.number(t.Elem), Fields: slices.Clone(t.Fields)}
	for i, field := range t.Fields {
		made.FieldTypes = append(made.FieldTypes, f.number(field.Type))
		made.Fields[i].Type = nil
	}
	f.Types[index] = made
	return f.numbers[t]
}

// Decode reads what [Encode] wrote.
func Decode(data []byte) (*adapter.Package, error) {
	end := len(data) - crc32.Size
	if end < len(header) || !bytes.HasPrefix(data, []byte(header)) || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, errUnreadable
	}
	var f flat
	if err := gob.NewDecoder(bytes.NewReader(data[len(header):end])).Decode(&f); err != nil {
		return nil, errUnreadable
	}
	p := f.Package
	types := make([]adapter.Type, len(f.Types))
	roots := slots(&p)
	valid := len(roots) == len(f.Roots)
	lookup := func(numbers []int32, i int) *adapter.Type {
		switch {
		case i >= len(numbers) || numbers[i] < 0 || int(numbers[i]) >= len(fixedTypes)+len(types):
			valid = false
			return nil
		case int(numbers[i]) < len(fixedTypes):
			return fixedTypes[numbers[i]]
		}
		return &types[int(numbers[i])-len(fixedTypes)]
	}
	for i, t := range f.Types {
		types[i] = adapter.Type{Kind: t.Kind, Wrapped: t.Wrapped, Elem: lookup([]int32{t.Elem}, 0), Fields: t.Fields}
		for j := range t.Fields {
			t.Fields[j].Type = lookup(t.FieldTypes, j)
		}
	}
	for i, slot := range roots {
		*slot = lookup(f.Roots, i)
	}
	if !valid {
		return nil, errUnreadable
	}
	return &p, nil
}
