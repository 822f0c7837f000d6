// Package harness runs tfadapt plugins as their users do: under the real Pulumi CLI ([Stack]) or over gRPC
// ([Client]), with real providers and with real servers on loopback. See docs/testing.md.
//
// A helper that cannot do its job fails the test. Those named Try return the error of the thing under test.
package harness

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// Provider returns the path of a real provider's binary. An empty version means the usual one.
func Provider(t testing.TB, name, version string) string {
	t.Helper()
	path, err := tools.Provider(name, version)
	Must(t, err)
	return path
}

// Tool returns the path of pulumi, pulumi-language-yaml or terraform-provider-time.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := tools.Pinned(name)
	Must(t, err)
	return path
}

// Conda returns the prefix of a conda-forge package, such as opentofu 1.11.5. Its programs are under bin.
func Conda(t testing.TB, name, version string, others ...string) string {
	t.Helper()
	prefix, err := tools.Conda(name, version, others...)
	Must(t, err)
	return prefix
}

// Skip skips a test that lacks something. In CI it fails the test.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if tools.InCI() {
		t.Fatalf("CI skips nothing: %s", reason)
	}
	t.Skip(reason)
}

// Must ends the test at an error: with a skip if a tool is unavailable, and otherwise with a failure.
func Must(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, tools.ErrUnavailable) {
		Skip(t, err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Env returns a whole environment for pulumi, tofu or a provider, with a new home and backend. It holds none of the
// user's credentials, and turns off all that would look beyond this machine. Entries appended to it win.
func Env(t testing.TB) []string {
	home := t.TempDir()
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "USER=test", "TMPDIR=" + os.TempDir(),
		"PULUMI_BACKEND_URL=file://" + home, "PULUMI_HOME=" + home + "/pulumi", "PULUMI_CONFIG_PASSPHRASE=test",
		"PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "CHECKPOINT_DISABLE=1",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=http://127.0.0.1:1",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
		"HTTPS_PROXY=http://127.0.0.1:1",
	}
}

// Equal reports a difference between got and want. Nil and empty collections are alike to it.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Contains reports each of parts that text lacks.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// Lacks reports each of parts that text holds.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

// Fails requires an error whose message holds each of parts.
func Fails(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	Contains(t, err.Error(), parts...)
}

// Eventually waits for something that another process does. The limit only ends a test that would hang.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Hosts returns the variable PATH with Pulumi's language hosts for C#, Java and YAML on it.
func Hosts(t testing.TB) string {
	t.Helper()
	path := os.Getenv("PATH")
	for _, language := range []string{"dotnet", "java", "yaml"} {
		path = filepath.Dir(Tool(t, "pulumi-language-"+language)) + string(os.PathListSeparator) + path
	}
	return "PATH=" + path
}

// GoEnv returns the variables with which the go command uses this machine's caches, and no network.
func GoEnv(t testing.TB) []string {
	t.Helper()
	caches, err := tools.Run("", "go", "env", "GOCACHE", "GOMODCACHE")
	Must(t, err)
	build, modules, _ := strings.Cut(caches, "\n")
	return []string{"GOCACHE=" + build, "GOMODCACHE=" + modules, "GOPROXY=off", "GOTOOLCHAIN=local"}
}
