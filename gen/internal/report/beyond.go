package report

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// Release is one state of a package.
type Release struct {
	Package *model.Package
	Schema  *schema.PackageSpec
	// Lock is the one that was committed with it.
	Lock *lock.Lock
}

// BeyondLock lists the changes that no lock shows: of defaults, lifecycles, the names of SDKs, what only the settings
// put in the schema, and docs.
func BeyondLock(before, after Release) []Change {
	c := &comparison{token: providerToken(after)}
	c.sdkNames(before.Schema, after.Schema)
	old := before.Package.ByQualifiedName()
	for name, is := range after.Package.ByQualifiedName() {
		was := old[name]
		if was == nil {
			continue
		}
		c.token = string(is.Token)
		if is.Kind == model.Config {
			c.token = providerToken(after)
		}
		c.lifecycle(was, is)
		c.fields(was, is)
		for _, token := range was.Legacy {
			if !slices.Contains(is.Legacy, token) {
				c.add(Removed, "", "its deprecated copy "+token)
			}
		}
		for _, token := range was.Aliases {
			if !slices.Contains(is.Aliases, token) && token != string(is.Token) {
				c.add(Removed, "", "its alias "+token)
			}
		}
	}
	c.givenMembers(before, after)
	return c.changes
}

func providerToken(r Release) string { return "pulumi:providers:" + r.Package.Settings.Name }

// nameKeys are the language settings that programs spell in their imports.
var nameKeys = []string{
	"packageName", "importBasePath", "rootPackageName", "modulePath", "rootNamespace", "namespaces", "basePackage", "packages",
	"moduleToPackage", "moduleNameOverrides",
}

func (c *comparison) sdkNames(was, is *schema.PackageSpec) {
	if was.Namespace != is.Namespace {
		c.add(Renamed, "namespace", fmt.Sprintf("was %q; it is part of each SDK's name", was.Namespace))
	}
	for _, language := range []string{"nodejs", "python", "go", "csharp", "java"} {
		before, after := members(was.Language[language]), members(is.Language[language])
		for _, key := range nameKeys {
			if hasChanged(before[key], after[key]) {
				c.add(Renamed, "language."+language+"."+key, "programs must change their imports")
			}
		}
	}
}

// members returns those of a JSON object, and none of anything else.
func members(object []byte) (all map[string]json.RawMessage) {
	if json.Unmarshal(object, &all) != nil {
		return nil
	}
	return all
}

// hasChanged passes over the keys that an object has gained, which are for new modules.
func hasChanged(was, is json.RawMessage) bool {
	before, after := members(was), members(is)
	if before == nil || after == nil {
		return string(was) != string(is)
	}
	for key := range before {
		if string(before[key]) != string(after[key]) {
			return true
		}
	}
	return false
}

func (c *comparison) lifecycle(was, is *model.Entry) {
	a, b := was.Resource, is.Resource
	note := func(changed bool, kind, detail string) {
		if changed {
			c.add(kind, "", detail)
		}
	}
	note(!slices.Equal(a.ID, b.ID) || !slices.Equal(a.IDText, b.IDText), Lifecycle, "the form of its ID")
	note(a.Order != b.Order, Lifecycle, "the order of a replacement")
	note(a.UpdateAfterFailedCreate != b.UpdateAfterFailedCreate, Lifecycle, "what follows a failed create")
	note(a.RefreshBeforeUpdate != b.RefreshBeforeUpdate, Lifecycle, "whether it is read before each diff")
	note(!slices.Equal(a.Hashes, b.Hashes), Lifecycle, "the hashes of its assets")
	note(a.AutoName != nil && b.AutoName != nil && *a.AutoName != *b.AutoName, AutoNaming, "the form of new names")
}

func (c *comparison) fields(was, is *model.Entry) {
	docsChanged := was.Shown().Description != is.Shown().Description
	for _, o := range slices.Concat(is.Roots(), is.Nested) {
		for _, f := range o.Fields {
			path := is.PathOf(o, f)
			old := was.FieldAt(path)
			if old == nil || o == is.Identity {
				continue
			}
			docsChanged = docsChanged || old.Shown().Description != f.Shown().Description
			// The values are not shown, since they may be secret.
			if !reflect.DeepEqual(old.Default, f.Default) {
				c.add(NewDefault, is.PulumiPath(path), "programs that leave it out get another value")
			}
		}
	}
	if docsChanged {
		c.add(Docs, "", "")
	}
}

// givenMembers compares the types, resources and functions that the settings add or patch.
func (c *comparison) givenMembers(before, after Release) {
	var tokens []string
	for _, s := range []Release{before, after} {
		for token := range s.Package.Settings.Types {
			tokens = append(tokens, token)
		}
		for _, section := range []string{"types", "resources", "functions"} {
			for token := range members(s.Package.Settings.Overlay[section]) {
				tokens = append(tokens, token)
			}
		}
	}
	for _, token := range tokens {
		c.token = token
		was, is := partsOf(before.Schema, token), partsOf(after.Schema, token)
		if was != nil && is == nil {
			c.add(Removed, "", "")
			continue
		}
		for name, shape := range was {
			if next, kept := is[name]; !kept {
				c.add(Removed, name, "")
			} else if !reflect.DeepEqual(shape, next) {
				c.add(Retyped, name, "")
			}
		}
	}
}

// partsOf returns the types of a member's properties, or the values of an enum. It is nil if there is no such member.
func partsOf(spec *schema.PackageSpec, token string) map[string]schema.TypeSpec {
	t, isType := spec.Types[token]
	r, isResource := spec.Resources[token]
	f, isFunction := spec.Functions[token]
	if !isType && !isResource && !isFunction {
		return nil
	}
	all := []map[string]schema.PropertySpec{t.Properties, r.Properties, r.InputProperties}
	for _, o := range []*schema.ObjectTypeSpec{f.Outputs, f.Inputs} {
		if o != nil {
			all = append(all, o.Properties)
		}
	}
	parts := map[string]schema.TypeSpec{}
	for _, properties := range all {
		for name, p := range properties {
			parts[name] = p.TypeSpec
		}
	}
	for _, value := range t.Enum {
		parts[fmt.Sprint(value.Value)] = schema.TypeSpec{}
	}
	return parts
}
