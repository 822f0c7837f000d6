package docs

import (
	"regexp"
	"strings"
)

var (
	// span spells a name for each language, around the spelling for none.
	span = regexp.MustCompile(`<span pulumi-lang-[^>]*>((?s:.*?))</span>`)
	// pastLead starts what follows a page's description.
	pastLead = regexp.MustCompile("(?m)^(#+ |```|\\{\\{% examples|<!--Start PulumiCodeChooser)")
)

// Plain returns prose without the markup for SDKs.
func Plain(prose string) string {
	if !strings.Contains(prose, "<span") {
		return prose
	}
	return span.ReplaceAllString(prose, "$1")
}

// Lead returns the description with which a page starts, without its sections and examples.
func Lead(page string) string {
	if at := pastLead.FindStringIndex(page); at != nil && at[0] > 0 {
		page = page[:at[0]]
	} else if at != nil && strings.Contains(page, "```") {
		return ""
	}
	return strings.TrimSpace(Plain(page))
}

// Code returns a code span that no text can end early.
func Code(text string) string {
	fence := fenceFor(text, "`")
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Fence returns a code block that no text can end early.
func Fence(language, code string) string {
	fence := fenceFor(code, "```")
	return fence + language + "\n" + code + "\n" + fence
}

var backticks = regexp.MustCompile("`+")

func fenceFor(text, fence string) string {
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence
}
