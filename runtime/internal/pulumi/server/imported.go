package server

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/diff"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// maxImportPlans bounds the plans that one import makes to choose its inputs.
const maxImportPlans = 300

// importedInputs returns inputs that describe an imported object: they are valid, plan no change, would create the same
// object anew, and hold no defaults.
//
// The schema tells neither defaults nor conflicts, so the provider is asked. The search starts from all that could be
// an input, and tries leaving out each optional field.
func (s *Server) importedInputs(ctx context.Context, r *adapter.Resource, object link.Instance) value.Value {
	search := inputSearch{session: s.session, resource: r, object: object}
	search.inputs = tfconfig.WithoutEmptyBlocks(tfconfig.Configurable(object.Value, r.Encoder), r.Encoder)
	if isHuge(r.Encoder) {
		if inputs, ok := search.omitAtOnce(ctx); ok {
			return tfconfig.WithoutEmptyBlocks(inputs, r.Encoder)
		}
	}
	search.faults = search.check(ctx, search.inputs)
	fields := optionalFields(search.inputs, r.Encoder)

	search.omitAllZeros(ctx)
	search.repair(ctx, fields)
	search.omitAllZeros(ctx)
	for _, f := range fields {
		search.omitZeros(ctx, f)
	}
	for _, f := range fields {
		search.omitDefault(ctx, f)
	}
	return tfconfig.WithoutEmptyBlocks(search.inputs, r.Encoder)
}

// optionalFields returns the optional fields that inputs set, at any depth. Outer fields come first, which saves trying
// their insides. Names are in reverse, so that of two that conflict the first is kept, such as name over name_prefix.
func optionalFields(inputs value.Value, t *adapter.Type) []*adapter.Field {
	var fields []*adapter.Field
	types.Rewrite(inputs, t, func(f *adapter.Field, v value.Value) value.Value {
		if f.Is&adapter.Optional != 0 && !v.IsNull() && !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
		return v
	})
	slices.Reverse(fields)
	return fields
}

// inputSearch holds the best inputs found so far for an imported object.
type inputSearch struct {
	session  *lifecycle.Session
	resource *adapter.Resource
	object   link.Instance
	inputs   value.Value
	faults   inputFaults
	plans    int
}

// inputFaults counts what is wrong with inputs, worst first. Changes are only known when there are no errors.
type inputFaults struct {
	errors, changes, warnings int
}

func (f inputFaults) compare(other inputFaults) int {
	return cmp.Or(f.compareWithoutWarnings(other), cmp.Compare(f.warnings, other.warnings))
}

func (f inputFaults) compareWithoutWarnings(other inputFaults) int {
	return cmp.Or(cmp.Compare(f.errors, other.errors), cmp.Compare(f.changes, other.changes))
}

// usable reports whether the inputs are valid and plan no change.
func (f inputFaults) usable() bool { return f.errors == 0 && f.changes == 0 }

// omitAllZeros leaves out every zero value at once, which for most resources saves trying them one by one.
func (s *inputSearch) omitAllZeros(ctx context.Context) {
	trial := s.without(func(_ *adapter.Field, v value.Value) bool { return v.Zero() })
	faults, tried := s.try(ctx, trial)
	if tried && faults.usable() {
		s.accept(trial, faults)
	}
}

// repair leaves out what makes the inputs invalid or plans a change, such as one of two fields that conflict.
// It tries the smallest loss first, so that a block is not dropped for a fault in one of its fields.
func (s *inputSearch) repair(ctx context.Context, fields []*adapter.Field) {
	omitIfBetter := func(trial value.Value) {
		faults, tried := s.try(ctx, trial)
		if tried && faults.compareWithoutWarnings(s.faults) < 0 {
			s.accept(trial, faults)
		}
	}
	for _, f := range fields {
		if s.faults.usable() {
			return
		}
		omitIfBetter(s.withoutZeros(f))
	}
	depths := map[*adapter.Field]int{}
	for _, f := range fields {
		depths[f] = nestingDepth(s.valuesOf(f, s.inputs))
	}
	innerFirst := slices.Clone(fields)
	slices.SortStableFunc(innerFirst, func(a, b *adapter.Field) int { return cmp.Compare(depths[a], depths[b]) })
	for _, f := range innerFirst {
		if s.faults.usable() {
			return
		}
		omitIfBetter(s.withoutField(f))
	}
}

// omitZeros leaves a field out wherever it is zero, unless that adds a fault.
func (s *inputSearch) omitZeros(ctx context.Context, field *adapter.Field) {
	trial := s.withoutZeros(field)
	faults, tried := s.try(ctx, trial)
	if tried && faults.compare(s.faults) <= 0 {
		s.accept(trial, faults)
	}
}

// omitDefault leaves a field out if a create without it plans the same value. That an update plans no change proves
// nothing: a computed field keeps its value, and the schema does not say which of SDKv2's blocks are computed.
func (s *inputSearch) omitDefault(ctx context.Context, field *adapter.Field) {
	if s.faults.errors > 0 || s.isAutoNamed(field) {
		return
	}
	trial := s.withoutField(field)
	faults, tried := s.try(ctx, trial)
	switch {
	case !tried || faults.compare(s.faults) > 0:
	case len(s.keptByCreate(ctx, trial, field)) > 0:
		s.accept(trial, faults)
	case faults.warnings < s.faults.warnings:
		// A deprecated field has a successor, often a resource of its own, with which it would conflict.
		diag.Inform(ctx, field.Pulumi+" is left out of the code, since the provider warns against it; "+
			"the object keeps its value")
		s.accept(trial, faults)
	}
}

func (s *inputSearch) isAutoNamed(field *adapter.Field) bool {
	autoName := s.resource.AutoName
	return autoName != nil && field.Name() == autoName.Field
}

func (s *inputSearch) accept(trial value.Value, faults inputFaults) {
	s.inputs = trial
	s.faults = faults
}

func (s *inputSearch) withoutField(field *adapter.Field) value.Value {
	return s.without(func(f *adapter.Field, _ value.Value) bool { return f == field })
}

func (s *inputSearch) withoutZeros(field *adapter.Field) value.Value {
	return s.without(func(f *adapter.Field, v value.Value) bool { return f == field && v.Zero() })
}

// without returns the inputs less the optional fields that omit picks.
func (s *inputSearch) without(omit func(*adapter.Field, value.Value) bool) value.Value {
	return tfconfig.WithoutOptional(s.inputs, s.resource.Encoder, omit)
}

// try checks a trial, unless it is the same as the inputs or the plans are used up.
func (s *inputSearch) try(ctx context.Context, trial value.Value) (faults inputFaults, tried bool) {
	if s.plans >= maxImportPlans || value.Equal(trial, s.inputs) {
		return inputFaults{}, false
	}
	return s.check(ctx, trial), true
}

// check validates inputs, and plans an update of the object to them.
func (s *inputSearch) check(ctx context.Context, inputs value.Value) inputFaults {
	s.plans++
	r := s.resource
	var faults inputFaults
	ctx = diag.With(ctx, func(diag.Level, diag.Problem) { faults.warnings++ })
	config, err := s.session.Validate(ctx, r, inputs)
	if err != nil {
		faults.errors = countErrors(err)
		return faults
	}
	p, err := s.session.Plan(diag.Quiet(ctx), r, s.object, config, nil)
	if err != nil {
		faults.errors = countErrors(err)
		return faults
	}
	if !p.NoOp() {
		sides := diff.Sides{Prior: s.object.Value, Planned: p.Shown, Inputs: inputs}
		faults.changes = len(diff.Explain(sides, r.Encoder, p.RequiresReplace, p.Legacy))
	}
	return faults
}

func countErrors(err error) int {
	var problems diag.Problems
	if errors.As(err, &problems) {
		return len(problems)
	}
	return 1
}

// keptByCreate returns those of the fields for which a create from inputs plans the values that the object has.
func (s *inputSearch) keptByCreate(ctx context.Context, inputs value.Value, fields ...*adapter.Field) (kept []*adapter.Field) {
	s.plans++
	r := s.resource
	ctx = diag.Quiet(ctx)
	config, err := lifecycle.Prepare(inputs, r.Encoder)
	if err != nil {
		return nil
	}
	p, err := s.session.Plan(ctx, r, link.Instance{}, config, nil)
	if err != nil {
		return nil
	}
	for _, field := range fields {
		if value.Equal(s.valuesOf(field, p.Shown), s.valuesOf(field, s.object.Value)) {
			kept = append(kept, field)
		}
	}
	return kept
}

// valuesOf returns the set of a field's values in an object. A field inside a collection has several.
func (s *inputSearch) valuesOf(field *adapter.Field, object value.Value) value.Value {
	var found []value.Value
	types.Rewrite(object, s.resource.Encoder, func(f *adapter.Field, v value.Value) value.Value {
		if f == field {
			found = append(found, v)
		}
		return v
	})
	return value.SetOf(found)
}

// nestingDepth returns how many levels of collections and objects v has.
func nestingDepth(v value.Value) int {
	depth := 0
	for _, child := range v.Elems {
		depth = max(depth, 1+nestingDepth(child))
	}
	return depth
}
