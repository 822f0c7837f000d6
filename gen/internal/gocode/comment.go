package gocode

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/model"
)

const commentWidth = 116

// comment adds a doc comment to s. Whatever the provider wrote stays prose: each line starts with two slashes and a
// space, and holds only printable characters.
func comment(s *jen.Statement, summary string, doc model.Doc) *jen.Statement {
	doc = doc.Shown()
	text := summary + " " + docs.Lead(doc.Description)
	if doc.Deprecation != "" {
		text += "\n\nDeprecated: " + doc.Deprecation
	}
	blank := false
	for paragraph := range strings.Lines(text) {
		words := strings.FieldsFunc(paragraph, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
		if len(words) == 0 {
			blank = true
			continue
		}
		if blank {
			s.Comment("//").Line()
		}
		line := "//"
		for _, word := range words {
			if len(line) > 2 && len(line)+len(word) > commentWidth {
				s.Comment(line).Line()
				line = "//"
			}
			if len(line) == 2 && strings.HasPrefix(word, "+build") {
				word = strconv.Quote(word) // Or gofmt would make a build constraint of it.
			}
			line += " " + word
		}
		s.Comment(line).Line()
		blank = false
	}
	return s
}

// quote puts in quotes a name that is not plain.
func quote(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool {
		return r > 'z' || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:", r)
	}) {
		return strconv.Quote(name)
	}
	return name
}
