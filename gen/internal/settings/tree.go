package settings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// reader checks YAML against the schema, notes each key's line, and makes the values that JSON would hold.
type reader struct {
	*Settings
	// current is the file in hand.
	current string
	errs    []error
	values  int
}

func (r *reader) fail(at []string, format string, args ...any) any {
	r.errs = append(r.errs, r.errorIn(r.current, at, fmt.Sprintf(format, args...)))
	return nil
}

func (r *reader) note(at []string, line int) {
	r.places[strings.Join(at, "\x00")] = place{r.current, line}
}

func (r *reader) value(node *yaml.Node, shape *jsonschema.Schema, at []string) any {
	r.values++
	if r.values > maxValues {
		return nil
	}
	if r.values == maxValues || len(at) > maxDepth {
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
		r.note(place, node.Line)
		items[i] = r.value(node, cmp.Or(shape.Items, &jsonschema.Schema{}), place)
	}
	return items
}

func (r *reader) object(node *yaml.Node, shape *jsonschema.Schema, at []string) map[string]any {
	object := map[string]any{}
	pairs, err := Pairs(node)
	if err != nil {
		r.fail(at, "%v", err)
	}
	for pair := range slices.Chunk(pairs, 2) {
		key := pair[0].Value
		place := append(at, key) //nolint:gocritic // A path is used before the next is made.
		r.note(place, pair[0].Line)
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
		isImportsTop := len(at) == 0 && r.current != r.file
		if _, given := object[key]; !given && !isImportsTop {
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
