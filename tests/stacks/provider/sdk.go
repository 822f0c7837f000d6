package provider

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

func newSDKProvider() *schema.Provider {
	return &schema.Provider{
		Schema:       map[string]*schema.Schema{"world": {Type: schema.TypeString, Optional: true}},
		ResourcesMap: map[string]*schema.Resource{},
		ConfigureContextFunc: func(_ context.Context, data *schema.ResourceData) (any, diag.Diagnostics) {
			return world.World(data.Get("world").(string)), nil
		},
	}
}

func sdkSchema() map[string]*schema.Schema {
	return map[string]*schema.Schema{
		"label":       {Type: schema.TypeString, Required: true, ForceNew: true},
		"name":        {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, ConflictsWith: []string{"name_prefix"}},
		"name_prefix": {Type: schema.TypeString, Optional: true, ForceNew: true},
		"on_delete":   {Type: schema.TypeString, Optional: true, ForceNew: true},
		"parent":      {Type: schema.TypeString, Optional: true, ForceNew: true},
		"zone":        {Type: schema.TypeString, Optional: true, ForceNew: true},
		"note":        {Type: schema.TypeString, Optional: true},
		"password":    {Type: schema.TypeString, Optional: true, Sensitive: true},
		"token":       {Type: schema.TypeString, Computed: true},
		"revision":    {Type: schema.TypeString, Computed: true},
		"echo":        {Type: schema.TypeString, Computed: true},
		"rule": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"target":  {Type: schema.TypeString, Required: true, ForceNew: true},
			"comment": {Type: schema.TypeString, Optional: true},
		}}},
	}
}

func newSDKResource(t world.Type) *schema.Resource {
	r := &schema.Resource{
		Schema:        sdkSchema(),
		ReadContext:   sdkRead,
		CustomizeDiff: sdkPlan,
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
	}
	withContext := func(operation world.Operation) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(ctx context.Context, data *schema.ResourceData, meta any) diag.Diagnostics {
			return diag.FromErr(sdkApply(ctx, meta.(world.World), t, operation, data))
		}
	}
	withoutContext := func(operation world.Operation) func(*schema.ResourceData, any) error {
		return func(data *schema.ResourceData, meta any) error {
			return sdkApply(context.Background(), meta.(world.World), t, operation, data)
		}
	}
	switch t.Kind {
	case world.Legacy:
		r.Create = withoutContext(world.Create) //nolint:staticcheck // Many providers still use it.
		r.Update = withoutContext(world.Update) //nolint:staticcheck // The same.
		r.Delete = withoutContext(world.Delete) //nolint:staticcheck // The same.
	case world.Timed:
		r.CreateContext = withContext(world.Create)
		r.UpdateContext = withContext(world.Update)
		r.DeleteContext = withContext(world.Delete)
		r.Timeouts = &schema.ResourceTimeout{Create: new(time.Minute), Update: new(time.Minute)}
	default:
		r.CreateWithoutTimeout = withContext(world.Create)
		r.UpdateWithoutTimeout = withContext(world.Update)
		r.DeleteWithoutTimeout = withContext(world.Delete)
	}
	return r
}

func sdkPlan(_ context.Context, diff *schema.ResourceDiff, _ any) error {
	if diff.Id() == "" || !diff.HasChanges("note", "password", "rule") {
		return nil
	}
	if diff.HasChange("note") {
		if err := diff.SetNewComputed("echo"); err != nil {
			return err
		}
	}
	return diff.SetNewComputed("revision")
}

func sdkApply(ctx context.Context, w world.World, t world.Type, operation world.Operation, data *schema.ResourceData) error {
	request := world.Attributes{
		"id":      data.Id(),
		"target":  data.Get("rule.0.target").(string),
		"comment": data.Get("rule.0.comment").(string),
	}
	for _, name := range []string{"label", "name", "name_prefix", "on_delete", "parent", "zone", "note", "password"} {
		request[name] = data.Get(name).(string)
	}
	result, err := w.Apply(ctx, t, operation, request)
	switch {
	case result == nil:
		data.Partial(err != nil)
		return err
	case err != nil:
		// As in most providers, the state is left as it was planned.
		data.SetId(result["id"])
		return err
	default:
		return sdkSave(data, result)
	}
}

func sdkRead(_ context.Context, data *schema.ResourceData, meta any) diag.Diagnostics {
	attributes, err := read(meta.(world.World), data.Id())
	if err != nil {
		return diag.FromErr(err)
	}
	if attributes == nil {
		data.SetId("")
		return nil
	}
	return diag.FromErr(sdkSave(data, attributes))
}

func sdkSave(data *schema.ResourceData, attributes world.Attributes) error {
	data.SetId(attributes["id"])
	var rules []map[string]string
	if attributes["target"] != "" {
		rules = append(rules, map[string]string{"target": attributes["target"], "comment": attributes["comment"]})
	}
	err := data.Set("rule", rules)
	for name := range sdkSchema() {
		if name != "rule" && attributes[name] != data.Get(name) {
			err = errors.Join(err, data.Set(name, attributes[name]))
		}
	}
	return err
}
