package address

import (
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	rt "github.com/tfadapt/tfadapt/internal/registrytest"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const (
	local  = "acme/local"
	random = "acme/random"
)

// registry has real providers.
type registry struct {
	*rt.Registry
	t *testing.T
}

func newRegistry(t *testing.T) *registry { return &registry{rt.Start(t), t} }

// archive packs a binary as a release does.
func archive(t *testing.T, provider, version, binary string, more ...rt.File) []byte {
	file := rt.File{Name: "terraform-provider-" + path.Base(provider) + "_v" + version, Data: []byte(h.ReadFile(t, binary)), Mode: 0o755}
	return rt.Zip(t, append(more, file, rt.File{Name: "LICENSE", Data: []byte("Free.")})...)
}

// publish adds a real release for this platform, and a made-up archive for another.
func (r *registry) publish(provider, version string, more ...rt.File) {
	r.Publish(provider, version, map[string][]byte{
		rt.Platform: archive(r.t, provider, version, h.Provider(r.t, path.Base(provider), version), more...),
		"plan9_arm": rt.Zip(r.t, rt.File{Name: "terraform-provider-" + path.Base(provider)}),
	})
}

func (r *registry) address(provider string) string { return r.Host + "/" + provider }

func (r *registry) trust() string { return "SSL_CERT_FILE=" + r.CertFile }

// configured returns the variable that names a CLI configuration.
func configured(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "tfrc")
	h.WriteFile(t, file, text)
	return "TF_CLI_CONFIG_FILE=" + file
}

func mirroredAt(t *testing.T, url string) string {
	return configured(t, "provider_installation {\n network_mirror {\n url = "+h.JSON(url)+"\n}\n}")
}

// user runs programs in one folder, with one home.
type user struct {
	t   *testing.T
	dir string
	env []string
}

func newUser(t *testing.T, env ...string) *user {
	return &user{t: t, dir: t.TempDir(), env: append(h.Env(t), env...)}
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), program, args...)
	cmd.Dir = u.dir
	cmd.Env = u.env
	return cmd
}

func succeeds(t *testing.T, cmd *exec.Cmd) (stdout, stderr string) {
	t.Helper()
	var problems strings.Builder
	cmd.Stderr = &problems
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &problems)
	}
	return string(out), problems.String()
}

// fails requires a failure whose output, with its lines joined, holds each of parts.
func fails(t *testing.T, cmd *exec.Cmd, parts ...string) {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err == nil {
		t.Fatalf("%s succeeded:\n%s", cmd, out)
	}
	h.Contains(t, strings.Join(strings.Fields(string(out)), " "), parts...)
}

// newStack returns a project that can find the plugin for any provider.
func newStack(t *testing.T, env ...string) *h.Stack {
	s := h.NewStack(t, h.Any(t))
	s.Env = append(s.Env, env...)
	return s
}

func add(t *testing.T, s *h.Stack, args ...string) *exec.Cmd {
	return s.Command(append([]string{"package", "add", h.Any(t).Path}, args...)...)
}
