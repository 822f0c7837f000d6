package adapter

// Package is a table, only for generated code to fill: everything generated for one provider.
type Package struct {
	// Name and Version are the Pulumi package's.
	Name, Version string
	// Provider is the Terraform provider's name, such as "random", and Source its address, if known.
	Provider, Source string
	// ProviderVersion is the release that the dump was taken from, if known.
	ProviderVersion string
	Capabilities    Capabilities
	Config          *Encoder
	// Resources and Functions are sorted by Token.
	Resources []*Resource
	Functions []*Function
	// SchemaJSON is the Pulumi package schema. It is a pointer because copying an embedded string takes init code.
	SchemaJSON *string
	// Schema is the same gzipped, for a package without SchemaJSON. Mapping is the reply to GetMapping, gzipped. If it is
	// nil, the reply is made from the tables.
	Schema, Mapping *string
}

// Capabilities are what the provider said of itself when it was dumped.
type Capabilities uint8

// The capabilities.
const (
	// Declared is unset for a dump from Terraform or OpenTofu, which leaves the rest open.
	Declared Capabilities = 1 << iota
	SchemaOptional
	PlansDestroy
	MovesState
	HasProviderMeta
)

// Resource is a table, only for generated code to fill: one managed resource type.
type Resource struct {
	// Name is the Terraform type and Token the Pulumi one.
	Name, Token string
	// Aliases are earlier tokens. They are served too.
	Aliases []string
	// Version is the schema version.
	Version int64
	Encoder *Encoder
	// Identity is nil if the resource has none. What import needs is Required; the rest is Optional.
	Identity        *Encoder
	IdentityVersion int64
	// List is the query of the list resource, if there is one.
	List *Encoder
	// ID names the top-level attributes that make the Pulumi ID, joined by slashes. Empty means `id`.
	ID []string
	// IDText, if set, takes the place of the slashes: it is what stands before each attribute of ID, and after the last.
	IDText   []string
	AutoName *AutoName
	Hashes   []Hash
	Order    Order
	// UpdateAfterFailedCreate has a half-made object updated, not replaced.
	UpdateAfterFailedCreate bool
	// RefreshBeforeUpdate asks the engine to read the object before it diffs.
	RefreshBeforeUpdate bool
	// Copy says that the Terraform name has another token too, which is the main one.
	Copy bool
}

// AutoName makes a name for a program that gives none: Prefix, the logical name, Separator, a random suffix and Postfix.
type AutoName struct {
	// Field is the Terraform name of a top-level string input.
	Field                      string
	Prefix, Separator, Postfix string
	// MaxLength is the longest name allowed. Zero is no limit.
	MaxLength int
	// SuffixLength is seven if it is zero. If it is negative, there is no suffix and no separator.
	SuffixLength int
	// Alphabet has the suffix's characters. Empty means hex digits.
	Alphabet string
	// Lower and Upper change the case of the whole name.
	Lower, Upper bool
}

// Hash fills an input with the hash of an asset's file. Asset and Attribute are Terraform names at the top level.
type Hash struct {
	Asset, Attribute string
	// The hash is SHA-256 in hex, unless these say otherwise.
	MD5, Base64 bool
}

// Order is the order of a replacement's two halves.
type Order uint8

// The orders.
const (
	// DeleteFirstUnlessAutoNamed creates first only when the new object gets a fresh name, automatic or from a prefix.
	DeleteFirstUnlessAutoNamed Order = iota
	DeleteFirst
	CreateFirst
	// CreateFirstUnlessNamed deletes first only when the program gives a name that could have been automatic.
	CreateFirstUnlessNamed
)

// Function is a table, only for generated code to fill: anything that Pulumi serves as a function.
type Function struct {
	Kind FunctionKind
	// Name is the Terraform name and Token the Pulumi one.
	Name, Token string
	Aliases     []string
	// Encoder holds the arguments. Of a data source or an ephemeral resource it holds the results too.
	Encoder *Encoder

	// Parameters are the Terraform names of a provider function's arguments in call order. With Variadic, the
	// last is a list whose elements are passed one by one. One that may be null is Optional.
	Parameters []string
	Variadic   bool
	// Result is the object that a provider function returns. With Boxed, the function returns something else,
	// and that is Result's only field.
	Result *Encoder
	Boxed  bool

	// ResourceToken is the token of the resource that runs an action, and ResourceAliases are its earlier tokens.
	// Both are empty for other kinds, and in code that was generated before actions were resources.
	ResourceToken   string
	ResourceAliases []string
	// Triggers is the Pulumi name of that resource's one property that Encoder lacks: a map of any values. The
	// action runs again when it changes.
	Triggers string

	// Copy says that the Terraform name has another token too, which is the main one.
	Copy bool
}

// FunctionKind says what a [Function] is to Terraform.
type FunctionKind uint8

// The kinds of function.
const (
	DataSource FunctionKind = iota
	Ephemeral
	ProviderFunction
	Action
)
