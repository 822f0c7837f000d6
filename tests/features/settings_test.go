package features

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const depotSettings = `
config:
  properties:
    directory: {replacesProvider: true, env: [SHELF]}
resources:
  depot_bucket:
    name: Bin
    aliases: ["depot:index/bucket:Bucket"]
    id: [region, name]
    autoName: {separator: _, maxLength: 14}
    replace: createFirst
    properties:
      region: {default: north, env: [BIN_REGION]}
      tags: {name: labels, secret: true}
      rule.days: {type: string}
  depot_file:
    properties:
      mode: {omit: true}
  depot_note:
    autoName: {enabled: false}
    failedCreate: update
    refreshBeforeUpdate: true
  depot_lease:
    properties:
      holder: {type: asset}
`

// Each setting that the runtime acts on, through a plugin generated with it.
func TestSettings(t *testing.T) {
	t.Parallel()
	built := h.Generate(t, h.Spec{Name: "depot", Binary: h.DepotBinary(t, 3), Settings: depotSettings})
	for name, test := range map[string]func(*testing.T, *h.Depot, h.Plugin){
		"names, defaults and IDs": namesDefaultsAndIDs,
		"omit":                    omittedValueIsKept,
		"assets":                  assetsBecomeFiles,
		"lifecycle":               lifecyclePolicies,
		"replacesProvider":        replacingProviderSetting,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			depot := h.NewDepot(t)
			test(t, depot, built.With("SHELF="+depot.Dir))
		})
	}
}

func namesDefaultsAndIDs(t *testing.T, _ *h.Depot, plugin h.Plugin) {
	const token = "depot:index/bin:Bin"
	c := h.Open(t, plugin, nil)
	inputs := h.Props{"labels": h.Props{"k": "v"}, "rules": h.List{h.Props{"prefix": "a", "days": "7"}}}
	bin := c.Create(token, inputs)
	name := fmt.Sprint(bin.Inputs["name"])
	h.Equal(t, "the automatic name "+name, strings.HasPrefix(name, "thing_") && len(name) == 13, true)
	h.Equal(t, "id", bin.ID, "north/"+name)
	h.Equal(t, "the default in inputs", bin.Inputs["region"], nil)
	h.Equal(t, "secrets", []bool{h.IsSecret(bin.Inputs["labels"]), h.IsSecret(bin.Outputs["labels"])}, []bool{true, true})
	h.Equal(t, "days", h.At(bin.Outputs, "rules", 0, "days"), any("7"))

	bin.Token = "depot:index/bucket:Bucket"
	h.Equal(t, "under its old token", c.Diff(bin, inputs).Op, "same")
	moved := h.Open(t, plugin.With("BIN_REGION=south"), nil).Diff(bin, inputs)
	h.Equal(t, "with the variable set", moved.Diff, h.Diff{"region": "update-replace"})
	h.Equal(t, "deletes first", c.Diff(bin, h.Props{"name": "other"}).DeleteFirst, false)

	_, err := c.TryCreate(token, nil, h.Options{Autonaming: &pulumirpc.CheckRequest_AutonamingOptions{ProposedName: "fifteen-letters"}})
	h.Fails(t, err, "name", "longer than 14")
	_, err = c.TryCreate("depot:index/note:Note", h.Props{"text": "x"}, h.Options{})
	h.Fails(t, err, "name", "required")
}

func omittedValueIsKept(t *testing.T, _ *h.Depot, plugin h.Plugin) {
	c := h.Open(t, plugin, nil)
	file := c.Create("depot:index/file:File", h.Props{"content": "x"})
	h.Equal(t, "the output", file.Outputs["mode"], nil)
	h.Equal(t, "a second diff", c.Diff(file, h.Props{"content": "x"}).Op, "same")
	_, err := c.TryDiff(file, h.Props{"content": "x", "mode": "0600"}, h.Options{})
	h.Fails(t, err, "mode", "unknown property")
}

func assetsBecomeFiles(t *testing.T, depot *h.Depot, plugin h.Plugin) {
	heldFile := func() string {
		var lease struct{ Holder string }
		h.Must(t, json.Unmarshal([]byte(h.ReadFile(t, depot.Path("lease", "memo"))), &lease))
		return h.ReadFile(t, lease.Holder)
	}
	s := h.NewStack(t, plugin).Program(`
resources:
  memo:
    type: depot:Lease
    properties: {name: memo, holder: {fn::stringAsset: first}}
`)
	s.Up()
	h.Equal(t, "the file", heldFile(), "first")
	s.Settled()
	s.Env = append(s.Env, "TMPDIR="+t.TempDir())
	s.Preview().Expect(h.Ops{})
	s.Edit("first", "second").Up().Expect(h.Ops{"memo": "update"}).ExpectDiff("memo", h.Diff{"holder": "update"})
	h.Equal(t, "the new file", heldFile(), "second")
}

func lifecyclePolicies(t *testing.T, depot *h.Depot, plugin h.Plugin) {
	s := h.NewStack(t, plugin).Program(`
resources:
  memo: {type: depot:Note, properties: {name: memo, text: hello}}
`)
	depot.Drill("create", "fail")
	h.Fails(t, s.Try("up").Err)
	depot.Drill("create", "")
	s.Up().Expect(h.Ops{}) // Not replaced, and the read before the update finds it whole.

	depot.Tamper("document", "memo", "hello", "drifted")
	s.Up()
	h.Contains(t, h.ReadFile(t, depot.Path("document", "memo")), "hello")
}

func replacingProviderSetting(t *testing.T, depot *h.Depot, plugin h.Plugin) {
	other := h.NewDepot(t)
	s := h.NewStack(t, plugin).Program(`
resources:
  shelf: {type: "pulumi:providers:depot", properties: {directory: FOLDER, token: first-token}}
  memo: {type: depot:Note, properties: {name: memo, text: hello}, options: {provider: "${shelf}"}}
`, "FOLDER", depot.Dir)
	s.Up()
	s.Edit("first-token", "second-token").Up().Expect(h.Ops{})
	s.Edit(depot.Dir, other.Dir).Up().Expect(h.Ops{"memo": "replace"})
	h.Equal(t, "notes in each folder", [][]string{depot.Names("document"), other.Names("document")}, [][]string{nil, {"memo"}})
}
