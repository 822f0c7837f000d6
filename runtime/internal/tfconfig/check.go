package tfconfig

import (
	"fmt"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Check makes the checks that Terraform makes before a provider sees a configuration: required attributes,
// block counts, and no value for what the provider sets. The error is [diag.Problems].
func Check(config value.Value, t *adapter.Type) error {
	var c checker
	c.object(config, t)
	return c.Problems.Err()
}

// CheckProvider is [Check] for a provider's own settings, but leaves it to the provider to say which are
// missing. SDKv2 calls a setting required only while its environment variable is unset, as it is for a dump.
func CheckProvider(config value.Value, t *adapter.Type) error {
	c := checker{allowsMissing: true}
	c.object(config, t)
	return c.Problems.Err()
}

type checker struct {
	diag.Checker
	allowsMissing bool
}

func (c *checker) object(v value.Value, t *adapter.Type) {
	for i := range v.Elems {
		f, child := &t.Fields[i], v.At(i)
		isRequired := f.Is&adapter.Required != 0 && (!c.allowsMissing || f.Is&adapter.Block != 0)
		if child.IsNull() && !isRequired {
			continue
		}
		c.EnterField(f)
		switch count := countOf(child); {
		case types.ComputedOnly(f):
			c.Fail("the provider sets this property; remove it from the inputs")
		case child.IsNull() && f.Is&adapter.Group == 0:
			c.Fail("this property is required")
		case child.Present() && len(child.Elems) < int(f.Min), count >= 0 && count < int(f.Min):
			c.Fail(fmt.Sprintf("needs at least %d items", f.Min))
		case f.Max > 0 && count > int(f.Max):
			c.Fail(fmt.Sprintf("takes at most %d items, not %d", f.Max, count))
		case f.Is&types.Structured != 0:
			c.nested(child, f)
		}
		c.Leave()
	}
}

// countOf returns how many elements a collection will have, or -1 if unknowns leave that open.
func countOf(v value.Value) int {
	switch {
	case v.Kind == value.List:
		return len(v.Elems)
	case v.Kind == value.Set && len(v.Elems) < 2:
		return len(v.Elems)
	case v.Kind == value.Set && v.Known():
		return len(value.Canonical(v).Elems)
	}
	return -1
}

func (c *checker) nested(v value.Value, f *adapter.Field) {
	if f.Type.Elem == nil {
		c.object(v, f.Type)
		return
	}
	for i := range v.Elems {
		c.EnterElement(v, i, f.Is)
		if v.Elems[i].IsNull() && f.Is&adapter.Block != 0 {
			c.Fail("an item cannot be null; leave it out")
		}
		c.object(v.At(i), f.Type.Elem)
		c.Leave()
	}
}
