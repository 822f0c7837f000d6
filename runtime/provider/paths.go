package provider

import (
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pairing"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// changedPaths returns the paths at which two objects differ.
func changedPaths(prior, planned value.Value, t *adapter.Type) []string {
	var c comparison
	c.compare(prior, planned, t)
	slices.Sort(c.paths)
	return slices.Compact(c.paths)
}

type comparison struct {
	path.Walker
	paths []string
}

func (c *comparison) compare(prior, planned value.Value, t *adapter.Type) {
	if value.Equal(prior, planned) {
		return
	}
	// A set's elements have no place, and a secret's keys are secret too.
	if prior.Kind != planned.Kind || !prior.Kind.IsCollection() || prior.Kind == value.Set || prior.Secret || planned.Secret {
		c.paths = append(c.paths, c.Path().String())
		return
	}
	pairs := pairing.Children(planned, prior, t)
	for i, j := range pairs {
		c.enter(planned, t, i)
		if j < 0 {
			c.paths = append(c.paths, c.Path().String())
		} else {
			c.compare(prior.At(j), planned.At(i), types.Child(t, i))
		}
		c.Leave()
	}
	for j, i := range pairing.Invert(pairs, len(prior.Elems)) {
		if i < 0 {
			c.enter(prior, t, j)
			c.paths = append(c.paths, c.Path().String())
			c.Leave()
		}
	}
}

func (c *comparison) enter(parent value.Value, t *adapter.Type, i int) {
	if types.HasFields(t) {
		c.EnterField(&t.Fields[i])
	} else {
		c.EnterElement(parent, i, 0)
	}
}

// replacingPaths returns the paths that force a replacement. SDKv2 adds id to every one, so that counts only alone.
func replacingPaths(requiresReplace []path.Path) []string {
	var paths []string
	for _, p := range requiresReplace {
		paths = append(paths, p.String())
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	if len(paths) > 1 {
		return slices.DeleteFunc(paths, func(p string) bool { return p == "id" })
	}
	return paths
}
