package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type bucketResource struct{ base }

type bucket struct {
	Region *string           `json:"region"`
	Tags   map[string]string `json:"tags"`
	Rules  []rule            `json:"rules"`
}

type rule struct {
	Prefix  string  `json:"prefix"  tfsdk:"prefix"`
	Days    *int    `json:"days"    tfsdk:"days"`
	Matches []match `json:"matches" tfsdk:"match"`
}

type match struct {
	Label  string   `json:"label"  tfsdk:"label"`
	Values []string `json:"values" tfsdk:"values"`
}

func (b *bucket) attributes() map[string]any {
	return map[string]any{"region": &b.Region, "tags": &b.Tags, "rule": &b.Rules}
}

func (b *bucket) save(ctx context.Context, state *tfsdk.State, diags *diag.Diagnostics) {
	for name, value := range b.attributes() {
		diags.Append(state.SetAttribute(ctx, path.Root(name), value)...)
	}
}

func (r bucketResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A bucket with rules for how long things are kept.",
		Version:     int64(r.depot.release - 1),
		Attributes: map[string]schema.Attribute{
			"id":     idAttribute(),
			"name":   nameAttribute(),
			"region": schema.StringAttribute{Optional: true, Description: "Where the bucket is. It cannot move."},
			"tags":   schema.MapAttribute{Optional: true, ElementType: types.StringType, Description: "Free-form tags."},
			"versioning": schema.SingleNestedAttribute{
				Optional: true, Description: "Whether old versions are kept, and how many.",
				Attributes: map[string]schema.Attribute{
					"enabled": schema.BoolAttribute{Required: true},
					"keep":    schema.Int64Attribute{Optional: true},
				},
			},
		},
		Blocks: map[string]schema.Block{
			"rule": schema.SetNestedBlock{Description: "How long things are kept.", NestedObject: schema.NestedBlockObject{
				Attributes: map[string]schema.Attribute{
					"prefix": schema.StringAttribute{Required: true},
					"days":   schema.Int64Attribute{Optional: true, Computed: true, Description: "Defaults to ten for each letter of the prefix."},
				},
				Blocks: map[string]schema.Block{"match": schema.SetNestedBlock{NestedObject: schema.NestedBlockObject{
					Attributes: map[string]schema.Attribute{
						"label":  schema.StringAttribute{Required: true},
						"values": schema.SetAttribute{Optional: true, ElementType: types.StringType},
					},
				}}},
			}},
			"timeouts": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{
				"create": schema.StringAttribute{Optional: true},
				"update": schema.StringAttribute{Optional: true},
			}},
		},
	}
	if r.depot.release < 2 {
		resp.Schema.Attributes["versioning"] = schema.BoolAttribute{Optional: true, Description: "Whether old versions are kept."}
	}
}

// ModifyPlan names the region whether or not it changed, and leaves it to the host to tell.
func (r bucketResource) ModifyPlan(_ context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.depot.record("plan bucket unknown=%s", unknowns(req.Config.Raw))
	resp.RequiresReplace.Append(path.Root("region"))
}

// unknowns lists where a value is unknown, with a star for each element.
func unknowns(root tftypes.Value) (paths []string) {
	_ = tftypes.Walk(root, func(p *tftypes.AttributePath, v tftypes.Value) (bool, error) { // It fails only if this does.
		if !v.IsKnown() {
			var steps []string
			for _, step := range p.Steps() {
				name, _ := step.(tftypes.AttributeName)
				steps = append(steps, cmp.Or(string(name), "*"))
			}
			paths = append(paths, strings.Join(steps, "."))
		}
		return true, nil
	})
	slices.Sort(paths)
	return paths
}

func (r bucketResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, "create", r.depot.create, req.Config, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r bucketResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.apply(ctx, "update", r.depot.write, req.Config, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r bucketResource) apply(
	ctx context.Context, operation string, put func(kind, name string, object any) error,
	config tfsdk.Config, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics,
) {
	var b bucket
	decided := plan
	decided.Raw, _ = tftypes.Transform(plan.Raw, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if !v.IsKnown() {
			v = tftypes.NewValue(v.Type(), nil)
		}
		return v, nil
	})
	for name, target := range b.attributes() {
		diags.Append(decided.GetAttribute(ctx, path.Root(name), target)...)
	}
	for i, rule := range b.Rules {
		if rule.Days == nil {
			b.Rules[i].Days = new(10 * len(rule.Prefix))
		}
	}
	if r.depot.drill(operation) == "garble" && b.Region != nil {
		b.Region = new(strings.ToUpper(*b.Region))
	}
	var timeout types.String
	diags.Append(config.GetAttribute(ctx, path.Root("timeouts").AtName(operation), &timeout)...)
	name := text(ctx, config, "name", diags)
	r.depot.record("%s bucket %s timeout=%s", operation, name, timeout.ValueString())
	if diags.HasError() || failed(diags, put(r.kind, name, b)) {
		return
	}
	state.Raw = plan.Raw
	diags.Append(state.SetAttribute(ctx, path.Root("id"), name)...)
	b.save(ctx, state, diags)
	failed(diags, r.depot.mishap(ctx, operation, name))
}

func (r bucketResource) Read(ctx context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	var b bucket
	if r.load(ctx, resp, &b) {
		b.save(ctx, &resp.State, &resp.Diagnostics)
	}
}

// UpgradeState knows only the release before this one.
func (r bucketResource) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{int64(r.depot.release - 2): {
		StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			r.depot.record("upgrade bucket %s", req.RawState.JSON)
			upgraded, err := r.upgrade(req.RawState.JSON, resp.State.Schema.Type().TerraformType(ctx))
			resp.DynamicValue = &upgraded
			failed(&resp.Diagnostics, err)
		},
	}}
}

func (r bucketResource) upgrade(old []byte, typ tftypes.Type) (tfprotov6.DynamicValue, error) {
	if r.depot.drill("upgrade") == "null" {
		return tfprotov6.NewDynamicValue(typ, tftypes.NewValue(typ, nil))
	}
	var state map[string]json.RawMessage
	if err := json.Unmarshal(old, &state); err != nil {
		return tfprotov6.DynamicValue{}, err
	}
	if enabled := state["versioning"]; r.depot.release == 2 && string(enabled) != "null" {
		state["versioning"] = fmt.Appendf(nil, `{"enabled":%s,"keep":null}`, enabled)
	}
	upgraded, err := json.Marshal(state)
	return tfprotov6.DynamicValue{JSON: upgraded}, err
}
