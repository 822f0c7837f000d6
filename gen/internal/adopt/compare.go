package adopt

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// compare notes each way in which the schema that is made differs from the published one.
func (a *adopter) compare(p *model.Package, spec *schema.PackageSpec) {
	c := comparison{adopter: a, made: indexSchema(spec), seen: map[[2]string]bool{}}
	made := map[string]*member{}
	for _, m := range c.made.members {
		made[m.token] = m
	}
	c.objects(a.config.object, c.made.config.object, true)
	served := map[key]bool{}
	for _, e := range p.Entries {
		served[keyOf(e)] = true
		switch m := a.matched[keyOf(e)]; {
		case m == nil:
			a.note(newEntry, fmt.Sprintf("%s, as %s", e, e.Token))
		case made[string(e.Token)] != nil:
			c.objects(m.object, made[string(e.Token)].object, true)
		}
	}
	for _, k := range a.matchedKeys() {
		if !served[k] {
			a.note(filteredOut, a.matched[k].token)
		}
	}
	for _, token := range sortedKeys(a.spec.Types) {
		if _, kept := spec.Types[token]; !kept && !c.seen[[2]string{token}] {
			a.note(lostType, token)
		}
	}
}

type comparison struct {
	*adopter
	made *published
	// seen has pairs of a published type and one that is made, and each published one alone.
	seen map[[2]string]bool
}

func (c *comparison) objects(was, is object, top bool) {
	for _, name := range sortedKeys(was.properties) {
		p, kept := is.properties[name]
		switch place := was.token + ": " + name; {
		case kept:
			c.properties(place, was.properties[name], p, top)
		case name == "id" && top:
			c.note(missingID, was.token)
		default:
			c.note(unmatchedProperty, place)
		}
	}
	for _, name := range sortedKeys(is.properties) {
		_, published := was.properties[name]
		switch place := is.token + ": " + name; {
		case published:
		case is.properties[name].demanded:
			c.note(newRequired, place)
		default:
			c.note(newProperty, place)
		}
	}
}

func (c *comparison) properties(place string, was, is property, top bool) {
	for _, difference := range []struct {
		found bool
		cause *cause
	}{
		{top && was.input && !is.input, lostInput},
		{top && !was.input && is.input, newInput},
		{was.input && is.input && was.demanded != is.demanded || was.output && is.output && was.alwaysSet != is.alwaysSet, otherRequired},
		{!was.Secret && is.Secret, newSecret},
		{was.Secret && !is.Secret, lostSecret},
	} {
		if difference.found {
			c.note(difference.cause, place)
		}
	}
	from, to := c.unwrap(was.TypeSpec), c.made.unwrap(is.TypeSpec)
	if !slices.Equal(from.layers, to.layers) || from.leaf() != "object" {
		if was.input == is.input && typeText(was.TypeSpec) != typeText(is.TypeSpec) || !slices.Equal(from.layers, to.layers) {
			c.note(otherType, fmt.Sprintf("%s was %s, and is %s", place, typeText(was.TypeSpec), typeText(is.TypeSpec)))
		}
		return
	}
	if pair := [2]string{from.token, to.token}; !c.seen[pair] {
		c.seen[pair] = true
		c.seen[[2]string{from.token}] = true
		if from.token != to.token {
			c.note(renamedType, fmt.Sprintf("%s had %s, and has %s", place, from.token, to.token))
		}
		c.objects(c.objectType(from.token), c.made.objectType(to.token), false)
	}
}
