package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// The server's certificate is not trusted and its first reply is an error, so a create needs both settings.
func TestProviderConfigAsTextOrValues(t *testing.T) {
	t.Parallel()
	inputs := Props{"path": "/things", "data": `{"id":"1"}`}
	for name, config := range map[string]Props{
		"values":       {"insecure": true, "retries": Props{"maxRetries": 1}},
		"JSON text":    {"insecure": "true", "retries": `{"maxRetries":1}`},
		"text inside":  {"insecure": "true", "retries": Props{"maxRetries": "1"}},
		"text in text": {"insecure": "true", "retries": `{"maxRetries":"1"}`},
		"secret text":  {"insecure": h.Secret("true"), "retries": h.Secret(`{"maxRetries":1}`)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h.Open(t, restPlugin(t), with(config, Props{"uri": restAPI(t, 1).URL})).Create("restapi:index/object:Object", inputs)
		})
	}
	t.Run("without retries", func(t *testing.T) {
		t.Parallel()
		c := h.Open(t, restPlugin(t), Props{"uri": restAPI(t, 1).URL, "insecure": true})
		_, err := c.TryCreate("restapi:index/object:Object", inputs, h.Options{})
		h.Fails(t, err)
	})
	t.Run("bad", func(t *testing.T) {
		t.Parallel()
		h.Fails(t, h.Launch(t, restPlugin(t)).TryConfigure(Props{"retries": `{"maxRetries":"often"}`}), "retries.maxRetries", "number")
		h.Fails(t, h.Launch(t, restPlugin(t)).TryConfigure(Props{"insecrue": "true"}), "insecrue")
	})
	t.Run("stack config", func(t *testing.T) {
		t.Parallel()
		s := h.NewStack(t, restPlugin(t)).Program(`
resources:
  thing: {type: restapi:Object, properties: {path: /things, data: '{"id":"1"}'}}
`)
		s.Run("config", "set-all", "--path", "--plaintext", "restapi:uri="+restAPI(t, 1).URL,
			"--plaintext", "restapi:insecure=true", "--plaintext", "restapi:retries.maxRetries=1")
		s.Up().Expect(h.Ops{"thing": "create"})
		s.Settled()

		// A change of configuration replaces nothing.
		s.Run("config", "set", "restapi:retries", `{"maxRetries": 2}`)
		s.Up().Expect(nil)
		s.Destroy().Expect(h.Ops{"thing": "delete"})
	})
}

func TestUnknownProviderConfig(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, h.Example(t, "random"), depot.Release(3)).Program(`
resources:
  token: {type: random:Password, properties: {length: 8}}
  depot: {type: pulumi:providers:depot, properties: {token: "${token.result}"}}
  note: {type: depot:Note, properties: {name: n, text: a}, options: {provider: "${depot}"}}
`)
	s.Preview().Expect(h.Ops{"token": "create", "note": "create"})
	h.Equal(t, "configurations in a preview", len(depot.Journal("configure")), 0)
	s.Up()
	h.Equal(t, "notes", depot.Names("document"), []string{"n"})

	// A setting that turns unknown later is no reason to replace what the provider manages. The engine, unable to ask
	// the provider, assumes an update.
	s.Edit("length: 8", "length: 9").Preview().Expect(h.Ops{"token": "replace", "note": "update"})
}

// This release calls address required in its schema, and takes it from the environment when it is not given.
func TestRequiredSettingFromTheEnvironment(t *testing.T) {
	t.Parallel()
	var policy atomic.Value
	vault := http.NewServeMux()
	vault.HandleFunc("PUT /v1/sys/policies/acl/readers", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		policy.Store(string(body))
		w.WriteHeader(http.StatusNoContent)
	})
	vault.HandleFunc("GET /v1/sys/policies/acl/readers", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"data":%s}`, policy.Load())
	})
	vault.HandleFunc("/v1/auth/token/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data":{},"auth":{"client_token":"child"}}`)
	})
	server := httptest.NewServer(vault)
	t.Cleanup(server.Close)

	plugin := h.Generate(t, h.Spec{Name: "vault", Version: "3.0.1", Settings: "include: [resource.vault_policy]"})
	s := h.NewStack(t, plugin.With("VAULT_ADDR="+server.URL, "VAULT_TOKEN=root")).Program(`
resources:
  readers: {type: vault:Policy, properties: {name: readers, policy: "# Nothing yet."}}
  explicit: {type: pulumi:providers:vault}
`)
	s.Up().Expect(h.Ops{"readers": "create"})
	h.Contains(t, fmt.Sprint(policy.Load()), "# Nothing yet.")
	s.Settled()
}
