package pulumischema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/mergepatch"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

func decodeStrictly[T any](data []byte) (value T, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&value)
	return value, err
}

func addExtraTypes(spec *schema.PackageSpec, s *settings.Settings) error {
	for _, token := range slices.Sorted(maps.Keys(s.Types)) {
		t, err := decodeStrictly[schema.ComplexTypeSpec](s.Types[token])
		if err != nil {
			return s.Errorf([]string{"types", token}, "this is not a type of a Pulumi schema: %v", err)
		}
		spec.Types[token] = t
	}
	return nil
}

// withOverlay patches members one by one, since the whole schema may be many megabytes.
func withOverlay(spec *schema.PackageSpec, pkg *model.Package) (*schema.PackageSpec, error) {
	s := pkg.Settings
	if len(s.Overlay) == 0 {
		return spec, nil
	}
	const key = "schemaOverlay"
	rest := maps.Clone(s.Overlay)
	for section, patch := range map[string]func(json.RawMessage) error{
		"types":     func(p json.RawMessage) error { return patchMembers(spec.Types, p, pkg) },
		"resources": func(p json.RawMessage) error { return patchMembers(spec.Resources, p, pkg) },
		"functions": func(p json.RawMessage) error { return patchMembers(spec.Functions, p, pkg) },
	} {
		if rest[section] == nil {
			continue
		}
		if err := patch(rest[section]); err != nil {
			return nil, s.Errorf([]string{key, section}, "this does not give a Pulumi schema: %v", err)
		}
		delete(rest, section)
	}
	head := *spec
	head.Types, head.Resources, head.Functions = nil, nil, nil
	patch, err := json.Marshal(rest)
	if err == nil {
		head, err = patched(head, patch)
	}
	if err != nil {
		return nil, s.Errorf([]string{key}, "this does not give a Pulumi schema: %v", err)
	}
	if head.Name != spec.Name || head.Version != spec.Version {
		return nil, s.Errorf([]string{key}, "use the settings `name` and `version` for those")
	}
	head.Types, head.Resources, head.Functions = spec.Types, spec.Resources, spec.Functions
	return &head, nil
}

func patchMembers[T any](members map[string]T, patch json.RawMessage, p *model.Package) error {
	var patches map[string]json.RawMessage
	if err := json.Unmarshal(patch, &patches); err != nil {
		return err
	}
	for _, token := range slices.Sorted(maps.Keys(patches)) {
		if _, served := members[token]; !served && p.IsRetired(token) {
			continue
		}
		if string(patches[token]) == "null" {
			delete(members, token)
			continue
		}
		member, err := patched(members[token], patches[token])
		if err != nil {
			return fmt.Errorf("%s: %w", token, err)
		}
		members[token] = member
	}
	return nil
}

func patched[T any](value T, patch []byte) (T, error) {
	data, err := json.Marshal(value)
	if err == nil {
		data, err = mergepatch.Apply(data, patch)
	}
	if err != nil {
		return value, err
	}
	return decodeStrictly[T](data)
}
