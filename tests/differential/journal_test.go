package differential

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tinylib/msgp/msgp"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfadapt/tfadapt/tests/differential/script"
	"github.com/tfadapt/tfadapt/tests/internal/harness"
)

// journal is the file in which a provider records its requests.
type journal struct {
	t    *testing.T
	path string
}

func newJournal(t *testing.T) journal {
	j := journal{t, filepath.Join(t.TempDir(), "journal")}
	harness.WriteFile(t, j.path, "")
	return j
}

// env also quiets the SDKs, whose logs would take most of the time.
func (j journal) env() []string {
	env := []string{"DICE_JOURNAL=" + j.path}
	for _, logger := range []string{"", "_PROTO", "_FRAMEWORK", "_HELPER_SCHEMA", "_MUX"} {
		env = append(env, "TF_LOG_SDK"+logger+"=off")
	}
	return env
}

// drain empties the journal, and returns the requests of each resource.
func (j journal) drain() map[string][]script.Request {
	requests := map[string][]script.Request{}
	for line := range strings.Lines(harness.ReadFile(j.t, j.path)) {
		var request script.Request
		harness.Must(j.t, json.Unmarshal([]byte(line), &request))
		name := strings.TrimPrefix(request.Type, script.Prefix)
		requests[name] = append(requests[name], request)
	}
	harness.Must(j.t, os.Truncate(j.path, 0))
	return requests
}

// call is a request in a form that can be compared and read. Only the order of keys is lost.
type call struct{ Name, Config, Prior, Next, Private, Identity, Saved string }

func quoted(private []byte) string { return strings.Trim(fmt.Sprintf("%q", private), `"`) }

func showPacked(t *testing.T, msgpack []byte, ty cty.Type) string {
	if len(msgpack) == 0 {
		return ""
	}
	tree, _, err := msgp.ReadIntfBytes(msgpack)
	harness.Must(t, err)
	return show(t, tree, ty)
}

func calls(t *testing.T, r *script.Resource, requests []script.Request) (all []call) {
	ty := wireType(r)
	for _, request := range requests {
		c := call{
			Name:     request.Call,
			Config:   showPacked(t, request.Config, ty),
			Prior:    showPacked(t, request.Prior, ty),
			Next:     showPacked(t, request.Next, ty),
			Private:  quoted(request.Private),
			Identity: showPacked(t, request.Identity, script.IdentityType),
		}
		if request.Saved != nil {
			var tree any
			decoder := json.NewDecoder(bytes.NewReader(request.Saved))
			decoder.UseNumber()
			harness.Must(t, decoder.Decode(&tree))
			c.Saved = fmt.Sprintf("version %d: %s", request.Version, show(t, tree, ty))
		}
		all = append(all, c)
	}
	return all
}

// show prints decoded msgpack or JSON. Going through cty or tftypes would normalise strings and numbers, merge set
// elements and fill in missing attributes, and so hide those faults. The type only says where the wrappers are.
func show(t *testing.T, tree any, ty cty.Type) string {
	if ty == cty.DynamicPseudoType {
		var typeJSON []byte
		switch wrapper := tree.(type) {
		case []any:
			typeJSON = wrapper[0].([]byte)
			tree = wrapper[1]
		case map[string]any:
			typeJSON = []byte(harness.JSON(wrapper["type"]))
			tree = wrapper["value"]
		default:
			return show(t, tree, cty.String)
		}
		actual, err := ctyjson.UnmarshalType(typeJSON)
		harness.Must(t, err)
		return fmt.Sprintf("(%s)%s", strings.ReplaceAll(harness.JSON(actual), `"`, ""), show(t, tree, actual))
	}
	var parts []string
	switch tree := tree.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%+q", tree)
	case float64:
		return fmt.Sprintf("float(%v)", tree)
	case *msgp.RawExtension:
		if tree.Type != 0 {
			return "?refined"
		}
		return "?"
	case []any:
		for i, elem := range tree {
			if ty.IsTupleType() {
				parts = append(parts, show(t, elem, ty.TupleElementType(i)))
			} else {
				parts = append(parts, show(t, elem, ty.ElementType()))
			}
		}
		return "[" + strings.Join(parts, " ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			child := cty.String // An attribute that the schema lacks is still shown.
			if ty.IsMapType() {
				child = ty.ElementType()
			} else if ty.IsObjectType() && ty.HasAttribute(key) {
				child = ty.AttributeType(key)
			}
			parts = append(parts, strings.Trim(fmt.Sprintf("%+q", key), `"`)+":"+show(t, tree[key], child))
		}
		return "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(tree)
}
