package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/client"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/objchange"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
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

// PrepareCall runs a function's hooks on its inputs, and returns them prepared and validated.
func (s *Session) PrepareCall(ctx context.Context, f *adapter.Function, inputs value.Value) (value.Value, error) {
	beforeRead, _ := s.hooks.ofFunction(ctx, f)
	inputs, err := s.runEdits(ctx, "BeforeRead", beforeRead, hooked{f.Name, f.Encoder}, inputs)
	if err != nil {
		return inputs, err
	}
	args, err := Prepare(inputs, f.Encoder)
	if err != nil {
		return args, err
	}
	return args, s.ValidateCall(ctx, f, args)
}

// ValidateCall has the provider check a function's prepared arguments.
func (s *Session) ValidateCall(ctx context.Context, f *adapter.Function, args value.Value) error {
	config := s.encode(args, f.Encoder)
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
	if unknowns := objchange.AssertWhollyKnown(result, ResultType(f)); len(unknowns) > 0 {
		return result, providerBug("invalid object", unknowns)
	}
	switch {
	case f.Kind == adapter.DataSource:
		result = s.secrets.Mark(result, f.Encoder, secrets.Sources{Inputs: args})
		_, afterRead := s.hooks.ofFunction(ctx, f)
		return s.editResult(ctx, "AfterRead", afterRead, hooked{f.Name, f.Encoder}, result)
	// A function's result is made from all of its arguments; an ephemeral one must not be saved in the clear.
	case f.Kind == adapter.Ephemeral || args.HasSecret():
		return s.secrets.MarkAll(result), nil
	}
	return result, nil
}

func (s *Session) readDataSource(ctx context.Context, f *adapter.Function, args value.Value) (value.Value, error) {
	reply, err := call(ctx, s, client.Client.ReadDataSource, &tfprotov6.ReadDataSourceRequest{
		TypeName: f.Name, Config: s.encode(args, f.Encoder), ProviderMeta: s.providerMeta(),
		ClientCapabilities: &tfprotov6.ReadDataSourceClientCapabilities{},
	})
	if err != nil {
		return value.Value{}, err
	}
	if reply.Deferred != nil {
		return value.Value{}, errDeferred
	}
	result, err := s.decode(reply.State, f.Encoder)
	return result, errors.Join(diag.Report(ctx, reply.Diagnostics, args, f.Encoder), err)
}

func (s *Session) callFunction(ctx context.Context, f *adapter.Function, args value.Value) (value.Value, error) {
	request := &tfprotov6.CallFunctionRequest{Name: f.Name}
	s.secrets.Remember(args) // The elements of a secret list are sent one by one.
	var properties []string
	for n, name := range f.Parameters {
		i := types.Index(f.Encoder, name)
		field := &f.Encoder.Fields[i]
		t := field.Type
		values := args.Elems[i : i+1]
		if f.Variadic && n == len(f.Parameters)-1 {
			t = t.Elem
			values = args.Elems[i].Elems
		}
		for _, v := range values {
			request.Arguments = append(request.Arguments, s.encode(v, t))
			properties = append(properties, field.Pulumi)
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
		return s.decode(reply.Result, f.Result)
	}
	result, err := s.decode(reply.Result, f.Result.Fields[0].Type)
	return value.Value{Kind: value.Object, Elems: []value.Value{result}}, err
}

func (s *Session) act(ctx context.Context, f *adapter.Function, args value.Value, preview bool) error {
	config := s.encode(args, f.Encoder)
	planned, err := call(ctx, s, client.Client.PlanAction, &tfprotov6.PlanActionRequest{ActionType: f.Name, Config: config})
	if err == nil {
		err = diag.Report(ctx, planned.Diagnostics, args, f.Encoder)
	}
	if err != nil || preview {
		return err
	}
	c, err := s.acquireForEffects(ctx)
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
			diag.Inform(ctx, event.Message)
		case tfprotov6.CompletedInvokeActionEventType:
			return diag.Report(ctx, event.Diagnostics, args, f.Encoder)
		}
	}
	return errors.New("the provider ended the action without saying that it was complete")
}
