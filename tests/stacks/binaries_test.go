package stacks

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tfadapt/tfadapt/tests/internal/harness"
)

var providerNames = []string{"east", "west"}

// frugalEnv keeps short-lived processes from spending their time on threads, garbage and log lines that nobody reads.
var frugalEnv = []string{
	"GOMAXPROCS=1", "GOGC=400",
	"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_MUX=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_HELPER_SCHEMA=off",
}

// binaries are the programs that all sequences share.
type binaries struct {
	tofu      string
	providers map[string]string
	plugins   map[string]harness.Plugin
}

func build(t *testing.T) binaries {
	b := binaries{
		tofu:      filepath.Join(harness.Conda(t, "opentofu", "1.11.5"), "bin", "tofu"),
		providers: map[string]string{},
		plugins:   map[string]harness.Plugin{},
	}
	for _, name := range providerNames {
		b.providers[name] = harness.Build(t, "tests/stacks/terraform-provider-"+name)
		b.plugins[name] = harness.Generate(t, harness.Spec{Name: name, Binary: b.providers[name]}).With(frugalEnv...)
	}
	return b
}

// servers are provider processes that outlive a run. Starting new ones for each would take most of the test's time.
type servers struct {
	t        *testing.T
	binaries binaries
	running  map[string]*harness.Process
}

func newServers(t *testing.T, b binaries) *servers {
	return &servers{t: t, binaries: b, running: map[string]*harness.Process{}}
}

var reattachLine = regexp.MustCompile(`TF_REATTACH_PROVIDERS='(.*)'`)

// reattach starts those that are not running, and returns the environment variable that leads a host to them.
func (s *servers) reattach() string {
	for _, name := range providerNames {
		if s.running[name] == nil || s.running[name].Exited() {
			env := append([]string{"TMPDIR=" + s.t.TempDir()}, frugalEnv...) // A killed provider leaves its socket there.
			s.running[name] = harness.Start(s.t, env, s.binaries.providers[name], "-debug")
		}
	}
	addresses := map[string]json.RawMessage{}
	for name, process := range s.running {
		harness.Eventually(s.t, "the provider "+name, func() bool { return reattachLine.MatchString(process.Output()) })
		setting := reattachLine.FindStringSubmatch(process.Output())[1]
		harness.Must(s.t, json.Unmarshal([]byte(setting), &addresses))
	}
	return "TF_REATTACH_PROVIDERS=" + harness.JSON(addresses)
}
