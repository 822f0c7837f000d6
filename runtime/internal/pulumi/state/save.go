package state

import (
	"encoding/json"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/timeouts"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
	"github.com/tfadapt/tfadapt/runtime/internal/wire"
)

// Save returns an object's outputs with their bookkeeping, and warnings about what the outputs do not show.
// It cannot fail. With secretInputs, private bytes are saved as a secret, since they may quote any input.
func Save(r *adapter.Resource, object link.Instance, status Status, secretInputs bool) (*structpb.Struct, diag.Problems) {
	shown := props.Encode(object.Value, r.Encoder)
	plain := record{
		Format: format, Type: r.Name, Version: r.Version, Tainted: object.Tainted, Unverified: object.Unverified, Status: status,
		Shape: shapeOf([]*value.Value{&object.Value}, r.Encoder, 0),
	}
	secret := secretRecord{Attempted: status.Attempted}
	for _, loss := range shown.Losses {
		into := &plain.exactValues
		if loss.Secret {
			into = &secret.exactValues
		}
		into.Patches = append(into.Patches, patchOf(loss))
	}
	if object.Identity.Present() && r.Identity != nil {
		plain.Identity = &identity{r.IdentityVersion, wire.JSON(object.Identity, r.Identity).AppendJSON(nil)}
		if identityIsSecret(object) {
			secret.Identity = plain.Identity
			plain.Identity = nil
		}
	}

	outputs := shown.Properties.GetFields()
	outputs[recordKey] = structpb.NewStringValue(string(mustMarshal(plain)))
	if secret.Identity != nil || len(secret.Patches) > 0 || len(secret.Attempted) > 0 {
		outputs[secretKey] = props.Secret(structpb.NewStringValue(string(mustMarshal(secret))))
	}
	meta, opaque := metaOf(r.Version, object.Private)
	outputs[metaKey] = structpb.NewStringValue(meta)
	if opaque && (secretInputs || object.Value.HasSecret()) {
		outputs[metaKey] = props.Secret(outputs[metaKey])
	}
	return shown.Properties, shown.Warnings
}

// identityIsSecret goes by any match, however short, since to encrypt an identity needlessly costs nothing.
func identityIsSecret(object link.Instance) (secret bool) {
	object.Value.Leaves(func(leaf value.Value) {
		if !leaf.Secret || leaf.Text == "" {
			return
		}
		object.Identity.Leaves(func(part value.Value) { secret = secret || strings.Contains(part.Text, leaf.Text) })
	})
	return secret
}

// The members of the envelope in which the bridge, too, keeps version and private bytes.
const (
	versionMember = "schema_version"
	privateMember = "private_state"
)

// metaOf returns the envelope, and whether the private bytes hold anything but SDKv2's version and timeouts.
// The timeouts are repeated outside the bytes, where the bridge's SDKv2 flavour looks for them.
func metaOf(version int64, private []byte) (meta string, opaque bool) {
	envelope := map[string]json.RawMessage{versionMember: mustMarshal(strconv.FormatInt(version, 10))}
	if len(private) > 0 {
		envelope[privateMember] = mustMarshal(private)
		var members map[string]json.RawMessage
		opaque = json.Unmarshal(private, &members) != nil
		for name, member := range members {
			if name == timeouts.PrivateKey {
				envelope[name] = member
			} else if name != versionMember {
				opaque = true
			}
		}
	}
	return string(mustMarshal(envelope)), opaque
}
