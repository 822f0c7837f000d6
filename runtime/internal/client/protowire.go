package client

import (
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
)

// A request is an encoded protobuf message. Its methods append one field, and leave a zero value out.
type request []byte

func (r request) nested(n protowire.Number, b []byte) request {
	return protowire.AppendBytes(protowire.AppendTag(r, n, protowire.BytesType), b)
}

// header starts a field whose size bytes the caller appends.
func (r request) header(n protowire.Number, size int) request {
	return protowire.AppendVarint(protowire.AppendTag(r, n, protowire.BytesType), uint64(size))
}

func (r request) bytes(n protowire.Number, b []byte) request {
	if len(b) == 0 {
		return r
	}
	return r.nested(n, b)
}

func (r request) text(n protowire.Number, s string) request {
	if s == "" {
		return r
	}
	return append(r.header(n, len(s)), s...)
}

func (r request) integer(n protowire.Number, i int64) request {
	if i == 0 {
		return r
	}
	return protowire.AppendVarint(protowire.AppendTag(r, n, protowire.VarintType), uint64(i))
}

func (r request) flag(n protowire.Number, set bool) request {
	return r.integer(n, int64(protowire.EncodeBool(set)))
}

// A layout decodes a protobuf message. It is indexed by field number, and fields that it lacks are skipped.
type layout []reader

// A reader stores one field, which is either bytes or a number.
type reader func(b []byte, n uint64) error

func (l layout) read(b []byte, _ uint64) error {
	for len(b) > 0 {
		number, kind, size := protowire.ConsumeTag(b)
		if size < 0 {
			return protowire.ParseError(size)
		}
		b = b[size:]
		var content []byte
		var n uint64
		switch kind {
		case protowire.BytesType:
			content, size = protowire.ConsumeBytes(b)
		case protowire.VarintType:
			n, size = protowire.ConsumeVarint(b)
		default:
			size = protowire.ConsumeFieldValue(number, kind, b)
		}
		if size < 0 {
			return protowire.ParseError(size)
		}
		b = b[size:]
		if int(number) < len(l) && l[number] != nil {
			if err := l[number](content[:len(content):len(content)], n); err != nil {
				return err
			}
		}
	}
	return nil
}

func raw(dst *[]byte) reader {
	return func(b []byte, _ uint64) error { *dst = b; return nil }
}

func text(dst *string) reader {
	return func(b []byte, _ uint64) error { *dst = string(b); return nil }
}

func flag(dst *bool) reader {
	return func(_ []byte, n uint64) error { *dst = n != 0; return nil }
}

func integer[T ~int32 | ~int64](dst *T) reader {
	return func(_ []byte, n uint64) error { *dst = T(n); return nil }
}

func one[T any](dst **T, of func(*T) layout) reader {
	return func(b []byte, _ uint64) error {
		*dst = new(T)
		return of(*dst).read(b, 0)
	}
}

func many[T any](dst *[]*T, of func(*T) layout) reader {
	return func(b []byte, _ uint64) error {
		item := new(T)
		*dst = append(*dst, item)
		return of(item).read(b, 0)
	}
}

func keyed[T any](dst *map[string]*T, of func(*T) layout) reader {
	*dst = map[string]*T{}
	return func(b []byte, _ uint64) error {
		var key string
		item := new(T)
		err := layout{1: text(&key), 2: of(item).read}.read(b, 0)
		(*dst)[key] = item
		return err
	}
}

// codec has gRPC send a request and receive into a layout.
type codec struct{}

func (codec) Name() string { return "proto" }

func (codec) Marshal(v any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(v.(request))}, nil
}

// Unmarshal copies the reply once, out of gRPC's pool. All byte fields are slices of that copy.
func (codec) Unmarshal(data mem.BufferSlice, v any) error {
	return v.(layout).read(data.Materialize(), 0)
}
