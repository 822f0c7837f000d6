package docs

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// repo is a maintainer's, with upstream's docs in it.
type repo struct {
	t                 *testing.T
	name, binary, dir string
	env               []string
}

func newRepo(t *testing.T, name, version, docs string, settings ...string) *repo {
	r := &repo{t: t, name: name, binary: h.Provider(t, name, version), dir: t.TempDir()}
	r.env = slices.Concat(h.Env(t), h.GoEnv(t), []string{h.Hosts(t)})
	r.tfadapt("init", ".", "--name", name, "--binary", r.binary, "--module", "example.com/acme/"+name, "--runtime", tools.Root())
	h.WriteFile(t, r.path("tfadapt.yaml"), h.ReadFile(t, r.path("tfadapt.yaml"))+strings.Join(settings, "\n"))
	r.tfadapt("docs", "--from", docs)
	r.tfadapt("generate")
	return r
}

func (r *repo) tfadapt(args ...string) string {
	r.t.Helper()
	return run(r.t, r.dir, r.env, h.Build(r.t, "gen/cmd/tfadapt"), args...)
}

func (r *repo) path(name string) string { return filepath.Join(r.dir, name) }

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Env = env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// module returns the folder of a Go module.
func module(t *testing.T, pathAndVersion string) string {
	printed, err := tools.Run(t.TempDir(), "go", "mod", "download", "-json", pathAndVersion)
	h.Must(t, err)
	var found struct{ Dir string }
	h.Must(t, json.Unmarshal([]byte(printed), &found))
	return found.Dir
}

func timeRepo(t *testing.T) *repo {
	return newRepo(t, "time", "", module(t, "github.com/hashicorp/terraform-provider-time@v0.14.2"))
}

func randomRepo(t *testing.T) *repo {
	return newRepo(t, "random", "", module(t, "github.com/terraform-providers/terraform-provider-random@v1.3.2-0.20260513075824-f8d869dc98d9"))
}

// Of upstream's examples, one is refused by the provider and one depends on the order of two unrelated resources.
func postgresqlRepo(t *testing.T) *repo {
	return newRepo(t, "postgresql", "", h.Shared(t, "upstream/postgresql-1.26.0-docs.tar.gz"), `
docs:
  pages:
    postgresql_grant: {edits: [{find: '"UPDATE", "INSERT"', replace: '"UPDATE"'}]}
    postgresql_grant_role: {edits: [{find: '  = "bob"', replace: ' = postgresql_role.bob.name'}]}
`)
}

// languageRepo has examples of our own, with the parts of Terraform's language that upstream's seldom use.
func languageRepo(t *testing.T) *repo {
	return newRepo(t, "time", "", filepath.Join(tools.Root(), "tests", "docs", "testdata", "time"))
}

// text is a string in the snapshot, where one of several lines is a list.
type text string

func (x *text) UnmarshalJSON(data []byte) error {
	lines := []string{""}
	if json.Unmarshal(data, &lines[0]) != nil {
		if err := json.Unmarshal(data, &lines); err != nil {
			return err
		}
	}
	*x = text(strings.Join(lines, "\n"))
	return nil
}

type example struct {
	// name is unique, and fit for a file or an identifier.
	name string
	HCL  text
	Code map[string]text
}

// examples returns those that have code in a language. The provider's own page is left out unless it is asked for.
func (r *repo) examples(language string, withIndex bool) (all []example) {
	type page struct{ Parts []struct{ Example *example } }
	var snapshot struct {
		Index                                                 page
		Resources, DataSources, EphemeralResources, Functions map[string]page
	}
	h.Must(r.t, json.Unmarshal([]byte(h.ReadFile(r.t, r.path("provider-docs.json"))), &snapshot))
	sections := map[string]map[string]page{
		"resource": snapshot.Resources, "data": snapshot.DataSources, "ephemeral": snapshot.EphemeralResources, "function": snapshot.Functions,
	}
	if withIndex {
		sections["provider"] = map[string]page{r.name: snapshot.Index}
	}
	for kind, pages := range sections {
		for name, page := range pages {
			count := 0
			for _, part := range page.Parts {
				if part.Example == nil {
					continue
				}
				count++
				part.Example.name = fmt.Sprintf("%s_%s_%d", kind, name, count)
				if part.Example.Code[language] != "" {
					all = append(all, *part.Example)
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b example) int { return strings.Compare(a.name, b.name) })
	return all
}

func atLeast(t *testing.T, what string, got, want int) {
	t.Helper()
	t.Logf("%s: %d", what, got)
	if got < want {
		t.Errorf("%s: %d, want at least %d", what, got, want)
	}
}
