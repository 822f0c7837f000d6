package render

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// spellings has a name in each of [docs.SpanLanguages].
type spellings [len(docs.SpanLanguages)]string

func propertySpellings(name string) spellings {
	title := model.UpperFirst(name)
	return spellings{name, title, title, python.PyName(name), name, name}
}

func memberSpellings(p *model.Package) map[string]spellings {
	all := map[string]spellings{}
	for _, e := range p.Entries {
		// A resource comes before the data source of the same name.
		if _, known := all[e.Name]; known || e.Kind == model.Function {
			continue
		}
		pkg, module, name := p.Settings.Name, e.Token.Module(), e.Token.Name()
		path, goPackage, yaml := pkg+".", pkg, pkg+":"
		dotnet := model.UpperFirst(pkg) + "."
		if module != "index" {
			path += strings.ToLower(module) + "."
			dotnet += model.UpperFirst(module) + "."
			goPackage = strings.ToLower(module)
			yaml += module + ":"
		}
		inPython, inGo := name, model.UpperFirst(name)
		if e.Kind != model.Resource {
			inPython = python.PyName(name)
		}
		all[e.Name] = spellings{path + name, dotnet + model.UpperFirst(name), goPackage + "." + inGo, path + inPython, yaml + name, path + name}
	}
	return all
}

// namer rewrites the names in the prose of one entry.
type namer struct {
	members map[string]spellings
	// properties has the Pulumi name of each Terraform name anywhere in the entry.
	properties map[string]string
}

func (r *Renderer) newNamer(e *model.Entry) namer {
	return namer{members: r.members, properties: e.PropertyNames()}
}

var (
	// mention matches a code span or a word with an underscore. It also matches code blocks, links and quoted values,
	// so as to pass over them.
	mention = regexp.MustCompile("(?s)```.*?```|``.*?``|\\w+://[^\\s)]+|\\]\\([^)]*\\)|\"\\w+\"|`[^`]+`|[-/$.@]?\\w+_\\w+")
	// listsValues ends the text before a literal that only looks like a name.
	listsValues = regexp.MustCompile("(?i)((valid|allowed|possible|supported|accepted|available) (values?|options?|choices?)|" +
		"must be one of|defaults? (to|is))[^.]*$")
	dottedPath = regexp.MustCompile(`^\w+(\.\w+)*$`)
	commands   = strings.NewReplacer(
		"terraform plan", "pulumi preview", "terraform apply", "pulumi up", "terraform destroy", "pulumi destroy",
		"terraform import", "pulumi import", "terraform refresh", "pulumi refresh",
	)
	commandSpan = regexp.MustCompile("^`terraform \\w+`$")
)

// rewrite returns text with each language's names. in is the object that the text stands in, and about may be nil.
func (n namer) rewrite(text string, in *model.Object, about *model.Field) string {
	text = docs.Inert(text)
	var out strings.Builder
	end := 0
	for _, at := range mention.FindAllStringIndex(text, -1) {
		const lookBack = 400
		match := text[at[0]:at[1]]
		out.WriteString(text[end:at[0]])
		end = at[1]
		if commandSpan.MatchString(match) {
			out.WriteString(commands.Replace(match))
			continue
		}
		word := strings.Trim(match, "`")
		names, ok := n.spell(word, in, about)
		if !ok || about != nil && listsValues.MatchString(text[max(0, at[0]-lookBack):at[0]]) && !isReference(text[:at[0]]) {
			out.WriteString(match)
			continue
		}
		out.WriteString(span(names, strings.Replace(match, word, "%s", 1)))
	}
	return out.String() + text[end:]
}

// isReference reports whether a sentence about values goes on to name a property.
func isReference(before string) bool {
	return strings.HasSuffix(before, " of ") && !strings.HasSuffix(before, "one of ") ||
		strings.HasSuffix(before, " if ") || strings.HasSuffix(before, " when ")
}

// spell returns the spellings of a resource, a property or a path of properties. A single plain word is left alone,
// since it may as well be a value, and reads right in each language.
func (n namer) spell(word string, in *model.Object, about *model.Field) (names spellings, ok bool) {
	if !dottedPath.MatchString(word) {
		return names, false
	}
	if _, isProperty := n.properties[word]; !isProperty {
		if names, ok = n.members[word]; ok {
			return names, true
		}
	}
	if about != nil && about.Type.Leaf().Object != nil && in.Field(word) == nil {
		in = about.Type.Leaf().Object
	}
	separator := ""
	for part := range strings.SplitSeq(word, ".") {
		name := n.properties[part]
		if f := in.Field(part); f != nil && f.IsProperty() {
			name = f.Pulumi
			in = cmp.Or(f.Type.Leaf().Object, in)
		}
		if name == "" {
			return names, false
		}
		for i, spelling := range propertySpellings(name) {
			names[i] += separator + spelling
		}
		separator = "."
	}
	return names, names[0] != word
}

// span returns the markup from which Pulumi's docs, and the sdk command, pick a language.
func span(names spellings, format string) string {
	out := "<span"
	for i, language := range docs.SpanLanguages {
		out += ` pulumi-lang-` + language + `="` + fmt.Sprintf(format, names[i]) + `"`
	}
	return out + ">" + fmt.Sprintf(format, names[0]) + "</span>"
}
