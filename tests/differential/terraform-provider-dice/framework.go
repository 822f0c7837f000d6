package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

type frameworkProvider []*script.Resource

func (frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "dice"
}

func (frameworkProvider) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (frameworkProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p frameworkProvider) Resources(context.Context) (makers []func() resource.Resource) {
	for _, r := range p {
		makers = append(makers, func() resource.Resource { return frameworkResource{r} })
	}
	return makers
}

type frameworkResource struct{ script *script.Resource }

func (r frameworkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = script.Prefix + r.script.Name
}

func (r frameworkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Version = int64(r.script.Version)
	resp.Schema.Attributes, resp.Schema.Blocks = frameworkFields(r.script.Type)
}

// through returns what change makes of an object.
func (r frameworkResource) through(change func(*script.Resource, cty.Value) cty.Value, object tftypes.Value) tftypes.Value {
	t := protocolType(r.script.Cty())
	packed := must(tfprotov6.NewDynamicValue(t, object))
	return must(pack(r.script, change(r.script, unpack(r.script, &packed))).Unmarshal(t))
}

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func stamp(ctx context.Context, private privateState, call string) diag.Diagnostics {
	old, diagnostics := private.GetKey(ctx, script.StampKey)
	return append(diagnostics, private.SetKey(ctx, script.StampKey, script.FrameworkStamp(old, call))...)
}

func (r frameworkResource) ModifyPlan(ctx context.Context, _ resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	resp.Diagnostics = stamp(ctx, resp.Private, "plan")
}

func (r frameworkResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = r.through(settled, req.Plan.Raw)
	resp.Diagnostics = stamp(ctx, resp.Private, "create")
}

func (r frameworkResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = r.through(settled, req.Plan.Raw)
	resp.Diagnostics = stamp(ctx, resp.Private, "update")
}

func (r frameworkResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	resp.State.Raw = r.through(found, req.State.Raw)
	resp.Diagnostics = stamp(ctx, resp.Private, "read")
}

func (frameworkResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
