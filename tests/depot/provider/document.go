package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type documentResource struct{ base }

// document holds its content as msgpack, which keeps the type. One that began as a note has Text until it is updated.
type document struct {
	Content []byte  `json:"content"`
	Text    *string `json:"text,omitempty"`
}

func (r documentResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: "A value of any shape.", Attributes: map[string]schema.Attribute{
		"id":      idAttribute(),
		"name":    nameAttribute(),
		"content": schema.DynamicAttribute{Required: true, Description: "Anything. A new kind, or a new kind of first part, replaces it."},
		"draft":   schema.BoolAttribute{Optional: true, Description: "Whether the document still waits for a reviewer."},
	}}
	if r.depot.release < 2 {
		resp.Schema.Attributes["format"] = schema.StringAttribute{Optional: true, Description: "How it is shown."}
	}
}

// ModifyPlan guesses at paths inside the content, which may have quite another shape.
func (r documentResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	content := path.Root("content")
	resp.RequiresReplace.Append(content.AtName("kind"), content.AtName("parts").AtListIndex(0).AtName("kind"))
	var draft types.Bool
	resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("draft"), &draft)...)
	if draft.ValueBool() {
		resp.Diagnostics.AddAttributeWarning(content.AtName("parts").AtListIndex(0).AtName("reviewer"), "Not reviewed", "This is a draft.")
	}
	if r.depot.drill("plan") == "garble" {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, content, types.DynamicValue(types.StringValue("garbled")))...)
	}
}

func (r documentResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, r.depot.create, req.Plan, &resp.State, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() {
		name := text(ctx, req.Plan, "name", &resp.Diagnostics)
		failed(&resp.Diagnostics, r.depot.mishap(ctx, "create", name))
	}
}

func (r documentResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.apply(ctx, r.depot.write, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r documentResource) apply(
	ctx context.Context, put func(kind, name string, object any) error, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics,
) {
	var content types.Dynamic
	diags.Append(plan.GetAttribute(ctx, path.Root("content"), &content)...)
	d, err := documentOf(ctx, content)
	name := text(ctx, plan, "name", diags)
	if failed(diags, err) || failed(diags, put(r.kind, name, d)) {
		return
	}
	state.Raw = plan.Raw
	diags.Append(state.SetAttribute(ctx, path.Root("id"), name)...)
}

func documentOf(ctx context.Context, content types.Dynamic) (document, error) {
	raw, err := content.ToTerraformValue(ctx)
	if err != nil {
		return document{}, err
	}
	packed, err := tfprotov6.NewDynamicValue(tftypes.DynamicPseudoType, raw)
	return document{Content: packed.MsgPack}, err
}

func (r documentResource) Read(ctx context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	var d document
	if !r.load(ctx, resp, &d) {
		return
	}
	raw, err := tfprotov6.DynamicValue{MsgPack: d.Content}.Unmarshal(tftypes.DynamicPseudoType)
	if d.Text != nil {
		raw, err = tftypes.NewValue(tftypes.String, d.Text), nil
	}
	if failed(&resp.Diagnostics, err) {
		return
	}
	content, err := types.DynamicType.ValueFromTerraform(ctx, raw)
	if !failed(&resp.Diagnostics, err) {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("content"), content)...)
	}
}

// MoveState turns a depot_note into a document whose content is the note's text.
func (r documentResource) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
		if req.SourceTypeName != "depot_note" {
			return
		}
		r.depot.record("move from %s", req.SourceProviderAddress)
		r.depot.record("move note %s", req.SourceRawState.JSON)
		var old struct{ Name, Text string }
		if failed(&resp.Diagnostics, json.Unmarshal(req.SourceRawState.JSON, &old)) {
			return
		}
		content := types.DynamicValue(types.StringValue(old.Text))
		for name, value := range map[string]any{"id": old.Name, "name": old.Name, "content": content} {
			resp.Diagnostics.Append(resp.TargetState.SetAttribute(ctx, path.Root(name), value)...)
		}
	}}}
}
