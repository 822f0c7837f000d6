package model

import (
	"regexp"
	"strings"

	"github.com/pulumi/inflector"
)

var (
	identifier = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_]*$`)
	// propertyName cannot start with two underscores, which Pulumi keeps for itself.
	propertyName = regexp.MustCompile(`^(_?[a-zA-Z]|_[0-9]+[a-zA-Z])[a-zA-Z0-9_]*$`)
	plainKey     = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_.]*$`)
	digitWords   = [...]string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}
)

// words splits a name at all but ASCII letters and digits. There is at least one word, and it starts with a letter.
func words(name string) []string {
	parts := strings.FieldsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	switch {
	case len(parts) == 0:
		return []string{"x"}
	case parts[0][0] <= '9':
		parts[0] = digitWords[parts[0][0]-'0'] + UpperFirst(parts[0][1:])
	}
	return parts
}

// UpperFirst returns s with its first letter in upper case.
func UpperFirst(s string) string { return strings.ToUpper(s[:min(len(s), 1)]) + s[min(len(s), 1):] }

// LowerFirst puts the first letter of an ASCII name in lower case.
func LowerFirst(s string) string { return strings.ToLower(s[:min(len(s), 1)]) + s[min(len(s), 1):] }

func pascal(name string) string {
	var out strings.Builder
	for _, word := range words(name) {
		out.WriteString(UpperFirst(word))
	}
	return out.String()
}

// Camel returns the Pulumi spelling of a Terraform name. It keeps one underscore at either end.
func Camel(name string) string {
	camel := pascal(name)
	if first := strings.TrimLeft(name, "_"); first == "" || first[0] < 'A' || first[0] > 'Z' {
		camel = LowerFirst(camel)
	}
	if strings.HasPrefix(name, "_") {
		camel = "_" + camel
	}
	if strings.HasSuffix(name, "_") {
		camel += "_"
	}
	return camel
}

// inflections remembers the inflector's answers, which are slow.
type inflections map[string]string

func (m inflections) plural(name string) string   { return m.get("+", name, inflector.Pluralize) }
func (m inflections) singular(name string) string { return m.get("-", name, inflector.Singularize) }

func (m inflections) get(form, name string, inflect func(string) string) string {
	inflected, ok := m[form+name]
	if !ok {
		inflected = inflect(name)
		m[form+name] = inflected
	}
	return inflected
}
