// Package world is the cloud behind the providers east and west: objects with rules, kept in a file that the providers
// and the test share.
package world

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// World is the folder that holds a world.
type World string

// Attributes are an object's values, by their names in the schema. One that is not set is empty.
type Attributes map[string]string

// Object is something that a provider has made.
type Object struct {
	Type Type
	// Serial stands for the object's data: an object that is made again has another.
	Serial int
	// Parent is the serial of the parent, or zero.
	Parent     int
	Updates    int
	Attributes Attributes
}

// Label returns the name of the resource in the program.
func (o Object) Label() string { return o.Attributes["label"] }

// Contents is all that a world holds.
type Contents struct {
	Objects    []Object
	LastSerial int
	Faults     []Fault
	Log        []Event
}

// EventKind says what happened to an object.
type EventKind string

// The kinds of event.
const (
	Created     EventKind = "created"
	Updated     EventKind = "updated"
	Deleted     EventKind = "deleted"
	Overwritten EventKind = "overwritten"
	TakenAlong  EventKind = "taken along"
	// InTheWay is logged for each child that makes its parent refuse deletion.
	InTheWay EventKind = "in the way"
	// Faulted is logged when a fault fires, before any effect.
	Faulted EventKind = "faulted"
)

// Event is an entry in the log.
type Event struct {
	Kind   EventKind
	Object Object
	Fault  Fault
}

func (e Event) String() string {
	if e.Kind == Faulted {
		return fmt.Sprintf("fault: %v", e.Fault)
	}
	return fmt.Sprintf("%s: %s #%d", e.Kind, e.Object.Label(), e.Object.Serial)
}

func (w World) file() string { return filepath.Join(string(w), "world.json") }

// Edit calls change with the world locked, and saves the result.
func (w World) Edit(change func(*Contents)) error {
	return lockedfile.Transform(w.file(), func(text []byte) ([]byte, error) {
		var contents Contents
		if len(text) > 0 {
			if err := json.Unmarshal(text, &contents); err != nil {
				return nil, err
			}
		}
		change(&contents)
		return json.Marshal(contents)
	})
}

// Load returns the contents.
func (w World) Load() (*Contents, error) {
	contents := &Contents{}
	text, err := lockedfile.Read(w.file())
	if os.IsNotExist(err) {
		return contents, nil
	}
	if err != nil {
		return nil, err
	}
	return contents, json.Unmarshal(text, contents)
}

// Find returns the object whose attribute has a value, or nil.
func (c *Contents) Find(attribute, value string) *Object {
	i := slices.IndexFunc(c.Objects, func(o Object) bool { return o.Attributes[attribute] == value })
	if i < 0 {
		return nil
	}
	return &c.Objects[i]
}

// BySerial returns the object with a serial, or nil.
func (c *Contents) BySerial(serial int) *Object {
	i := slices.IndexFunc(c.Objects, func(o Object) bool { return o.Serial == serial })
	if i < 0 {
		return nil
	}
	return &c.Objects[i]
}
