package typetest

import (
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

var bareKey = regexp.MustCompile(`([{,]\s*)(\w+):`)

// Properties reads JSON whose keys need no quotes, in which ? is an unknown and <x> is x as a secret.
func Properties(t testing.TB, literal string) *structpb.Struct {
	t.Helper()
	text := strings.NewReplacer(
		"?", `"04da6b54-80e4-46f7-96ec-b56ff0331ba9"`,
		"<", `{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","value":`, ">", "}",
	).Replace(bareKey.ReplaceAllString(literal, `$1"$2":`))
	properties := new(structpb.Struct)
	if err := protojson.Unmarshal([]byte(text), properties); err != nil {
		t.Fatalf("%s: %v", literal, err)
	}
	return properties
}

// Literal reads [Properties] as an object of a type, with its sets in the order written.
func Literal(t testing.TB, of *adapter.Type, literal string) value.Value {
	t.Helper()
	v, err := props.Decode(Properties(t, literal), of, props.Outputs)
	if err != nil {
		t.Fatalf("%s: %v", literal, err)
	}
	return v
}

// Expect compares an object, with its secrets and the order of its sets, to [Properties].
func Expect(t testing.TB, of *adapter.Type, got value.Value, want string) {
	t.Helper()
	if shown := props.Encode(got, of).Properties; !proto.Equal(shown, Properties(t, want)) {
		t.Errorf("got %v, want %s", shown.AsMap(), want)
	}
}
