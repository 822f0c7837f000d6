package docset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/render"
	"github.com/tfadapt/tfadapt/gen/internal/sdk"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

// Marker is in the front matter of each page that may be overwritten.
const Marker = "# Written by `tfadapt docs`. Delete this line to edit the page by hand."

// RegistryPages returns the pages that the Pulumi Registry takes from a repo, by path. The package must have its docs attached.
func RegistryPages(p sdk.Package, file *snapshot.File) (map[string]string, error) {
	spec, names, err := p.Spec()
	if err != nil {
		return nil, err
	}
	title := cmp.Or(spec.DisplayName, spec.Name)
	overview := docs.Inert(spec.Description)
	if file.Index != nil {
		overview = render.New(p.Package).Page(p.Config, file.Index, chooser)
	}
	overview += "\n\nSee [Installation and configuration](./installation-configuration/).\n\n" + spec.Attribution
	setup := installation(spec, names) + configuration(spec)
	return map[string]string{
		"docs/_index.md":                     registryPage(title, "An overview of the "+title+" provider for Pulumi.", overview),
		"docs/installation-configuration.md": registryPage(title+": installation and configuration", "How to set up "+title+".", setup),
	}, nil
}

func registryPage(title, summary, body string) string {
	body = strings.TrimSpace(docs.Plain(body))
	return fmt.Sprintf("---\n%s\ntitle: %q\nmeta_desc: %q\nlayout: package\n---\n\n%s\n", Marker, title, summary, body)
}

// chooser is the Registry's markup for an example.
func chooser(languages []string, code map[string]docs.Text) string {
	out := fmt.Sprintf("{{< chooser language %q >}}\n", strings.Join(languages, ","))
	for _, language := range languages {
		out += "{{% choosable language " + language + " %}}\n\n" + docs.Fence(language, string(code[language])) + "\n\n{{% /choosable %}}\n"
	}
	return out + "{{< /chooser >}}"
}

func installation(spec *schema.PackageSpec, names sdk.Names) string {
	out := "## Installation\n\n| Language | Install |\n|---|---|\n"
	for _, row := range [][2]string{
		{"JavaScript and TypeScript", "npm install " + names.NPM}, {"Python", "pip install " + names.Python}, {"Go", "go get " + names.Go},
		{".NET", "dotnet add package " + names.DotNet}, {"Java", names.JavaGroup + ":" + spec.Name},
	} {
		out += "| " + row[0] + " | " + docs.Code(docs.Inert(row[1])) + " |\n"
	}
	install := "pulumi plugin install resource " + spec.Name + " VERSION"
	if spec.PluginDownloadURL != "" {
		install += " --server " + spec.PluginDownloadURL
	}
	return out + "\nA YAML program has no SDK. Install the plugin itself:\n\n" + docs.Fence("sh", docs.Inert(install)) + "\n"
}

func configuration(spec *schema.PackageSpec) string {
	out := "\n## Configuration\n\n"
	if len(spec.Config.Variables) == 0 {
		return out + "This provider has no settings.\n"
	}
	out += "Give a setting with `pulumi config set " + spec.Name + ":NAME VALUE`, and add `--secret` for a secret.\n\n"
	for _, name := range slices.Sorted(maps.Keys(spec.Config.Variables)) {
		variable := spec.Config.Variables[name]
		facts := []string{"optional"}
		if slices.Contains(spec.Config.Required, name) {
			facts[0] = "required"
		}
		if variable.Secret {
			facts = append(facts, "secret")
		}
		if variable.DeprecationMessage != "" {
			facts = append(facts, "deprecated")
		}
		item := fmt.Sprintf("- %s (%s). %s", docs.Code(name), strings.Join(facts, ", "), docs.Inert(variable.Description))
		out += strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(item), "\n", "\n  "), "\n  \n", "\n\n") + "\n"
	}
	return out
}
