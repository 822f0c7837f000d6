package harness

import (
	"encoding/json"
	"maps"
	"slices"
)

// Props is a Pulumi property map in its JSON form. Numbers read from Pulumi are float64.
type Props = map[string]any

// List is a Pulumi array.
type List = []any

// Unknown stands for a value that a preview does not know.
const Unknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

const (
	signatureKey    = "4dabf18193072939515e22adb298388d"
	secretSignature = "1b47061264138c4ac30d75fd1eb44270"
)

// Secret marks a value as the engine does over gRPC.
func Secret(v any) Props { return Props{signatureKey: secretSignature, "value": v} }

// IsSecret reports whether v as a whole is a secret, over gRPC or in state.
func IsSecret(v any) bool {
	object, _ := v.(Props)
	return object[signatureKey] == secretSignature
}

// Reveal returns v, which came over gRPC, with its secret marks taken off.
func Reveal(v any) any {
	return mapSecrets(v, func(secret Props) any { return Reveal(secret["value"]) })
}

// InTheClear returns as JSON what the engine would store of v unencrypted.
func InTheClear(v any) string {
	return JSON(mapSecrets(v, func(Props) any { return "[secret]" }))
}

func mapSecrets(v any, replace func(secret Props) any) any {
	switch v := v.(type) {
	case Props:
		if IsSecret(v) {
			return replace(v)
		}
		mapped := maps.Clone(v)
		for key, elem := range v {
			mapped[key] = mapSecrets(elem, replace)
		}
		return mapped
	case List:
		mapped := slices.Clone(v)
		for i, elem := range v {
			mapped[i] = mapSecrets(elem, replace)
		}
		return mapped
	}
	return v
}

// At follows keys and indexes into v. It returns nil if they lead nowhere.
func At(v any, path ...any) any {
	for _, step := range path {
		object, _ := v.(Props)
		list, _ := v.(List)
		v = nil
		if key, ok := step.(string); ok {
			v = object[key]
		} else if i := step.(int); i < len(list) {
			v = list[i]
		}
	}
	return v
}

// JSON returns v as compact JSON with sorted keys. Unlike [Equal], it tells null from empty.
func JSON(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}
