package server

import (
	"context"
	"fmt"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/diff"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// The engine shows each path of a detailed diff with its old value from the saved outputs and its new value from the
// inputs. This file fits a plan's changes to that.

var diffKinds = [...]struct{ inPlace, replacing pulumirpc.PropertyDiff_Kind }{
	diff.Add:    {pulumirpc.PropertyDiff_ADD, pulumirpc.PropertyDiff_ADD_REPLACE},
	diff.Delete: {pulumirpc.PropertyDiff_DELETE, pulumirpc.PropertyDiff_DELETE_REPLACE},
	diff.Update: {pulumirpc.PropertyDiff_UPDATE, pulumirpc.PropertyDiff_UPDATE_REPLACE},
}

// diffReply derives all of the reply from the detailed diff.
func diffReply(changes []diff.Entry) *pulumirpc.DiffResponse {
	reply := &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true}
	if len(changes) == 0 {
		return reply
	}
	reply.Changes = pulumirpc.DiffResponse_DIFF_SOME
	reply.DetailedDiff = make(map[string]*pulumirpc.PropertyDiff, len(changes))
	for _, c := range changes {
		at := shownPath(c)
		key, property := at.String(), at[0].Key
		reply.Diffs = append(reply.Diffs, property)
		if c.Replace {
			reply.Replaces = append(reply.Replaces, property)
			reply.DetailedDiff[key] = &pulumirpc.PropertyDiff{Kind: diffKinds[c.Op].replacing}
		} else if reply.GetDetailedDiff()[key] == nil {
			reply.DetailedDiff[key] = &pulumirpc.PropertyDiff{Kind: diffKinds[c.Op].inPlace}
		}
	}
	reply.Diffs = sortedSet(reply.GetDiffs())
	reply.Replaces = sortedSet(reply.GetReplaces())
	return reply
}

// propertyEntry reports a change to a whole top-level property.
func propertyEntry(name string, wasAbsent, isAbsent bool) diff.Entry {
	entry := diff.Entry{Path: path.Path{path.Key(name)}, Op: diff.Update}
	if wasAbsent {
		entry.Op = diff.Add
	} else if isAbsent {
		entry.Op = diff.Delete
	}
	return entry
}

// shownPath reports a change on `id` if no property shows it.
func shownPath(c diff.Entry) path.Path {
	if len(c.Path) == 0 || c.Path[0].Key == "" {
		return path.Path{path.Key("id")}
	}
	return c.Path
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// splitDerived sets apart the changes to computed properties that the program has never set, such as tagsAll beside
// tags. They have no new value in the inputs, so the engine would show them as deleted.
func splitDerived(changes []diff.Entry, t *adapter.Type, req *pulumirpc.DiffRequest) (own, derived []diff.Entry) {
	for _, c := range changes {
		name := shownPath(c)[0].Key
		at := types.Property(t, name)
		isComputed := at >= 0 && t.Fields[at].Is&adapter.Computed != 0
		// An older engine sends no old inputs.
		neverSet := req.GetOldInputs() != nil && props.IsNull(req.GetOldInputs().GetFields()[name]) &&
			props.IsNull(req.GetNews().GetFields()[name])
		if isComputed && neverSet && !c.Replace {
			derived = append(derived, c)
		} else {
			own = append(own, c)
		}
	}
	return own, derived
}

// showDerived makes reply an update of derived properties, whose old and new values go into messages.
func showDerived(ctx context.Context, reply *pulumirpc.DiffResponse, c *change, derived []diff.Entry) {
	t := c.resource.Encoder
	before := props.Untyped(structpb.NewStructValue(props.Encode(c.prior.Value, t).Properties))
	after := props.Untyped(structpb.NewStructValue(props.Encode(c.Shown, t).Properties))
	for _, d := range derived {
		at := shownPath(d)
		reply.Diffs = append(reply.Diffs, at[0].Key)
		diag.Inform(ctx, fmt.Sprintf("%s: %s => %s", at, describeAt(before, at), describeAt(after, at)))
	}
	reply.Changes = pulumirpc.DiffResponse_DIFF_SOME
	reply.Diffs = sortedSet(reply.GetDiffs())
	reply.HasDetailedDiff = false
}

func describeAt(v value.Value, at path.Path) string {
	const longest = 500
	for _, step := range at {
		switch {
		case v.Kind == value.Unknown:
		case step.IsIndex:
			v = v.At(step.Index)
		default:
			v = v.Get(step.Key)
		}
	}
	switch {
	case !v.Known():
		return "[unknown]"
	case v.HasSecret():
		return "[secret]"
	}
	text := v.AppendJSON(nil)
	if len(text) > longest {
		return "[a long value]"
	}
	return string(text)
}

// spellAsProgram rewrites the paths whose map keys the program spells in another Unicode form than Terraform's NFC.
// The engine would not find them in the inputs.
func spellAsProgram(reply *pulumirpc.DiffResponse, changes []diff.Entry, req *pulumirpc.DiffRequest) {
	for _, c := range changes {
		spelled := spelledAsIn(req.GetNews(), c.Path)
		if c.Op == diff.Delete || slices.Equal(spelled, c.Path) {
			continue
		}
		entry := reply.GetDetailedDiff()[c.Path.String()]
		if entry == nil {
			continue // Two changes had this path.
		}
		delete(reply.GetDetailedDiff(), c.Path.String())
		entry.InputDiff = true // Outputs have the key in NFC, so the old value must come from the old inputs.
		reply.DetailedDiff[spelled.String()] = entry
	}
}

func spelledAsIn(properties *structpb.Struct, at path.Path) path.Path {
	spelled := slices.Clone(at)
	p := structpb.NewStructValue(properties)
	for i, step := range at {
		if items := p.GetListValue().GetValues(); step.IsIndex && step.Index < len(items) {
			p = items[step.Index]
			continue
		}
		members := p.GetStructValue().GetFields()
		p = members[step.Key]
		if p != nil || step.IsIndex || isASCII(step.Key) {
			continue
		}
		for key, member := range members {
			if value.Normal(key) == step.Key {
				spelled[i] = path.Key(key)
				p = member
			}
		}
	}
	return spelled
}

func isASCII(text string) bool {
	return !slices.ContainsFunc([]byte(text), func(b byte) bool { return b >= 0x80 })
}
