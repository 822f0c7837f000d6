package adapter

// Kind is the kind of a Terraform type.
type Kind uint8

// The kinds. The zero Kind is an object, so an [Encoder] names none.
const (
	ObjectKind Kind = iota
	TupleKind
	ListKind
	SetKind
	MapKind
	StringKind
	NumberKind
	BoolKind
	DynamicKind
)

// Type is a table, only for generated code to fill. It says how one value is written for Terraform and for Pulumi.
type Type struct {
	Kind Kind
	// Wrapped marks a list or map of blocks with a dynamic attribute at any depth. Terraform sends such a
	// collection as one dynamic value.
	Wrapped bool
	// Elem is the element of a list, set or map.
	Elem *Type
	// Fields are an object's members, sorted by Terraform name, or a tuple's in order, with no Wire.
	Fields []Field
}

// Encoder is the type of an object.
type Encoder = Type

// The types that have no parts.
var (
	StringType  = Type{Kind: StringKind}
	NumberType  = Type{Kind: NumberKind}
	BoolType    = Type{Kind: BoolKind}
	DynamicType = Type{Kind: DynamicKind}
)

// Field is a table, only for generated code to fill: one attribute or nested block.
type Field struct {
	// Wire is the Terraform name as a msgpack string, header included.
	Wire string
	// Pulumi is the property name. It is empty for an omitted field, whose value is saved but not shown.
	Pulumi string
	Type   *Type
	Is     Flags
	// Min and Max bound the length of a list or set of blocks. Zero is no bound.
	Min, Max int32
	// Default is the maintainer's value for a field that the program leaves out.
	Default *Default
}

// Name returns the Terraform name.
func (f *Field) Name() string {
	switch {
	case f.Wire == "":
		return ""
	case f.Wire[0] == 0xd9:
		return f.Wire[2:]
	case f.Wire[0] == 0xda:
		return f.Wire[3:]
	}
	return f.Wire[1:]
}

// Flags are the facts about a field.
type Flags uint32

// A field with neither Required nor Optional is not an input. A block has one of the two. The members of a plain
// object or tuple type are Optional.
const (
	Required Flags = 1 << iota
	Optional
	Computed
	// Sensitive values are Pulumi secrets.
	Sensitive
	// WriteOnly values reach the provider in configuration alone.
	WriteOnly
	// Block marks a nested block. Its Type is the object, or the list, set or map of it.
	Block
	// Group goes with Block for a block that is never null.
	Group
	// Nested marks an attribute whose objects have flags of their own.
	Nested
	// Flatten shows a list or set as its one element.
	Flatten
	// NumberAsString shows a number, or the numbers of a collection, as decimal text.
	NumberAsString
	// Asset lets a string input be a Pulumi asset. The provider gets the path of a file that holds it.
	Asset
	// Archive lets a string input be a Pulumi archive. The provider gets the path of a zip file.
	Archive
	// ReplacesProvider marks a top-level provider setting whose change replaces all of the provider's resources.
	ReplacesProvider
	// StringAsNumber and StringAsBool show a string, or the strings of a collection, as what they spell.
	StringAsNumber
	StringAsBool
	// JSON lets a string input, or the strings of a collection, be an object or a list. The provider gets its JSON text.
	JSON
)

// Default is the first of Env that is set and not empty, or else JSON. It never enters saved inputs.
type Default struct {
	Env []string
	// JSON is a string, number or bool as JSON text, or empty for none.
	JSON string
}
