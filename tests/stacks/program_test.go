package stacks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// secretMarker begins each secret that must never be seen in the clear.
const secretMarker = "hush"

// expression is another resource's attribute followed by text. Either may be missing.
type expression struct {
	label, attribute string
	text             string
	secret           bool
}

// declaration is a resource in a program.
type declaration struct {
	label  string
	kind   world.Type
	inputs map[string]expression

	// The rest are options that only Pulumi has.
	secretOutputs       []string
	deleteBeforeReplace bool
	replaceWith         []string
}

func (d *declaration) hasExplicitName() bool { return d.inputs["name"].text != "" }

func (d *declaration) dependencies() []string {
	var labels []string
	for _, input := range d.inputs {
		if input.label != "" {
			labels = append(labels, input.label)
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// program lists each resource after those that it refers to.
type program []*declaration

func (p program) find(label string) *declaration {
	for _, d := range p {
		if d.label == label {
			return d
		}
	}
	return nil
}

func (p program) clone() program {
	var cloned program
	for _, d := range p {
		copied := *d
		copied.inputs = maps.Clone(d.inputs)
		cloned = append(cloned, &copied)
	}
	return cloned
}

// upstream returns a resource and all that it depends on.
func (p program) upstream(label string) []string {
	labels := []string{label}
	for _, d := range slices.Backward(p) {
		if slices.Contains(labels, d.label) {
			labels = append(labels, d.dependencies()...)
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// mismatches evaluates the program against a world, and says where the two differ. With targets it looks only at those.
func (p program) mismatches(contents *world.Contents, targets []string) []string {
	var found []string
	for _, d := range p {
		if targets == nil || slices.Contains(targets, d.label) {
			found = append(found, d.mismatches(contents)...)
		}
	}
	if targets != nil {
		return found
	}
	for _, object := range contents.Objects {
		if p.find(object.Label()) == nil || newest(contents, object.Label()).Serial != object.Serial {
			found = append(found, fmt.Sprintf("%s #%d is left over", object.Label(), object.Serial))
		}
	}
	return found
}

func (d *declaration) mismatches(contents *world.Contents) []string {
	object := newest(contents, d.label)
	if object == nil {
		return []string{d.label + " does not exist"}
	}
	attributes := slices.Concat(world.ForceNew, world.Updatable)
	if d.hasExplicitName() {
		attributes = append(attributes, "name")
	}
	var found []string
	for _, attribute := range attributes {
		want := d.inputs[attribute].valueIn(contents)
		if got := object.Attributes[attribute]; got != want {
			found = append(found, fmt.Sprintf("%s.%s is %q, not %q", d.label, attribute, got, want))
		}
	}
	return found
}

// needsReplacement reports whether an object differs from its declaration in what cannot change in place.
func (d *declaration) needsReplacement(object *world.Object, contents *world.Contents) bool {
	differs := func(attribute string) bool {
		return object.Attributes[attribute] != d.inputs[attribute].valueIn(contents)
	}
	return slices.ContainsFunc(world.ForceNew, differs) || d.hasExplicitName() && differs("name")
}

func (e expression) valueIn(contents *world.Contents) string {
	if upstream := newest(contents, e.label); upstream != nil {
		return upstream.Attributes[e.attribute] + e.text
	}
	return e.text
}

// newest returns the last object made with a label, or nil. A replacement that creates first leaves two for a while.
func newest(contents *world.Contents, label string) *world.Object {
	for _, object := range slices.Backward(contents.Objects) {
		if object.Label() == label {
			return &object
		}
	}
	return nil
}

func (e expression) String() string {
	text := e.text
	if e.label != "" {
		text = fmt.Sprintf("${%s.%s}%s", e.label, e.attribute, e.text)
	}
	if e.secret {
		return "secret(" + text + ")"
	}
	return text
}

func (p program) String() string {
	var text strings.Builder
	for _, d := range p {
		fmt.Fprintf(&text, "  %s %s:", d.kind.Name(), d.label)
		for _, attribute := range slices.Sorted(maps.Keys(d.inputs)) {
			if attribute != "label" {
				fmt.Fprintf(&text, " %s=%v", attribute, d.inputs[attribute])
			}
		}
		if d.secretOutputs != nil {
			fmt.Fprintf(&text, " additionalSecretOutputs=%v", d.secretOutputs)
		}
		if d.deleteBeforeReplace {
			text.WriteString(" deleteBeforeReplace")
		}
		text.WriteString("\n")
	}
	return text.String()
}
