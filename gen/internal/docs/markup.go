package docs

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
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

// noDirectives breaks up what Pulumi's docs and Go's comments would act on.
var noDirectives = strings.NewReplacer("{{%", "{{ %", "{{<", "{{ <", "+build", "+ build")

// Inert returns text that no tool takes for an instruction. It drops control characters, which compilers refuse even in comments.
func Inert(text string) string {
	return noDirectives.Replace(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, text))
}

// SpanLanguages are the languages of a span, as it names them.
var SpanLanguages = [...]string{"nodejs", "dotnet", "go", "python", "yaml", "java"}

var (
	chooser = regexp.MustCompile(`(?s)<!--Start PulumiCodeChooser -->\n(.*?)<!--End PulumiCodeChooser -->`)
	example = regexp.MustCompile("(?sm)^```(\\w+)\n.*?\n```$")
	fenced  = map[string]string{"nodejs": "typescript", "dotnet": "csharp"}
)

// ForLanguage returns prose with the names and examples of one of [SpanLanguages].
func ForLanguage(prose, language string) string {
	prose = chooser.ReplaceAllStringFunc(prose, func(all string) string {
		for _, match := range example.FindAllStringSubmatch(all, -1) {
			if match[1] == cmp.Or(fenced[language], language) {
				return match[0]
			}
		}
		return ""
	})
	return span.ReplaceAllStringFunc(prose, func(whole string) string {
		_, rest, found := strings.Cut(whole, "pulumi-lang-"+language+`="`)
		if !found {
			return Plain(whole)
		}
		name, _, _ := strings.Cut(rest, `"`)
		return name
	})
}
