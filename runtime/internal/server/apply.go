package server

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/plan"
	"github.com/tfadapt/tfadapt/runtime/internal/props"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Create plans and, unless it is a preview, applies.
func (s *Server) Create(ctx context.Context, req *pulumirpc.CreateRequest) (_ *pulumirpc.CreateResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	r, err := s.resource(req.GetType(), req.GetUrn())
	if err != nil {
		return nil, err
	}
	inputs, err := props.Decode(req.GetProperties(), r.Encoder, 0)
	if err != nil {
		return nil, err
	}
	config, err := lifecycle.Prepare(ctx, inputs, r.Encoder)
	if err != nil {
		return nil, err
	}
	if req.GetPreview() {
		p, err := s.session.Plan(ctx, r, link.Instance{}, config, nil)
		if err != nil {
			return nil, err
		}
		return &pulumirpc.CreateResponse{Properties: previewed(ctx, p, inputs, r)}, nil
	}

	created, failed := s.apply(ctx, r, timeout("create", req.GetTimeout()), config, func(config value.Value) (*lifecycle.Plan, error) {
		return s.session.Plan(ctx, r, link.Instance{}, config, nil)
	})
	if created.Value.IsNull() {
		return nil, failed
	}
	id, outputs := s.outputs(ctx, r, created, inputs, failed != nil && !r.UpdateAfterFailedCreate)
	if failed != nil {
		return nil, partial(ctx, failed, r, id, outputs, req.GetProperties())
	}
	return &pulumirpc.CreateResponse{Id: id, Properties: outputs, RefreshBeforeUpdate: r.RefreshBeforeUpdate}, nil
}

// Update plans again, since Diff can hand on no plan, and applies if there is anything to apply.
func (s *Server) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (_ *pulumirpc.UpdateResponse, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	c, err := s.planChange(ctx, req)
	if err != nil {
		return nil, err
	}
	r := c.resource
	if req.GetPreview() {
		return &pulumirpc.UpdateResponse{Properties: previewed(ctx, c.Plan, c.inputs, r)}, nil
	}

	updated := c.prior.Instance
	var failed error
	if !c.NoOp() {
		updated, failed = s.apply(ctx, r, timeout("update", req.GetTimeout()), c.Config, func(config value.Value) (*lifecycle.Plan, error) {
			if value.Equal(config, c.Config) {
				return c.Plan, nil
			}
			return s.session.Plan(ctx, r, c.prior.Instance, config, c.ignoredExcept("timeouts"))
		})
	}
	if updated.Value.IsNull() {
		return nil, failed
	}
	// An old secret may still stand there, after an ignored change or a failure half way.
	updated.Value = plan.WithEchoesHidden(plan.WithSecretsOf(updated.Value, c.Config, r.Encoder), c.inputs, c.prior.Value)
	_, outputs := s.outputs(ctx, r, updated, c.inputs, c.prior.tainted && failed != nil)
	if failed != nil {
		return nil, partial(ctx, failed, r, req.GetId(), outputs, req.GetOldInputs())
	}
	return &pulumirpc.UpdateResponse{Properties: outputs, RefreshBeforeUpdate: r.RefreshBeforeUpdate}, nil
}

// apply plans a create or an update with a custom timeout in its configuration, applies it, and takes the timeout
// out of the state again. A resource with no place for the timeout gets a deadline.
func (s *Server) apply(
	ctx context.Context, r *adapter.Resource, limit timeouts.Timeout, config value.Value, planFor func(value.Value) (*lifecycle.Plan, error),
) (link.Instance, error) {
	if !config.Known() {
		return link.Instance{}, errors.New("the inputs hold unknown values outside a preview")
	}
	timed, handedOver := limit.Into(config, r.Encoder)
	ctx, cancel := deadline(ctx, limit, handedOver)
	defer cancel()
	p, err := planFor(timed)
	if err != nil {
		return link.Instance{}, err
	}
	if p.Replace {
		//nolint:staticcheck // Terraform's words.
		return link.Instance{}, fmt.Errorf("Provider produced inconsistent final plan: %v now needs a replacement, "+
			"where the diff showed an update. Nothing was changed; run the update again", p.Replacing)
	}
	if p.Legacy && !handedOver {
		p.Planned.Private = limit.IntoPrivate(p.Planned.Private, true)
	}
	applied, err := s.session.Apply(ctx, r, p)
	if handedOver {
		applied.Value = timeouts.Undo(applied.Value, config, r.Encoder)
	}
	return applied, err
}

// Delete destroys an object.
func (s *Server) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (_ *emptypb.Empty, err error) {
	ctx, end := s.begin(ctx, req.GetUrn(), &err)
	defer end()
	r, err := s.resource(req.GetType(), req.GetUrn())
	if err != nil {
		return nil, err
	}
	prior, err := s.load(ctx, r, req.GetId(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	ctx, timed, cancel := withTimeout(ctx, r, timeout("delete", req.GetTimeout()), prior.Instance)
	defer cancel()
	p, err := s.session.PlanDestroy(ctx, r, timed)
	if err == nil {
		_, err = s.session.Apply(ctx, r, p)
	}
	return &emptypb.Empty{}, err
}

func timeout(operation string, seconds float64) timeouts.Timeout {
	const century = 100 * 365 * 24 * 3600
	return timeouts.Timeout{Operation: operation, Duration: time.Duration(min(max(seconds, 0), century) * float64(time.Second))}
}

func deadline(ctx context.Context, limit timeouts.Timeout, handedOver bool) (context.Context, context.CancelFunc) {
	if handedOver || limit.Duration == 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, limit.Duration,
		fmt.Errorf("the %s timed out after %s (customTimeouts)", limit.Operation, limit.Duration))
}

// withTimeout limits a read or a delete. Having no configuration, those find their timeouts in state.
func withTimeout(
	ctx context.Context, r *adapter.Resource, limit timeouts.Timeout, object link.Instance,
) (context.Context, link.Instance, context.CancelFunc) {
	var handedOver bool
	if object.Value, handedOver = limit.Into(object.Value, r.Encoder); handedOver {
		object.Private = limit.IntoPrivate(object.Private, false)
	}
	ctx, cancel := deadline(ctx, limit, handedOver)
	return ctx, object, cancel
}

func previewed(ctx context.Context, p *lifecycle.Plan, inputs value.Value, r *adapter.Resource) *structpb.Struct {
	shown := props.Encode(presented(p.Shown, inputs, r.Encoder), r.Encoder)
	warn(ctx, shown.Warnings)
	return shown.Properties
}

// partial is the error that has the engine save what a failed apply left.
func partial(ctx context.Context, failed error, r *adapter.Resource, id string, outputs, inputs *structpb.Struct) error {
	reason := strings.ToValidUTF8(diag.From(ctx).Mask(failed.Error()), "\uFFFD")
	detailed, err := status.New(codes.Unknown, reason).WithDetails(&pulumirpc.ErrorResourceInitFailed{
		Id: id, Properties: outputs, Inputs: inputs, Reasons: []string{reason}, RefreshBeforeUpdate: r.RefreshBeforeUpdate,
	})
	if err != nil {
		return errors.Join(failed, err)
	}
	return detailed.Err()
}
