package adopt

import (
	"fmt"
	"slices"
	"strings"
)

type section string

const (
	unserved    section = "Published, and not served"
	differs     section = "Not as published"
	guessed     section = "Guessed (--mapping settles these)"
	unpublished section = "In the provider, and not published"
	unrecovered section = "Not recovered"
)

// A cause is one paragraph of the report. Its fix is YAML for tfadapt.yaml, if a setting helps.
type cause struct {
	section
	text, fix string
}

func onEntry(setting string) string { return "resources: {NAME: {" + setting + "}}" }

func onProperty(setting string) string { return onEntry("properties: {PATH: {" + setting + "}}") }

var (
	unmatchedMember = &cause{unserved,
		"These match nothing in the dump. Serve a hand-written one through plugin.WithFallback, or give its Terraform name",
		onEntry("token: TOKEN")}
	filteredOut       = &cause{unserved, "`include` or `exclude` leaves these out. Serve them through plugin.WithFallback", ""}
	unmatchedProperty = &cause{unserved,
		"These properties match nothing in the dump, which may be of another release. If one has a Terraform name", onProperty("name: NAME")}
	lostType = &cause{unserved, "No property that is served has these types. To keep one, copy it under `types`", ""}

	ownSetting    = &cause{differs, "Your own settings differ", ""}
	otherType     = &cause{differs, "These have another type", ""}
	renamedType   = &cause{differs, "These types have another name", onProperty("typeName: NAME")}
	otherRequired = &cause{differs, "These are required in another way", onProperty("required: BOOL, alwaysSet: BOOL")}
	newRequired   = &cause{differs, "The provider requires these, so programs must now give them. If one was renamed",
		onProperty("name: NAME")}
	lostInput  = &cause{differs, "These were inputs, and the provider does not take them", ""}
	newInput   = &cause{differs, "These were outputs alone, and are now inputs too", onProperty("outputOnly: true")}
	newSecret  = &cause{differs, "These are now secrets, as the provider or their names say", onProperty("secret: false")}
	lostSecret = &cause{differs, "These are no longer secrets", onProperty("secret: true")}
	missingID  = &cause{differs, "These have no `id`. The bridge lists one for every data source, even where the provider has none", ""}
	ownPlugin  = &cause{differs, "The package was a parameter of the plugin terraform-provider, and is now a plugin of its own: " +
		"users need its new SDK", ""}

	guessedEntry    = &cause{guessed, "These are matched by their properties", onEntry("token: TOKEN")}
	guessedProperty = &cause{guessed, "These are matched by their types, and their names or descriptions", onProperty("name: NAME")}

	newEntry    = &cause{unpublished, "These are served too", "exclude: [NAME]"}
	leftOut     = &cause{unpublished, "These are left out. To serve one, take it out of `exclude` and give it a name of its own", ""}
	newProperty = &cause{unpublished, "These properties are served too", onProperty("omit: true")}

	computedDefault = &cause{unrecovered, "These had a default that is computed, or is no string, number or bool. " +
		"Set it in a BeforeCheck hook, or for the provider in adapter.OnConfigure", ""}
	computedInput = &cause{unrecovered, "These are optional, though the provider requires them, so the bridge computed them. " +
		"Set them in a BeforeCheck hook, or", onProperty("default: VALUE")}
	severalNames = &cause{unrecovered, "The bridge named several attributes automatically. Fill all but one in a BeforeCheck hook", ""}
	unknownNames = &cause{unrecovered, "Which optional inputs were named automatically. Only --mapping tells, " +
		"and a missed one replaces its resources", onEntry("autoName: {field: ATTRIBUTE}")}
	withoutID = &cause{unrecovered, "These have no `id`, so the bridge may have had a ComputeID. Write an ID hook, or",
		onEntry(`id: "{ONE},{OTHER}"`)}
	forceNew     = &cause{unrecovered, "These had the bridge's ForceNew. The provider now decides, and programs can use replaceOnChanges", ""}
	assetContent = &cause{unrecovered,
		"These passed the provider an asset's content, and now pass its path. Read it in a BeforeCheck hook", ""}
	guessedHash = &cause{unrecovered, "These fill a hash, which is taken to be SHA-256 in base64",
		onProperty("hash: {attribute: NAME, function: filemd5}")}
	danglingType = &cause{unrecovered, "These take a type that the package does not have, so an SDK may not compile. " +
		"They are under `schemaOverlay`; in its place, name the resource that is meant", onProperty("accepts: [TOKEN]")}
)

// causes are in the order of the report.
var causes = []*cause{
	unmatchedMember, filteredOut, unmatchedProperty, lostType,
	ownPlugin, ownSetting, otherType, renamedType, otherRequired, newRequired, lostInput, newInput, newSecret, lostSecret, missingID,
	guessedEntry, guessedProperty,
	newEntry, leftOut, newProperty,
	unknownNames, computedDefault, computedInput, severalNames, withoutID, forceNew, assetContent, guessedHash, danglingType,
}

// callbacks are the parts of a static package that leave no trace in its schema, metadata or mapping.
var callbacks = []cause{
	{text: "AutoName's options and transform: an AutoName hook, or",
		fix: "defaults: {autoName: {separator: TEXT, maxLength: LENGTH, case: lower}}"},
	{text: "ComputeID: an ID hook, or", fix: onEntry(`id: "{ONE},{OTHER}"`)},
	{text: "DeleteBeforeReplace and UniqueNameFields", fix: onEntry("replace: deleteFirst")},
	{text: "ForcesProviderReplace", fix: "config: {properties: {NAME: {replacesProvider: true}}}"},
	{text: "PreCheckCallback, Transform and defaults that are computed: a BeforeCheck hook"},
	{text: "PreConfigureCallback: adapter.OnConfigure"},
	{text: "PreStateUpgradeHook and TransformFromState: a BeforeUpgrade hook"},
	{text: "TransformOutputs: AfterApply and AfterRead hooks"},
}

// note is one place with a cause. The place is empty for the whole package.
type note struct {
	*cause
	place string
}

func (a *adopter) note(c *cause, place string) { a.notes = append(a.notes, note{c, place}) }

func (a *adopter) report() string {
	if a.isDynamic() {
		a.note(ownPlugin, "")
	} else if !a.hasMapping {
		a.note(unknownNames, "")
	}
	places := map[*cause][]string{}
	for _, n := range a.notes {
		places[n.cause] = append(places[n.cause], tidy(n.place))
	}

	var out strings.Builder
	fmt.Fprintf(&out, "Adopted %d of the %d resources and functions of %s.\n", len(a.matched), len(a.members), a.spec.Name)
	var heading section
	for _, c := range causes {
		if places[c] == nil {
			continue
		}
		if c.section != heading {
			heading = c.section
			fmt.Fprintf(&out, "\n%s:\n", heading)
		}
		slices.Sort(places[c])
		c.write(&out, slices.DeleteFunc(slices.Compact(places[c]), func(place string) bool { return place == "" }))
	}
	if !a.isDynamic() {
		out.WriteString("\nNo file shows these. Look for them in the package's resources.go:\n")
		for _, c := range callbacks {
			c.write(&out, nil)
		}
	}
	fmt.Fprintf(&out, "\nNext: see that `version` (%s) is above the latest release, and run `go generate ./...`.\n", a.Settings.Version)
	return out.String()
}

func (c *cause) write(out *strings.Builder, places []string) {
	out.WriteString("- " + c.text)
	if len(places) > 1 {
		fmt.Fprintf(out, " (%d)", len(places))
	}
	out.WriteString("\n")
	if c.fix != "" {
		fmt.Fprintf(out, "    %s\n", c.fix)
	}
	for _, place := range places {
		fmt.Fprintf(out, "  - %s\n", place)
	}
}
