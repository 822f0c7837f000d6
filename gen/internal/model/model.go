// Package model joins a dump, the settings and the lock into a package with every name and shape decided.
// The emitters only print it.
package model

import (
	"encoding/json"
	"slices"

	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// Package is a Pulumi package.
type Package struct {
	Settings *settings.Settings
	Dump     *dump.Provider
	// Provider is the Terraform provider's name, and GoName that of the root Go package.
	Provider, GoName string
	Config           *Entry
	// Entries are sorted by kind and Terraform name.
	Entries []*Entry
	// Unserved names what the dump holds and the package does not.
	Unserved []string

	// Attribution credits the source of the docs, if they are upstream's.
	Attribution string

	// Stale are the paths of settings for what the dump does not have. Only a lenient build has any.
	Stale [][]string

	// retired has, by kind and Terraform name, what the lock keeps of entries that the package no longer serves.
	retired [Config]map[string]lock.Entry
	// extraTypes has each of the types in the settings.
	extraTypes map[string]extraType
}

// Kind is what an entry is to Terraform.
type Kind int

// The kinds.
const (
	Resource Kind = iota
	DataSource
	Ephemeral
	Function
	Action
	Config
)

// kinds has, for each kind, its name, its key in the settings, its qualifier in patterns and its tokens' first word.
var kinds = [...]struct{ name, section, qualifier, verb string }{
	Resource:   {"resource", "resources", "resource.", ""},
	DataSource: {"data source", "dataSources", "data.", "get"},
	Ephemeral:  {"ephemeral resource", "ephemeralResources", "ephemeral.", "open"},
	Function:   {"function", "functions", "function.", ""},
	Action:     {"action", "actions", "action.", "invoke"},
	Config:     {"provider configuration", "config", "", ""},
}

func (k Kind) String() string { return kinds[k].name }

// Doc is what is said of something.
type Doc struct {
	Description string
	// Deprecation is empty for what is not deprecated.
	Deprecation string
	// OwnDescription and OwnDeprecation mark text from the settings, which names properties as Pulumi does already.
	OwnDescription, OwnDeprecation bool
	// Published is from a docs file. It stands in for the provider's own text, and has no part in any shape.
	Published docs.Prose
}

// IsDeprecated reports whether there is a deprecation message.
func (d Doc) IsDeprecated() bool { return d.Deprecation != "" || d.Published.Deprecated != "" }

// Shown returns d with the published text in its place.
func (d Doc) Shown() Doc {
	if d.Published.Description != "" && !d.OwnDescription {
		d.Description = string(d.Published.Description)
		d.OwnDescription = true
	}
	if d.Published.Deprecated != "" && !d.OwnDeprecation {
		d.Deprecation = d.Published.Deprecated
		d.OwnDeprecation = true
	}
	return d
}

// Entry is a resource, a function of any kind, or the provider's configuration.
type Entry struct {
	Kind Kind
	// Name is the key in the settings and the lock. It is Terraform's name, Source, except with `sameAs`.
	Name, Source string
	Token        Token
	// Aliases are earlier tokens, and Legacy those of them that stay in the schema.
	Aliases, Legacy []string
	// GoPackage is empty for the root package.
	GoPackage, GoName string
	Doc

	// Object holds the attributes or arguments. Any of the others may be nil.
	Object, Identity, Query, Result *Object
	// Nested are the objects below those four, shallowest first.
	Nested []*Object

	// Resource and Function are the rows of the runtime's tables, less names and encoders.
	Resource adapter.Resource
	Function adapter.Function

	// settings has no Properties: rules has those, in the order in which they apply.
	settings settings.Resource
	rules    []*propertyRule
	// locked is the entry in the lock, and pinned the same while its names hold.
	locked, pinned lock.Entry
}

// Roots returns those of Object, Query, Result and Identity that the entry has.
func (e *Entry) Roots() []*Object {
	return slices.DeleteFunc([]*Object{e.Object, e.Query, e.Result, e.Identity}, func(o *Object) bool { return o == nil })
}

// Object is an object or a tuple. Within an entry, equal ones under fields of one name are the same Object.
type Object struct {
	Tuple bool
	// Fields are sorted by Terraform name, or in a tuple's order.
	Fields []*Field
	// Token is empty for a root, and for an object that Pulumi never sees.
	Token  Token
	GoName string
	// Path is where the object first stands, as the settings spell it.
	Path string
	// Language has the type's settings for SDKs.
	Language map[string]json.RawMessage

	// first is the object that this one shares its type with, if that is another.
	first *Object
	// name is the last part of the token, or what it would be.
	name string
	// given and pinned are its names in the settings and in the lock.
	given, pinned string
	hidden        bool
	// under is the Terraform name of the fields that it may stand under, or empty for any.
	under  string
	parent *Object
	holder *Field
}

// Field returns the field with a Terraform name, or nil.
func (o *Object) Field(name string) *Field {
	if i := slices.IndexFunc(o.Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return o.Fields[i]
	}
	return nil
}

// Field is an attribute, a block, a parameter or a member of a type.
type Field struct {
	// Name is Terraform's. In a tuple it is t0, t1 and so on.
	Name string
	// Pulumi is empty for an omitted field.
	Pulumi, GoName string
	Type           *Type
	Is             adapter.Flags
	Min, Max       int32
	Default        *adapter.Default
	Doc

	// IsID marks the `id` that Pulumi shows as the resource's ID, and not as a property.
	IsID bool
	// Demanded and AlwaysSet say whether the Pulumi schema requires the input and the output.
	Demanded, AlwaysSet             bool
	Integer, AutoNamed, WillReplace bool
	Language                        map[string]json.RawMessage
	// IsGuessed marks a new number that is an integer only by the package's default.
	IsGuessed bool
	// Enum is the token of the enum that is the field's type. Accepts has those of what else it takes, or "any".
	Enum    string
	Accepts []string

	// held are the facts that the lock keeps against the rules, and heldOmitted says that it leaves the field out.
	held        []lock.Flag
	heldOmitted bool
	// given is all that the settings say of it.
	given *settings.Property
}

// Has reports whether f has any of flags.
func (f *Field) Has(flags adapter.Flags) bool { return f.Is&flags != 0 }

// IsInput reports whether a program can set f.
func (f *Field) IsInput() bool { return f.Has(adapter.Required | adapter.Optional) }

// IsProperty reports whether the Pulumi schema has f.
func (f *Field) IsProperty() bool { return f.Pulumi != "" && !f.IsID }

// IsList reports whether Pulumi shows f's list or set as a list.
func (f *Field) IsList() bool { return f.Type.IsSequence() && !f.Has(adapter.Flatten) }

// Type is a Terraform type.
type Type struct {
	Kind    adapter.Kind
	Wrapped bool
	Elem    *Type
	Object  *Object
}

// IsSequence reports whether t is a list or a set.
func (t *Type) IsSequence() bool { return t.Kind == adapter.ListKind || t.Kind == adapter.SetKind }

// Leaf returns what is inside all of t's lists, sets and maps.
func (t *Type) Leaf() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}
