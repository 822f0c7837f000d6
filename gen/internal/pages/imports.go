package pages

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

var (
	// importCommand has the address and the ID.
	importCommand = regexp.MustCompile(`^[$%>#]? *(?:terraform|tofu) +import +(?:-\S+ +)*('[^']+'|"[^"]+"|\S+) +(\S.*)$`)
	importBlock   = regexp.MustCompile(`(?s)import *\{\s*(?:to *= *(\S+)\s*id *= *("[^\n]*")|id *= *("[^\n]*")\s*to *= *(\S+))`)
	aboutBlocks   = regexp.MustCompile("(?i)`?import`? blocks?|`identity` attribute")
	logicalName   = regexp.MustCompile(`\.([\w-]+)(\[[^\]]*\])?['"]?$`)
	continuation  = regexp.MustCompile(` *\\\n\s*`)
)

// importParts returns an import section with Pulumi's command. Import blocks count only on a page that has no command.
func (d document) importParts(s *section, page []*section) []snapshot.Part {
	hasCommand := slices.ContainsFunc(page, func(other *section) bool {
		return other.role == importing && slices.ContainsFunc(other.nodes, func(n ast.Node) bool { return d.commandsIn(n) != nil })
	})
	parts := []snapshot.Part{d.headingPart(s.heading)}
	if s.parent.role != importing {
		parts[0].Heading = "## Import"
	}
	for _, n := range s.nodes {
		lines := d.commandsIn(n)
		if isCode(n) && !hasCommand {
			_, code := d.code(n)
			lines = blocksIn(code)
		}
		text := d.block(n)
		isAboutTerraform := aboutBlocks.MatchString(d.inlines(n)) || isCode(n) && strings.Contains(text, "terraform ")
		switch {
		case lines != nil:
			parts = append(parts, snapshot.Part{Import: lines})
		case text != "" && !isAboutTerraform:
			parts = append(parts, snapshot.Part{Text: docs.Text(text)})
		}
	}
	return parts
}

// commandsIn returns the import commands of a code block, with its comments, or of a paragraph that is nothing else.
func (d document) commandsIn(n ast.Node) (lines []string) {
	script := d.plain(n)
	if isCode(n) {
		_, script = d.code(n)
	}
	hasCommand := false
	for line := range strings.Lines(continuation.ReplaceAllString(script, " ")) {
		line = strings.TrimSpace(line)
		if match := importCommand.FindStringSubmatch(line); match != nil {
			lines = append(lines, importLine(match[1], match[2]))
			hasCommand = true
		} else if strings.HasPrefix(line, "# ") {
			lines = append(lines, line)
		}
	}
	if !hasCommand {
		return nil
	}
	return lines
}

func blocksIn(code string) (lines []string) {
	for _, match := range importBlock.FindAllStringSubmatch(code, -1) {
		lines = append(lines, importLine(match[1]+match[4], match[2]+match[3]))
	}
	return lines
}

func importLine(address, id string) string {
	name := "example"
	if match := logicalName.FindStringSubmatch(address); match != nil {
		name = match[1]
	}
	return name + " " + id
}
