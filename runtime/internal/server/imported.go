package server

import (
	"context"
	"errors"
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// maxTrials bounds the calls that one import makes to tidy its inputs.
const maxTrials = 300

// importedInputs returns inputs that describe an imported object: valid, with no diff, and without defaults.
//
// The schema tells neither defaults nor conflicts, so the provider is asked. Starting from all that could be an
// input, each optional field is left out in turn, and stays out if the provider likes that no less.
func (s *Server) importedInputs(ctx context.Context, r *adapter.Resource, object link.Instance) value.Value {
	tidy := tidying{server: s, resource: r, object: object}
	t := r.Encoder
	tidy.inputs = plan.Configurable(object.Value, t)
	tidy.verdict = tidy.judge(ctx, tidy.inputs)
	tidy.try(ctx, tidy.without(nil, true), true)

	var optional []*adapter.Field
	types.Rewrite(tidy.inputs, t, func(f *adapter.Field, v value.Value) value.Value {
		if f.Is&adapter.Optional != 0 && !v.IsNull() && !slices.Contains(optional, f) {
			optional = append(optional, f)
		}
		return v
	})
	// Outer fields first, which saves trying their insides. Of two that conflict, this also keeps the one whose name
	// sorts first, such as name before name_prefix.
	slices.Reverse(optional)
	for _, f := range optional {
		tidy.try(ctx, tidy.without(f, true), true)
		if tidy.verdict.problems > 0 {
			tidy.try(ctx, tidy.without(f, false), false)
		}
	}
	for _, f := range optional {
		if trial := tidy.without(f, false); tidy.verdict.problems == 0 && !value.Equal(trial, tidy.inputs) {
			isName := r.AutoName != nil && f.Name() == r.AutoName.Field
			tidy.try(ctx, trial, !isName && (f.Is&adapter.Computed == 0 || tidy.isDefault(ctx, trial, f)))
		}
	}
	return plan.WithoutEmptyBlocks(tidy.inputs, t)
}

type tidying struct {
	server   *Server
	resource *adapter.Resource
	object   link.Instance
	inputs   value.Value
	verdict  verdict
	trials   int
}

// verdict counts what is wrong with inputs, worst first.
type verdict struct{ problems, changes, warnings int }

func (v verdict) compare(other verdict) int {
	return slices.Compare([]int{v.problems, v.changes, v.warnings}, []int{other.problems, other.changes, other.warnings})
}

// without leaves out one optional field, or with nil all of them, wherever it stands or only where it is zero.
func (t *tidying) without(field *adapter.Field, onlyZero bool) value.Value {
	return types.Rewrite(t.inputs, t.resource.Encoder, func(f *adapter.Field, v value.Value) value.Value {
		if f.Is&adapter.Optional != 0 && (f == field || field == nil) && (!onlyZero || v.Zero()) {
			return value.Value{}
		}
		return v
	})
}

// try takes trial if it is better or, with orEqual, just as good.
func (t *tidying) try(ctx context.Context, trial value.Value, orEqual bool) {
	if value.Equal(trial, t.inputs) || t.trials >= maxTrials {
		return
	}
	verdict := t.judge(ctx, trial)
	if c := verdict.compare(t.verdict); c < 0 || c == 0 && orEqual {
		t.inputs, t.verdict = trial, verdict
	}
}

func (t *tidying) judge(ctx context.Context, inputs value.Value) (v verdict) {
	t.trials++
	r := t.resource
	ctx = diag.With(ctx, &diag.Scope{Parent: diag.From(ctx), Emit: func(diag.Level, string) { v.warnings++ }})
	config, err := lifecycle.Prepare(ctx, inputs, r.Encoder)
	if err == nil {
		err = t.server.session.Validate(ctx, r, config)
	}
	var p *lifecycle.Plan
	if err == nil {
		p, err = t.server.session.Plan(diag.Quiet(ctx), r, t.object, config, nil)
	}
	if problems := (diag.Problems{{}}); err != nil {
		errors.As(err, &problems)
		v.problems = len(problems)
	} else if !p.NoOp() {
		v.changes = len(plan.Diff(plan.Sides{Prior: t.object.Value, Planned: p.Shown, Inputs: inputs}, r.Encoder, p.Replacing, p.Legacy))
	}
	return v
}

// isDefault reports whether a create without a computed field would give it the value that it has.
func (t *tidying) isDefault(ctx context.Context, trial value.Value, field *adapter.Field) bool {
	t.trials++
	r, ctx := t.resource, diag.Quiet(ctx)
	config, err := lifecycle.Prepare(ctx, trial, r.Encoder)
	if err != nil || t.trials >= maxTrials || t.server.session.Validate(ctx, r, config) != nil {
		return false
	}
	p, err := t.server.session.Plan(ctx, r, link.Instance{}, config, nil)
	if err != nil {
		return false
	}
	valuesIn := func(object value.Value) value.Value {
		var found []value.Value
		types.Rewrite(object, r.Encoder, func(f *adapter.Field, v value.Value) value.Value {
			if f == field {
				found = append(found, v)
			}
			return v
		})
		return value.SetOf(found)
	}
	return value.Equal(valuesIn(p.Shown), valuesIn(t.object.Value))
}
