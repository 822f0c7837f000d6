package main

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/dynamicplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/numberdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/numberplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/tests/differential/script"
)

func frameworkFields(t *script.Type) (map[string]schema.Attribute, map[string]schema.Block) {
	attributes, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	for _, f := range t.Fields {
		switch {
		case f.Block:
			blocks[f.Name] = frameworkBlock(f)
		case f.Nested:
			attributes[f.Name] = nestedAttribute(f)
		case f.Kind < script.Dynamic:
			attributes[f.Name] = primitiveAttribute(f)
		default:
			attributes[f.Name] = compoundAttribute(f)
		}
	}
	return attributes, blocks
}

func modifiers[M any](f *script.Field, stable, forceNew func() M) (list []M) {
	if f.Stable {
		list = append(list, stable())
	}
	if f.ForceNew {
		list = append(list, forceNew())
	}
	return list
}

func frameworkBlock(f *script.Field) schema.Block {
	attributes, blocks := frameworkFields(f.Leaf())
	object := schema.NestedBlockObject{Attributes: attributes, Blocks: blocks}
	switch f.Kind {
	case script.List:
		return schema.ListNestedBlock{NestedObject: object, PlanModifiers: modifiers(f, nil, listplanmodifier.RequiresReplace)}
	case script.Set:
		return schema.SetNestedBlock{NestedObject: object, PlanModifiers: modifiers(f, nil, setplanmodifier.RequiresReplace)}
	}
	return schema.SingleNestedBlock{
		Attributes: attributes, Blocks: blocks, PlanModifiers: modifiers(f, nil, objectplanmodifier.RequiresReplace),
	}
}

func nestedAttribute(f *script.Field) schema.Attribute {
	attributes, _ := frameworkFields(f.Leaf())
	object := schema.NestedAttributeObject{Attributes: attributes}
	switch f.Kind {
	case script.List:
		return schema.ListNestedAttribute{
			NestedObject: object, Required: f.Required, Optional: f.Optional, Computed: f.Computed,
			PlanModifiers: modifiers(f, listplanmodifier.UseStateForUnknown, listplanmodifier.RequiresReplace),
		}
	case script.Set:
		return schema.SetNestedAttribute{
			NestedObject: object, Required: f.Required, Optional: f.Optional, Computed: f.Computed,
			PlanModifiers: modifiers(f, setplanmodifier.UseStateForUnknown, setplanmodifier.RequiresReplace),
		}
	case script.Map:
		return schema.MapNestedAttribute{
			NestedObject: object, Required: f.Required, Optional: f.Optional, Computed: f.Computed,
			PlanModifiers: modifiers(f, mapplanmodifier.UseStateForUnknown, mapplanmodifier.RequiresReplace),
		}
	}
	return schema.SingleNestedAttribute{
		Attributes: attributes, Required: f.Required, Optional: f.Optional, Computed: f.Computed,
		PlanModifiers: modifiers(f, objectplanmodifier.UseStateForUnknown, objectplanmodifier.RequiresReplace),
	}
}

func primitiveAttribute(f *script.Field) schema.Attribute {
	switch f.Kind {
	case script.String:
		a := schema.StringAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly,
			PlanModifiers: modifiers(f, stringplanmodifier.UseStateForUnknown, stringplanmodifier.RequiresReplace),
		}
		if f.Default != cty.NilVal {
			a.Default = stringdefault.StaticString(f.Default.AsString())
		}
		return a
	case script.Bool:
		a := schema.BoolAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly,
			PlanModifiers: modifiers(f, boolplanmodifier.UseStateForUnknown, boolplanmodifier.RequiresReplace),
		}
		if f.Default != cty.NilVal {
			a.Default = booldefault.StaticBool(f.Default.True())
		}
		return a
	}
	a := schema.NumberAttribute{
		Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly,
		PlanModifiers: modifiers(f, numberplanmodifier.UseStateForUnknown, numberplanmodifier.RequiresReplace),
	}
	if f.Default != cty.NilVal {
		a.Default = numberdefault.StaticBigFloat(f.Default.AsBigFloat())
	}
	return a
}

func compoundAttribute(f *script.Field) schema.Attribute {
	switch f.Kind {
	case script.List:
		return schema.ListAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly,
			ElementType: frameworkType(f.Elem), PlanModifiers: modifiers(f, listplanmodifier.UseStateForUnknown, listplanmodifier.RequiresReplace),
		}
	case script.Set:
		return schema.SetAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			ElementType: frameworkType(f.Elem), PlanModifiers: modifiers(f, setplanmodifier.UseStateForUnknown, setplanmodifier.RequiresReplace),
		}
	case script.Map:
		return schema.MapAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly,
			ElementType: frameworkType(f.Elem), PlanModifiers: modifiers(f, mapplanmodifier.UseStateForUnknown, mapplanmodifier.RequiresReplace),
		}
	case script.Object:
		return schema.ObjectAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly,
			AttributeTypes: memberTypes(f.Type),
			PlanModifiers:  modifiers(f, objectplanmodifier.UseStateForUnknown, objectplanmodifier.RequiresReplace),
		}
	}
	return schema.DynamicAttribute{
		Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly,
		PlanModifiers: modifiers(f, dynamicplanmodifier.UseStateForUnknown, dynamicplanmodifier.RequiresReplace),
	}
}

func frameworkType(t *script.Type) attr.Type {
	switch t.Kind {
	case script.String:
		return types.StringType
	case script.Bool:
		return types.BoolType
	case script.List:
		return types.ListType{ElemType: frameworkType(t.Elem)}
	case script.Set:
		return types.SetType{ElemType: frameworkType(t.Elem)}
	case script.Map:
		return types.MapType{ElemType: frameworkType(t.Elem)}
	case script.Object:
		return types.ObjectType{AttrTypes: memberTypes(t)}
	}
	return types.NumberType
}

func memberTypes(t *script.Type) map[string]attr.Type {
	members := map[string]attr.Type{}
	for _, f := range t.Fields {
		members[f.Name] = frameworkType(f.Type)
	}
	return members
}
