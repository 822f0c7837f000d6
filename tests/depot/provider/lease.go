package provider

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// leaseResource has an identity and no id. Each operation must show the lease's latest receipt, which is kept in
// private state alone.
type leaseResource struct{ base }

type lease struct {
	Holder  string `json:"holder"`
	Receipt string `json:"receipt"`
}

type private interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func (leaseResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: "A claim that only its maker can change.", Attributes: map[string]schema.Attribute{
		"name":   nameAttribute(),
		"holder": schema.StringAttribute{Required: true, Description: "Who has the lease."},
	}}
}

func (leaseResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"name": identityschema.StringAttribute{RequiredForImport: true}}
}

func identify(ctx context.Context, identity *tfsdk.ResourceIdentity, state tfsdk.State, diags *diag.Diagnostics) {
	diags.Append(identity.SetAttribute(ctx, path.Root("name"), text(ctx, state, "name", diags))...)
}

// verify checks the receipt. A lease that is gone needs none.
func (r leaseResource) verify(ctx context.Context, operation string, state tfsdk.State, p private, diags *diag.Diagnostics) bool {
	var l lease
	name := text(ctx, state, "name", diags)
	found, err := r.depot.read(ctx, r.kind, name, &l)
	receipt, more := p.GetKey(ctx, "receipt")
	diags.Append(more...)
	if err == nil && found && string(receipt) != strconv.Quote(l.Receipt) {
		err = errors.New(operation + " did not come with the lease's latest receipt")
	}
	r.depot.record("%s lease %s", operation, name)
	return !failed(diags, err)
}

func (r leaseResource) issue(
	ctx context.Context, put func(kind, name string, object any) error, plan tfsdk.Plan, p private, diags *diag.Diagnostics,
) bool {
	l := lease{Holder: text(ctx, plan, "holder", diags), Receipt: rand.Text()}
	diags.Append(p.SetKey(ctx, "receipt", []byte(strconv.Quote(l.Receipt)))...)
	return !failed(diags, put(r.kind, text(ctx, plan, "name", diags), l))
}

func (r leaseResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if !req.State.Raw.IsNull() {
		r.verify(ctx, "plan", req.State, req.Private, &resp.Diagnostics)
	}
}

func (r leaseResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	if r.issue(ctx, r.depot.create, req.Plan, resp.Private, &resp.Diagnostics) {
		resp.State.Raw = req.Plan.Raw
		identify(ctx, resp.Identity, resp.State, &resp.Diagnostics)
	}
}

func (r leaseResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	if r.verify(ctx, "update", req.State, req.Private, &resp.Diagnostics) &&
		r.issue(ctx, r.depot.write, req.Plan, resp.Private, &resp.Diagnostics) {
		resp.State.Raw = req.Plan.Raw
		identify(ctx, resp.Identity, resp.State, &resp.Diagnostics)
	}
}

func (r leaseResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if req.Identity != nil {
		r.depot.record("identity %s", req.Identity.Raw)
	}
	identify(ctx, resp.Identity, req.State, &resp.Diagnostics)
	var l lease
	if r.verify(ctx, "read", req.State, req.Private, &resp.Diagnostics) && r.load(ctx, resp, &l) {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("holder"), l.Holder)...)
	}
}

func (r leaseResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	if r.verify(ctx, "delete", req.State, req.Private, &resp.Diagnostics) {
		r.base.Delete(ctx, req, resp)
	}
}

// ImportState takes over a lease's receipt, by name or by identity.
func (r leaseResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	name := req.ID
	if name == "" {
		name = text(ctx, req.Identity, "name", &resp.Diagnostics)
	}
	var l lease
	_, err := r.depot.read(ctx, r.kind, name, &l)
	failed(&resp.Diagnostics, err)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), name)...)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "receipt", []byte(strconv.Quote(l.Receipt)))...)
}
