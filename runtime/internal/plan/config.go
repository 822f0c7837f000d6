// Package plan is the part of planning that Terraform does itself, as pure functions: it completes a configuration,
// applies ignoreChanges, proposes a new state, judges the provider's answers and explains them as a diff.
package plan

import (
	"fmt"
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Complete returns an object in the form that Terraform sends: absent blocks are empty, no block of several is
// unknown as a whole, and sets are canonical.
func Complete(v value.Value, t *adapter.Type) value.Value {
	if t.Kind == adapter.DynamicKind {
		return value.Canonical(v)
	}
	v = v.Each(func(i int, child value.Value) value.Value {
		if t.Kind == adapter.ObjectKind {
			child = completeBlocks(child, &t.Fields[i])
		}
		return Complete(child, types.Child(t, i))
	})
	if v.Kind == value.Set {
		v.Elems = value.SetOf(v.Elems).Elems
	}
	return v
}

func completeBlocks(v value.Value, f *adapter.Field) value.Value {
	switch {
	case f.Is&adapter.Group != 0 && v.IsNull():
		return types.Blank(f.Type)
	case f.Is&adapter.Block == 0 || f.Type.Elem == nil:
		return v
	case v.IsNull():
		return value.Value{Kind: types.ValueKind(f.Type)}
	case !slices.ContainsFunc(v.Elems, func(block value.Value) bool { return block.Kind == value.Unknown }):
		return v
	}
	// Terraform's language cannot make one block unknown, and the Plugin Framework refuses that. Its inputs can be.
	return v.Each(func(_ int, block value.Value) value.Value {
		if block.Kind == value.Unknown {
			return Configurable(spread(block, f.Type.Elem), f.Type.Elem)
		}
		return block
	})
}

// WithDefaults fills in the maintainer's defaults. It reads the environment through getenv.
func WithDefaults(v value.Value, t *adapter.Type, getenv func(string) string) (value.Value, error) {
	var problems diag.Problems
	v = types.Rewrite(v, t, func(f *adapter.Field, given value.Value) value.Value {
		if f.Default == nil || !given.IsNull() {
			return given
		}
		filled, _ := value.ParseJSON([]byte(f.Default.JSON)) // No JSON is null.
		origin := "the package's default"
		for _, name := range f.Default.Env {
			if text := getenv(name); text != "" {
				filled, origin = value.Str(text), "the environment variable "+name
				break
			}
		}
		filled, ok := convert(filled, f.Type)
		if !ok {
			problems = append(problems, diag.Problem{Path: f.Pulumi, Reason: origin + " is not a " + types.Name(f.Type)})
		}
		filled.Secret = f.Is&adapter.Sensitive != 0
		return filled
	})
	return v, problems.Err()
}

func convert(v value.Value, t *adapter.Type) (value.Value, bool) {
	switch {
	case v.IsNull() || t.Kind == adapter.DynamicKind:
		return v, true
	case t.Kind == adapter.StringKind:
		return value.Str(v.Text), true
	case t.Kind == adapter.NumberKind:
		n, err := value.ParseNumber(v.Text)
		return n, err == nil
	case t.Kind == adapter.BoolKind && (v.Text == "true" || v.Text == "1"):
		return value.Boolean(true), true
	case t.Kind == adapter.BoolKind && (v.Text == "false" || v.Text == "0"):
		return value.Boolean(false), true
	}
	return value.Value{}, false
}

// CheckConfig makes the checks that Terraform makes before a provider sees a configuration: required attributes,
// block counts, and no value for what the provider sets. The error is [diag.Problems].
func CheckConfig(config value.Value, t *adapter.Type) error {
	var c configCheck
	c.object(config, t)
	return c.problems.Err()
}

// CheckProviderConfig is [CheckConfig] for a provider's own settings, but leaves it to the provider to say which are
// missing. SDKv2 calls a setting required only while its environment variable is unset, as it is for a dump.
func CheckProviderConfig(config value.Value, t *adapter.Type) error {
	c := configCheck{allowsMissing: true}
	c.object(config, t)
	return c.problems.Err()
}

type configCheck struct {
	walker
	allowsMissing bool
}

func (c *configCheck) object(v value.Value, t *adapter.Type) {
	for i := range v.Elems {
		f, child := &t.Fields[i], v.At(i)
		isRequired := f.Is&adapter.Required != 0 && (!c.allowsMissing || f.Is&adapter.Block != 0)
		if child.IsNull() && !isRequired {
			continue
		}
		c.enter(path.Key(f.Pulumi))
		switch count := countOf(child); {
		case types.ComputedOnly(f):
			c.fail("the provider sets this property; remove it from the inputs")
		case child.IsNull() && f.Is&adapter.Group == 0:
			c.fail("this property is required")
		case child.Present() && len(child.Elems) < int(f.Min), count >= 0 && count < int(f.Min):
			c.fail(fmt.Sprintf("needs at least %d items", f.Min))
		case f.Max > 0 && count > int(f.Max):
			c.fail(fmt.Sprintf("takes at most %d items, not %d", f.Max, count))
		case f.Is&types.Structured != 0:
			c.nested(child, f)
		}
		c.leave()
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

func (c *configCheck) nested(v value.Value, f *adapter.Field) {
	if f.Type.Elem == nil {
		c.object(v, f.Type)
		return
	}
	for i := range v.Elems {
		c.enterElement(v, i, f.Is)
		if v.Elems[i].IsNull() && f.Is&adapter.Block != 0 {
			c.fail("an item cannot be null; leave it out")
		}
		c.object(v.At(i), f.Type.Elem)
		c.leave()
	}
}

// walker keeps the Pulumi path of a walk, and collects problems at it.
type walker struct {
	at       path.Path
	problems diag.Problems
}

// Two steps that Pulumi does not show: one into a flattened list, and one below which nothing may be named.
var (
	silentStep = path.Index(-1)
	hiddenStep = path.Index(-2)
)

func (w *walker) enter(step path.Step) {
	if step == path.Key("") {
		step = hiddenStep
	}
	w.at = append(w.at, step)
}

// enterElement steps into child i of a collection that has the flags of its field.
func (w *walker) enterElement(v value.Value, i int, is adapter.Flags) {
	switch {
	case is&adapter.Flatten != 0:
		w.enter(silentStep)
	case v.Keys == nil:
		w.enter(path.Index(i))
	case v.Secret || !path.Printable(v.Keys[i]):
		w.enter(hiddenStep)
	default:
		w.at = append(w.at, path.Key(v.Keys[i]))
	}
}

func (w *walker) leave() { w.at = w.at[:len(w.at)-1] }

func (w *walker) path() path.Path {
	shown := make(path.Path, 0, len(w.at))
	for _, step := range w.at {
		if step == hiddenStep {
			break
		}
		if step != silentStep {
			shown = append(shown, step)
		}
	}
	return shown
}

func (w *walker) fail(reason string) {
	w.problems = append(w.problems, diag.Problem{Path: w.path().String(), Reason: reason})
}
