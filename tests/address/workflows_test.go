package address

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	rt "github.com/tfadapt/tfadapt/internal/registrytest"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// runWorkflow runs the steps of a workflow that call tfadapt, as GitHub's shell does, and returns how many there were.
func (u *user) runWorkflow(name string) (count int) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	h.Must(u.t, yaml.Unmarshal([]byte(u.read(".github/workflows/"+name)), &workflow))
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			if arguments, ok := strings.CutPrefix(step.Run, "go tool tfadapt "); ok {
				succeeds(u.t, u.command("bash", "-eo", "pipefail", "-c", h.Build(u.t, "gen/cmd/tfadapt")+" "+arguments))
				count++
			}
		}
	}
	return count
}

func (u *user) commit() {
	succeeds(u.t, u.command("sh", "-c", "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm change"))
}

func sourceArchive(t *testing.T, page string) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	h.Must(t, archive.AddFS(fstest.MapFS{"source/docs/resources/pet.md": {Data: []byte(page)}}))
	h.Must(t, archive.Close())
	h.Must(t, zipper.Close())
	return packed.Bytes()
}

func TestWorkflows(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	publish := func(version, page string) {
		r.Publish(random, version, map[string][]byte{rt.Platform: archive(t, random, version, h.Provider(t, "random", version))})
		r.Set("/source/v"+version+".tar.gz", sourceArchive(t, page))
	}
	publish("3.1.0", "# random_pet\n\nThe first text.\n")
	temp := t.TempDir()
	u := newMaintainer(t, r.trust(), h.Hosts(t), "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+temp+"/summary.md", "GITHUB_REF_NAME=v0.2.0")
	succeeds(t, u.initCommand(r.address(random)))
	succeeds(t, u.tfadapt("docs", "--from", r.URL+"/source/v3.1.0.tar.gz"))
	succeeds(t, u.tfadapt("generate"))
	u.commit()
	succeeds(t, u.command(h.Tool(t, "actionlint")))

	const page = "# random_pet\n\nThe second text.\n\n```hcl\nresource \"random_pet\" \"dog\" {\n  length = 3\n}\n```\n"
	publish("3.9.0", page)
	r.Set("/source/v3.9.0.tar.gz", []byte("<html>"))
	before := u.snapshot()
	fails(t, u.tfadapt("upgrade"), "v3.9.0.tar.gz", "Nothing was changed")
	h.Equal(t, "files after an upgrade whose docs are damaged", u.snapshot(), before)

	publish("3.9.0", page)
	h.Equal(t, "steps of the upgrade", u.runWorkflow("upgrade.yml"), 2)
	h.Contains(t, h.ReadFile(t, temp+"/report.md"), "random:index/bytes:Bytes")
	h.Contains(t, u.read("generated/schema.json"), "The second text.", "new random.Pet(")
	u.commit()

	h.Equal(t, "steps of the check", u.runWorkflow("check.yml"), 2)
	h.Contains(t, h.ReadFile(t, temp+"/summary.md"), "random:index/bytes:Bytes")

	h.Equal(t, "steps of the release", u.runWorkflow("release.yml"), 2)
	checked, _ := succeeds(t, u.command("sh", "-c", "cd dist && sha256sum --check pulumi-resource-random-v0.2.0-checksums.txt"))
	h.Contains(t, checked, "pulumi-resource-random-v0.2.0-"+strings.Replace(rt.Platform, "_", "-", 1)+".tar.gz: OK")
	h.Contains(t, u.read("sdk/nodejs/package.json"), `"version": "0.2.0"`)
	for _, published := range []string{"go.mod", "python/pyproject.toml", "java/build.gradle", "dotnet/version.txt"} {
		u.read("sdk/" + published)
	}
	untracked, _ := succeeds(t, u.command("git", "status", "--porcelain"))
	h.Equal(t, "what a release leaves in the tree", untracked, "")

	succeeds(t, u.tfadapt("workflows", "--linked", "--force"))
	succeeds(t, u.command(h.Tool(t, "actionlint")))
	if !slices.Contains(strings.Fields(u.read(".github/workflows/release.yml")), "--linked") {
		t.Error("the release of a linked provider would fetch one")
	}
}
