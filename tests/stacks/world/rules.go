package world

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

var errNotFound = errors.New("no such object")

// Create makes an object, and returns its attributes.
func (c *Contents) Create(t Type, inputs Attributes) (Attributes, error) {
	object := Object{Type: t, Serial: c.LastSerial + 1, Attributes: maps.Clone(inputs)}
	if reference := inputs["parent"]; reference != "" {
		parent := cmp.Or(c.Find("id", reference), c.Find("name", reference))
		if parent == nil {
			return nil, fmt.Errorf("the parent %q does not exist", reference)
		}
		object.Parent = parent.Serial
	}

	name := inputs["name"]
	if name == "" {
		name = fmt.Sprintf("%s%06d", cmp.Or(inputs["name_prefix"], "made-"), object.Serial)
	}
	if namesake := c.Find("name", name); namesake != nil {
		if !t.Overwrites {
			return nil, fmt.Errorf("the name %q is taken", name)
		}
		c.Remove(*namesake, Overwritten)
	}

	object.Attributes["name"] = name
	object.Attributes["token"] = fmt.Sprintf("tok-%06d", object.Serial)
	object.Attributes["id"] = fmt.Sprintf("obj-%06d", object.Serial)
	if t.NameIsID {
		object.Attributes["id"] = name
	}
	object.derive()
	c.LastSerial = object.Serial
	c.Objects = append(c.Objects, object)
	c.Log = append(c.Log, Event{Kind: Created, Object: object})
	return object.Attributes, nil
}

func (o *Object) derive() {
	o.Attributes["revision"] = fmt.Sprintf("rev-%06d-%d", o.Serial, o.Updates)
	o.Attributes["echo"] = o.Attributes["note"]
}

// Update sets some of an object's attributes, and returns them all.
func (c *Contents) Update(id string, changes Attributes) (Attributes, error) {
	object := c.Find("id", id)
	if object == nil {
		return nil, errNotFound
	}
	maps.Copy(object.Attributes, changes)
	object.Updates++
	object.derive()
	c.Log = append(c.Log, Event{Kind: Updated, Object: *object})
	return object.Attributes, nil
}

// Delete deletes an object, if its children allow it.
func (c *Contents) Delete(t Type, id string) error {
	object := c.Find("id", id)
	if object == nil && t.StrictDelete {
		return errNotFound
	}
	if object == nil {
		return nil
	}
	children := c.children(*object)
	if len(children) > 0 && object.Attributes["on_delete"] == Refuse {
		for _, child := range children {
			c.Log = append(c.Log, Event{Kind: InTheWay, Object: child})
		}
		return errors.New("it still has children")
	}
	c.Remove(*object, Deleted)
	return nil
}

// Remove takes an object out of the world, with all that is below it.
func (c *Contents) Remove(object Object, how EventKind) {
	c.Objects = slices.DeleteFunc(c.Objects, func(o Object) bool { return o.Serial == object.Serial })
	c.Log = append(c.Log, Event{Kind: how, Object: object})
	for _, child := range c.children(object) {
		c.Remove(child, TakenAlong)
	}
}

func (c *Contents) children(parent Object) []Object {
	var children []Object
	for _, o := range c.Objects {
		if o.Parent == parent.Serial {
			children = append(children, o)
		}
	}
	return children
}
