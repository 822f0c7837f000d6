package pulumischema

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// prose rewrites the provider's descriptions to name things as Pulumi does.
type prose struct {
	// members and properties map Terraform names to Pulumi's, for the package and for the whole of one entry.
	members, properties map[string]string
	done                map[passage]string
}

type passage struct {
	text string
	in   *model.Object
}

func memberNames(p *model.Package) map[string]string {
	names := map[string]string{}
	for _, e := range p.Entries {
		// A resource comes before the data source of the same name.
		if names[e.Name] == "" && e.Kind != model.Function {
			names[e.Name] = strings.Replace(p.Settings.Name+"."+e.Token.Module()+".", ".index.", ".", 1) + e.Token.Name()
		}
	}
	return names
}

func newProse(e *model.Entry, members map[string]string) prose {
	return prose{members: members, properties: e.PropertyNames(), done: map[passage]string{}}
}

// mention matches a word in backticks or with an underscore. It also matches code blocks, links and quoted values,
// so as to pass over them.
var mention = regexp.MustCompile("(?s)```.*?```|\\w+://[^\\s)]+|\\]\\([^)]*\\)|\"\\w+\"|`\\w+`|[-/$]?\\w+_\\w+")

func (p prose) description(doc model.Doc, in *model.Object) string {
	doc = doc.Shown()
	if doc.OwnDescription {
		return doc.Description
	}
	return p.rewrite(doc.Description, in)
}

func (p prose) deprecation(doc model.Doc, in *model.Object) string {
	doc = doc.Shown()
	if doc.OwnDeprecation {
		return doc.Deprecation
	}
	return strings.Join(strings.Fields(literalSafe.Replace(p.rewrite(doc.Deprecation, in))), " ")
}

// literalSafe is for deprecation messages, which SDK generators put unescaped in string literals and comments.
var literalSafe = strings.NewReplacer(`\`, " ", `"`, "'", "*/", "* /")

func (p prose) rewrite(text string, in *model.Object) string {
	if done, ok := p.done[passage{text, in}]; ok || text == "" {
		return done
	}
	done := docs.Inert(text)
	if strings.ContainsAny(done, "`_") {
		done = mention.ReplaceAllStringFunc(done, func(match string) string {
			word := strings.Trim(match, "`")
			name := cmp.Or(p.properties[word], p.members[word], word)
			if name != word {
				if f := in.Field(word); f != nil && f.IsProperty() {
					name = f.Pulumi
				}
			}
			return strings.Replace(match, word, name, 1)
		})
	}
	p.done[passage{text, in}] = done
	return done
}

// EditDescriptions replaces each description in a schema.
func EditDescriptions(spec *schema.PackageSpec, edit func(string) string) {
	properties := func(all map[string]schema.PropertySpec) {
		for name, p := range all {
			p.Description = edit(p.Description)
			all[name] = p
		}
	}
	object := func(all ...*schema.ObjectTypeSpec) {
		for _, o := range all {
			if o != nil {
				o.Description = edit(o.Description)
				properties(o.Properties)
			}
		}
	}
	resource := func(r *schema.ResourceSpec) {
		object(&r.ObjectTypeSpec, r.StateInputs, r.ListInputs)
		properties(r.InputProperties)
	}
	properties(spec.Config.Variables)
	if spec.Provider != nil {
		resource(spec.Provider)
	}
	for token, r := range spec.Resources {
		resource(&r)
		spec.Resources[token] = r
	}
	for token, t := range spec.Types {
		object(&t.ObjectTypeSpec)
		spec.Types[token] = t
	}
	for token, f := range spec.Functions {
		f.Description = edit(f.Description)
		object(f.Inputs, f.Outputs)
		spec.Functions[token] = f
	}
}
