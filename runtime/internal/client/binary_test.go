//go:build unix

package client

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func pidOf(t *testing.T, text string) int {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(text))
	must(t, err)
	return pid
}

// running is false for a zombie too, which a container with no init process keeps.
func running(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

func TestADeadProviderIsExplained(t *testing.T) {
	c := open(t, fake("stunt"), Options{})
	_, err := perform(t.Context(), c, "exit disk on fire")
	wantError(t, err, "(exit status 3)", "chatter\ndisk on fire")
	if text := err.Error(); len(text) > 2*maxKept || strings.Contains(text, "EOF") {
		t.Errorf("got %s", text)
	}
	stream, err := c.InvokeAction(t.Context(), &tf.InvokeActionRequest{})
	must(t, err)
	last := slices.Collect(stream.Events)[0].Type.(tf.CompletedInvokeActionEventType)
	wantError(t, errors.New(last.Diagnostics[0].Summary), "(exit status 3)")
}

func TestAKilledProviderIsExplainedThoughItsChildHoldsThePipes(t *testing.T) {
	c := open(t, fake("stunt"), Options{})
	orphan := pidOf(t, mustPerform(t, c, "orphan"))
	defer func() { must(t, syscall.Kill(orphan, syscall.SIGKILL)) }()
	mustPerform(t, c, "log")
	must(t, syscall.Kill(pidOf(t, mustPerform(t, c, "pid")), syscall.SIGKILL))
	_, err := perform(t.Context(), c, "wait")
	wantError(t, err, "(signal: killed)", "standard warning")
	if strings.Contains(err.Error(), "standard detail") {
		t.Errorf("a debug line is in %s", err)
	}
}

func TestAllOutputIsDrained(t *testing.T) {
	mustPerform(t, open(t, fake("stunt"), Options{}), "flood")
}

func TestMessageSizes(t *testing.T) {
	c := open(t, fake("stunt"), Options{})
	echo, err := perform(t.Context(), c, "size", &tf.DynamicValue{MsgPack: make([]byte, 20<<20)})
	if err != nil || len(echo) != 20<<20 {
		t.Errorf("got %d bytes and %v", len(echo), err)
	}
	_, err = perform(t.Context(), c, "size", &tf.DynamicValue{MsgPack: make([]byte, maxMessage)})
	wantError(t, err, "too large", strconv.Itoa(maxMessage))
}

func TestTheProviderRequiresOurCertificate(t *testing.T) {
	t.Parallel()
	if got := mustPerform(t, open(t, fake("stunt"), Options{}), "getenv PLUGIN_CLIENT_CERT"); !strings.Contains(got, "BEGIN CERTIFICATE") {
		t.Errorf("got %q", got)
	}
	plain := writeFile(t, t.TempDir(), "plain", "#!/bin/sh\nPLUGIN_CLIENT_CERT= FAKE=stunt exec '"+os.Args[0]+"'", 0o755)
	c, err := Binary(plain)(t.Context(), Options{})
	if err == nil {
		defer c.Close()
		_, err = perform(t.Context(), c, "pid")
	}
	wantError(t, err, "handshake")
}

func TestCloseEndsEvenAFrozenProvider(t *testing.T) {
	t.Parallel()
	c := open(t, fake("stunt"), Options{})
	pid := pidOf(t, mustPerform(t, c, "pid"))
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	c.Close()
	if running(pid) {
		t.Error("the provider still runs")
	}
}

func TestAKilledHostLeavesNothingBehind(t *testing.T) {
	temp, err := os.MkdirTemp("/tmp", "") // Short enough for a socket.
	must(t, err)
	defer os.RemoveAll(temp)
	host := exec.CommandContext(t.Context(), os.Args[0])
	host.Env = append(os.Environ(), "FAKE=host", "TMPDIR="+temp)
	stdout, err := host.StdoutPipe()
	must(t, errors.Join(err, host.Start()))
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	pid := pidOf(t, line)
	must(t, host.Process.Kill())
	_ = host.Wait()
	eventually(t, "the provider to end", func() bool { return !running(pid) })
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestALongTemporaryFolderStillGivesASocket(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("x", 100))
	must(t, os.Mkdir(long, 0o755))
	t.Setenv("TMPDIR", long)
	mustPerform(t, open(t, fake("stunt"), Options{}), "pid")
}

func TestTheContextBoundsOnlyTheStart(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c, err := fake("stunt")(ctx, Options{})
	must(t, err)
	defer c.Close()
	cancel()
	silent := writeFile(t, t.TempDir(), "silent", "#!/bin/sh\nexec sleep 600", 0o755)
	if _, err := Binary(silent)(ctx, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	mustPerform(t, c, "pid")
}

func TestWhatIsNotAProvider(t *testing.T) {
	dir := t.TempDir()
	script := func(name, body string) string { return writeFile(t, dir, name, "#!/bin/sh\n"+body, 0o755) }
	for path, want := range map[string][]string{
		dir + "/absent":                        {"does not exist"},
		dir:                                    {"is a folder"},
		writeFile(t, dir, "plain", "", 0o644):  {"not executable", "chmod +x"},
		writeFile(t, dir, "p.zip", "", 0o644):  {"unpack it"},
		writeFile(t, dir, "alien", "?", 0o755): {"exec format error", "an executable for"},
		script("talks", "echo usage: talks; exec sleep 600"): {"not a Terraform provider", "usage: talks"},
		script("fails", "echo no licence >&2; exit 7"):       {"(exit status 7)", "no licence"},
		script("old", "echo '1|4|unix|/absent|netrpc'"):      {"protocol 5 or 6", "Plugin version: 4"},
	} {
		_, err := Binary(path)(t.Context(), Options{})
		wantError(t, err, append(want, path)...)
	}
}

func TestDiscover(t *testing.T) {
	o := Options{Name: "my-fake", Package: "my-package"}
	_, err := Discover(t.Context(), o)
	wantError(t, err, "put terraform-provider-my-fake in "+filepath.Dir(os.Args[0]), "set TFADAPT_MY_PACKAGE_BINARY")

	link := filepath.Join(t.TempDir(), "terraform-provider-my-fake_v1.2.3-rc1_x5")
	t.Setenv("TFADAPT_MY_PACKAGE_BINARY", link)
	_, err = Discover(t.Context(), o)
	wantError(t, err, "TFADAPT_MY_PACKAGE_BINARY: ", "does not exist")

	must(t, os.Symlink(os.Args[0], link))
	t.Setenv("FAKE", "stunt")
	t.Setenv(reattachVariable, `{"example.com/test/other": {}}`)
	if got, want := open(t, Discover, o).Info(), (Info{Origin: link, Version: "1.2.3-rc1", Protocol: 6}); got != want {
		t.Errorf("got %v", got)
	}
}

const filePrefix = "terraform-provider-"

func TestFindIn(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"awscc_v1.0.0", "aws_v6.0.0", "aws_6.0.0_linux_amd64.zip"} {
		writeFile(t, dir, filePrefix+name, "", 0o755)
	}
	if got, err := findIn(dir, "aws"); filepath.Base(got) != filePrefix+"aws_v6.0.0" {
		t.Errorf("got %q, %v", got, err)
	}
	writeFile(t, dir, filePrefix+"aws", "", 0o755)
	_, err := findIn(dir, "aws")
	wantError(t, err, "several", "(terraform-provider-aws, terraform-provider-aws_v6.0.0)")
}

func TestAProviderWithALongerNameIsNotFound(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"awscc", "awscc_v1.0.0", "aws-extras"} {
		path := writeFile(t, dir, filePrefix+name, "", 0o755)
		_, err := findIn(dir, "aws")
		wantError(t, err, "is missing: put terraform-provider-aws in")
		must(t, os.Remove(path))
	}
}

func TestReattach(t *testing.T) {
	debugged := exec.CommandContext(t.Context(), os.Args[0])
	debugged.Env = append(os.Environ(), "FAKE=debug", "TMPDIR=/tmp")
	stdout, err := debugged.StdoutPipe()
	must(t, errors.Join(err, debugged.Start()))
	printed, _ := bufio.NewReader(stdout).ReadString('}')
	t.Setenv(reattachVariable, regexp.MustCompile(`\{.*`).FindString(printed)+"}}")
	o := Options{Name: "my-fake"}
	for range 2 { // Closing leaves it running.
		c := open(t, Discover, o)
		if pid := pidOf(t, mustPerform(t, c, "pid")); pid != debugged.Process.Pid {
			t.Errorf("reached process %d", pid)
		}
		c.Close()
	}
	must(t, errors.Join(debugged.Process.Signal(os.Interrupt), debugged.Wait()))
	_, err = Discover(t.Context(), o)
	wantError(t, err, address+" in TF_REATTACH_PROVIDERS is not running")

	t.Setenv(reattachVariable, "yes")
	_, err = Discover(t.Context(), o)
	wantError(t, err, "TF_REATTACH_PROVIDERS is not the JSON")
}
