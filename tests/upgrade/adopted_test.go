package upgrade

import (
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

func TestAdoptedVaultUpgradesInOneCommand(t *testing.T) {
	tfadapt, repo := h.Build(t, "gen/cmd/tfadapt"), t.TempDir()
	run := func(args ...string) string {
		t.Helper()
		out, err := tools.Run(repo, tfadapt, args...)
		h.Must(t, err)
		return out
	}
	run("init", ".", "--name", "vault", "--binary", h.Provider(t, "vault", "5.8.0"), "--module", "example.com/p", "--runtime", tools.Root())
	const ours = "# Ours.\nformat: 1\nresources:\n  vault_mount: {refreshBeforeUpdate: true}\n"
	h.WriteFile(t, repo+"/ours.yaml", ours+"  vault_pki_secret_backend_acme_account: {refreshBeforeUpdate: true}\n")
	h.WriteFile(t, repo+"/tfadapt.yaml", "format: 1\nname: vault\nimports: [ours.yaml]\n")
	published := h.Shared(t, "published/vault")
	h.Lacks(t, run("adopt", "--schema", published+"/schema.json.gz", "--metadata", published+"/bridge-metadata.json.gz"), "not served")
	run("generate")

	upgrade := []string{"dump", "--generate", "--binary", h.Provider(t, "vault", "5.9.0")}
	_, err := tools.Run(repo, tfadapt, upgrade...)
	h.Fails(t, err, "ours.yaml:5", "--prune")
	report := run(append(upgrade, "--prune")...)
	h.Contains(t, report, "- `resources: vault_pki_secret_backend_acme_account`", "### New number", "`rotation_window`")
	h.Lacks(t, report, "insecure")
	h.Equal(t, "the imported settings", h.ReadFile(t, repo+"/ours.yaml"), ours)
	h.Contains(t, run("generate"), "0 written")
}
