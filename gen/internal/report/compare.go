// Package report compares two locks and says what changes for the package's users.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
)

// The kinds of change.
const (
	Removed       = "removed"
	Renamed       = "renamed"
	Retyped       = "retyped"
	NewlyRequired = "newly required"
	Reshaped      = "reshaped"
	NewlySecret   = "newly secret"
	NotSecret     = "no longer secret"
	AutoNaming    = "auto-naming changed"
	Deprecated    = "deprecated"
	VersionRaised = "schema version raised"
	NewNumber     = "new number"
	Added         = "added"
	NewDefault    = "default changed"
	Lifecycle     = "lifecycle changed"
	Docs          = "docs changed"
)

// order is that of a report. Those before NewlySecret break programs.
var order = []string{
	Removed, Renamed, Retyped, NewlyRequired, Reshaped, NewDefault,
	NewlySecret, NotSecret, AutoNaming, Lifecycle, Deprecated, VersionRaised, NewNumber, Added, Docs,
}

// Change is one line of a report.
type Change struct {
	Kind     string
	Breaking bool
	Token    string
	Property string
	Detail   string
}

// Compare lists the changes from one lock to the next, in the order of a report.
// It adds those that are given.
func Compare(before, after *lock.Lock, providerToken string, given []Change) []Change {
	c := &comparison{changes: given}
	c.entry(providerToken, before.Config, after.Config)
	for _, section := range [][2]map[string]lock.Entry{
		{before.Resources, after.Resources}, {before.DataSources, after.DataSources}, {before.Ephemerals, after.Ephemerals},
		{before.Functions, after.Functions}, {before.Actions, after.Actions},
	} {
		for name, was := range section[0] {
			if strings.HasPrefix(name, lock.RetiredPrefix) {
				continue
			}
			if is, kept := section[1][name]; kept {
				c.entry(is.Token, was, is)
			} else {
				c.token = was.Token
				c.add(Removed, "", "")
			}
		}
		for name, is := range section[1] {
			// A new action is reported once, as its function.
			_, known := section[0][name]
			if !known && !strings.HasPrefix(name, lock.ActionPrefix) && !strings.HasPrefix(name, lock.RetiredPrefix) {
				c.token = is.Token
				c.add(Added, "", "")
			}
		}
	}
	slices.SortFunc(c.changes, func(a, b Change) int {
		return cmp.Or(slices.Index(order, a.Kind)-slices.Index(order, b.Kind),
			cmp.Compare(a.Token, b.Token), cmp.Compare(a.Property, b.Property), cmp.Compare(a.Detail, b.Detail))
	})
	return slices.Compact(c.changes)
}

type comparison struct {
	changes []Change
	// The rest is of the entry in hand.
	token string
	queue []pair
}

// pair is an object before and after, at a path.
type pair struct {
	was, is lock.Properties
	path    string
	// input is whether programs could set the object, before and after.
	input bool
}

func (c *comparison) add(kind, property, detail string) {
	c.changes = append(c.changes, Change{
		Kind: kind, Breaking: slices.Index(order, kind) < slices.Index(order, NewlySecret), Token: c.token, Property: property, Detail: detail,
	})
}

func (c *comparison) entry(token string, was, is lock.Entry) {
	c.token = token
	if was.Token != is.Token {
		c.add(Renamed, "", "was "+was.Token)
	}
	if is.Deprecated && !was.Deprecated {
		c.add(Deprecated, "", "")
	}
	if versions := fmt.Sprintf("%d to %d", was.Version, is.Version); is.Version > was.Version {
		c.add(VersionRaised, "", versions)
	} else if is.Version < was.Version {
		c.add(Retyped, "", "schema version lowered from "+versions+", so saved state will not load")
	}
	c.queue = []pair{{was.Properties, is.Properties, "", true}, {was.Result, is.Result, "result:", false}}
	switch {
	case was.Query != nil && is.Query != nil:
		c.queue = append(c.queue, pair{was.Query, is.Query, "list:", true})
	case was.Query != nil:
		c.add(Removed, "", "listing only")
	case is.Query != nil:
		c.add(Added, "", "listing only")
	}
	// A type that stands in many places is compared once, at the shallowest.
	seen := map[string]bool{}
	for i := 0; i < len(c.queue); i++ {
		p := c.queue[i]
		p.is = shown(p.is)
		p.was = underNewNames(shown(p.was), p.is)
		c.members(p)
		for _, name := range slices.Sorted(maps.Keys(p.is)) {
			a, b := p.was[name], p.is[name]
			from, to, input := a.Type.Object(), b.Type.Object(), p.input && isInput(a) && isInput(b)
			if key := fmt.Sprintln(from, to, input); from != "" && to != "" && !seen[key] {
				seen[key] = true
				if from != to {
					c.add(Renamed, p.path+b.Name, fmt.Sprintf("its type %s is now %s", from, to))
				}
				c.queue = append(c.queue, pair{was.Types[from], is.Types[to], p.path + b.Name + ".", input})
			}
		}
	}
}

func shown(properties lock.Properties) lock.Properties {
	properties = maps.Clone(properties)
	maps.DeleteFunc(properties, func(_ string, p lock.Property) bool { return p.IsOmitted() })
	return properties
}

// underNewNames returns was with each property that only Terraform has renamed under its new Terraform name.
// Users see no change in those.
func underNewNames(was, is lock.Properties) lock.Properties {
	added := map[string]string{}
	for name, p := range is {
		if _, known := was[name]; !known {
			added[p.Name] = name
		}
	}
	renamed := make(lock.Properties, len(was))
	for name, p := range was {
		if _, kept := is[name]; !kept && added[p.Name] != "" {
			name = added[p.Name]
		}
		renamed[name] = p
	}
	return renamed
}

func isInput(p lock.Property) bool { return p.Is(lock.Required) || p.Is(lock.Optional) }

func (c *comparison) members(p pair) {
	for name, was := range p.was {
		if is, kept := p.is[name]; kept {
			c.property(p.path+is.Name, was, is, p.input)
		} else {
			c.add(Removed, p.path+was.Name, "")
		}
	}
	for name, is := range p.is {
		if _, known := p.was[name]; known {
			continue
		}
		if p.input && is.Is(lock.Required) {
			c.add(NewlyRequired, p.path+is.Name, "new")
		} else {
			c.add(Added, p.path+is.Name, "")
		}
	}
}

func (c *comparison) property(path string, was, is lock.Property, input bool) {
	gained := func(flag lock.Flag) bool { return is.Is(flag) && !was.Is(flag) }
	lost := func(flag lock.Flag) bool { return was.Is(flag) && !is.Is(flag) }
	note := func(happened bool, kind, detail string) {
		if happened {
			c.add(kind, path, detail)
		}
	}
	from, to := outline(was.Type), outline(is.Type)
	reshaped := from == "list<"+to+">" || to == "list<"+from+">"
	note(reshaped, Reshaped, from+" to "+to)
	note(from != to && !reshaped, Retyped, from+" to "+to)
	note(!slices.Equal(was.WithPrefix(lock.EnumPrefix), is.WithPrefix(lock.EnumPrefix)), Retyped, "its enum has changed")
	for _, token := range was.WithPrefix(lock.AcceptsPrefix) {
		note(input && lost(lock.Flag(lock.AcceptsPrefix+token)), Retyped, "it no longer takes "+token)
	}
	note(was.Name != is.Name, Renamed, "was "+was.Name)
	note(input && isInput(was) && !isInput(is), Removed, "as an input")
	note(input && !isInput(was) && is.Is(lock.Optional), Added, "as an input")
	note(gained(lock.WriteOnly), Removed, "as an output")
	note(lost(lock.AlwaysSet) && !is.Is(lock.WriteOnly), Retyped, "the output may now be null")
	note(input && gained(lock.Required), NewlyRequired, "")
	note(gained(lock.Secret), NewlySecret, "")
	note(lost(lock.Secret), NotSecret, "")
	note(gained(lock.AutoNamed), AutoNaming, "on")
	note(lost(lock.AutoNamed), AutoNaming, "off")
	note(gained(lock.Deprecated), Deprecated, "")
}

// outline returns a type as Pulumi shows it, without the name of its object.
func outline(t lock.Type) string {
	return strings.Replace(string(t.Shown()), "#"+t.Object(), "object", 1)
}
