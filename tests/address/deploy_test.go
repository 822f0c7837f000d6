package address

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/internal/registrytest"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const fileProgram = `
resources:
  file:
    type: local:File
    properties: {filename: greeting.txt, content: hello}
`

func expectGreeting(t *testing.T, s *h.Stack, want string) {
	t.Helper()
	h.Equal(t, "the file", h.ReadFile(t, filepath.Join(s.Dir, "greeting.txt")), want)
}

func TestDeploymentByAddress(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(local, "2.9.0")
	s := newStack(t, r.trust())
	stdout, stderr := succeeds(t, add(t, s, r.address(local), "2.9.0"))
	h.Contains(t, stdout+stderr, "Downloading "+r.address(local)+" 2.9.0")
	h.Lacks(t, stdout+stderr, "unsigned")
	up := s.Program(fileProgram).Up().Expect(h.Ops{"file": "create"})
	h.Equal(t, "warnings", up.Warnings, nil)
	expectGreeting(t, s, "hello")
	h.Equal(t, "downloads", r.Downloads(), 1)

	// A teammate has the project and no cache. The release has since been replaced, and duly signed.
	r.publish(local, "2.9.0", registrytest.File{Name: "extra"})
	teammate := "TFADAPT_CACHE_DIR=" + t.TempDir()
	s.Env = append(s.Env, teammate)
	h.Fails(t, s.Edit("hello", "goodbye").Try("up").Err, "does not match the hashes that were locked")
	expectGreeting(t, s, "hello")
	r.publish(local, "2.9.0")
	s.Up().Expect(h.Ops{"file": "replace"})
	expectGreeting(t, s, "goodbye")

	r.Requests()
	s.Settled()
	h.Equal(t, "requests with the provider cached", len(r.Requests()), 0)
	r.Close()
	s.Env = s.Env[:len(s.Env)-1]
	succeeds(t, add(t, s, r.address(local), "2.9.0"))
	s.Destroy().Expect(h.Ops{"file": "delete"})
	if _, err := os.Stat(filepath.Join(s.Dir, "greeting.txt")); err == nil {
		t.Error("the file is still there")
	}
}

func TestConstraintOnAPrivateRegistryAndThenAnUpgrade(t *testing.T) {
	t.Parallel()
	const token = "s3cret-t0ken"
	r := newRegistry(t)
	r.publish(random, "3.1.0")
	r.publish(random, "3.9.0")
	r.RequireToken(token)
	s := newStack(t, r.trust())
	fails(t, add(t, s, r.address(random)), "401", "credentials block")

	s.Env = append(s.Env, configured(t, `credentials "`+r.Host+`" { token = "`+token+`" }`))
	succeeds(t, add(t, s, r.address(random), "< 3.5"))
	s.Program("resources: {pet: {type: random:Pet}}\noutputs: {name: '${pet.id}'}").Up().Expect(h.Ops{"pet": "create"})
	before := s.Outputs()
	h.Contains(t, s.Export().Text, "default_3_1_0")

	succeeds(t, add(t, s, r.address(random)))
	s.Up().Expect(nil)
	h.Equal(t, "outputs", s.Outputs(), before)
	h.Contains(t, s.Export().Text, "default_3_9_0")
	h.Lacks(t, s.Export().Text+h.ReadFile(t, filepath.Join(s.Dir, "Pulumi.yaml")), token)
}

func TestFlagsReachTheSchema(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.Key = nil
	r.publish(random, "3.9.0")
	s := newStack(t, r.trust())
	h.WriteFile(t, filepath.Join(s.Dir, "settings.yaml"), "format: 1\nname: dice\nresources: {random_pet: {name: Animal}}")
	args := []string{r.address(random), "--", "--include", "random_pet,random_id", "--settings", "settings.yaml", "--provider-name", "luck"}
	schema, stderr := succeeds(t, s.Command(append([]string{"package", "get-schema", h.Any(t).Path}, args...)...))
	h.Contains(t, stderr, "is unsigned")
	if !strings.HasPrefix(schema, "{") {
		t.Errorf("the schema starts with %.80q", schema)
	}
	h.Contains(t, schema, "luck:index/animal:Animal", "luck:index/id:Id")
	h.Lacks(t, schema, "luck:index/password:Password")

	// The parameter carries the settings.
	succeeds(t, add(t, s, args...))
	h.Must(t, os.Remove(filepath.Join(s.Dir, "settings.yaml")))
	s.Env = append(s.Env, "TFADAPT_CACHE_DIR="+t.TempDir())
	s.Program("resources: {pet: {type: luck:Animal}}").Up().Expect(h.Ops{"pet": "create"})
}

func TestDevOverride(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.publish(local, "2.9.0")
	s := newStack(t, r.trust())
	succeeds(t, add(t, s, r.address(local)))
	r.Close()
	folder := filepath.Dir(h.Provider(t, "local", ""))
	s.Env = append(s.Env, "TFADAPT_CACHE_DIR="+t.TempDir(),
		configured(t, "provider_installation {\n dev_overrides {\n"+h.JSON(r.address(local))+" = "+h.JSON(folder)+"\n}\n}"))
	h.Contains(t, s.Program(fileProgram).Up().Output, "dev_overrides is in effect")
	expectGreeting(t, s, "hello")
}

func TestFromOneLineToARepoAndBack(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	oneLine := h.Any(t).With("DEPOT_DIRECTORY="+depot.Dir).Add(t, h.DepotBinary(t, 3))
	s := h.NewStack(t, oneLine).Program(`
resources:
  explicit: {type: "pulumi:providers:depot"}
  bucket: {type: "depot:Bucket", properties: {tags: {team: search}}}
  other: {type: "depot:Bucket", options: {provider: "${explicit}"}}
`)
	s.Up()
	names := depot.Names("bucket")
	team := "search"
	for _, next := range []h.Plugin{depot.Release(3), oneLine} {
		s.Use(next)
		h.Equal(t, "warnings", s.Preview("--expect-no-changes").Expect(nil).Warnings, nil)
		s.Edit("team: "+team, "team: "+team+"-2").Up().Expect(h.Ops{"bucket": "update"})
		team += "-2"
		h.Contains(t, h.ReadFile(t, depot.Path("bucket", s.Export().Resource("bucket")["id"].(string))), team)
		s.Settled()
	}
	h.Equal(t, "buckets", depot.Names("bucket"), names)
}
