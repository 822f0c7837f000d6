// Package settings reads and writes tfadapt.yaml. Its types are also the source of the JSON Schema for editors.
package settings

import (
	"encoding/json"
	"reflect"
)

// Format is the version of the file.
const Format = 1

// Settings is tfadapt.yaml.
type Settings struct {
	Format   int    `json:"format" jsonschema:"The version of this file's format: 1."`
	Name     string `json:"name" jsonschema:"The Pulumi package's name."`
	Version  string `json:"version,omitempty" jsonschema:"The package's semantic version. A new major releases the lock's names."`
	Provider string `json:"provider,omitempty" jsonschema:"The Terraform provider's name or address, if it is not the package's name."`
	Dump     string `json:"dump,omitempty" jsonschema:"The schema dump. Default: provider-schema.json."`
	Output   string `json:"output,omitempty" jsonschema:"The folder for generated files. Default: generated."`

	Imports []string `json:"imports,omitempty" jsonschema:"Other settings files. A later one wins, and this one over all."`

	Package  Metadata                   `json:"package,omitzero" jsonschema:"Metadata for the Pulumi schema."`
	Language map[string]json.RawMessage `json:"language,omitempty" jsonschema:"The Pulumi schema's language settings, by language."`

	Include []string          `json:"include,omitempty" jsonschema:"Patterns of Terraform names to serve. Default: all."`
	Exclude []string          `json:"exclude,omitempty" jsonschema:"Patterns of Terraform names to leave out."`
	Prefix  string            `json:"prefix,omitempty" jsonschema:"The first word of Terraform names, which tokens drop."`
	Modules map[string]string `json:"modules,omitempty" jsonschema:"Modules by Terraform name prefix, which tokens drop, or by pattern."`

	GoPackages GoPackages `json:"goPackages,omitempty" jsonschema:"How the generated Go is split into packages. Default: modules."`

	Docs Docs `json:"docs,omitzero" jsonschema:"Where upstream's docs come from, and changes to them."`

	Numbers Numbers `json:"numbers,omitempty" jsonschema:"The type of each number that the lock does not have yet. Default: number."`

	Defaults    Lifecycle           `json:"defaults,omitzero" jsonschema:"What holds for each resource that does not say otherwise."`
	Config      Config              `json:"config,omitzero" jsonschema:"The provider's configuration."`
	Resources   map[string]Resource `json:"resources,omitempty" jsonschema:"Resources by Terraform name or pattern."`
	DataSources map[string]Member   `json:"dataSources,omitempty" jsonschema:"Data sources by Terraform name or pattern."`
	Ephemerals  map[string]Member   `json:"ephemeralResources,omitempty" jsonschema:"Ephemeral resources by Terraform name."`
	Functions   map[string]Member   `json:"functions,omitempty" jsonschema:"Provider functions by Terraform name."`
	Actions     map[string]Member   `json:"actions,omitempty" jsonschema:"Actions by Terraform name."`

	Types   map[string]json.RawMessage `json:"types,omitempty" jsonschema:"Enums and extra object types by token, as in a Pulumi schema."`
	Overlay map[string]json.RawMessage `json:"schemaOverlay,omitempty" jsonschema:"A JSON merge patch for the Pulumi schema."`

	file   string
	places map[string]place
}

// place is where a key stands.
type place struct {
	file string
	line int
}

// GoPackages is the layout of the generated Go.
type GoPackages string

// The layouts.
const (
	// ByModule gives each Pulumi module a Go package.
	ByModule GoPackages = "modules"
	// ByService gives one to each first word of Terraform names, after their prefix.
	ByService GoPackages = "services"
)

// Numbers is the type that numbers get by default.
type Numbers string

// Metadata has the keys of a Pulumi schema.
type Metadata struct {
	DisplayName       string   `json:"displayName,omitempty"`
	Description       string   `json:"description,omitempty"`
	Keywords          []string `json:"keywords,omitempty"`
	Homepage          string   `json:"homepage,omitempty"`
	License           string   `json:"license,omitempty"`
	Attribution       string   `json:"attribution,omitempty"`
	Repository        string   `json:"repository,omitempty"`
	LogoURL           string   `json:"logoUrl,omitempty"`
	PluginDownloadURL string   `json:"pluginDownloadURL,omitempty"`
	Publisher         string   `json:"publisher,omitempty"`
	Namespace         string   `json:"namespace,omitempty"`
}

// Docs are the settings of the docs command.
type Docs struct {
	From     string          `json:"from,omitempty" jsonschema:"Upstream's source: a folder, archive or URL. {version} is the release."`
	Pages    map[string]Page `json:"pages,omitempty" jsonschema:"Changes to pages, by Terraform name or pattern, or index."`
	Packages []string        `json:"packages,omitempty" jsonschema:"Folders of other tfadapt repos, whose resources examples may use."`
}

// Page changes one of upstream's pages before it is read.
type Page struct {
	File  string        `json:"file,omitempty" jsonschema:"A Markdown file of this repo, in upstream's style, to read in place of the page."`
	Edits []Replacement `json:"edits,omitempty" jsonschema:"Changes to the page's Markdown, in order."`
}

// Replacement replaces text.
type Replacement struct {
	Find    string `json:"find" jsonschema:"The exact text. Each occurrence is replaced."`
	Replace string `json:"replace,omitempty" jsonschema:"What takes its place. Default: nothing."`
}

// Config is the provider's configuration.
type Config struct {
	Description string              `json:"description,omitempty" jsonschema:"Replaces the provider's description."`
	Properties  map[string]Property `json:"properties,omitempty" jsonschema:"Properties by dotted path of Terraform names."`
}

// Member is anything with a token.
type Member struct {
	Token        string              `json:"token,omitempty" jsonschema:"The whole token, such as random:index/randomPet:RandomPet."`
	Module       string              `json:"module,omitempty" jsonschema:"The token's module."`
	Name         string              `json:"name,omitempty" jsonschema:"The token's last part."`
	SameAs       string              `json:"sameAs,omitempty" jsonschema:"Serve this Terraform name once more, with these settings."`
	Aliases      []string            `json:"aliases,omitempty" jsonschema:"Earlier tokens."`
	LegacyTokens []string            `json:"legacyTokens,omitempty" jsonschema:"Earlier tokens that stay in the SDKs as deprecated copies."`
	Description  string              `json:"description,omitempty" jsonschema:"Replaces the provider's description."`
	Deprecated   string              `json:"deprecated,omitempty" jsonschema:"A deprecation message."`
	Properties   map[string]Property `json:"properties,omitempty" jsonschema:"Properties by dotted path of Terraform names."`
}

// Resource is a managed resource.
type Resource struct {
	Member
	ID []string `json:"id,omitempty" jsonschema:"The Pulumi ID: a template such as {zone}:{name}, or attributes to join by slashes."`
	Lifecycle
}

// Lifecycle is what can be set for one resource or for all.
type Lifecycle struct {
	AutoName            AutoName     `json:"autoName,omitzero" jsonschema:"Automatic names."`
	Replace             Order        `json:"replace,omitempty" jsonschema:"The order of a replacement."`
	FailedCreate        FailedCreate `json:"failedCreate,omitempty" jsonschema:"What the next run does with a half-made object."`
	RefreshBeforeUpdate *bool        `json:"refreshBeforeUpdate,omitempty" jsonschema:"Read the object before each diff."`
}

// AutoName says how to name an object that the program does not.
type AutoName struct {
	Enabled   *bool   `json:"enabled,omitempty" jsonschema:"False turns automatic names off."`
	Field     string  `json:"field,omitempty" jsonschema:"The top-level string input to fill. Default: name."`
	Separator *string `json:"separator,omitempty" jsonschema:"What stands before the random suffix. Default: a hyphen."`
	MaxLength int     `json:"maxLength,omitempty" jsonschema:"The longest name allowed. Default: 255."`

	SuffixLength *int    `json:"suffixLength,omitempty" jsonschema:"The length of the random suffix, which may be 0. Default: 7."`
	Alphabet     string  `json:"alphabet,omitempty" jsonschema:"The suffix's characters. Default: hex digits."`
	Prefix       *string `json:"prefix,omitempty" jsonschema:"What stands first."`
	Postfix      *string `json:"postfix,omitempty" jsonschema:"What stands last."`
	Case         Case    `json:"case,omitempty" jsonschema:"The case of the whole name. Default: keep."`
}

// Case is the case of an automatic name.
type Case string

// The cases.
const (
	KeepCase Case = "keep"
	Lower    Case = "lower"
	Upper    Case = "upper"
)

// Order is the order of a replacement.
type Order string

// The orders.
const (
	DeleteFirstUnlessAutoNamed Order = "deleteFirstUnlessAutoNamed"
	DeleteFirst                Order = "deleteFirst"
	CreateFirst                Order = "createFirst"
	CreateFirstUnlessNamed     Order = "createFirstUnlessNamed"
)

// FailedCreate is what happens to a half-made object.
type FailedCreate string

// The policies.
const (
	ReplaceFailed FailedCreate = "replace"
	UpdateFailed  FailedCreate = "update"
)

// Property is one attribute or block.
type Property struct {
	Name             string          `json:"name,omitempty" jsonschema:"The Pulumi name."`
	Omit             *bool           `json:"omit,omitempty" jsonschema:"Leave it out of the Pulumi package."`
	Flatten          *bool           `json:"flatten,omitempty" jsonschema:"Show a list or set as its one element, or as a list."`
	Secret           *bool           `json:"secret,omitempty" jsonschema:"Make it a secret, or not."`
	Type             Type            `json:"type,omitempty" jsonschema:"Another Pulumi type for a number or a string."`
	Enum             string          `json:"enum,omitempty" jsonschema:"The enum in types that is its type."`
	Accepts          []string        `json:"accepts,omitempty" jsonschema:"What else the input takes: types, resources, or any for JSON."`
	Hash             Hash            `json:"hash,omitzero" jsonschema:"An attribute to fill with the hash of this asset or archive."`
	OutputOnly       *bool           `json:"outputOnly,omitempty" jsonschema:"Take a computed attribute out of the inputs."`
	TypeName         string          `json:"typeName,omitempty" jsonschema:"The name, or the whole token, of its object type."`
	Default          json.RawMessage `json:"default,omitempty" jsonschema:"A string, number or bool for programs that give none."`
	Env              []string        `json:"env,omitempty" jsonschema:"Environment variables to try before the default."`
	Required         *bool           `json:"required,omitempty" jsonschema:"Whether SDKs demand the input."`
	AlwaysSet        *bool           `json:"alwaysSet,omitempty" jsonschema:"Whether SDKs take the output to be never null."`
	WillReplace      bool            `json:"willReplace,omitempty" jsonschema:"Say in the docs that a change replaces the resource."`
	ReplacesProvider bool            `json:"replacesProvider,omitempty" jsonschema:"A change of this provider setting replaces all resources."`
	Description      string          `json:"description,omitempty" jsonschema:"Replaces the provider's description."`
	Deprecated       string          `json:"deprecated,omitempty" jsonschema:"A deprecation message."`

	Language     map[string]json.RawMessage `json:"language,omitempty" jsonschema:"The property's settings for SDKs, by language."`
	TypeLanguage map[string]json.RawMessage `json:"typeLanguage,omitempty" jsonschema:"Its object type's settings for SDKs, by language."`
}

// Type is another Pulumi type for a number or a string.
type Type string

// The types.
const (
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	String  Type = "string"
	Asset   Type = "asset"
	Archive Type = "archive"
)

// Hash fills an attribute with the hash of an asset's file.
type Hash struct {
	Attribute string       `json:"attribute" jsonschema:"The top-level string input to fill."`
	Function  HashFunction `json:"function,omitempty" jsonschema:"The Terraform function that would make it. Default: filebase64sha256."`
}

// HashFunction is one of Terraform's functions that hash a file.
type HashFunction string

// The functions.
const (
	Base64SHA256 HashFunction = "filebase64sha256"
	SHA256       HashFunction = "filesha256"
	MD5          HashFunction = "filemd5"
)

// Override puts each setting that from has into into.
func Override[T Resource | Property | AutoName](into *T, from T) {
	override(reflect.ValueOf(into).Elem(), reflect.ValueOf(from))
}

func override(into, from reflect.Value) {
	switch {
	case from.IsZero():
	case from.Kind() == reflect.Struct:
		for i := range from.NumField() {
			override(into.Field(i), from.Field(i))
		}
	default:
		into.Set(from)
	}
}
