package script

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// Operation is what a user runs.
type Operation string

// The operations. Only a preview has unknown values, and none but a refresh reads.
const (
	Up      Operation = "up"
	Preview Operation = "preview"
	Refresh Operation = "refresh"
	Destroy Operation = "destroy"
)

// Schedule is the same for all resources, so that one run of OpenTofu can carry many.
var Schedule = []Operation{Preview, Up, Up, Preview, Up, Refresh, Up, Up, Refresh, Up, Destroy}

// Step is a resource's part in one operation.
type Step struct {
	// Config is a literal.
	Config cty.Value
	Ignore []Path
}

// Path is an ignored place, as each host spells it.
type Path struct{ Terraform, Pulumi string }

// All ignores everything.
var All = Path{"all", "*"}

func (d *Dice) steps(t *Type) (steps []Step) {
	root, config := &Field{Type: t, Required: true}, d.present(t)
	ignores := d.Chance(35)
	for i, operation := range Schedule {
		step := Step{Config: config}
		if operation == Up || operation == Preview {
			for n := pick(d, 0, 1, 1, 2, 3); n > 0; n-- {
				step.Config = d.edit(step.Config, root, d.change)
			}
			if d.Chance(30) {
				step.Config = d.shuffled(step.Config, t)
			}
		}
		if operation != Preview {
			config = step.Config
		}
		for n := 1 + d.IntN(2); operation == Preview && n > 0; n-- {
			step.Config = d.edit(step.Config, root, d.obscure)
		}
		if ignores && i > 0 && d.Chance(70) {
			step.Ignore = d.ignored(pick(d, config, steps[i-1].Config), t)
		}
		steps = append(steps, step)
	}
	return steps
}

// edit applies change at one place in an object.
func (d *Dice) edit(v cty.Value, f *Field, change func(cty.Value, *Field) cty.Value) cty.Value {
	if v.IsNull() || !v.IsKnown() || !v.CanIterateElements() || v.LengthInt() == 0 || f.Name != "" && d.Chance(35) {
		return change(v, f)
	}
	child := &Field{Name: "element", Type: f.Elem, Required: true, Block: f.Block}
	if f.Kind == Dynamic {
		child = f
	}
	if v.Type().IsTupleType() {
		elems, i := v.AsValueSlice(), d.IntN(v.LengthInt())
		elems[i] = d.edit(elems[i], child, change)
		return cty.TupleVal(elems)
	}
	members := v.AsValueMap()
	i := d.IntN(len(members))
	if f.Fields != nil {
		child = f.Fields[i]
	}
	if key := slices.Sorted(maps.Keys(members))[i]; child.Input() {
		members[key] = d.edit(members[key], child, change)
	}
	return cty.ObjectVal(members)
}

// change adds or removes an element, or starts afresh.
func (d *Dice) change(v cty.Value, f *Field) cty.Value {
	if v.IsNull() || f.Elem == nil || f.One || d.Chance(25) {
		return d.Literal(f)
	}
	remove := v.LengthInt() > 1 && d.Chance(50)
	if f.Kind == Map {
		members := map[string]cty.Value{}
		maps.Copy(members, v.AsValueMap())
		if remove {
			delete(members, pick(d, slices.Sorted(maps.Keys(members))...))
		} else {
			members[d.key()] = d.element(f.Elem)
		}
		return cty.ObjectVal(members)
	}
	if i := d.IntN(max(v.LengthInt(), 1)); remove {
		return cty.TupleVal(slices.Delete(v.AsValueSlice(), i, i+1))
	}
	return cty.TupleVal(slices.Insert(v.AsValueSlice(), d.IntN(v.LengthInt()+1), d.element(f.Elem)))
}

// obscure makes a value unknown. HCL cannot do that to one block of several.
func (d *Dice) obscure(v cty.Value, f *Field) cty.Value {
	if f.Block && f.Kind != List && f.Kind != Set {
		return v
	}
	return cty.DynamicVal
}

// shuffled returns a literal with its sets in another order.
func (d *Dice) shuffled(v cty.Value, t *Type) cty.Value {
	if v.IsNull() || t.Kind <= Dynamic || v.LengthInt() == 0 {
		return v
	}
	if t.Kind == List || t.Kind == Set {
		elems := v.AsValueSlice()
		for i := range elems {
			elems[i] = d.shuffled(elems[i], t.Elem)
		}
		if t.Kind == Set {
			d.Shuffle(len(elems), func(i, j int) { elems[i], elems[j] = elems[j], elems[i] })
		}
		return cty.TupleVal(elems)
	}
	members := v.AsValueMap()
	for i, key := range slices.Sorted(maps.Keys(members)) {
		child := t.Elem
		if child == nil {
			child = t.Fields[i].Type
		}
		members[key] = d.shuffled(members[key], child)
	}
	return cty.ObjectVal(members)
}

func (d *Dice) ignored(config cty.Value, t *Type) (paths []Path) {
	if d.Chance(8) {
		return []Path{All}
	}
	for range 1 + d.IntN(3) {
		if f := pick(d, t.Fields...); f.Input() {
			paths = append(paths, d.below(Path{f.Name, f.Name}, config.GetAttr(f.Name), f))
		}
	}
	return paths
}

// below may lengthen a path, mostly along v. OpenTofu has no paths into sets.
func (d *Dice) below(p Path, v cty.Value, f *Field) Path {
	if f.Kind <= Dynamic || f.Kind == Set || f.Kind == Map && f.Implied() == cty.DynamicPseudoType || d.Chance(30) && f.Name != "" {
		return p
	}
	var members map[string]cty.Value
	if v.IsKnown() && !v.IsNull() && f.Kind != List {
		members = v.AsValueMap()
	}
	longer, child, next := p, &Field{Name: "element", Type: f.Elem, Optional: true}, Null
	switch f.Kind {
	case List:
		i := d.IntN(2)
		if f.One {
			i, child.Name = 0, "" // Pulumi has no path that ends at the one item.
		} else {
			longer.Pulumi += fmt.Sprintf("[%d]", i)
		}
		longer.Terraform += fmt.Sprintf("[%d]", i)
		if v.IsKnown() && !v.IsNull() && i < v.LengthInt() {
			next = v.AsValueSlice()[i]
		}
	case Map:
		key := pick(d, append(slices.Sorted(maps.Keys(members)), d.key())...)
		step := "[" + strconv.Quote(key) + "]"
		if longer = (Path{p.Terraform + step, p.Pulumi + step}); members[key] != cty.NilVal {
			next = members[key]
		}
	default:
		i := d.IntN(len(f.Fields))
		child = f.Fields[i]
		if longer = (Path{p.Terraform + "." + child.Name, p.Pulumi + "." + child.Name}); f.Kind == Tuple {
			longer.Terraform = fmt.Sprintf("%s[%d]", p.Terraform, i)
		}
		if members != nil {
			next = members[child.Name]
		}
	}
	longer = d.below(longer, next, child)
	if !child.Input() || longer.Pulumi == p.Pulumi {
		return p
	}
	return longer
}
