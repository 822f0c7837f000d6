package features

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteOnlyPassword(t *testing.T) {
	t.Parallel()
	pg := h.StartPostgres(t)
	logsIn := func(password string) bool {
		db, err := sql.Open("postgres",
			fmt.Sprintf("host=127.0.0.1 port=%s user=app password=%s dbname=postgres sslmode=disable", pg.Port, password))
		noError(t, err)
		defer db.Close()
		return db.PingContext(t.Context()) == nil
	}
	s := h.NewStack(t, h.Example(t, "postgresql").With(pg.Env()...)).Program(`
resources:
  app:
    type: postgresql:Role
    properties: {name: app, login: true, passwordWo: first-password, passwordWoVersion: "1"}
`)
	s.Up().Expect(h.Ops{"app": "create"})
	h.Equal(t, "the first password works", logsIn("first-password"), true)
	h.Lacks(t, s.Export().Text, "first-password")
	h.Lacks(t, h.JSON(s.Export("--show-secrets").Resource("app")["outputs"]), "first-password", "passwordWo\"")

	s.Edit("first-password", "second-password").Up().Expect(h.Ops{})
	h.Equal(t, "the value alone changes nothing", logsIn("first-password"), true)
	s.Edit(`"1"`, `"2"`).Up().Expect(h.Ops{"app": "update"}).ExpectDiff("app", h.Diff{"passwordWoVersion": "update"})
	h.Equal(t, "which passwords work", []bool{logsIn("first-password"), logsIn("second-password")}, []bool{false, true})
	s.Settled()
}

func TestIdentityIsTheIDOfAResourceWithNone(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Linked()).Program(`
resources:
  lock: {type: depot:Lease, properties: {name: build, holder: ci}}
`)
	s.Up()
	h.Equal(t, "id", s.Export().Resource("lock")["id"], any(`{"name":"build"}`))
	s.Settled()
	h.Contains(t, strings.Join(depot.Journal("identity "), "\n"), `"build"`)

	other := h.NewStack(t, depot.Linked())
	code, _ := other.Import("depot:index/lease:Lease", "lock", `{"name":"build"}`)
	other.Program(code).Settled()
	_, err := h.Open(t, depot.Linked(), nil).TryRead(h.Object{Token: "depot:index/lease:Lease", ID: `{"nam":"build"}`})
	h.Fails(t, err, "not an identity", `"nam"`)
}

func TestKubernetesImportByIdentity(t *testing.T) {
	t.Parallel()
	plugin, cluster := h.Generate(t, h.Spec{Name: "kubernetes"}), h.StartKubernetes(t)
	status, _ := cluster.Do(http.MethodPost, "/api/v1/namespaces/default/configmaps", `{"metadata":{"name":"found"},"data":{"a":"b"}}`)
	h.Equal(t, "status", status, http.StatusCreated)
	s := h.NewStack(t, plugin.With(cluster.Env()...))
	code, _ := s.Import("kubernetes:index/configMapV1:ConfigMapV1", "found",
		`{"apiVersion":"v1","kind":"ConfigMap","namespace":"default","name":"found"}`)
	s.Program(code).Settled()
	saved := s.Export().Resource("found")
	h.Equal(t, "id", saved["id"], any("default/found"))
	h.Contains(t, fmt.Sprint(h.At(saved, "outputs", "__tfadapt")), `"identity"`, `"kind":"ConfigMap"`)
	s.Edit("a: b", "a: c").Up().Expect(h.Ops{"found": "update"})
}

func TestAliasAcrossTypesMovesState(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Linked()).Program(`
resources:
  memo: {type: depot:Note, properties: {name: memo, text: hello}}
`)
	s.Up()
	stored := h.ReadFile(t, depot.Path("document", "memo"))

	const aliased = `
resources:
  memo:
    type: depot:TYPE
    properties: {name: memo, PROPERTY: hello}
    options: {aliases: ["urn:pulumi:test::test::depot:index/note:Note::memo"]}
outputs: {shown: "${memo.PROPERTY}"}
`
	h.Fails(t, s.Program(aliased, "TYPE", "Lease", "PROPERTY", "holder").Try("preview").Err,
		"cannot convert the saved depot_note", "remove the alias")

	s.Program(aliased, "TYPE", "Document", "PROPERTY", "content").Up().Expect(h.Ops{"memo": "update"})
	h.Equal(t, "the output", s.Outputs()["shown"], any("hello"))
	h.Equal(t, "the object is untouched", h.ReadFile(t, depot.Path("document", "memo")), stored)
	h.Contains(t, depot.Journal("move note ")[0], `{"id":"memo","name":"memo","text":"hello"}`)
	moves := len(depot.Journal("move note "))
	s.Settled()
	h.Equal(t, "moves once the state is rewritten", len(depot.Journal("move note ")), moves)
}

func TestProviderFunctions(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "time"), h.Example(t, "local")).Program(`
variables:
  parsed:
    fn::invoke: {function: "time:index/rfc3339Parse:rfc3339Parse", arguments: {timestamp: "2023-07-25T23:43:16Z"}}
  exists:
    fn::invoke: {function: "local:index/direxists:direxists", arguments: {path: .}}
outputs: {year: "${parsed.year}", exists: "${exists.result}"}
`)
	s.Up()
	h.Equal(t, "outputs", s.Outputs(), h.Props{"year": 2023.0, "exists": true})

	c := h.Open(t, h.Example(t, "time"), nil)
	const parse = "time:index/rfc3339Parse:rfc3339Parse"
	_, err := c.TryInvoke(parse, h.Props{"timestamp": "noon"})
	h.Fails(t, err, "timestamp: ", "RFC3339")
	_, err = c.TryInvoke(parse, nil)
	h.Fails(t, err, "timestamp", "required")
	h.Equal(t, "a secret argument makes the result secret",
		h.IsSecret(c.Invoke(parse, h.Props{"timestamp": h.Secret("2023-07-25T23:43:16Z")})["year"]), true)
}

func TestEphemeralResultsAreSecret(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "random"), h.Example(t, "tls")).Program(`
variables:
  password:
    fn::invoke: {function: "random:index/openPassword:openPassword", arguments: {length: 24, special: false}}
  key:
    fn::invoke: {function: "tls:index/openPrivateKey:openPrivateKey", arguments: {algorithm: ED25519}}
outputs: {password: "${password.result}", public: "${key.publicKeyPem}"}
`)
	s.Up()
	outputs := s.Outputs()
	password := fmt.Sprint(outputs["password"])
	h.Equal(t, "the password's length", len(password), 24)
	h.Contains(t, fmt.Sprint(outputs["public"]), "PUBLIC KEY")
	h.Lacks(t, s.Export().Text, password, "PUBLIC KEY")
}

func TestActionRunsOnlyOutsideAPreview(t *testing.T) {
	t.Parallel()
	marker := filepath.Join(t.TempDir(), "ran")
	s := h.NewStack(t, h.Example(t, "local")).Program(`
variables:
  ran:
    fn::invoke:
      function: "local:index/invokeCommand:invokeCommand"
      arguments: {command: sh, arguments: [-c, "echo once >> MARKER; echo half way there"]}
`, "MARKER", marker)
	s.Preview()
	if _, err := os.Stat(marker); err == nil {
		t.Fatal("the action ran in a preview")
	}
	h.Contains(t, s.Up().Output, "half way there")
	h.Equal(t, "runs", h.ReadFile(t, marker), "once\n")
	h.Fails(t, s.Edit("echo half way there", "echo broken >&2; exit 3").Try("up").Err, "broken")
}

func TestActionAsAResource(t *testing.T) {
	t.Parallel()
	marker := filepath.Join(t.TempDir(), "ran")
	h.WriteFile(t, marker, "")
	s := h.NewStack(t, h.Example(t, "local")).Program(`
resources:
  action:
    type: local:index/commandAction:CommandAction
    properties:
      command: sh
      arguments: [-c, "echo ran >> MARKER; test ! -e MARKER.broken"]
      triggers: {release: first}
`, "MARKER", marker)
	expectRuns := func(when string, want int) {
		t.Helper()
		h.Equal(t, "runs after "+when, strings.Count(h.ReadFile(t, marker), "ran"), want)
	}
	s.Preview().Expect(h.Ops{"action": "create"})
	expectRuns("a preview", 0)
	s.Up().Expect(h.Ops{"action": "create"})
	expectRuns("the create", 1)
	s.Up().Expect(nil)
	s.Refresh("--run-program").Expect(nil)
	expectRuns("an up and a refresh with no change", 1)

	s.Edit("release: first", "release: second")
	s.Preview().Expect(h.Ops{"action": "update"})
	s.Refresh("--run-program")
	expectRuns("a preview and a refresh with new triggers", 1)
	s.Up().Expect(h.Ops{"action": "update"})
	expectRuns("the update", 2)

	h.WriteFile(t, marker+".broken", "")
	h.Fails(t, s.Edit("release: second", "release: third").Try("up").Err)
	noError(t, os.Remove(marker+".broken"))
	s.Up().Expect(h.Ops{"action": "update"})
	expectRuns("a failure and the next run", 4)

	s.Edit("release: third", "release: fourth").Destroy("--run-program").Expect(h.Ops{"action": "delete"})
	expectRuns("the destroy", 4)
}

// A dump from a binary has only the provider's name, and movers look for a namespace too.
func TestMoverGetsAFullSourceAddress(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program("resources:\n  memo: {type: depot:Note, properties: {name: memo, text: hello}}")
	s.Up()
	s.Program(`
resources:
  memo:
    type: depot:Document
    properties: {name: memo, content: hello}
    options: {aliases: ["urn:pulumi:test::test::depot:index/note:Note::memo"]}
`).Up().Expect(h.Ops{"memo": "update"})
	h.Equal(t, "source addresses", slices.Compact(depot.Journal("move from ")), []string{"registry.terraform.io/hashicorp/depot"})
}

// Terraform's dump does not say whether a provider plans destroys.
func TestDestroyIsPlannedWithATerraformDump(t *testing.T) {
	t.Parallel()
	var dump h.Props
	noError(t, json.Unmarshal([]byte(h.ReadFile(t, "../depot/provider-schema.json")), &dump))
	for _, provider := range dump["provider_schemas"].(h.Props) {
		delete(provider.(h.Props), "tfadapt")
	}
	files := map[string]string{"provider-schema.json": h.JSON(dump)}
	depot := h.NewDepot(t)
	plugin := h.Generate(t, h.Spec{Name: "depot", Binary: h.DepotBinary(t, 3), Files: files})
	s := h.NewStack(t, plugin.With("DEPOT_DIRECTORY="+depot.Dir)).Program(`
resources:
  lock: {type: depot:Lease, properties: {name: build, holder: ci}}
  memo: {type: depot:Note, properties: {name: memo, text: hello}}
`)
	s.Up()
	before := len(depot.Journal("plan lease"))
	s.Destroy().Expect(h.Ops{"lock": "delete", "memo": "delete"})
	h.Equal(t, "plans of the destroy", depot.Journal("plan lease")[before:], []string{"build"})
	h.Equal(t, "leases", depot.Names("lease"), nil)
	h.Equal(t, "notes", depot.Names("document"), nil)
}
