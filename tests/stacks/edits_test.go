package stacks

import (
	"slices"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// colours are few, so that a value often equals by chance one that another resource keeps or loses.
var colours = []string{"red", "green", "blue", "amber", "violet"}

func (g *generator) secret() expression {
	return expression{text: g.unique(secretMarker+"-") + "-pw", secret: true}
}

func (g *generator) name(d *declaration) expression {
	name := expression{text: g.unique(d.label + "-name"), secret: g.chance(12)}
	if name.secret && !d.kind.NameIsID { // Pulumi saves an ID in the clear.
		name.text = secretMarker + "-" + name.text
	}
	return name
}

// value returns a literal, or a reference to one of the resources above.
func (g *generator) value(above program) expression {
	if len(above) == 0 || g.chance(55) {
		if g.chance(8) {
			return g.secret()
		}
		return expression{text: pick(g, colours...)}
	}
	upstream := pick(g, above...)
	if g.chance(40) {
		upstream = above[len(above)-1] // Makes chains.
	}
	attribute := pick(g, "id", "id", "name", "name", "name", "zone", "zone", "note", "token", "revision", "echo", "password")
	if _, set := upstream.inputs["password"]; attribute == "password" && !set {
		attribute = "name"
	}
	reference := expression{label: upstream.label, attribute: attribute}
	if g.chance(20) {
		reference.text = "/" + pick(g, colours...)
	}
	return reference
}

// setParent may give a resource a parent. It seldom picks one that could then never be replaced without help.
func (g *generator) setParent(d *declaration, above program) {
	delete(d.inputs, "parent")
	candidates := slices.DeleteFunc(slices.Clone(above), func(parent *declaration) bool { return parent.kind.Overwrites })
	if len(candidates) == 0 {
		return
	}
	parent := pick(g, candidates...)
	attribute := pick(g, "id", "id", "name")
	if parent.inputs["on_delete"].text == world.Refuse && g.chance(85) {
		if parent.kind.NameIsID && parent.hasExplicitName() || parent.kind.Provider != d.kind.Provider {
			return
		}
		attribute = "id"
	}
	d.inputs["parent"] = expression{label: parent.label, attribute: attribute}
}

func (g *generator) declare(above program) *declaration {
	d := &declaration{label: g.unique("res"), kind: pick(g, world.Types...)}
	for len(above) > 0 && d.kind.Provider != above[len(above)-1].kind.Provider && g.chance(60) {
		d.kind = pick(g, world.Types...)
	}
	d.inputs = map[string]expression{
		"label":     {text: d.label},
		"on_delete": {text: pick(g, world.Refuse, world.Cascade)},
		"zone":      g.value(above),
		"note":      g.value(above),
	}
	switch roll := g.IntN(100); {
	case roll < 60:
		d.inputs["name"] = g.name(d)
	case roll < 80:
		d.inputs["name_prefix"] = expression{text: d.label + "-"}
	}
	if g.chance(60) {
		g.setParent(d, above)
	}
	if g.chance(40) {
		d.inputs["target"] = g.value(above)
		d.inputs["comment"] = g.value(above)
	}
	if g.chance(40) {
		d.inputs["password"] = g.secret()
	}
	if g.chance(12) {
		d.secretOutputs = []string{pick(g, "name", "name", "token")}
	}
	return d
}

func (g *generator) add() {
	d := g.declare(g.program)
	g.program = append(g.program, d)
	g.expect(d, world.Create)
}

// addImport adds a resource with no references, whose object can be made beforehand, and returns its label.
func (g *generator) addImport() string {
	d := g.declare(nil)
	delete(d.inputs, "name_prefix")
	d.inputs["name"] = g.name(d)
	g.program = append(g.program, d)
	return d.label
}

func (g *generator) edit() {
	i := min(g.IntN(len(g.program)), g.IntN(len(g.program))) // Those near the top have more dependents.
	d := g.program[i]
	above := g.program[:i]
	switch roll := g.IntN(100); {
	case roll < 30:
		g.change(d, above, pick(g, "zone", "zone", "target"), "zone")
		g.expect(d, world.Create, world.Delete)
	case roll < 64:
		g.change(d, above, pick(g, "note", "note", "comment"), "note")
		g.expect(d, world.Update, world.Update)
	case roll < 70:
		d.inputs["password"] = g.secret()
		g.expect(d, world.Update, world.Update)
	case roll < 76 && d.hasExplicitName():
		d.inputs["name"] = g.name(d)
		g.expect(d, world.Create, world.Delete)
	case roll < 80:
		g.setParent(d, above)
		g.expect(d, world.Create, world.Delete)
	case roll < 83:
		d.secretOutputs = append(slices.Clone(d.secretOutputs), pick(g, "name", "zone"))
	case roll < 92 && len(g.program) > fewestResources:
		g.remove(pick(g, g.program[1:]...))
	case len(g.program) < mostResources:
		g.add()
	}
}

// change gives an input another expression. If the resource lacks that input, it changes the fallback.
func (g *generator) change(d *declaration, above program, attribute, fallback string) {
	if _, set := d.inputs[attribute]; !set {
		attribute = fallback
	}
	old := d.inputs[attribute]
	for d.inputs[attribute] == old {
		d.inputs[attribute] = g.value(above)
	}
}

func (g *generator) remove(removed *declaration) {
	g.program = slices.DeleteFunc(g.program, func(d *declaration) bool { return d == removed })
	for _, d := range g.program {
		if d.inputs["parent"].label == removed.label {
			delete(d.inputs, "parent")
		}
		for attribute, input := range d.inputs {
			if input.label == removed.label {
				d.inputs[attribute] = expression{text: colours[0]}
			}
		}
	}
	g.expect(removed, world.Delete)
}
