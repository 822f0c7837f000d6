package pages

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tableast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
)

// document is parsed Markdown. Its methods print nodes as Markdown that stands anywhere: with no HTML, no relative
// link and none of the Terraform Registry's own markup.
type document struct {
	source []byte
	root   ast.Node
}

var markdown = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()

func parse(source string) document {
	data := []byte(source + "\n")
	return document{source: data, root: markdown.Parse(text.NewReader(data))}
}

func children(n ast.Node) (all []ast.Node) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		all = append(all, child)
	}
	return all
}

func (d document) blocks(nodes []ast.Node) string {
	var printed []string
	for _, n := range nodes {
		if block := d.block(n); block != "" {
			printed = append(printed, block)
		}
	}
	return strings.Join(printed, "\n\n")
}

var (
	callout = regexp.MustCompile(`(?m)^[~!-]> *`)
	alert   = regexp.MustCompile(`^\[!([A-Z]+)\]`)
)

func (d document) block(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		parts := callout.Split(d.inlines(n), -1)
		for i := 1; i < len(parts); i++ {
			parts[i] = "\n" + indent(strings.TrimSpace(parts[i]), "> ", "> ") + "\n"
		}
		return strings.TrimSpace(strings.Join(parts, ""))
	case *ast.Heading:
		return strings.Repeat("#", n.Level) + " " + strings.ReplaceAll(d.inlines(n), "\n", " ")
	case *ast.Blockquote:
		return indent(alert.ReplaceAllString(d.blocks(children(n)), "**$1:**"), "> ", "> ")
	case *ast.List:
		return d.list(n)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		language, code := d.code(n)
		if isHCL(language, code) {
			return "" // Only an example that stands alone is converted.
		}
		return docs.Fence(language, code)
	case *ast.HTMLBlock:
		html := string(n.Lines().Value(d.source))
		if n.HasClosure() {
			html += string(n.ClosureLine.Value(d.source))
		}
		return strings.Join(strings.Fields(withoutHTML(html)), " ")
	case *tableast.Table:
		return d.table(n)
	}
	return ""
}

func (d document) list(n *ast.List) string {
	var items []string
	for i, item := range children(n) {
		marker := "- "
		if n.IsOrdered() {
			marker = fmt.Sprintf("%d. ", n.Start+i)
		}
		if body := d.blocks(children(item)); body != "" {
			items = append(items, indent(body, marker, strings.Repeat(" ", len(marker))))
		}
	}
	return strings.Join(items, "\n")
}

func (d document) table(n *tableast.Table) string {
	var rows []string
	for i, row := range children(n) {
		var cells []string
		for _, cell := range children(row) {
			cells = append(cells, strings.ReplaceAll(strings.ReplaceAll(d.inlines(cell), `\|`, "|"), "|", `\|`))
		}
		rows = append(rows, "| "+strings.Join(cells, " | ")+" |")
		if i == 0 {
			rows = append(rows, strings.Repeat("|---", len(cells))+"|")
		}
	}
	return strings.Join(rows, "\n")
}

func indent(block, first, rest string) string {
	if block == "" {
		return ""
	}
	lines := strings.Split(block, "\n")
	prefix := first
	for i, line := range lines {
		lines[i] = prefix + line
		if line == "" {
			lines[i] = strings.TrimRight(prefix, " ")
		}
		prefix = rest
	}
	return strings.Join(lines, "\n")
}

var languageName = regexp.MustCompile(`^[\w+-]*`)

// code returns the language and text of a code block.
func (d document) code(n ast.Node) (language, code string) {
	if fenced, ok := n.(*ast.FencedCodeBlock); ok {
		language = strings.ToLower(languageName.FindString(string(fenced.Language(d.source))))
	}
	return language, strings.Trim(string(n.Lines().Value(d.source)), "\n")
}

func isCode(n ast.Node) bool {
	return n.Kind() == ast.KindFencedCodeBlock || n.Kind() == ast.KindCodeBlock
}

var hclBlock = regexp.MustCompile(`(?m)^\s*((resource|data|ephemeral|action|provider|variable|output|module) +"[^\n]*|` +
	`(terraform|locals|import) *)\{`)

// isHCL goes by the text too, since pages often name no language, or the wrong one.
func isHCL(language, code string) bool {
	switch language {
	case "hcl", "terraform", "tf", "hcl-terraform":
		return true
	case "sh", "shell", "bash", "console", "shell-session":
		return false
	}
	return hclBlock.MatchString(code)
}

var escapedUnderscore = regexp.MustCompile(`([a-zA-Z0-9])\\_`)

func (d document) inlines(n ast.Node) string {
	var out strings.Builder
	for _, child := range children(n) {
		out.WriteString(d.inline(child))
	}
	return strings.TrimSpace(escapedUnderscore.ReplaceAllString(out.String(), "${1}_"))
}

func (d document) inline(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Text:
		value := strings.ReplaceAll(string(n.Value(d.source)), "<", "&lt;")
		if n.SoftLineBreak() || n.HardLineBreak() {
			value += "\n"
		}
		return value
	case *ast.CodeSpan:
		return docs.Code(d.plain(n))
	case *ast.Emphasis:
		mark := strings.Repeat("*", n.Level)
		return mark + d.inlines(n) + mark
	case *ast.Link:
		return link("", d.inlines(n), string(n.Destination))
	case *ast.Image:
		return link("!", d.inlines(n), string(n.Destination))
	case *ast.AutoLink:
		label := string(n.Label(d.source))
		return link("", label, label)
	case *ast.RawHTML:
		return withoutHTML(string(n.Segments.Value(d.source)))
	}
	return ""
}

// plain returns the text of a node with no markup.
func (d document) plain(n ast.Node) string {
	if leaf, ok := n.(*ast.Text); ok {
		value := strings.ReplaceAll(string(leaf.Value(d.source)), "\n", " ")
		if leaf.SoftLineBreak() {
			value += " "
		}
		return value
	}
	var out strings.Builder
	for _, child := range children(n) {
		out.WriteString(d.plain(child))
	}
	return out.String()
}

var (
	absoluteURL = regexp.MustCompile(`^(https?://[a-zA-Z0-9]|mailto:)`)
	urlEscaper  = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "`", "%60", `"`, "%22", `\`, "")
)

// link keeps only the text of a link that leads somewhere on upstream's own site.
func link(prefix, label, destination string) string {
	if label == "" || !absoluteURL.MatchString(destination) {
		return label
	}
	return prefix + "[" + label + "](" + urlEscaper.Replace(destination) + ")"
}

var (
	lineBreak = regexp.MustCompile(`(?i)<br */?>`)
	layoutTag = regexp.MustCompile(`(?is)<!--.*?(-->|$)|</?(a|b|i|p|em|strong|code|pre|sub|sup|span|div|center|details|summary|` +
		`img|ul|ol|li|table|thead|tbody|tr|td|th|h[1-6])(\s[^<>]*)?/?>`)
)

// withoutHTML drops comments and the tags for layout. Any other tag is most often a placeholder, and becomes text.
func withoutHTML(html string) string {
	html = lineBreak.ReplaceAllString(html, " ")
	return strings.ReplaceAll(layoutTag.ReplaceAllString(html, ""), "<", "&lt;")
}
