package server

import (
	"context"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// deleteFirst gives the order of a replacement. By default it creates first only if the new object surely gets
// another name, since otherwise the create would collide with the old object or take its place.
func (s *Server) deleteFirst(ctx context.Context, c *change, req *pulumirpc.DiffRequest) bool {
	r := c.resource
	isAutomatic := automaticName(r, req.GetNews()) >= 0 && s.makesFreshNames(ctx, r, logicalName(req), c.inputs)
	switch r.Order {
	case adapter.DeleteFirst:
		return true
	case adapter.CreateFirst:
		return false
	case adapter.CreateFirstUnlessNamed:
		return r.AutoName != nil && !isAutomatic && !c.inputs.At(types.Index(r.Encoder, r.AutoName.Field)).IsNull()
	default:
		return !isAutomatic && !providerMakesName(c.Config, c.prior.Value, r.Encoder)
	}
}

// automaticName returns the position of the field that Check has filled with an automatic name, or -1. Check makes a
// fresh one for the new object of a replacement.
func automaticName(r *adapter.Resource, checked *structpb.Struct) int {
	if r.AutoName == nil {
		return -1
	}
	at := types.Index(r.Encoder, r.AutoName.Field)
	madeUp := props.Untyped(checked.GetFields()[props.DefaultsKey])
	if !slices.ContainsFunc(madeUp.Elems, func(name value.Value) bool { return name.Text == r.Encoder.Fields[at].Pulumi }) {
		return -1
	}
	return at
}

// providerMakesName reports whether config leaves a name to the provider, and gives only its start: name_prefix for
// name, bucket_prefix for bucket, or generate_name in a block of metadata.
func providerMakesName(config, prior value.Value, t *adapter.Type) bool {
	for i := range config.Elems {
		f := &t.Fields[i]
		if f.Is&adapter.Block != 0 && f.Max == 1 && isNameFromPrefix(config.At(i).At(0), prior.At(i).At(0), f.Type.Elem, "name") {
			return true
		}
		if f.Is&adapter.Computed != 0 && f.Type.Kind == adapter.StringKind && isNameFromPrefix(config, prior, t, f.Name()) {
			return true
		}
	}
	return false
}

func isNameFromPrefix(config, prior value.Value, t *adapter.Type, attribute string) bool {
	at := types.Index(t, attribute)
	if at < 0 || t.Fields[at].Is&adapter.Computed == 0 || !config.At(at).IsNull() {
		return false
	}
	for _, sibling := range []string{attribute + "_prefix", "generate_" + attribute} {
		prefixAt := types.Index(t, sibling)
		if prefixAt < 0 || t.Fields[prefixAt].Type.Kind != adapter.StringKind || config.At(prefixAt).Zero() {
			continue
		}
		// The old object shows that the provider adds to the prefix, unless it had none.
		oldName, oldPrefix := prior.At(at).Text, prior.At(prefixAt).Text
		if oldPrefix == "" {
			return attribute == "name"
		}
		return len(oldName) > len(oldPrefix) && strings.HasPrefix(oldName, oldPrefix)
	}
	return false
}
