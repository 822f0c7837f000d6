package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/blang/semver"
	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/tfadapt/tfadapt/gen/internal/text"
)

const (
	maxSize   = 64 << 20
	maxValues = 2_000_000 // Anchors can make a small file huge.
	maxDepth  = 64
)

var (
	packageName  = regexp.MustCompile(`^[a-zA-Z][-a-zA-Z0-9_]*$`)
	providerName = regexp.MustCompile(`^([\w.:-]+/){0,2}[a-z0-9][a-z0-9_-]*$`)
)

// Read parses a settings file and fills in Version, Dump and Output where it has none.
func Read(file string, data []byte) (*Settings, error) {
	root, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	shape, err := schema()
	if err != nil {
		return nil, err
	}
	s := &Settings{file: file, lines: map[string]int{}}
	r := reader{Settings: s}
	tree := r.value(root, shape, nil)
	// Another format has other keys, so its number is the only error worth showing.
	if top, _ := tree.(map[string]any); top["format"] != nil && top["format"] != Format {
		return nil, s.Errorf([]string{"format"}, "this tfadapt reads format %d, not %v; upgrade tfadapt", Format, top["format"])
	}
	if len(r.errs) > 0 {
		return nil, errors.Join(r.errs[:min(len(r.errs), 20)]...)
	}
	if data, err = json.Marshal(tree); err == nil {
		err = json.Unmarshal(data, s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	s.Version = cmp.Or(strings.TrimPrefix(s.Version, "v"), "0.1.0")
	s.Dump = strings.ReplaceAll(cmp.Or(s.Dump, "provider-schema.json"), `\`, "/")
	s.Output = strings.ReplaceAll(cmp.Or(s.Output, "generated"), `\`, "/")
	return s, s.validate()
}

func parse(file string, data []byte) (*yaml.Node, error) {
	data, err := text.Decode(file, data, maxSize)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) {
		return nil, fmt.Errorf("%s: the file is not in UTF-8; save it in that encoding", file)
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: the file is empty; it needs at least `format: %d` and `name`", file, Format)
	case err != nil:
		return nil, fmt.Errorf("%s: %w%s", file, err, syntaxHint(string(data)))
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, fmt.Errorf("%s: the file holds more than one YAML document; remove the `---` between them", file)
	}
	return first.Content[0], nil
}

// syntaxHint names a likely cause that the parser's message leaves out.
func syntaxHint(source string) string {
	switch {
	case strings.HasPrefix(source, "```"):
		return "; remove the Markdown fence around the text"
	case strings.Contains(source, "\n\t"):
		return "; indent with spaces, not tabs"
	case strings.Contains(source, "\u00a0"):
		return "; the file holds no-break spaces, which YAML does not take as spaces"
	}
	return ""
}

func (s *Settings) validate() error {
	if s.Format != Format {
		return s.Errorf([]string{"format"}, "must be %d", Format)
	}
	if !packageName.MatchString(s.Name) || s.Name == "pulumi" || s.Name == "input" {
		return s.Errorf([]string{"name"},
			"%q cannot name a Pulumi package: use a letter and then letters, digits, - or _, and not pulumi or input", s.Name)
	}
	if s.Provider != "" && !providerName.MatchString(s.Provider) {
		return s.Errorf([]string{"provider"}, "%+q is not a provider's name or address in lower case, such as hashicorp/random", s.Provider)
	}
	if _, err := semver.Parse(s.Version); err != nil {
		return s.Errorf([]string{"version"}, "%q is not a semantic version such as 1.2.0", s.Version)
	}
	return nil
}

// Major returns the package's major version.
func (s *Settings) Major() uint64 {
	version, _ := semver.Parse(s.Version) // Read has checked it.
	return version.Major
}

// Errorf returns an error about the setting at a path of keys, with its file and line.
func (s *Settings) Errorf(at []string, format string, args ...any) error {
	place := cmp.Or(s.file, "tfadapt.yaml")
	for known := at; len(known) > 0; known = known[:len(known)-1] {
		if line, ok := s.lines[strings.Join(known, "\x00")]; ok {
			place += ":" + strconv.Itoa(line)
			break
		}
	}
	if len(at) > 0 {
		place += ": " + strings.Join(at, ".")
	}
	return fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))
}

// reader checks YAML against the schema, notes each key's line, and makes the values that JSON would hold.
type reader struct {
	*Settings
	errs   []error
	values int
}

func (r *reader) fail(at []string, format string, args ...any) any {
	r.errs = append(r.errs, r.Errorf(at, format, args...))
	return nil
}

func (r *reader) value(node *yaml.Node, shape *jsonschema.Schema, at []string) any {
	if r.values++; r.values > maxValues {
		return nil
	} else if r.values == maxValues || len(at) > maxDepth {
		r.values = maxValues
		return r.fail(nil, "the file has more than %d values or %d levels", maxValues, maxDepth)
	}
	node = cmp.Or(node.Alias, node)
	want := shape.Type
	if len(shape.Types) > 0 {
		want = shape.Types[len(shape.Types)-1] // The first is null.
	}
	switch {
	case node.Tag == "!!null" && (want != "string" || node.Value != "null"): // A provider is named null.
		return nil
	case node.Kind == yaml.MappingNode && (want == "object" || want == ""):
		return r.object(node, shape, at)
	case node.Kind == yaml.SequenceNode && (want == "array" || want == ""):
		return r.list(node.Content, shape, at)
	case node.Kind == yaml.ScalarNode && want == "array":
		return r.list([]*yaml.Node{node}, shape, at)
	case node.Kind != yaml.ScalarNode || want == "object":
		return r.fail(at, "must be %s", wanted[want])
	}
	return r.scalar(node, want, shape.Enum, at)
}

var wanted = map[string]string{
	"object": "a mapping of `key: value` lines", "array": "a list", "string": "text",
	"integer": "a whole number", "boolean": "true or false",
}

func (r *reader) list(nodes []*yaml.Node, shape *jsonschema.Schema, at []string) []any {
	items := make([]any, len(nodes))
	for i, node := range nodes {
		place := append(at, strconv.Itoa(i)) //nolint:gocritic // A path is used before the next is made.
		r.lines[strings.Join(place, "\x00")] = node.Line
		items[i] = r.value(node, cmp.Or(shape.Items, &jsonschema.Schema{}), place)
	}
	return items
}

func (r *reader) object(node *yaml.Node, shape *jsonschema.Schema, at []string) map[string]any {
	object := map[string]any{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		place := append(at, key) //nolint:gocritic // A path is used before the next is made.
		r.lines[strings.Join(place, "\x00")] = pair[0].Line
		child := cmp.Or(shape.Properties[key], shape.AdditionalProperties, &jsonschema.Schema{})
		if _, twice := object[key]; twice {
			r.fail(place, "the key is given twice; merge the two")
		} else if child.Not != nil {
			r.fail(place, "unknown key %+q%s", key, text.Suggest(key, slices.Collect(maps.Keys(shape.Properties))))
		} else {
			object[key] = r.value(pair[1], child, place)
		}
	}
	for _, key := range shape.Required {
		if _, given := object[key]; !given {
			r.fail(at, "`%s` is missing", key)
		}
	}
	return object
}

func (r *reader) scalar(node *yaml.Node, want string, enum []any, at []string) any {
	switch {
	case want == "integer":
		n, err := strconv.Atoi(node.Value)
		if err != nil || n < 0 {
			return r.fail(at, "must be %s", wanted[want])
		}
		return n
	case want == "boolean" || want == "" && node.Tag == "!!bool":
		var b bool
		if yaml.Unmarshal([]byte(node.Value), &b) != nil {
			return r.fail(at, "must be %s", wanted["boolean"])
		}
		return b
	case want == "" && (node.Tag == "!!int" || node.Tag == "!!float") && json.Valid([]byte(node.Value)):
		return json.Number(node.Value)
	case enum != nil && !slices.Contains(enum, any(node.Value)):
		return r.fail(at, "%+q is not one of %v", node.Value, enum)
	case node.Style == 0 && strings.IndexAny(node.Value, "“”‘’") == 0:
		return r.fail(at, "the value is in curly quotes, which YAML takes as text; use straight ones")
	}
	return node.Value
}
