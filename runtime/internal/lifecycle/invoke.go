package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// ResultType returns the type of what Invoke returns for f.
func ResultType(f *adapter.Function) *adapter.Type {
	switch f.Kind {
	case adapter.ProviderFunction:
		return f.Result
	case adapter.Action:
		return &adapter.Type{}
	default:
		return f.Encoder
	}
}

// ValidateCall has the provider check a function's prepared arguments.
func (s *Session) ValidateCall(ctx context.Context, f *adapter.Function, args value.Value) error {
	config := encode(args, f.Encoder)
	switch f.Kind {
	case adapter.DataSource:
		return s.matching(ctx, dataSource, f.Name, f.Encoder, func() error {
			reply, err := query(ctx, s, client.Client.ValidateDataResourceConfig, &tfprotov6.ValidateDataResourceConfigRequest{
				TypeName: f.Name, Config: config,
			})
			if err != nil {
				return err
			}
			return diag.Report(ctx, reply.Diagnostics, args, f.Encoder)
		})
	case adapter.Ephemeral:
		return s.matching(ctx, ephemeral, f.Name, f.Encoder, func() error {
			reply, err := query(ctx, s, client.Client.ValidateEphemeralResourceConfig, &tfprotov6.ValidateEphemeralResourceConfigRequest{
				TypeName: f.Name, Config: config,
			})
			if err != nil {
				return err
			}
			return diag.Report(ctx, reply.Diagnostics, args, f.Encoder)
		})
	case adapter.Action:
		reply, err := query(ctx, s, client.Client.ValidateActionConfig, &tfprotov6.ValidateActionConfigRequest{
			ActionType: f.Name, Config: config,
		})
		if err != nil {
			return err
		}
		return diag.Report(ctx, reply.Diagnostics, args, f.Encoder)
	default:
		return nil
	}
}

// Invoke runs a function whose arguments are prepared, known and validated. In a preview an action is only planned.
func (s *Session) Invoke(ctx context.Context, f *adapter.Function, args value.Value, preview bool) (result value.Value, err error) {
	switch f.Kind {
	case adapter.DataSource:
		result, err = s.readDataSource(ctx, f, args)
	case adapter.Ephemeral:
		result, err = s.open(ctx, f, args)
	case adapter.ProviderFunction:
		result, err = s.callFunction(ctx, f, args)
	case adapter.Action:
		return value.Value{Kind: value.Object}, s.act(ctx, f, args, preview)
	}
	if err != nil {
		return result, err
	}
	if result.IsNull() && f.Kind != adapter.ProviderFunction {
		return result, providerBug("null object", diag.Problems{{Reason: f.Name + " returned nothing"}})
	}
	if _, unknowns := plan.Unknowns(result, ResultType(f)); len(unknowns) > 0 {
		return result, providerBug("invalid object", unknowns)
	}
	// A function's result is made from all of its arguments; an ephemeral one must not be saved in the clear.
	if f.Kind == adapter.Ephemeral || f.Kind == adapter.ProviderFunction && args.HasSecret() {
		return result.Each(func(_ int, v value.Value) value.Value { v.Secret = true; return v }), nil
	}
	if f.Kind == adapter.DataSource {
		result = plan.WithEchoesHidden(plan.WithSecretsOf(result, args, f.Encoder), args)
	}
	return result, nil
}

func (s *Session) readDataSource(ctx context.Context, f *adapter.Function, args value.Value) (value.Value, error) {
	reply, err := call(ctx, s, client.Client.ReadDataSource, &tfprotov6.ReadDataSourceRequest{
		TypeName: f.Name, Config: encode(args, f.Encoder), ProviderMeta: s.providerMeta(),
		ClientCapabilities: &tfprotov6.ReadDataSourceClientCapabilities{},
	})
	if err != nil {
		return value.Value{}, err
	}
	if reply.Deferred != nil {
		return value.Value{}, errDeferred
	}
	result, err := decode(ctx, reply.State, f.Encoder)
	return result, errors.Join(diag.Report(ctx, reply.Diagnostics, args, f.Encoder), err)
}

func (s *Session) callFunction(ctx context.Context, f *adapter.Function, args value.Value) (value.Value, error) {
	request := &tfprotov6.CallFunctionRequest{Name: f.Name}
	var properties []string
	for n, name := range f.Parameters {
		i := types.Index(f.Encoder, name)
		field, values := &f.Encoder.Fields[i], args.Elems[i:i+1]
		t := field.Type
		if f.Variadic && n == len(f.Parameters)-1 {
			t, values = t.Elem, args.Elems[i].Elems
		}
		for _, v := range values {
			request.Arguments, properties = append(request.Arguments, encode(v, t)), append(properties, field.Pulumi)
		}
	}
	reply, err := query(ctx, s, client.Client.CallFunction, request)
	if err != nil {
		return value.Value{}, err
	}
	if reply.Error != nil {
		problem := diag.Problem{Reason: reply.Error.Text}
		if n := reply.Error.FunctionArgument; n != nil && *n >= 0 && *n < int64(len(properties)) {
			problem.Path = properties[*n]
		}
		return value.Value{}, diag.Problems{problem}
	}
	if !f.Boxed {
		return decode(ctx, reply.Result, f.Result)
	}
	result, err := decode(ctx, reply.Result, f.Result.Fields[0].Type)
	return value.Value{Kind: value.Object, Elems: []value.Value{result}}, err
}

func (s *Session) act(ctx context.Context, f *adapter.Function, args value.Value, preview bool) error {
	config := encode(args, f.Encoder)
	planned, err := call(ctx, s, client.Client.PlanAction, &tfprotov6.PlanActionRequest{ActionType: f.Name, Config: config})
	if err == nil {
		err = diag.Report(ctx, planned.Diagnostics, args, f.Encoder)
	}
	if err != nil || preview {
		return err
	}
	c, err := s.pool.acquire(ctx)
	if err != nil {
		return err
	}
	defer c.release() // The stream does its work while it is read.
	stream, err := c.InvokeAction(ctx, &tfprotov6.InvokeActionRequest{ActionType: f.Name, Config: config})
	if err != nil {
		return err
	}
	for event := range stream.Events {
		switch event := event.Type.(type) {
		case tfprotov6.ProgressInvokeActionEventType:
			diag.From(ctx).Say(diag.Progress, event.Message)
		case tfprotov6.CompletedInvokeActionEventType:
			return diag.Report(ctx, event.Diagnostics, args, f.Encoder)
		}
	}
	return errors.New("the provider ended the action without saying that it was complete")
}
