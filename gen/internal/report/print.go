package report

import (
	"fmt"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
)

// Summary counts the changes on one line.
func Summary(changes []Change, unserved []string) string {
	counts := map[string]int{}
	for _, c := range changes {
		if c.Breaking {
			counts["breaking"]++
		} else {
			counts[c.Kind]++
		}
	}
	parts := []string{"no changes for users"}
	if len(changes) > 0 {
		parts[0] = fmt.Sprintf("%d breaking", counts["breaking"])
	}
	for _, kind := range order {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	if len(unserved) > 0 {
		parts = append(parts, fmt.Sprintf("%d not served", len(unserved)))
	}
	return strings.Join(parts, ", ")
}

// Markdown prints the changes, which are in the order of a report, under one heading a kind.
func Markdown(changes []Change, unserved []string, pruned [][]string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Changes to the package\n\n%s.\n", capitalize(Summary(changes, unserved)))
	var last Change
	for _, c := range changes {
		if c.Kind != last.Kind {
			if last.Kind == "" || c.Breaking != last.Breaking {
				out.WriteString(map[bool]string{true: "\n## Breaking changes\n", false: "\n## Other changes\n"}[c.Breaking])
			}
			fmt.Fprintf(&out, "\n### %s\n\n", capitalize(c.Kind))
		}
		out.WriteString("- " + code(c.Token))
		if c.Property != "" {
			out.WriteString(": " + code(c.Property))
		}
		if c.Detail != "" {
			out.WriteString(" (" + escaper.Replace(c.Detail) + ")")
		}
		out.WriteString("\n")
		last = c
	}
	if len(unserved) > 0 {
		out.WriteString("\n## Not served\n\n")
	}
	for _, what := range unserved {
		out.WriteString("- " + code(what) + "\n")
	}
	if len(pruned) > 0 {
		out.WriteString("\n## Settings that were removed\n\n")
	}
	for _, path := range pruned {
		out.WriteString("- " + code(strings.Join(path, ": ")) + "\n")
	}
	return out.String()
}

func capitalize(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

var escaper = strings.NewReplacer(`\`, `\\`, "<", `\<`, "`", "\\`", "*", `\*`, "[", `\[`, "@", `\@`, "&", `\&`, "\n", " ", "\r", " ")

func code(text string) string { return docs.Code(strings.Join(strings.Fields(text), " ")) }

// String returns the change on one line.
func (c Change) String() string {
	line := strings.TrimSpace(c.Token+" "+c.Property) + ": " + c.Kind
	if c.Detail != "" {
		line += " (" + c.Detail + ")"
	}
	return line
}
