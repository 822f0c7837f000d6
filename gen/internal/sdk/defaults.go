package sdk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"golang.org/x/mod/module"

	"github.com/tfadapt/tfadapt/gen/internal/mergepatch"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/pulumischema"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

// Package is a package as it is published.
type Package struct {
	*model.Package
	// Module is the Go import path of the repo's root. It is empty outside any module.
	Module string
	// Version is the release's.
	Version string
	// IsAdopted keeps the names that another generator's SDKs had, which are Pulumi's defaults where the settings are silent.
	IsAdopted bool
}

// Names are what each language's users install or import.
type Names struct{ NPM, Python, Go, DotNet, JavaGroup string }

var notInNamespace = regexp.MustCompile(`^[^a-z]+|[^a-z0-9-]`)

// owner returns the account in a module path, or else the name of its domain. Nobody but Pulumi can publish under Pulumi's.
func (p Package) owner() string {
	parts := strings.Split(strings.ToLower(p.root()), "/")
	labels := strings.Split(parts[0], ".")
	name := labels[max(0, len(labels)-2)]
	if len(parts) >= 3 {
		name = parts[1]
	}
	name = notInNamespace.ReplaceAllString(name, "")
	if name == "pulumi" || p.IsAdopted {
		return ""
	}
	return name
}

// root is the module's path without a major version.
func (p Package) root() string {
	prefix, _, _ := module.SplitPathVersion(p.Module)
	return prefix
}

// Spec returns the schema with a default for each setting that an SDK needs. The plugin's own schema has none of them,
// so that an SDK which a user has generated from it keeps its name.
func (p Package) Spec() (*schema.PackageSpec, Names, error) {
	spec, err := pulumischema.Spec(p.Package)
	if err != nil {
		return nil, Names{}, err
	}
	spec.Version = p.Version
	spec.Namespace = cmp.Or(spec.Namespace, p.owner())
	if parts := strings.Split(p.root(), "/"); parts[0] == "github.com" && len(parts) >= 3 {
		spec.Repository = cmp.Or(spec.Repository, "https://"+strings.Join(parts[:3], "/"))
		spec.PluginDownloadURL = cmp.Or(spec.PluginDownloadURL, "github://api.github.com/"+strings.Join(parts[1:3], "/"))
	}
	namespace := cmp.Or(spec.Namespace, "pulumi")
	sdkModule := cmp.Or(p.root(), "github.com/"+namespace+"/pulumi-"+spec.Name) + "/sdk"
	if major := snapshot.MajorAboveOne(p.Version); major != "" {
		sdkModule += "/v" + major
	}
	const respect = `"respectSchemaVersion": true`
	defaults := map[string]string{
		"nodejs": fmt.Sprintf(`{%s, "packageName": %q}`, respect, "@"+namespace+"/"+spec.Name),
		"python": fmt.Sprintf(`{%s, "packageName": %q, "pyproject": {"enabled": true}}`, respect,
			strings.ReplaceAll(namespace+"_"+spec.Name, "-", "_")),
		"go": fmt.Sprintf(`{%s, "importBasePath": %q, "generateResourceContainerTypes": true, "generateExtraInputTypes": true}`, respect,
			sdkModule+"/go/"+strings.ToLower(strings.ReplaceAll(spec.Name, "-", ""))),
		"csharp": fmt.Sprintf(`{%s, "rootNamespace": %q}`, respect, pascal(namespace)),
		"java": fmt.Sprintf(`{"basePackage": %q, "buildFiles": "gradle", "gradleNexusPublishPluginVersion": "2.0.0"}`,
			"com."+strings.ReplaceAll(namespace, "-", "")),
	}
	for language, base := range defaults {
		given := cmp.Or(string(spec.Language[language]), "{}")
		if spec.Language[language], err = mergepatch.Apply([]byte(base), []byte(given)); err != nil {
			return nil, Names{}, p.Settings.Errorf([]string{"language", language}, "this must be a mapping")
		}
	}
	names, err := p.namesOf(spec)
	return spec, names, err
}

func (p Package) namesOf(spec *schema.PackageSpec) (Names, error) {
	type names struct {
		PackageName, ImportBasePath, RootNamespace, BasePackage string
		Namespaces                                              map[string]string
	}
	of := map[string]names{}
	for _, language := range []string{"nodejs", "python", "go", "csharp", "java"} {
		var given names
		if err := json.Unmarshal(spec.Language[language], &given); err != nil {
			return Names{}, p.Settings.Errorf([]string{"language", language}, "%v", err)
		}
		of[language] = given
	}
	return Names{
		NPM: of["nodejs"].PackageName, Python: of["python"].PackageName, Go: of["go"].ImportBasePath, JavaGroup: of["java"].BasePackage,
		DotNet: of["csharp"].RootNamespace + "." + cmp.Or(of["csharp"].Namespaces[spec.Name], pascal(spec.Name)),
	}, nil
}

func pascal(name string) (result string) {
	for part := range strings.SplitSeq(name, "-") {
		result += model.UpperFirst(part)
	}
	return result
}
