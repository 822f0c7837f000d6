package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestSecretsAreEncryptedInState(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	h.WriteFile(t, filepath.Join(depot.Dir, "token"), "hush-token")
	s := h.NewStack(t, h.Example(t, "local"), depot.Release(3)).Program(`
variables:
  read:
    fn::invoke: {function: local:getSensitiveFile, arguments: {filename: sensitive.txt}}
resources:
  depot: {type: pulumi:providers:depot, defaultProvider: true, properties: {token: hush-token}}
  bucket:
    type: depot:Bucket
    properties:
      tags: {open: plain-tag, closed: {fn::secret: hush-tag}}
      rules:
        - prefix: z
          matches: [{label: l, values: [{fn::secret: hush-value}, other]}]
        - prefix: {fn::secret: hush-prefix}
  document:
    type: depot:Document
    properties:
      content: {list: [1, {deep: {fn::secret: hush-dynamic}}]}
  whole:
    type: depot:Document
    properties:
      content: {fn::secret: {hush-key: [1, 2]}}
  file:
    type: depot:File
    properties:
      content: {fn::secret: hush-content}
      mirror: {site: {fn::secret: hush-site}}
  note:
    type: depot:Note
    properties: {name: n, text: {fn::secret: hush-text}}
outputs:
  content: ${read.content}
  tag: ${bucket.tags["closed"]}
  site: ${file.mirror.site}
`)
	h.WriteFile(t, filepath.Join(s.Dir, "sensitive.txt"), "hush-file")
	up := s.Up()
	state := s.Export().Text
	h.Lacks(t, up.Output+state, "hush")
	h.Contains(t, state, "plain-tag")
	h.Equal(t, "outputs", s.Outputs(), Props{"content": "hush-file", "tag": "hush-tag", "site": "hush-site"})
	s.Settled()

	// What has drifted from a secret is as secret.
	depot.Tamper("document", "n", "hush-text", "hush-drifted")
	refresh := s.Refresh().Expect(h.Ops{"note": "update"})
	h.Lacks(t, refresh.Output+s.Export().Text, "hush")
}

func TestSecretsComeAndGo(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	rules := func(days int, prefixes ...any) Props {
		var list List
		for _, prefix := range prefixes {
			list = append(list, Props{"prefix": prefix, "days": days})
		}
		return Props{"name": "b", "rules": list}
	}
	hidden := func(object h.Object) {
		t.Helper()
		h.Lacks(t, h.InTheClear(object.Inputs)+h.InTheClear(object.Outputs), "hunter2")
	}

	// Marking a value secret changes nothing in the object, but must reach the outputs.
	b, marked := c.Create(bucket, rules(1, "open", "hunter2")), rules(1, "open", h.Secret("hunter2"))
	h.Equal(t, "step", c.Diff(b, marked).Op, "update")
	b = c.Update(b, marked)
	hidden(b)
	h.Equal(t, "updates", depot.Journal("update bucket"), nil)
	expectSettled(t, c, b, marked)

	// It stays secret when the rest of its element drifts, and when a change to it is ignored or fails.
	depot.Tamper("bucket", "b", `"prefix":"hunter2","days":1`, `"prefix":"hunter2","days":2`)
	b = c.Read(b)
	hidden(b)
	hidden(c.Update(b, with(rules(1, "open"), Props{"tags": Props{"a": "1"}}), "rules"))

	f := c.Create(file, Props{"name": "f", "content": "a", "paths": List{"open", h.Secret("hunter2")}})
	depot.Tamper("file", "f", `["open","hunter2"]`, `["hunter2","open","added"]`)
	hidden(c.Read(f))
}

// SDKv2 carries the argument of a state function in private bytes, which must not give it away once decoded.
func TestSecretIsNotInAnEncodedCopy(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	f := c.Create(file, Props{"content": h.Secret("hunter2hunter2")})
	// These are the text in base64 at each of its three alignments.
	h.Lacks(t, h.InTheClear(f.Outputs), "hunter2", "aHVudGVyMmh1", "bnRlcjJodW50", "dW50ZXIyaHVu")
}

func TestSecretsAreMaskedInMessages(t *testing.T) {
	t.Parallel()
	bothWays(t, func(t *testing.T, plugin h.Plugin, depot *h.Depot) {
		c := h.Open(t, plugin, nil)
		depot.Drill("create", "fail")
		for _, secret := range []string{"hunter2", "hunter2 \"quoted\"\nand on"} {
			_, err := c.TryCreate(note, Props{"text": h.Secret(secret)}, h.Options{})
			h.Fails(t, err, "the disk filled up")
			h.Lacks(t, err.Error()+c.Logs(), "hunter2")
		}
		_, err := c.TryInvoke("depot:index/getNote:getNote", Props{"name": h.Secret("hunter2")})
		h.Fails(t, err, "there is no note")
		h.Lacks(t, err.Error(), "hunter2")

		depot.Drill("read", "fail")
		lookedUp := Props{"name": h.Secret("hunter4")}
		_, err = c.TryRead(h.Object{Token: note, ID: "hunter4", Inputs: lookedUp, Outputs: lookedUp})
		h.Fails(t, err, `during the read of "[secret]"`)

		// The token is secret by its schema alone.
		h.WriteFile(t, filepath.Join(depot.Dir, "token"), "right")
		c = h.Launch(t, plugin)
		if err = c.TryConfigure(Props{"token": "hunter2"}); err == nil {
			_, err = c.TryCreate(note, Props{"text": "a"}, h.Options{})
		}
		h.Fails(t, err, "does not open this depot")
		h.Lacks(t, err.Error()+c.Logs(), "hunter2")
	})
}

// A crash fails every call under way with the provider's last output.
func TestOneResourcesSecretIsMaskedInAnothersError(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	c := h.Open(t, depot.Release(3), nil)
	depot.DrillObject("create", "slow", "hang")
	depot.DrillObject("create", "hunter2", "panic")
	other := make(chan error)
	go func() {
		_, err := c.TryCreate(bucket, Props{"name": "slow"}, h.Options{Name: "slow"})
		other <- err
	}()
	depot.Await("hang pid=")
	_, err := c.TryCreate(note, Props{"text": h.Secret("hunter2")}, h.Options{})
	h.Fails(t, err, "the shelves fell over on [secret]")
	h.Fails(t, <-other, "the shelves fell over on [secret]")
}

func TestSensitiveValueIsNotTheID(t *testing.T) {
	t.Parallel()
	const password = "correct-horse-battery"
	s := h.NewStack(t, h.Example(t, "random"))
	code, _ := s.Import("random:index/password:Password", "password", password)
	h.Lacks(t, code+s.Export().Text, password)
	s.Program(code + "\noutputs:\n  password: ${password.result}").Up().Expect(nil)
	h.Equal(t, "outputs", s.Outputs(), Props{"password": password})
}

// Other resources need the ID, so a secret of the program's stays in it. The outputs still hide the secret.
func TestProgramsSecretStaysInTheID(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	for token, id := range map[string]string{note: "hunter2", lease: `{"name":"hunter2"}`} {
		inputs := map[string]Props{note: {"text": "a"}, lease: {"holder": "a"}}[token]
		inputs["name"] = h.Secret("hunter2")
		object := c.Create(token, inputs)
		h.Equal(t, "ID", object.ID, id)
		h.Contains(t, strings.Join(c.Warnings(), "\n"), "in the clear")
		h.Lacks(t, h.InTheClear(object.Outputs)+c.Logs(), "hunter2")
		expectSettled(t, c, object, inputs)
		c.Delete(object)
	}
}

// restAPI keeps one JSON object. It answers the first requests, as many as it is told, with an error.
func restAPI(t *testing.T, failures int) *httptest.Server {
	var mu sync.Mutex
	var object []byte
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		failures--
		if failures >= 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		if r.Method == http.MethodPost || r.Method == http.MethodPut {
			object, _ = io.ReadAll(r.Body)
		}
		_, _ = w.Write(object)
	}))
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func restPlugin(t *testing.T) h.Plugin {
	return h.Generate(t, h.Spec{Name: "restapi", Settings: `
resources:
  restapi_object:
    properties:
      api_data: {secret: true}
      api_response: {secret: true}
      create_response: {secret: true}
`})
}

func TestSettingsMakeEchoesSecret(t *testing.T) {
	t.Parallel()
	c := h.Open(t, restPlugin(t), Props{"uri": restAPI(t, 0).URL, "insecure": true})
	object := c.Create("restapi:index/object:Object", Props{"path": "/things", "data": h.Secret(`{"id":"1","password":"hunter2"}`)})
	for _, outputs := range []Props{object.Outputs, c.Read(object).Outputs} {
		if echo, _ := h.Reveal(outputs["apiResponse"]).(string); !strings.Contains(echo, "hunter2") {
			t.Errorf("apiResponse is %q, want the echo", echo)
		}
		h.Lacks(t, h.InTheClear(outputs), "hunter2")
	}
}

// The engine keeps the old inputs of a failed update, so the refresh is not told of the secret.
func TestSecretOfAnUpdateThatCrashed(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program("resources:\n  bucket: {type: depot:Bucket, properties: {name: b}}")
	s.Up()
	depot.Drill("update", "panic")
	_, wait := s.Edit("{name: b}", "{name: b, tags: {key: {fn::secret: hunter2}}}").Start("up")
	h.Fails(t, wait().Err, "the shelves fell over")
	h.Contains(t, h.ReadFile(t, depot.Path("bucket", "b")), "hunter2")
	h.Lacks(t, s.Export().Text, "hunter2")

	depot.Drill("update", "")
	h.Lacks(t, s.Run("refresh", "--yes", "--diff"), "hunter2")
	refreshed := s.Export()
	h.Contains(t, h.JSON(h.At(refreshed.Resource("bucket"), "outputs", "tags", "key")), "ciphertext")
	h.Lacks(t, refreshed.Text, "hunter2", "__tfadapt_secret")
	s.Up()
	s.Settled()
}
