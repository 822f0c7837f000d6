package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// Saved is what Pulumi's outputs hold of an object.
type Saved struct {
	lifecycle.Saved
	Status
	// HasRecord says that this runtime wrote the state, and not the bridge.
	HasRecord bool
	// Warnings name bookkeeping that was damaged or did not fit.
	Warnings []string
}

// HasBookkeeping reports whether outputs were certainly saved by this runtime or by the bridge.
func HasBookkeeping(outputs *structpb.Struct) bool {
	fields := outputs.GetFields()
	return fields[recordKey] != nil || fields[metaKey] != nil || fields[deltaKey] != nil
}

// Load reads outputs that this runtime or the bridge saved. It needs today's table, r, only for those with no
// usable record; id is the Pulumi ID. The only error is a record from a later release.
func Load(outputs *structpb.Struct, id string, r *adapter.Resource) (*Saved, error) {
	s := &Saved{Saved: lifecycle.Saved{Type: r.Name}}
	fields := outputs.GetFields()
	visible := make(map[string]*structpb.Value, len(fields))
	for name, p := range fields {
		if !strings.HasPrefix(name, "__") {
			visible[name] = p
		}
	}
	tree := props.Untyped(props.Object(visible))
	hasVersion := s.readMeta(fields[metaKey])

	// This runtime never writes a delta, so one that is there is newer than any record.
	if delta := fields[deltaKey]; !props.IsNull(delta) {
		restored, err := applyDelta(props.Untyped(delta), tree, 0)
		if err == nil && restored.Kind == value.Object {
			s.JSON = restored
			return s, nil
		}
		s.warn("%s does not fit the saved outputs, so they are read under today's schema; a refresh rewrites them", deltaKey)
		hasVersion = true
	} else if text := fields[recordKey]; !props.IsNull(text) {
		if ok, err := s.readRecord(props.Text(text), props.Text(fields[secretKey]), tree); ok || err != nil {
			return s, err
		}
		s.warn("%s is damaged, so the saved outputs are read under today's schema; a refresh rewrites it", recordKey)
	}

	// With no version anywhere, the bridge's SDKv2 flavour assumes today's and the others zero.
	// Only the first saves nulls.
	if !hasVersion && slices.ContainsFunc(tree.Elems, value.Value.IsNull) {
		s.Version = r.Version
	}
	s.JSON = withID(guess(tree, r.Encoder, 0), id, r.Encoder)
	return s, nil
}

func (s *Saved) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.Warnings, text) {
		s.Warnings = append(s.Warnings, text)
	}
}

// readMeta reads the envelope, or the bare private state that the bridge's SDKv2 flavour saves in its place.
func (s *Saved) readMeta(meta *structpb.Value) (present bool) {
	text := []byte(props.Text(meta))
	if len(text) == 0 {
		return false
	}
	var members map[string]json.RawMessage
	err := json.Unmarshal(text, &members)
	if version, ok := members[versionMember]; ok {
		s.Version, err = strconv.ParseInt(strings.Trim(string(version), `"`), 10, 64)
		delete(members, versionMember)
	}
	if private, ok := members[privateMember]; ok {
		err = errors.Join(err, json.Unmarshal(private, &s.Private))
	} else if len(members) > 0 {
		s.Private = text
	}
	if err != nil {
		s.warn("%s is damaged, so the provider's private data for this resource may be lost", metaKey)
	}
	return true
}

func (s *Saved) readRecord(text, secretText string, tree value.Value) (bool, error) {
	var rec record
	err := json.Unmarshal([]byte(text), &rec)
	if rec.Format > format {
		return false, fmt.Errorf("the state was saved in format %d by a later release of this plugin, and this one reads up to %d; "+
			"use the later release", rec.Format, format)
	}
	if err != nil || rec.Format < 1 || rec.Type == "" {
		return false, nil // The caller warns, and goes on without the record.
	}
	var secret secretRecord
	if secretText != "" && json.Unmarshal([]byte(secretText), &secret) != nil {
		s.warn("%s is damaged, so the outputs are used as they stand", secretKey)
	}
	s.Type = rec.Type
	s.Version = rec.Version
	s.Tainted = rec.Tainted
	s.Unverified = rec.Unverified
	s.Status = rec.Status
	s.Attempted = secret.Attempted
	s.HasRecord = true
	s.JSON = rec.Shape.read(tree)
	for _, id := range []*identity{rec.Identity, secret.Identity} {
		if id != nil {
			s.Identity = id.Value
			s.IdentityVersion = id.Version
		}
	}
	// Types go last, because they put a level above the value.
	patches := slices.Concat(rec.Patches, secret.Patches)
	for _, typesOnly := range []bool{false, true} {
		for _, p := range patches {
			if (p.Type != nil) == typesOnly && !p.apply(&s.JSON) {
				s.warn("the saved outputs were edited, and part of %s no longer fits them; the edited values are used", recordKey)
			}
		}
	}
	return true, nil
}

// apply changes the tree in place, and reports whether the outputs were still what the patch was made for.
func (p patch) apply(tree *value.Value) bool {
	v := p.target(tree)
	if v == nil {
		return false
	}
	if p.Type != nil {
		typed := wire.WithType(*v, p.Type)
		if !wire.Fits(typed, &adapter.DynamicType) {
			*v = wire.JSON(*v, &adapter.DynamicType)
			return false
		}
		*v = typed
		return true
	}
	exact, err := value.ParseJSON(slices.Concat(p.Value, p.Rest))
	switch {
	case err != nil:
		return false
	case p.Rest != nil && v.Kind == value.Tuple && len(v.Elems) == 1:
		v.Elems = append(v.Elems, exact.Elems...)
	case p.Value != nil && (v.Empty() || isShownAs(exact, *v)):
		*v = exact
	default:
		return false
	}
	return true
}

// isShownAs reports whether shown is what outputs make of an exact value: a rounded number, or a string in another spelling.
func isShownAs(exact, shown value.Value) bool {
	if shown.Kind == value.Number {
		return shown.Float64() == exact.Float64()
	}
	return shown.Kind == value.String && exact.Kind == value.String &&
		(props.Spelled(exact, adapter.StringAsNumber).Text == shown.Text || props.Spelled(exact, adapter.StringAsBool).Text == shown.Text)
}

// target finds the value to patch. It adds the last key if that is missing, as a value shown as null is.
func (p patch) target(v *value.Value) *value.Value {
	for n, step := range p.At {
		i, err := strconv.Atoi(string(step))
		if err != nil {
			var key string
			if json.Unmarshal(step, &key) != nil || v.Kind != value.Object {
				return nil
			}
			if v.Find(key) < 0 && n == len(p.At)-1 {
				*v = value.Keyed(value.Object, append(slices.Clone(v.Keys), key), append(slices.Clone(v.Elems), value.Value{}))
			}
			i = v.Find(key)
		}
		if i < 0 || i >= len(v.Elems) || len(p.At) > wire.MaxDepth {
			return nil
		}
		v = &v.Elems[i]
	}
	return v
}
