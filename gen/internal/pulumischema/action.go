package pulumischema

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// actionOutputs leaves out an argument that the lock or the settings name id or urn, which no resource may output.
var actionOutputs = view{
	has:      func(f *model.Field) bool { return f.Pulumi != "id" && f.Pulumi != "urn" },
	requires: alwaysSet,
}

// actionResource returns the resource that runs an action. It has no state inputs, since there is nothing to look up.
func (w *writer) actionResource() schema.ResourceSpec {
	in := w.object(w.Object, inputs)
	out := w.object(w.Object, actionOutputs)
	for name, property := range in.Properties {
		property.WillReplaceOnChanges = false // Every change is an update.
		in.Properties[name] = property
	}
	triggers := schema.PropertySpec{
		TypeSpec:    schema.TypeSpec{Type: "object", AdditionalProperties: &schema.TypeSpec{Ref: anyRef}},
		Description: "Any values. When they change, the action runs again.",
	}
	in.Properties[w.Function.Triggers] = triggers
	out.Properties[w.Function.Triggers] = triggers

	usage := fmt.Sprintf("The action runs when this resource is created, and again when `%s` changes. Deleting the resource does nothing.",
		w.Function.Triggers)
	out.Description = strings.TrimSpace(w.description(w.Doc, w.Object) + "\n\n" + usage)
	r := schema.ResourceSpec{
		ObjectTypeSpec:     *out,
		InputProperties:    in.Properties,
		RequiredInputs:     in.Required,
		DeprecationMessage: w.deprecation(w.Doc, w.Object),
	}
	for _, alias := range w.Function.ResourceAliases {
		r.Aliases = append(r.Aliases, schema.AliasSpec{Type: alias})
	}
	return r
}
