package settings

import (
	"bytes"
	"encoding/json"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

var schema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	return jsonschema.For[Settings](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {},
		reflect.TypeFor[Order]():           enum(DeleteFirstUnlessAutoNamed, DeleteFirst, CreateFirst, CreateFirstUnlessNamed),
		reflect.TypeFor[FailedCreate]():    enum(ReplaceFailed, UpdateFailed),
		reflect.TypeFor[Type]():            enum(Integer, Number, Boolean, String, Asset, Archive),
		reflect.TypeFor[Numbers]():         enum(Integer, Number),
		reflect.TypeFor[GoPackages]():      enum(ByModule, ByService),
		reflect.TypeFor[Case]():            enum(KeepCase, Lower, Upper),
		reflect.TypeFor[HashFunction]():    enum(Base64SHA256, SHA256, MD5),
	}})
})

func enum[T ~string](values ...T) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		s.Enum = append(s.Enum, string(value))
	}
	return s
}

// JSONSchema returns the schema that [Read] checks a file against.
func JSONSchema() ([]byte, error) {
	s, err := schema()
	if err != nil {
		return nil, err
	}
	titled := *s
	titled.Schema = "https://json-schema.org/draft/2020-12/schema"
	titled.Title = "tfadapt.yaml"
	data, err := json.MarshalIndent(&titled, "", "\t")
	return append(data, '\n'), err
}

// Write returns s as YAML, without what is unset.
func Write(s *Settings) ([]byte, error) {
	data, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	var root yaml.Node
	if err := yaml.Unmarshal(data, &root); err != nil {
		return nil, err
	}
	Plain(&root)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = encoder.Encode(&root)
	return out.Bytes(), err
}

// Plain drops JSON's braces and quotes.
func Plain(node *yaml.Node) {
	node.Style = 0
	for _, child := range node.Content {
		Plain(child)
	}
}
