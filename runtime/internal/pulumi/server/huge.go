package server

import (
	"context"
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// hugeSchema is a number of fields. A provider walks all of a schema on each call, so past this one call takes about
// as long as the whole search of an ordinary import.
const hugeSchema = 5000

// isHuge counts a block once for each place where it may stand, as the provider does.
func isHuge(t *adapter.Type) bool {
	count := 0
	var visit func(*adapter.Type)
	visit = func(t *adapter.Type) {
		if t.Elem != nil {
			visit(t.Elem)
		}
		for i := 0; i < len(t.Fields) && count <= hugeSchema; i++ {
			count++
			visit(t.Fields[i].Type)
		}
	}
	visit(t)
	return count > hugeSchema
}

// omitAtOnce leaves out the zeros and what the provider would compute anew. It reports whether the provider
// finds no fault at all with the result, which may still spell out a default.
func (s *inputSearch) omitAtOnce(ctx context.Context) (value.Value, bool) {
	t := s.resource.Encoder
	start := tfconfig.WithoutZeros(s.inputs, t)
	omitted := slices.DeleteFunc(optionalFields(start, t), func(f *adapter.Field) bool {
		return f.Is&adapter.Computed == 0 || s.isAutoNamed(f)
	})
	for {
		trial := tfconfig.WithoutOptional(start, t, func(f *adapter.Field, _ value.Value) bool { return slices.Contains(omitted, f) })
		kept := omitted
		if len(omitted) > 0 {
			kept = s.keptByCreate(ctx, trial, omitted...)
		}
		if len(kept) == len(omitted) {
			return trial, s.check(ctx, trial) == inputFaults{}
		}
		omitted = kept
	}
}
