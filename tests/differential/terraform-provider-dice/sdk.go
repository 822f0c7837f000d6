package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

func sdkProvider(resources []*script.Resource) *schema.Provider {
	p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{}}
	for _, r := range resources {
		p.ResourcesMap[script.Prefix+r.Name] = sdkResource(r)
	}
	return p
}

func sdkResource(r *script.Resource) *schema.Resource {
	write := func(_ context.Context, data *schema.ResourceData, _ any) diag.Diagnostics {
		d := r.Dice(data.GetRawPlan().GoString())
		if data.Id() == "" {
			data.SetId(fmt.Sprint("id-", d.IntN(1000)))
		}
		for _, f := range r.Fields {
			if !f.WriteOnly && d.Chance(80) {
				check(data.Set(f.Name, filled(d, f, data.Get(f.Name))))
			}
		}
		return nil
	}
	resource := &schema.Resource{
		SchemaVersion: r.Version, Schema: sdkFields(r.Type), CreateContext: write, DeleteContext: schema.NoopContext,
		ReadContext: func(_ context.Context, data *schema.ResourceData, _ any) diag.Diagnostics {
			d := r.Dice(data.GetRawState().GoString())
			for _, f := range r.Fields {
				if !f.WriteOnly && d.Chance(15) {
					check(data.Set(f.Name, native(d.Served(f), f.Type)))
				}
			}
			if d.Chance(3) {
				data.SetId("")
			}
			return nil
		},
	}
	if r.Version > 0 {
		resource.Timeouts = &schema.ResourceTimeout{Delete: new(time.Minute)} // They travel in private bytes.
	}
	for _, f := range r.Fields {
		if f.Input() && !f.ForceNew { // SDKv2 refuses an update that nothing could call.
			resource.UpdateContext = write
		}
	}
	return resource
}

// filled returns what ResourceData holds for a field, with a value for each computed field in it that has none.
func filled(d *script.Dice, f *script.Field, v any) any {
	if set, ok := v.(*schema.Set); ok {
		v = set.List()
	}
	if f.Computed && slices.Contains([]string{"", "0", "false", "[]", "map[]"}, fmt.Sprint(v)) {
		return native(d.Served(f), f.Type)
	}
	if items, ok := v.([]any); ok && f.Block {
		for _, item := range items {
			for _, member := range f.Elem.Fields {
				if members, ok := item.(map[string]any); ok {
					members[member.Name] = filled(d, member, members[member.Name])
				}
			}
		}
	}
	return v
}

// native returns v in the form that ResourceData takes.
func native(v cty.Value, t *script.Type) any {
	if v == cty.NilVal || v.IsNull() {
		return nil
	}
	switch t.Kind {
	case script.String:
		return v.AsString()
	case script.Bool:
		return v.True()
	case script.Number, script.Integer:
		f, _ := v.AsBigFloat().Float64()
		if t.Kind == script.Integer {
			return int(f)
		}
		return f
	case script.List, script.Set:
		var items []any
		for _, item := range v.Elements() {
			items = append(items, native(item, t.Elem))
		}
		return items
	}
	members := map[string]any{}
	for _, f := range t.Fields {
		if member := native(v.GetAttr(f.Name), f.Type); member != nil {
			members[f.Name] = member
		}
	}
	for key, member := range v.AsValueMap() {
		if t.Kind == script.Map {
			members[key] = native(member, t.Elem)
		}
	}
	return members
}

func sdkFields(t *script.Type) map[string]*schema.Schema {
	fields := map[string]*schema.Schema{}
	for _, f := range t.Fields {
		s := sdkType(f.Type)
		s.Required, s.Optional, s.Computed, s.Default = f.Required, f.Optional, f.Computed, native(f.Default, f.Type)
		s.ForceNew, s.Sensitive, s.WriteOnly = f.ForceNew, f.Sensitive, f.WriteOnly
		if f.One {
			s.MaxItems = 1
		}
		if f.Folded {
			s.StateFunc = func(v any) string { return strings.ToUpper(fmt.Sprint(v)) }
		}
		fields[f.Name] = s
	}
	return fields
}

func sdkType(t *script.Type) *schema.Schema {
	s := &schema.Schema{Type: map[script.Kind]schema.ValueType{
		script.String: schema.TypeString, script.Number: schema.TypeFloat, script.Integer: schema.TypeInt, script.Bool: schema.TypeBool,
		script.List: schema.TypeList, script.Set: schema.TypeSet, script.Map: schema.TypeMap,
	}[t.Kind]}
	if t.Leaf().Kind == script.Object {
		s.Elem = &schema.Resource{Schema: sdkFields(t.Elem)}
	} else if t.Elem != nil {
		s.Elem = sdkType(t.Elem)
	}
	return s
}
