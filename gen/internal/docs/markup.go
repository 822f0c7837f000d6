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
