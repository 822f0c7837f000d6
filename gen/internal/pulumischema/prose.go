package pulumischema

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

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
	properties := map[string]string{}
	for _, o := range append(e.Roots(), e.Nested...) {
		for _, f := range o.Fields {
			if properties[f.Name] == "" && f.IsProperty() {
				properties[f.Name] = f.Pulumi
			}
		}
	}
	return prose{members: members, properties: properties, done: map[passage]string{}}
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
	done := noDirectives.Replace(strings.Map(printable, text))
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

// noDirectives breaks up what Pulumi's docs and Go's comments would act on.
var noDirectives = strings.NewReplacer("{{%", "{{ %", "+build", "+ build")

// printable drops control characters, which compilers refuse even in comments.
func printable(r rune) rune {
	if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
		return r
	}
	return -1
}
