// Package dump reads and writes provider schemas in the format of `terraform providers schema -json`, plus a
// `tfadapt` object for what that format lacks.
//
// The types are not terraform-json's, which drop deprecation messages and keys they do not know.
package dump

import "encoding/json"

// Format is the version of the `tfadapt` object.
const Format = 1

// Provider is one provider's schemas.
type Provider struct {
	// Source is the address that the dump files it under, such as registry.terraform.io/hashicorp/random.
	Source string `json:"-"`
	// Unknown lists the keys of the dump that this release does not understand.
	Unknown []string `json:"-"`

	// Extra is nil in a dump from Terraform or OpenTofu.
	Extra       *Extra               `json:"tfadapt,omitempty"`
	Config      *Schema              `json:"provider,omitempty"`
	Resources   map[string]*Schema   `json:"resource_schemas,omitempty"`
	DataSources map[string]*Schema   `json:"data_source_schemas,omitempty"`
	Ephemerals  map[string]*Schema   `json:"ephemeral_resource_schemas,omitempty"`
	Lists       map[string]*Schema   `json:"list_resource_schemas,omitempty"`
	Actions     map[string]*Schema   `json:"action_schemas,omitempty"`
	StateStores map[string]*Schema   `json:"state_store_schemas,omitempty"`
	Functions   map[string]*Function `json:"functions,omitempty"`
	Identities  map[string]*Identity `json:"resource_identity_schemas,omitempty"`
}

// Extra is what only the provider's binary can tell.
type Extra struct {
	// Format is set by [Write].
	Format          int          `json:"format"`
	ProviderVersion string       `json:"provider_version,omitempty"`
	Protocol        int          `json:"protocol"`
	Capabilities    Capabilities `json:"capabilities"`
	ProviderMeta    *Schema      `json:"provider_meta,omitempty"`
}

// Capabilities are the server's.
type Capabilities struct {
	SchemaOptional bool `json:"get_provider_schema_optional,omitempty"`
	PlanDestroy    bool `json:"plan_destroy,omitempty"`
	MoveState      bool `json:"move_resource_state,omitempty"`
}

// Schema is a versioned block.
type Schema struct {
	Version int64  `json:"version"`
	Block   *Block `json:"block,omitempty"`
}

// Doc is the documentation of a block or an attribute.
type Doc struct {
	Description string `json:"description,omitempty"`
	// DescriptionKind is "plain" or "markdown".
	DescriptionKind    string `json:"description_kind,omitempty"`
	Deprecated         bool   `json:"deprecated,omitempty"`
	DeprecationMessage string `json:"deprecation_message,omitempty"`
}

// Block holds attributes and nested blocks.
type Block struct {
	Attributes map[string]*Attribute   `json:"attributes,omitempty"`
	Blocks     map[string]*NestedBlock `json:"block_types,omitempty"`
	Doc
}

// Nesting says how many objects a nested block or attribute holds.
type Nesting string

// The nestings. Only a block can be a Group.
const (
	Single Nesting = "single"
	Group  Nesting = "group"
	List   Nesting = "list"
	Set    Nesting = "set"
	Map    Nesting = "map"
)

// NestedBlock is a block inside another.
type NestedBlock struct {
	Nesting  Nesting `json:"nesting_mode"`
	Block    *Block  `json:"block,omitempty"`
	MinItems int64   `json:"min_items,omitempty"`
	MaxItems int64   `json:"max_items,omitempty"`
}

// Type is a Terraform type as JSON, such as ["list","string"]. The MarshalJSON method of a tftypes.Type makes one.
type Type = json.RawMessage

// Attribute has either Type or Nested.
type Attribute struct {
	Type   Type    `json:"type,omitempty"`
	Nested *Nested `json:"nested_type,omitempty"`
	Doc
	Required  bool `json:"required,omitempty"`
	Optional  bool `json:"optional,omitempty"`
	Computed  bool `json:"computed,omitempty"`
	Sensitive bool `json:"sensitive,omitempty"`
	WriteOnly bool `json:"write_only,omitempty"`
}

// Nested is the type of an attribute whose objects have attributes with flags of their own.
type Nested struct {
	Attributes map[string]*Attribute `json:"attributes,omitempty"`
	Nesting    Nesting               `json:"nesting_mode"`
}

// Function is a provider function.
type Function struct {
	Description        string       `json:"description,omitempty"`
	Summary            string       `json:"summary,omitempty"`
	DeprecationMessage string       `json:"deprecation_message,omitempty"`
	Return             Type         `json:"return_type"`
	Parameters         []*Parameter `json:"parameters,omitempty"`
	Variadic           *Parameter   `json:"variadic_parameter,omitempty"`
}

// Parameter is a function's parameter.
type Parameter struct {
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Nullable    bool   `json:"is_nullable,omitempty"`
	Type        Type   `json:"type"`
}

// Identity is a resource's identity schema.
type Identity struct {
	Version    int64                         `json:"version"`
	Attributes map[string]*IdentityAttribute `json:"attributes,omitempty"`
}

// IdentityAttribute is one part of an identity.
type IdentityAttribute struct {
	Type              Type   `json:"type"`
	Description       string `json:"description,omitempty"`
	RequiredForImport bool   `json:"required_for_import,omitempty"`
	OptionalForImport bool   `json:"optional_for_import,omitempty"`
}
