package convert

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Pulumi's generators have faults that no PCL avoids. The program then has a marked word where a generator would go
// wrong, and Finish puts the right code in its place.
const (
	mark = "TFADAPT"
	// nothing keeps a template from being unwrapped.
	nothing = "-" + mark + "NOTHING"
	// listStart and listEnd are the first and last elements of a Java list that holds outputs.
	listStart, listEnd = mark + "START", mark + "END"
	// plainStart and plainEnd surround the text of each string in such a list.
	plainStart, plainEnd = mark + "OF", mark + "FO"
)

// escapes has what a generator leaves unescaped in a template or in a string of several lines, and the right spelling.
var escapes = map[string][][2]string{
	"typescript": {{`\`, `\\`}, {"`", "\\`"}, {"${", `\${`}},
	"python":     {{`\`, `\\`}, {`"""`, `\"\"\"`}},
	"java":       {{`\`, `\\`}, {`"`, `\"`}, {"\n", "\\n\" +\n                \""}, {"%", "%%"}},
}

func escapeMark(i int) string { return fmt.Sprint(mark, "ESCAPE", i, "X") }

// protect marks the characters of a string, or of a template's part, that the generator would not escape.
func (c *converter) protect(text string, inTemplate bool) string {
	if !inTemplate && !strings.Contains(text, "\n") {
		return text
	}
	for i, escape := range escapes[c.language] {
		if inTemplate || escape[0] != "%" {
			text = strings.ReplaceAll(text, escape[0], escapeMark(i))
		}
	}
	// A last quote would run into those that end a Python string.
	if rest, ok := strings.CutSuffix(text, `"`); ok && c.language == "python" {
		return rest + mark + "QUOTE"
	}
	return text
}

var (
	javaListStart = regexp.MustCompile(`[ \t]*(\n\s*)?"` + listStart + `",`)
	javaListEnd   = regexp.MustCompile(`,\s*"` + listEnd + `"`)
	javaRead      = regexp.MustCompile(`\bFiles\.(readString|readAllBytes)\(`)
)

// javaReader takes a type and a method. The generator lets the checked exception through.
const javaReader = `

    private static %s %s(java.nio.file.Path path) {
        try {
            return java.nio.file.Files.%[2]s(path);
        } catch (java.io.IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }`

// Finish mends the code that was generated from the program.
func (p *Program) Finish(code string) (string, error) {
	for _, old := range slices.Sorted(maps.Keys(p.mends)) {
		pattern := regexp.QuoteMeta(old)
		if word.MatchString(old[:1]) {
			pattern = `\b` + pattern
		}
		place := regexp.MustCompile(pattern)
		if !place.MatchString(code) && !strings.Contains(old, mark) {
			return "", fmt.Errorf("the generator did not write %s", old)
		}
		code = place.ReplaceAllLiteralString(code, p.mends[old])
	}
	if p.language == "java" {
		code = finishJava(code)
	}
	for i, escape := range escapes[p.language] {
		code = strings.ReplaceAll(code, escapeMark(i), escape[1])
	}
	code = strings.NewReplacer(nothing, "", mark+"QUOTE", `\"`).Replace(code)
	if strings.Contains(code, mark) {
		return "", errors.New("the generator wrote a value in a way that cannot be mended")
	}
	return code, nil
}

func finishJava(code string) string {
	code = javaListStart.ReplaceAllString(code, "Output.all(")
	code = javaListEnd.ReplaceAllString(code, ")")
	code = strings.NewReplacer(`"`+plainStart, `Output.of("`, plainEnd+`"`, `")`).Replace(code)
	readers := ""
	for _, reader := range [][2]string{{"String", "readString"}, {"byte[]", "readAllBytes"}} {
		if strings.Contains(code, "Files."+reader[1]+"(") {
			readers += fmt.Sprintf(javaReader, reader[0], reader[1])
		}
	}
	code = strings.TrimSuffix(strings.TrimSpace(javaRead.ReplaceAllString(code, "$1(")), "\n}")
	// A string that ends with a line has an empty one after it.
	return strings.ReplaceAll(code, escapeMark(2)+`"`, `\n"`) + readers + "\n}"
}

// printJavaList prints strings of which some are outputs. A Java builder takes a list of neither, but an output of a list.
func (c *converter) printJavaList(list tuple, codes []string) (string, error) {
	for i, element := range list.elements {
		if literal, ok := stringIn(element); ok {
			if _, isNamed := element.(*local); !isNamed {
				codes[i] = quote(plainStart + c.protect(literal, false) + plainEnd)
				continue
			}
		}
		if isPlain(element) {
			return "", c.refuseIn("a list of outputs and variables", "java")
		}
	}
	return "[" + strings.Join(slices.Concat([]string{quote(listStart)}, codes, []string{quote(listEnd)}), ", ") + "]", nil
}
