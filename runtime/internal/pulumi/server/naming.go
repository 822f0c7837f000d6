package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// validateNamed validates inputs, with an automatic name if they need one, which it then writes into checked.
func (s *Server) validateNamed(
	ctx context.Context, r *adapter.Resource, req *pulumirpc.CheckRequest, inputs value.Value, checked *structpb.Struct,
) error {
	if r.AutoName == nil {
		return s.validate(ctx, r, inputs)
	}
	at := types.Index(r.Encoder, r.AutoName.Field)
	field := &r.Encoder.Fields[at]
	isOptional := field.Is&adapter.Required == 0
	name := req.GetOlds().GetFields()[field.Pulumi]
	isNew := props.IsNull(name)
	// An object that has done without a name keeps doing so: giving it one now would replace it.
	if !inputs.Elems[at].IsNull() || hasOldState(req) && isNew && isOptional {
		return s.validate(ctx, r, inputs)
	}

	var refusal error
	if isNew {
		var text string
		text, refusal = s.newName(ctx, r, req, inputs)
		if text == "" && refusal == nil {
			return s.validate(ctx, r, inputs)
		}
		name = structpb.NewStringValue(text)
	}
	named := inputs.With(at, props.Untyped(name))
	config, err := s.session.Validate(ctx, r, named)
	switch {
	case isOptional && s.conflicts(ctx, r, err, named, at):
		return s.validate(ctx, r, inputs)
	case refusal != nil:
		return diag.Problems{{Path: field.Pulumi, Reason: refusal.Error()}}
	case isOptional && isNew && !isEnforced(req) && s.prefersOwnName(ctx, r, inputs, config, err):
		if err := s.validate(ctx, r, inputs); err != nil {
			return err
		}
		diag.Inform(ctx, fmt.Sprintf("the provider refuses the automatic name %q, and so makes its own", props.Text(name)))
		return nil
	}
	checked.Fields[field.Pulumi] = name
	checked.Fields[props.DefaultsKey] = props.Array(structpb.NewStringValue(field.Pulumi))
	return explainName(err, r, checked)
}

func problemsOf(err error) (problems diag.Problems) {
	_ = errors.As(err, &problems) // Other errors have none.
	return problems
}

func mentions(p diag.Problem, attribute string) bool {
	words := strings.FieldsFunc(p.Message(), func(c rune) bool { return c != '_' && !unicode.In(c, unicode.Letter, unicode.Digit) })
	return slices.Contains(words, attribute)
}

// conflicts reports whether validation failed because the name, at nameAt, cannot go with an input such as name_prefix.
// The schema does not say what conflicts with what. So a problem must speak of that input, and go away without either.
func (s *Server) conflicts(ctx context.Context, r *adapter.Resource, failed error, named value.Value, nameAt int) bool {
	goesWithout := func(problem diag.Problem, at int) bool {
		left := problemsOf(s.validate(diag.Quiet(ctx), r, named.With(at, value.Value{})))
		return !slices.Contains(left, problem)
	}
	for _, problem := range problemsOf(failed) {
		for i := range r.Encoder.Fields {
			f := &r.Encoder.Fields[i]
			isSuspect := i != nameAt && f.Is&adapter.Optional != 0 && !named.Elems[i].IsNull() && mentions(problem, f.Name())
			if isSuspect && goesWithout(problem, i) && goesWithout(problem, nameAt) {
				return true
			}
		}
	}
	return false
}

// prefersOwnName reports whether the provider refuses a new object's automatic name, and does better with none. config
// has the name, and invalid is what validating it gave.
func (s *Server) prefersOwnName(ctx context.Context, r *adapter.Resource, unnamed, config value.Value, invalid error) bool {
	ctx = diag.Quiet(ctx)
	if invalid != nil {
		with := problemsOf(invalid)
		err := s.validate(ctx, r, unnamed)
		without := problemsOf(err)
		isOwn := func(p diag.Problem) bool { return !slices.Contains(with, p) }
		return (err == nil || without != nil) && len(without) < len(with) && !slices.ContainsFunc(without, isOwn)
	}
	// Some providers only look at a name when they plan, since its rules depend on other inputs.
	if r.Encoder.Fields[types.Index(r.Encoder, r.AutoName.Field)].Is&adapter.Computed == 0 {
		return false
	}
	if _, err := s.session.Plan(ctx, r, link.Instance{}, config, nil); problemsOf(err) == nil {
		return false
	}
	config, err := s.session.Validate(ctx, r, unnamed)
	if err == nil {
		_, err = s.session.Plan(ctx, r, link.Instance{}, config, nil)
	}
	return err == nil
}

// explainName adds to each problem with an automatic name that it is one, since the program shows no such name.
func explainName(err error, r *adapter.Resource, checked *structpb.Struct) error {
	if err == nil || automaticName(r, checked) < 0 {
		return err
	}
	field := &r.Encoder.Fields[automaticName(r, checked)]
	name := props.Text(checked.GetFields()[field.Pulumi])
	problems := problemsOf(err)
	for i, p := range problems {
		if p.Path == field.Pulumi || p.Path == "" && (mentions(p, field.Name()) || strings.Contains(p.Message(), name)) {
			problems[i].Detail = strings.TrimSpace(fmt.Sprintf("%s\nThe name %q is automatic. Give `%s` in the program, or change the "+
				"rule: `pulumi:autonaming` in the stack's configuration, or `autoName` in the package's tfadapt.yaml",
				p.Detail, name, field.Pulumi))
		}
	}
	return err
}
