package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

type section int

const (
	unserved section = iota
	differs
	guessed
	unpublished
	unrecovered
)

var headings = [...]string{
	unserved:    "Published, and not served",
	differs:     "Not as published",
	guessed:     "Guessed (--mapping settles these)",
	unpublished: "In the provider, and not published",
	unrecovered: "Not recovered",
}

// note is a line of the report. Its fix is YAML for tfadapt.yaml, if a setting helps.
type note struct {
	section
	text, fix string
}

func (a *adopter) note(in section, text, fix string) { a.notes = append(a.notes, note{in, text, fix}) }

// noteOnce is for what later passes will not find again.
func (a *adopter) noteOnce(in section, text, fix string) {
	a.lasting = append(a.lasting, note{in, text, fix})
}

// setting returns one line of YAML that sets a path of keys.
func setting(value string, keys ...string) string {
	return strings.Join(keys, ": {") + ": " + value + strings.Repeat("}", len(keys)-1)
}

// callbacks are the parts of a static package that leave no trace in its schema, metadata or mapping.
var callbacks = []note{
	{unrecovered, "AutoName's separator and length, if not \"-\" and 255", "defaults: {autoName: {separator: SEPARATOR, maxLength: LENGTH}}"},
	{unrecovered, "ComputeID: an ID hook, or", setting("[ATTRIBUTE]", "resources", "NAME", "id")},
	{unrecovered, "DeleteBeforeReplace and UniqueNameFields", setting("deleteFirst", "resources", "NAME", "replace")},
	{unrecovered, "ForcesProviderReplace", setting("true", "config", "properties", "NAME", "replacesProvider")},
	{unrecovered, "PreCheckCallback, Transform and defaults that are computed: a BeforeCheck hook", ""},
	{unrecovered, "PreConfigureCallback: adapter.OnConfigure", ""},
	{unrecovered, "PreStateUpgradeHook and TransformFromState: a BeforeUpgrade hook", ""},
	{unrecovered, "TransformOutputs: an AfterRead hook", ""},
}

func (a *adopter) report(p *model.Package) string {
	served := map[key]bool{}
	for _, e := range p.Entries {
		served[keyOf(e)] = true
	}
	var filtered []string
	for k, m := range a.matched {
		if !served[k] {
			filtered = append(filtered, m.token)
		}
	}
	for _, token := range slices.Sorted(slices.Values(filtered)) {
		a.note(unserved, token+" is left out by `include` or `exclude`. Serve it through plugin.WithFallback", "")
	}
	if a.isDynamic() {
		a.note(differs, "The package was a parameter of the plugin terraform-provider, and is now a plugin of its own: "+
			"users need its new SDK", "")
	} else if !a.hasMapping {
		a.note(unrecovered, "Which optional inputs were named automatically. Only --mapping tells, and a missed one replaces its resources",
			setting("ATTRIBUTE", "resources", "NAME", "autoName", "field"))
	}

	var out strings.Builder
	fmt.Fprintf(&out, "Adopted %d of the %d resources and functions of %s.\n", len(a.matched), len(a.members), a.spec.Name)
	list := func(heading string, notes []note) {
		if len(notes) > 0 {
			fmt.Fprintf(&out, "\n%s:\n", heading)
		}
		for _, n := range notes {
			fmt.Fprintf(&out, "- %s\n", tidy(n.text))
			if n.fix != "" {
				fmt.Fprintf(&out, "    %s\n", tidy(n.fix))
			}
		}
	}
	for in, heading := range headings {
		list(heading, slices.DeleteFunc(slices.Concat(a.lasting, a.notes), func(n note) bool { return n.section != section(in) }))
	}
	if !a.isDynamic() {
		list("No file shows these. Look for them in the package's resources.go", callbacks)
	}
	fmt.Fprintf(&out, "\nNext: see that `version` (%s) is above the latest release, and run `go generate ./...`.\n", a.Settings.Version)
	return out.String()
}
