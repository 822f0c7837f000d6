package dynamic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

// BridgeName is the dynamic bridge's plugin. Installed under that name, this one stands in for it.
const BridgeName = "terraform-provider"

func (pl Plugin) standsIn() bool { return pl.Name == BridgeName }

// bridgeCaches returns where the bridge has put the providers that it downloaded.
func bridgeCaches() []string {
	if dir := os.Getenv("PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR"); dir != "" {
		return []string{dir}
	}
	home, _ := os.UserHomeDir() // With no home the folder is not found.
	return []string{filepath.Join(cmp.Or(os.Getenv("PULUMI_HOME"), filepath.Join(home, ".pulumi")), "dynamic_tf_plugins")}
}

// followBridge adds the settings that give the bridge's names, and its order of replacement, where they are not ours.
func followBridge(s *settings.Settings, d *dump.Provider) {
	s.Defaults.Replace = cmp.Or(s.Defaults.Replace, settings.CreateFirst)
	resources := map[string]settings.Resource{}
	maps.Copy(resources, s.Resources)
	s.Resources = resources
	for name, resource := range d.Resources {
		if resource == nil || resource.Block == nil {
			continue
		}
		block := resource.Block
		_, kind, found := strings.Cut(name, "_")
		if !found {
			kind = name
		}
		if id := block.Attributes["id"]; id != nil && (id.Optional || id.Required || string(id.Type) != `"string"`) {
			rename(s, name, block, "id", kind+"_id", s.Name+"_"+kind+"_id", "resource_id", s.Name+"_id")
		}
		if has(block, "urn") {
			rename(s, name, block, "urn", s.Name+"_urn")
		}
	}
}

func has(b *dump.Block, name string) bool { return b.Attributes[name] != nil || b.Blocks[name] != nil }

// rename gives an attribute the first of the names that the resource does not have, unless the settings name it.
func rename(s *settings.Settings, resource string, b *dump.Block, attribute string, names ...string) {
	free := slices.IndexFunc(names, func(name string) bool { return !has(b, strings.ReplaceAll(name, "-", "_")) })
	given := s.Resources[resource]
	property := given.Properties[attribute]
	if free < 0 || property.Name != "" {
		return
	}
	property.Name = model.Camel(names[free])
	properties := map[string]settings.Property{}
	maps.Copy(properties, given.Properties)
	properties[attribute] = property
	given.Properties = properties
	s.Resources[resource] = given
}

// bridgeLanguages keeps the import paths and method signatures that programs have from the bridge's SDKs.
func bridgeLanguages(s *settings.Settings) map[string]json.RawMessage {
	type language struct {
		RespectSchemaVersion bool   `json:"respectSchemaVersion"`
		LiftReturns          bool   `json:"liftSingleValueMethodReturns"`
		ImportBasePath       string `json:"importBasePath,omitempty"`
		RootPackageName      string `json:"rootPackageName,omitempty"`
		ExtraInputTypes      bool   `json:"generateExtraInputTypes,omitempty"`
	}
	var major string
	if s.Major() > 1 {
		major = fmt.Sprint("v", s.Major())
	}
	common := language{RespectSchemaVersion: true, LiftReturns: true}
	golang := common
	golang.ImportBasePath = path.Join("github.com/pulumi/pulumi-terraform-provider/sdks/go", s.Name, major, s.Name)
	golang.RootPackageName = s.Name
	golang.ExtraInputTypes = true
	all := map[string]json.RawMessage{}
	for name, l := range map[string]language{"nodejs": common, "csharp": common, "go": golang} {
		all[name], _ = json.Marshal(l) // It is all strings and bools.
	}
	return all
}
