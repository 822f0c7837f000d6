// Package path parses and prints paths into values, and finds where a path from a provider leads.
// A path has the names and shapes of a table's Pulumi side.
package path

import (
	"errors"
	"strconv"
	"strings"
)

// Path is a way into a Pulumi value, such as rules[0].tags["a.b"].
type Path []Step

// Step is a key, an index or a wildcard.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
	// spelling is the text that the step was parsed from.
	spelling string
}

// Key returns a step to a property or a map's entry.
func Key(key string) Step { return Step{Key: key} }

// Index returns a step to an array's element.
func Index(i int) Step { return Step{Index: i, IsIndex: true} }

// Wildcard reports whether the step stands for every child. As in the engine, ["*"] does too.
func (s Step) Wildcard() bool { return s.Key == "*" && s.spelling != "" }

// With returns p followed by step, sharing no memory with p.
func (p Path) With(step Step) Path { return append(p[:len(p):len(p)], step) }

// String prints a parsed path as it was written, and any other as the engine would.
func (p Path) String() string {
	var b []byte
	for _, step := range p {
		b = step.Append(b)
	}
	return string(b)
}

// Append appends the step to a printed path.
func (s Step) Append(b []byte) []byte {
	switch {
	case s.spelling != "":
		return append(b, s.spelling...)
	case s.IsIndex:
		return append(strconv.AppendInt(append(b, '['), int64(s.Index), 10), ']')
	case s.Key == "" || strings.ContainsFunc(s.Key, needsQuotes):
		return append(append(append(b, `["`...), strings.ReplaceAll(s.Key, `"`, `\"`)...), `"]`...)
	case len(b) > 0:
		b = append(b, '.')
	}
	return append(b, s.Key...)
}

func needsQuotes(c rune) bool {
	return c != '_' && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9')
}

// Printable reports whether the engine can read key back from a path. It has no escape for a final backslash.
func Printable(key string) bool { return !strings.HasSuffix(key, `\`) }

// Parse reads a path as the engine does.
func Parse(text string) (Path, error) {
	if text == "" || text[0] == '.' {
		return nil, errors.New("it must start with a property name")
	}
	var p Path
	for text != "" {
		step, rest, err := parseStep(strings.TrimLeft(text, "."))
		if err != nil {
			return nil, err
		}
		step.spelling, text = text[:len(text)-len(rest)], rest
		p = append(p, step)
	}
	return p, nil
}

func parseStep(text string) (step Step, rest string, err error) {
	switch {
	case text == "":
		return step, "", errors.New("it ends with a dot")
	case strings.HasPrefix(text, `["`):
		for end := 2; end < len(text); end++ {
			if text[end] != '"' || text[end-1] == '\\' {
				continue
			}
			if rest, closed := strings.CutPrefix(text[end:], `"]`); closed {
				return Key(strings.ReplaceAll(text[2:end], `\"`, `"`)), rest, nil
			}
			break
		}
		return step, "", errors.New(`a quoted key must end with "]`)
	case text[0] == '[':
		inside, rest, closed := strings.Cut(text[1:], "]")
		if closed && inside == "*" {
			return Key("*"), rest, nil
		}
		index, err := strconv.Atoi(inside)
		if !closed || err != nil {
			return step, "", errors.New("brackets must hold a number, a quoted key or *")
		}
		return Index(index), rest, nil
	}
	end := strings.IndexAny(text, ".[")
	if end < 0 {
		end = len(text)
	}
	return Key(text[:end]), text[end:], nil
}
