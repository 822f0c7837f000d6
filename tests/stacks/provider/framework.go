package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

type frameworkProvider struct {
	resourceType world.Type
	world        world.World
}

func (p *frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = p.resourceType.Provider
}

func (p *frameworkProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{"world": providerschema.StringAttribute{Optional: true}}
}

func (p *frameworkProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var folder types.String
	resp.Diagnostics = req.Config.GetAttribute(ctx, path.Root("world"), &folder)
	p.world = world.World(folder.ValueString())
}

func (p *frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p *frameworkProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return frameworkResource{provider: p} }}
}

type frameworkResource struct{ provider *frameworkProvider }

type model struct {
	ID         types.String `tfsdk:"id"`
	Label      types.String `tfsdk:"label"`
	Name       types.String `tfsdk:"name"`
	NamePrefix types.String `tfsdk:"name_prefix"`
	OnDelete   types.String `tfsdk:"on_delete"`
	Parent     types.String `tfsdk:"parent"`
	Zone       types.String `tfsdk:"zone"`
	Note       types.String `tfsdk:"note"`
	Password   types.String `tfsdk:"password"`
	Token      types.String `tfsdk:"token"`
	Revision   types.String `tfsdk:"revision"`
	Echo       types.String `tfsdk:"echo"`
	Rules      []ruleModel  `tfsdk:"rule"`
}

type ruleModel struct {
	Target  types.String `tfsdk:"target"`
	Comment types.String `tfsdk:"comment"`
}

func (m *model) fields() map[string]*types.String {
	fields := map[string]*types.String{
		"id": &m.ID, "label": &m.Label, "name": &m.Name, "name_prefix": &m.NamePrefix, "on_delete": &m.OnDelete, "parent": &m.Parent,
		"zone": &m.Zone, "note": &m.Note, "password": &m.Password, "token": &m.Token, "revision": &m.Revision, "echo": &m.Echo,
	}
	if len(m.Rules) > 0 {
		fields["target"] = &m.Rules[0].Target
		fields["comment"] = &m.Rules[0].Comment
	}
	return fields
}

func (r frameworkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.provider.resourceType.Name()
}

func (r frameworkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	forceNew := []planmodifier.String{stringplanmodifier.RequiresReplace()}
	stable := []planmodifier.String{stringplanmodifier.UseStateForUnknown()}
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":          schema.StringAttribute{Computed: true, PlanModifiers: stable},
		"label":       schema.StringAttribute{Required: true, PlanModifiers: forceNew},
		"name":        schema.StringAttribute{Optional: true, Computed: true, PlanModifiers: append(stable, forceNew...)},
		"name_prefix": schema.StringAttribute{Optional: true, PlanModifiers: forceNew},
		"on_delete":   schema.StringAttribute{Optional: true, PlanModifiers: forceNew},
		"parent":      schema.StringAttribute{Optional: true, PlanModifiers: forceNew},
		"zone":        schema.StringAttribute{Optional: true, PlanModifiers: forceNew},
		"note":        schema.StringAttribute{Optional: true},
		"password":    schema.StringAttribute{Optional: true, Sensitive: true},
		"token":       schema.StringAttribute{Computed: true, PlanModifiers: stable},
		"revision":    schema.StringAttribute{Computed: true},
		"echo":        schema.StringAttribute{Computed: true},
	}
	resp.Schema.Blocks = map[string]schema.Block{
		"rule": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"target":  schema.StringAttribute{Required: true, PlanModifiers: forceNew},
			"comment": schema.StringAttribute{Optional: true},
		}}},
	}
}

func (r frameworkResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var name, prefix types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("name"), &name)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("name_prefix"), &prefix)...)
	if !name.IsNull() && !prefix.IsNull() {
		resp.Diagnostics.AddAttributeError(path.Root("name"), "Conflicting attributes", `"name" conflicts with "name_prefix"`)
	}
}

func (r frameworkResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = r.apply(ctx, world.Create, tfsdk.State(req.Plan), &resp.State)
}

func (r frameworkResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = r.apply(ctx, world.Update, tfsdk.State(req.Plan), &resp.State)
}

func (r frameworkResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	resp.Diagnostics = r.apply(ctx, world.Delete, req.State, &resp.State)
}

func (r frameworkResource) apply(ctx context.Context, operation world.Operation, from tfsdk.State, to *tfsdk.State) diag.Diagnostics {
	var planned model
	diagnostics := from.Get(ctx, &planned)
	if diagnostics.HasError() {
		return diagnostics
	}
	request := world.Attributes{}
	for name, field := range planned.fields() {
		request[name] = field.ValueString()
	}
	result, err := r.provider.world.Apply(ctx, r.provider.resourceType, operation, request)
	if result != nil {
		diagnostics.Append(frameworkSave(ctx, to, result)...)
	}
	if err != nil {
		diagnostics.AddError("The operation failed", err.Error())
	}
	return diagnostics
}

func (r frameworkResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var id types.String
	resp.Diagnostics = req.State.GetAttribute(ctx, path.Root("id"), &id)
	attributes, err := read(r.provider.world, id.ValueString())
	switch {
	case err != nil:
		resp.Diagnostics.AddError("The read failed", err.Error())
	case attributes == nil:
		resp.State.RemoveResource(ctx)
	default:
		resp.Diagnostics.Append(frameworkSave(ctx, &resp.State, attributes)...)
	}
}

func (r frameworkResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}

func frameworkSave(ctx context.Context, state *tfsdk.State, attributes world.Attributes) diag.Diagnostics {
	saved := model{Rules: []ruleModel{}}
	if attributes["target"] != "" {
		saved.Rules = append(saved.Rules, ruleModel{})
	}
	for name, field := range saved.fields() {
		if attributes[name] != "" {
			*field = types.StringValue(attributes[name])
		}
	}
	return state.Set(ctx, saved)
}
