package docs

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tinylib/msgp/msgp"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// selfContained returns an example as OpenTofu can run it: with no other provider's objects, and with [given] for what is
// then undeclared.
func selfContained(t *testing.T, source, provider string) string {
	file, diagnostics := hclsyntax.ParseConfig([]byte(source+"\n"), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	edits := map[hcl.Range]string{}
	declared := map[string]bool{}
	var kept []*hclsyntax.Block
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		isObject := len(block.Labels) == 2
		if isObject && !strings.HasPrefix(block.Labels[0], provider+"_") || block.Type == "terraform" {
			edits[block.Range()] = ""
			continue
		}
		kept = append(kept, block)
		address := strings.Join(append([]string{block.Type}, block.Labels...), ".")
		declared[strings.NewReplacer("resource.", "", "variable.", "var.").Replace(address)] = true
	}
	for _, block := range kept {
		for name, attribute := range block.Body.Attributes {
			for _, reference := range attribute.Expr.Variables() {
				switch {
				case isDeclared(reference, declared):
				case name == "depends_on":
					edits[attribute.Range()] = ""
				default:
					edits[reference.SourceRange()] = `"` + given + `"`
				}
			}
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(edits), func(a, b hcl.Range) int { return b.Start.Byte - a.Start.Byte }) {
		source = source[:at.Start.Byte] + edits[at] + source[at.End.Byte:]
	}
	return source + "\nterraform {\n  required_providers {\n    " + provider + " = { source = \"hashicorp/" + provider + "\" }\n  }\n}\n"
}

func isDeclared(reference hcl.Traversal, declared map[string]bool) bool {
	address := reference.RootName()
	for _, step := range reference[1:] {
		if attribute, ok := step.(hcl.TraverseAttr); ok && !declared[address] {
			address += "." + attribute.Name
		}
	}
	root := reference.RootName()
	return declared[address] || root != "var" && root != "data" && !strings.Contains(root, "_") || len(reference) == 1
}

// A recording is a folder in which a provider's own SDK keeps each value that it gets or returns.
type recording struct {
	t   *testing.T
	dir string
}

func newRecording(t *testing.T) recording { return recording{t, t.TempDir()} }

func (r recording) env() string { return "TF_LOG_SDK_PROTO_DATA_DIR=" + r.dir }

func (r recording) values(suffix string) (all []h.Props) {
	names, err := filepath.Glob(filepath.Join(r.dir, "*_"+suffix+".msgpack"))
	h.Must(r.t, err)
	for _, name := range names {
		packed, err := os.ReadFile(name)
		h.Must(r.t, err)
		decoded, err := msgp.NewReader(bytes.NewReader(packed)).ReadIntf()
		h.Must(r.t, err)
		object, _ := decoded.(h.Props)
		all = append(all, object)
	}
	return all
}

// configs returns, sorted, the configurations with which the provider made or read something. Text that it has made up
// itself, and not in the other run, stands as its attribute's name.
func (r recording) configs(other recording) (all []string) {
	const state = "ApplyResourceChange_Response_NewState"
	elsewhere := h.JSON(other.values(state))
	var madeUp [][2]string
	for _, object := range r.values(state) {
		for name, v := range object {
			if text, ok := v.(string); ok && !strings.Contains(elsewhere, h.JSON(text)) && r.wasUnknown(name) {
				madeUp = append(madeUp, [2]string{text, "<" + name + ">"})
			}
		}
	}
	slices.SortFunc(madeUp, func(a, b [2]string) int { return cmp.Or(len(b[0])-len(a[0]), strings.Compare(a[1], b[1])) })
	for _, call := range []string{"ApplyResourceChange", "ReadDataSource", "OpenEphemeralResource"} {
		var configs []string
		for _, config := range r.values(call + "_Request_Config") {
			shown := call + " " + h.JSON(sortSets(config))
			for _, pair := range madeUp {
				shown = strings.ReplaceAll(shown, pair[0], pair[1])
			}
			configs = append(configs, shown)
		}
		slices.Sort(configs)
		if call != "ApplyResourceChange" {
			configs = slices.Compact(configs) // OpenTofu reads both to plan and to apply.
		}
		all = append(all, configs...)
	}
	return all
}

// wasUnknown reports whether some plan left an attribute to the provider.
func (r recording) wasUnknown(name string) bool {
	return slices.ContainsFunc(r.values("ApplyResourceChange_Request_PlannedState"), func(planned h.Props) bool {
		_, isUnknown := planned[name].(*msgp.RawExtension)
		return isUnknown
	})
}

// sets are the attributes and blocks in these examples whose order means nothing.
var sets = []string{"policy", "privileges", "objects", "columns", "tables"}

func sortSets(config h.Props) h.Props {
	for _, name := range sets {
		if members, ok := config[name].(h.List); ok {
			slices.SortFunc(members, func(a, b any) int { return strings.Compare(h.JSON(a), h.JSON(b)) })
		}
	}
	return config
}
