package world

// Kind is the way in which a resource type is written.
type Kind string

// The first three are SDKv2's.
const (
	Legacy    Kind = "legacy"  // Create
	Timed     Kind = "timed"   // CreateContext, with a timeouts block
	Untimed   Kind = "untimed" // CreateWithoutTimeout
	Framework Kind = "framework"
)

// Type is a resource type, and the rules for its objects.
type Type struct {
	Provider string
	Kind     Kind
	// NameIsID says that the ID is the name. Otherwise it is made from the serial.
	NameIsID bool
	// Overwrites says that a create takes the place of an object of the same name, as writing a file does.
	Overwrites bool
	// StrictDelete says that it is an error to delete an object that is gone.
	StrictDelete bool
}

// Name returns the type's name in Terraform.
func (t Type) Name() string { return t.Provider + "_" + string(t.Kind) }

// Types are those of both providers.
var Types = []Type{
	{Provider: "east", Kind: Legacy, NameIsID: true, StrictDelete: true},
	{Provider: "east", Kind: Timed},
	{Provider: "east", Kind: Untimed, NameIsID: true, Overwrites: true},
	{Provider: "east", Kind: Framework, StrictDelete: true},
	{Provider: "west", Kind: Legacy},
	{Provider: "west", Kind: Timed, NameIsID: true},
	{Provider: "west", Kind: Untimed, StrictDelete: true},
	{Provider: "west", Kind: Framework, NameIsID: true, Overwrites: true},
}

// The attributes of every type, besides name, which forces a new object and is computed if it is not set.
// The members of the block "rule" are target and comment.
var (
	ForceNew  = []string{"label", "name_prefix", "on_delete", "parent", "zone", "target"}
	Updatable = []string{"note", "password", "comment"}
	// Computed are the ID, a token that is new at each creation, a revision that is new at each update, and a copy of note.
	Computed = []string{"id", "token", "revision", "echo"}
)

// InRule reports whether an attribute is a member of the block.
func InRule(attribute string) bool { return attribute == "target" || attribute == "comment" }

// The values of on_delete, which says what a parent does about its children.
const (
	Refuse  = "refuse"
	Cascade = "cascade"
)
