// Package lock reads and writes tfadapt.lock: the names and shapes that a package has published.
package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// The versions of the file. One with no adopted entry has the first, so that it is as earlier releases wrote it.
const (
	Format        = 1
	AdoptedFormat = 2
)

// ActionPrefix and an action's name make the key in Resources of the resource that runs it. No Terraform name has a dot.
const ActionPrefix = "action."

// RetiredPrefix and a Terraform name make the key of an entry that has left the package. It holds only the tokens that
// stacks may still have, which become aliases if the entry comes back. An adopted entry stays whole.
const RetiredPrefix = "retired."

const maxSize = 256 << 20

// Lock is tfadapt.lock. Its maps are keyed by Terraform name.
type Lock struct {
	Format int `json:"format"`
	// Major is the package's major version. The names hold within it.
	Major       uint64           `json:"major"`
	Config      Entry            `json:"config"`
	Resources   map[string]Entry `json:"resources,omitempty"`
	DataSources map[string]Entry `json:"dataSources,omitempty"`
	Ephemerals  map[string]Entry `json:"ephemeralResources,omitempty"`
	Functions   map[string]Entry `json:"functions,omitempty"`
	Actions     map[string]Entry `json:"actions,omitempty"`
}

// Entry is a resource, a function or the provider's configuration.
type Entry struct {
	Token   string   `json:"token,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	// Adopted says that the entry is as another generator published it. The rules would not give its names and shapes
	// again, so they hold in every major version. Only such an entry has Legacy and Language.
	Adopted bool `json:"adopted,omitempty"`
	// Legacy are the tokens of deprecated copies.
	Legacy []string `json:"legacyTokens,omitempty"`
	// Go is the name of the Go struct, if the token's name was taken.
	Go         string     `json:"go,omitempty"`
	Version    int64      `json:"schemaVersion,omitempty"`
	Deprecated bool       `json:"deprecated,omitempty"`
	Properties Properties `json:"properties,omitempty"`
	// Query is the list resource's and Result the provider function's.
	Query  Properties `json:"list,omitzero"`
	Result Properties `json:"result,omitzero"`
	// Types are keyed by name, or by token if that does not follow from the entry's module and the name.
	Types map[string]Properties `json:"types,omitempty"`
	// Language has settings for SDKs, under the keys that [LanguageKey] makes.
	Language map[string]Languages `json:"language,omitempty"`
}

// Languages are the settings of a property or type for each SDK.
type Languages = map[string]json.RawMessage

// LanguageKey names a top-level property, a type, or a property of a type.
func LanguageKey(typeKey, attribute string) string {
	if typeKey == "" {
		return attribute
	}
	return strings.TrimSuffix("#"+typeKey+"."+attribute, ".")
}

// Sections returns the lock's entries by kind.
func (l *Lock) Sections() [5]*map[string]Entry {
	return [...]*map[string]Entry{&l.Resources, &l.DataSources, &l.Ephemerals, &l.Functions, &l.Actions}
}

// Properties are keyed by Terraform name.
type Properties map[string]Property

// Property is written as its name, its type and its flags, with spaces between.
type Property struct {
	Name  string
	Type  Type
	Flags []Flag
}

// Flag is a fact about a property.
type Flag string

// The flags. A property that is neither Required nor Optional is no input.
const (
	Required   Flag = "required"
	Optional   Flag = "optional"
	AlwaysSet  Flag = "always"
	WriteOnly  Flag = "writeonly"
	Secret     Flag = "secret"
	AutoNamed  Flag = "autonamed"
	Deprecated Flag = "deprecated"
)

// The prefixes of flags that name a type.
const (
	EnumPrefix    = "enum="
	AcceptsPrefix = "accepts="
)

// Held returns the flag that keeps another as it is, there or not, against what the provider's schema would give.
func Held(flag Flag) Flag { return "held:" + flag }

// Omitted stands for an attribute that an adopted package has left out.
var Omitted = Property{Name: "-", Type: "omitted"}

// IsOmitted reports whether p is [Omitted].
func (p Property) IsOmitted() bool { return p.Name == Omitted.Name }

// WithPrefix returns the rest of each flag that starts with a prefix.
func (p Property) WithPrefix(prefix string) (values []string) {
	for _, flag := range p.Flags {
		if value, ok := strings.CutPrefix(string(flag), prefix); ok {
			values = append(values, value)
		}
	}
	return values
}

// Is reports whether p has a flag.
func (p Property) Is(flag Flag) bool { return slices.Contains(p.Flags, flag) }

// MarshalText writes the property on one line.
func (p Property) MarshalText() ([]byte, error) {
	line := p.Name + " " + string(p.Type)
	for _, flag := range p.Flags {
		line += " " + string(flag)
	}
	return []byte(line), nil
}

// UnmarshalText reads what MarshalText wrote.
func (p *Property) UnmarshalText(line []byte) error {
	words := strings.Fields(string(line))
	if len(words) < 2 {
		return fmt.Errorf("the property %q needs a name and a type", line)
	}
	*p = Property{Name: words[0], Type: Type(words[1])}
	for _, word := range words[2:] {
		p.Flags = append(p.Flags, Flag(word))
	}
	return nil
}

// Type is a primitive's name, # and a key of Types, or list<T>, map<T> or one<T>, which is a flattened list.
type Type string

// Shown returns the type as Pulumi sees it, where a flattened list is its element.
func (t Type) Shown() Type {
	if elem, flat := strings.CutPrefix(string(t), "one<"); flat {
		return Type(strings.TrimSuffix(elem, ">"))
	}
	return t
}

// IsList reports whether t is an unflattened list.
func (t Type) IsList() bool { return strings.HasPrefix(string(t), "list<") }

// Leaf returns what is inside all of t's lists and maps.
func (t Type) Leaf() string {
	return strings.TrimRight(string(t[strings.LastIndexByte(string(t), '<')+1:]), ">")
}

// Object returns the key of the object type in t, or "" if there is none.
func (t Type) Object() string {
	_, key, _ := strings.Cut(string(t), "#")
	return strings.TrimRight(key, ">")
}

// Read parses a lock. Nil data, from before the first run, gives nil.
func Read(file string, data []byte) (*Lock, error) {
	if data == nil {
		return nil, nil
	}
	data, err := text.Decode(file, data, maxSize)
	if err != nil {
		return nil, err
	}
	var l Lock
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&l)
	switch {
	case l.Format > AdoptedFormat:
		return nil, fmt.Errorf("%s: the lock has format %d, and this tfadapt reads format %d; upgrade tfadapt", file, l.Format, AdoptedFormat)
	case bytes.Contains(data, []byte("\n<<<<<<<")):
		err = errors.New("it holds a merge conflict")
	case err == nil && (l.Format < Format || decoder.More()):
		err = errors.New("it is not one JSON object with a format")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the lock cannot be read (%w); restore the released one from version control and generate again", file, err)
	}
	return &l, nil
}

// Write returns l as JSON with one property a line.
func Write(l *Lock) ([]byte, error) { return text.JSON(l, "\t") }
