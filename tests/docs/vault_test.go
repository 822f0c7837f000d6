package docs

import (
	"compress/gzip"
	"encoding/json"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

type share struct{ part, whole int }

// shares measures a schema's resources, whoever wrote it.
func shares(spec *schema.PackageSpec) map[string]share {
	all := map[string]share{}
	count := func(what string, isPart bool) {
		s := all[what]
		s.whole++
		if isPart {
			s.part++
		}
		all[what] = s
	}
	for _, r := range spec.Resources {
		count("pages", strings.TrimSpace(r.Description) != "")
		count("import sections", strings.Contains(r.Description, "## Import"))
		count("examples", strings.Contains(r.Description, "```typescript"))
		for _, input := range r.InputProperties {
			count("inputs", strings.TrimSpace(input.Description) != "")
		}
	}
	return all
}

func TestVault(t *testing.T) {
	t.Parallel()
	source := h.Shared(t, "upstream/vault-5.8.0-docs.tar.gz")
	r := newRepo(t, "vault", "5.8.0", source)

	t.Run("covers as much as the published package", func(t *testing.T) {
		var own, published schema.PackageSpec
		h.Must(t, json.Unmarshal([]byte(h.ReadFile(t, r.path("generated/schema.json"))), &own))
		unzipped, err := gzip.NewReader(strings.NewReader(h.ReadFile(t, h.Shared(t, "published/vault/schema.json.gz"))))
		h.Must(t, err)
		h.Must(t, json.NewDecoder(unzipped).Decode(&published))
		for what, want := range shares(&published) {
			got := shares(&own)[what]
			t.Logf("%s: %v, published %v", what, got, want)
			if want.part == 0 || got.part == 0 || got.part*want.whole < want.part*got.whole {
				t.Errorf("%s: %v is a smaller share than the published %v", what, got, want)
			}
		}
	})
	t.Run("converts nothing twice", func(t *testing.T) {
		h.Contains(t, r.tfadapt("docs", "--from", source), ", 0 of them new", "provider-docs.json is up to date")
	})
	t.Run("keeps examples out of Go", func(t *testing.T) {
		h.Lacks(t, run(t, r.dir, nil, "sh", "-c", "cat generated/*_gen.go"), "PulumiCodeChooser", "pulumi-lang-", "Example Usage")
	})
	t.Run("TypeScript", func(t *testing.T) {
		r.tfadapt("sdk", "--language", "nodejs")
		checkTypeScript(t, r, 280)
	})
}
