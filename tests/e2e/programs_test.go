package e2e

import (
	"crypto/tls"
	"path/filepath"
	"strings"
	"testing"
	"time"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestCertificateProgram(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "random"), h.Example(t, "tls"), h.Example(t, "local")).Program(program(t, "examples/tls"))
	path := filepath.Join(s.Dir, "certificate.pem")
	all := func(op string) h.Ops { return h.Ops{"host": op, "key": op, "certificate": op, "file": op} }

	s.Preview().Expect(all("create"))
	expectGone(t, path)
	up := s.Up().Expect(all("create"))
	h.Equal(t, "warnings", up.Warnings, nil)

	outputs := s.Outputs()
	key := outputs["privateKey"].(string)
	pair, err := tls.X509KeyPair([]byte(h.ReadFile(t, path)), []byte(key))
	noError(t, err)
	h.Equal(t, "common name", pair.Leaf.Subject.CommonName, outputs["host"].(string))
	h.Equal(t, "DNS names", pair.Leaf.DNSNames, []string{outputs["host"].(string) + ".example.com"})

	s.Settled()
	state := s.Export()
	h.Lacks(t, state.Text+up.Output, "PRIVATE KEY", strings.Split(key, "\n")[1])
	h.Lacks(t, h.JSON(state.Resource("host")), "ciphertext")

	s.Destroy().Expect(all("delete"))
	expectGone(t, path)
}

func TestRandomProgram(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "random")).Program(program(t, "examples/random"))
	s.Up().Expect(h.Ops{"user": "create", "password": "create", "signingKey": "create"})
	first := s.Outputs()
	h.Equal(t, "hex digits in the key", len(first["signingKey"].(string)), 64)
	s.Settled()

	// random_bytes has no id, and all that it does have is secret.
	state := s.Export()
	h.Lacks(t, state.Text, first["signingKey"].(string), strings.Trim(h.JSON(first["password"]), `"`))
	id := state.Resource("signingKey")["id"].(string)
	h.Lacks(t, h.JSON(s.Export("--show-secrets").Resource("signingKey")["outputs"].(Props)["base64"]), id)

	s.Up("--config", "generation=2").Expect(h.Ops{"password": "replace", "signingKey": "replace"}).
		ExpectDiff("signingKey", h.Diff{"keepers.generation": "update-replace"})
	if second := s.Outputs(); second["signingKey"] == first["signingKey"] || second["user"] != first["user"] {
		t.Errorf("want a new key for the same user; got %v, then %v", first, second)
	}
	s.Destroy().Expect(h.Ops{"user": "delete", "password": "delete", "signingKey": "delete"})
}

// Creating the new file first would have the old one's delete remove it.
func TestLocalProgramKeepsARewrittenFile(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "local")).Program(program(t, "examples/local"))
	s.Up("--config", "greeting=a")
	s.Up("--config", "greeting=b").Expect(h.Ops{"file": "replace"}).ExpectDiff("file", h.Diff{"content": "update-replace"})
	path := filepath.Join(s.Dir, "greeting.txt")
	h.Equal(t, "content", h.ReadFile(t, path), "b")

	// This provider reports a file that was edited as gone.
	h.WriteFile(t, path, "edited")
	s.Refresh().Expect(h.Ops{"file": "delete"})
	h.Equal(t, "resources", s.Export().Names(), nil)
}

func TestTimeProgram(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "time")).Program(program(t, "examples/time"))
	s.Up()
	s.Up("--config", "days=30").Expect(h.Ops{"end": "update"})
	outputs := s.Outputs()
	started, err := time.Parse(time.RFC3339, outputs["started"].(string))
	noError(t, err)
	h.Equal(t, "end", outputs["ends"].(string), started.AddDate(0, 0, 30).Format(time.RFC3339))
	s.Settled()
}

func TestDepotProgram(t *testing.T) {
	t.Parallel()
	bothWays(t, func(t *testing.T, plugin h.Plugin, depot *h.Depot) {
		all := func(op string) h.Ops {
			return h.Ops{"bucket": op, "readme": op, "manifest": op, "reminder": op, "lock": op}
		}
		s := h.NewStack(t, plugin).Program(program(t, "tests/depot"))
		s.Preview().Expect(all("create"))
		h.Equal(t, "buckets after a preview", depot.Names("bucket"), nil)
		s.Up().Expect(all("create"))
		s.Up("--config", "team=search").Expect(all("update")).
			ExpectDiff("bucket", h.Diff{"tags.team": "update"}).
			ExpectDiff("readme", h.Diff{"content": "update", "owners[0].email": "update"}).
			ExpectDiff("manifest", h.Diff{"content.team": "update"})
		h.Contains(t, h.ReadFile(t, depot.Path("file", depot.Names("file")[0])), "Ask search about "+depot.Names("bucket")[0])
		s.Settled()
		s.Destroy().Expect(all("delete"))
		for _, kind := range []string{"bucket", "file", "document", "lease"} {
			h.Equal(t, kind+"s left", depot.Names(kind), nil)
		}
	})
}

func TestLocalHookProtectsSecretFiles(t *testing.T) {
	t.Parallel()
	c := h.Open(t, h.Example(t, "local"), nil)
	for want, inputs := range map[string]Props{
		"0777": {"content": "open"},
		"0600": {"content": h.Secret("closed")},
		"0640": {"content": h.Secret("closed"), "filePermission": "0640"},
	} {
		inputs["filename"] = filepath.Join(t.TempDir(), "file")
		f := c.Create("local:index/file:File", inputs)
		h.Equal(t, "permission", f.Outputs["filePermission"], any(want))
		expectSettled(t, c, f, inputs)
	}
}
