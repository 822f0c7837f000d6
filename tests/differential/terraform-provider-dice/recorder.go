package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

// recorder writes down requests as they came, before an SDK can tidy them.
type recorder struct {
	tfprotov6.ProviderServer
	journal io.Writer
}

func (r *recorder) record(request script.Request) {
	must(r.journal.Write(append(must(json.Marshal(request)), '\n')))
}

func packed(v *tfprotov6.DynamicValue) []byte {
	if v == nil {
		return nil
	}
	return v.MsgPack
}

func packedIdentity(identity *tfprotov6.ResourceIdentityData) []byte {
	if identity == nil {
		return nil
	}
	return packed(identity.IdentityData)
}

func hasError(diagnostics []*tfprotov6.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d *tfprotov6.Diagnostic) bool { return d.Severity == tfprotov6.DiagnosticSeverityError })
}

// keys returns the steps of a path, as far as the first set.
func keys(path *tftypes.AttributePath) (steps []string) {
	for _, step := range path.Steps() {
		switch step := step.(type) {
		case tftypes.AttributeName:
			steps = append(steps, string(step))
		case tftypes.ElementKeyString:
			steps = append(steps, string(step))
		case tftypes.ElementKeyInt:
			steps = append(steps, strconv.Itoa(int(step)))
		default:
			return steps
		}
	}
	return steps
}

// decompose takes a reply out of normal form C, which cty cannot do.
func decompose(v *tfprotov6.DynamicValue) {
	if v != nil {
		v.MsgPack = bytes.ReplaceAll(v.MsgPack, []byte("\xa2"+script.Accented), []byte("\xa3"+script.Decomposed))
	}
}

// survive turns a panic into a diagnostic. The SDKs have some, and one must not end the whole batch.
func survive(diagnostics *[]*tfprotov6.Diagnostic) {
	if fault := recover(); fault != nil {
		*diagnostics = []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Panic", Detail: fmt.Sprint(fault)}}
	}
}

func (r *recorder) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	request := script.Request{Call: "Validate", Type: req.TypeName, Config: packed(req.Config)}
	reply := must(r.ProviderServer.ValidateResourceConfig(ctx, req))
	request.Failed = hasError(reply.Diagnostics)
	r.record(request)
	return reply, nil
}

func (r *recorder) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	r.record(script.Request{Call: "Upgrade", Type: req.TypeName, Saved: req.RawState.JSON, Version: req.Version})
	return r.ProviderServer.UpgradeResourceState(ctx, req)
}

func (r *recorder) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (reply *tfprotov6.ReadResourceResponse, _ error) {
	request := script.Request{
		Call: "Read", Type: req.TypeName,
		Prior: packed(req.CurrentState), Private: req.Private, Identity: packedIdentity(req.CurrentIdentity),
	}
	reply = &tfprotov6.ReadResourceResponse{}
	defer func() {
		request.Returned = packed(reply.NewState)
		request.ReturnedIdentity = packedIdentity(reply.NewIdentity)
		request.Failed = hasError(reply.Diagnostics)
		r.record(request)
	}()
	defer survive(&reply.Diagnostics)
	reply = must(r.ProviderServer.ReadResource(ctx, req))
	decompose(reply.NewState)
	return reply, nil
}

func (r *recorder) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (reply *tfprotov6.PlanResourceChangeResponse, _ error) {
	request := script.Request{
		Call: "Plan", Type: req.TypeName,
		Config: packed(req.Config), Prior: packed(req.PriorState), Next: packed(req.ProposedNewState),
		Private: req.PriorPrivate, Identity: packedIdentity(req.PriorIdentity),
	}
	reply = &tfprotov6.PlanResourceChangeResponse{}
	defer func() {
		request.Returned = packed(reply.PlannedState)
		request.ReturnedIdentity = packedIdentity(reply.PlannedIdentity)
		request.Failed = hasError(reply.Diagnostics)
		request.PlannedPrivate = reply.PlannedPrivate
		for _, path := range reply.RequiresReplace {
			request.Replace = append(request.Replace, keys(path))
		}
		r.record(request)
	}()
	defer survive(&reply.Diagnostics)
	return r.ProviderServer.PlanResourceChange(ctx, req)
}

func (r *recorder) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (reply *tfprotov6.ApplyResourceChangeResponse, _ error) {
	request := script.Request{
		Call: "Apply", Type: req.TypeName,
		Config: packed(req.Config), Prior: packed(req.PriorState), Next: packed(req.PlannedState),
		Private: req.PlannedPrivate, Identity: packedIdentity(req.PlannedIdentity),
	}
	reply = &tfprotov6.ApplyResourceChangeResponse{}
	defer func() {
		request.Returned = packed(reply.NewState)
		request.ReturnedIdentity = packedIdentity(reply.NewIdentity)
		request.Failed = hasError(reply.Diagnostics)
		r.record(request)
	}()
	defer survive(&reply.Diagnostics)
	reply = must(r.ProviderServer.ApplyResourceChange(ctx, req))
	decompose(reply.NewState)
	return reply, nil
}
