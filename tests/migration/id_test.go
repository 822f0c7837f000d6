package migration

import (
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// bytesMain gives random_bytes the ID that pulumi-random gives it, if ID_HOOK is set.
const bytesMain = `package main

import (
	"context"
	"os"

	generated "example.com/random/generated"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() {
	var hooks []adapter.Hook
	if os.Getenv("ID_HOOK") != "" {
		hooks = append(hooks, adapter.On(adapter.Hooks[generated.RandomBytes]{
			ID: func(_ context.Context, state *generated.RandomBytes) (string, error) { return state.Base64.Get(), nil },
		}))
	}
	plugin.Main(&generated.Package, plugin.WithHooks(hooks...))
}
`

// savedSecret is a secret string in a state that is imported.
func savedSecret(text string) h.Props {
	secret := h.Secret(nil)
	delete(secret, "value")
	secret["plaintext"] = h.JSON(text)
	return secret
}

// random_bytes has no id. The static pulumi-random saves its base64, which the schema calls sensitive, as the ID.
func TestIDOfStaticRandomBytesIsKept(t *testing.T) {
	t.Parallel()
	const base64, hex = "Qkz931lHMMk=", "424cfddf594730c9"
	plugin := h.Generate(t, h.Spec{
		Name:     "random",
		Settings: `resources: {random_bytes: {token: "random:index/randomBytes:RandomBytes"}}`,
		Files:    map[string]string{"cmd/pulumi-resource-random/main.go": bytesMain},
	})
	for name, hook := range map[string]string{"no hook": "", "ID hook": "true"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := h.NewStack(t, plugin.With("ID_HOOK="+hook)).Program(`
resources:
  bytes: {type: "random:index/randomBytes:RandomBytes", properties: {length: 8}}
  dependent: {type: random:Pet, properties: {keepers: {bytes: "BASE64"}}}
outputs:
  base64: ${bytes.base64}
`, "BASE64", base64)
			s.Up()
			state := s.Export()
			bytes := state.Resource("bytes")
			if hook != "" {
				h.Equal(t, "the ID that the hook gives a new resource", bytes["id"], s.Outputs()["base64"])
			}
			bytes["id"] = base64
			bytes["outputs"] = h.Props{
				"base64": savedSecret(base64), "hex": savedSecret(hex), "length": 8, "__pulumi_raw_state_delta": h.Props{"obj": h.Props{}},
			}
			s.Restore(state)
			s.Edit(base64, "${bytes.id}")

			s.Preview().Expect(nil)
			s.Refresh().Expect(nil)
			s.Up().Expect(nil)
			after := s.Export()
			h.Equal(t, "ID", after.Resource("bytes")["id"], any(base64))
			h.Equal(t, "the dependent", after.Resource("dependent")["id"], state.Resource("dependent")["id"])
			h.Equal(t, "outputs", s.Outputs(), h.Props{"base64": base64})
		})
	}
}
