package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// SDK returns the SDKv2 half of a release.
func SDK(release Release) *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"directory": {Type: schema.TypeString, Optional: true, Description: directoryDescription},
			"token":     {Type: schema.TypeString, Optional: true, Sensitive: true, Description: tokenDescription},
		},
		ResourcesMap:   map[string]*schema.Resource{"depot_file": fileResource(release), "depot_note": noteResource(release)},
		DataSourcesMap: map[string]*schema.Resource{"depot_note": noteDataSource()},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			s, err := openStore(d.Get("directory").(string), d.Get("token").(string))
			return s, diag.FromErr(err)
		},
	}
}

// operation gives an SDKv2 callback a typed store and a plain error.
func operation(
	run func(context.Context, *schema.ResourceData, store) error,
) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		return diag.FromErr(run(ctx, d, meta.(store)))
	}
}

func nameSchema() *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Required: true, ForceNew: true, Description: "Unique among objects of this kind."}
}
