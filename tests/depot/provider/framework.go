package provider

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Framework returns the Plugin Framework half of a release.
func Framework(release Release) provider.Provider { return &framework{release: release} }

// framework is shared by its resources, which find the store in it once it is configured.
type framework struct {
	release Release
	store
}

func (*framework) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "depot"
}

func (*framework) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{
		"directory": providerschema.StringAttribute{Optional: true, Description: directoryDescription},
		"token":     providerschema.StringAttribute{Optional: true, Sensitive: true, Description: tokenDescription},
	}
}

func (f *framework) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var err error
	f.store, err = openStore(text(ctx, req.Config, "directory", &resp.Diagnostics), text(ctx, req.Config, "token", &resp.Diagnostics))
	failed(&resp.Diagnostics, err)
}

func (f *framework) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return bucketResource{base{f, "bucket"}} },
		func() resource.Resource { return documentResource{base{f, "document"}} },
		func() resource.Resource { return leaseResource{base{f, "lease"}} },
	}
}

func (f *framework) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return inventory{f} }}
}

// base is what the resources have in common.
type base struct {
	depot *framework
	kind  string
}

func (b base) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "depot_" + b.kind
}

func (b base) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	failed(&resp.Diagnostics, b.depot.remove(ctx, b.kind, text(ctx, req.State, "name", &resp.Diagnostics)))
}

func (base) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), req.ID)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), req.ID)...)
}

// load reads the object that a Read is about, and takes it out of state if it is gone.
func (b base) load(ctx context.Context, resp *resource.ReadResponse, object any) bool {
	found, err := b.depot.read(ctx, b.kind, text(ctx, resp.State, "name", &resp.Diagnostics), object)
	if !found && err == nil {
		resp.State.RemoveResource(ctx)
	}
	return !failed(&resp.Diagnostics, err) && found
}

func nameAttribute() schema.Attribute {
	return schema.StringAttribute{
		Required: true, Description: "Unique among objects of this kind.",
		PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
	}
}

func idAttribute() schema.Attribute {
	return schema.StringAttribute{
		Computed: true, Description: "The same as the name.",
		PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
	}
}

// attributes is a configuration, plan, state or identity.
type attributes interface {
	GetAttribute(ctx context.Context, p path.Path, target any) diag.Diagnostics
}

func text(ctx context.Context, from attributes, name string, diags *diag.Diagnostics) string {
	var s types.String
	diags.Append(from.GetAttribute(ctx, path.Root(name), &s)...)
	return s.ValueString()
}

// failed adds err, if there is one, and reports whether anything has gone wrong so far.
func failed(diags *diag.Diagnostics, err error) bool {
	if err != nil {
		diags.AddError("Depot error", err.Error())
	}
	return diags.HasError()
}

// inventory is the data source depot_inventory.
type inventory struct{ depot *framework }

func (inventory) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "depot_inventory"
}

func (inventory) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = dataschema.Schema{Description: "Lists the objects of one kind.", Attributes: map[string]dataschema.Attribute{
		"kind":  dataschema.StringAttribute{Required: true, Description: "bucket, document, file or lease. Notes count as documents."},
		"names": dataschema.ListAttribute{Computed: true, ElementType: types.StringType, Description: "Their names, sorted."},
	}}
}

func (i inventory) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	entries, err := os.ReadDir(filepath.Join(i.depot.dir, text(ctx, req.Config, "kind", &resp.Diagnostics)))
	if !os.IsNotExist(err) && failed(&resp.Diagnostics, err) {
		return
	}
	names := []string{}
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".json"))
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("names"), names)...)
}
