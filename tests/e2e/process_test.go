package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestBadProviderBinaryIsNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	script := filepath.Join(dir, "script")
	noError(t, os.WriteFile(script, []byte("#!/bin/sh\necho 'usage: script FILE'\nexit 3\n"), 0o755))
	h.WriteFile(t, filepath.Join(dir, "text"), "not a program")
	for name, test := range map[string]struct {
		binary string
		want   []string
	}{
		"none":             {"", []string{"terraform-provider-random", "TFADAPT_RANDOM_BINARY"}},
		"missing":          {dir + "/missing", []string{dir + "/missing", "TFADAPT_RANDOM_BINARY"}},
		"not executable":   {dir + "/text", []string{dir + "/text", "executable"}},
		"not a provider":   {script, []string{script, "usage: script FILE"}},
		"another provider": {h.Provider(t, "time", ""), []string{"terraform-provider-time", "match"}},
		"another release":  {h.Provider(t, "random", "3.1.0"), []string{"3.1.0", "match"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := h.Launch(t, h.Example(t, "random").Serving(test.binary))

			// Making an SDK needs no provider.
			schema, err := c.RPC.GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{})
			noError(t, err)
			h.Equal(t, "has the resource", strings.Contains(schema.GetSchema(), `"random:index/password:Password"`), true)

			if err = c.TryConfigure(nil); err == nil {
				_, err = c.TryCreate("random:index/password:Password", Props{"length": 8}, h.Options{})
			}
			h.Fails(t, err, test.want...)
		})
	}
}

func TestProviderIsFoundBesideThePlugin(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plugin := h.Plugin{Name: "time", Path: filepath.Join(dir, "pulumi-resource-time")}
	h.Copy(t, h.Example(t, "time").Path, plugin.Path)
	h.Copy(t, h.Provider(t, "time", ""), filepath.Join(dir, "terraform-provider-time_v0.14.2_x5"))
	c := h.Open(t, plugin, nil)
	h.Equal(t, "year", c.Create("time:index/static:Static", Props{"rfc3339": "2001-02-03T04:05:06Z"}).Outputs["year"], any(2001.0))
	info, err := c.RPC.GetPluginInfo(t.Context(), &emptypb.Empty{})
	noError(t, err)
	h.Equal(t, "version", info.GetVersion(), "0.1.0")
}

// running reports whether a process exists. One that waits only to be reaped does not count.
func running(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// hangInCreate starts a create that lasts until it is stopped. It returns the provider's process ID.
func hangInCreate(t *testing.T, c *h.Client, depot *h.Depot) (pid int, wait func() (h.Object, error)) {
	depot.Drill("create", "hang")
	var object h.Object
	done := make(chan error, 1)
	go func() {
		var err error
		object, err = c.TryCreate(file, Props{"name": "f", "content": "a"}, h.Options{})
		done <- err
	}()
	return hungProvider(t, depot), func() (h.Object, error) {
		err := <-done
		return object, err
	}
}

func TestProviderIsNeverLeftRunning(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			c, depot := openDepot(t)
			pid, _ := hangInCreate(t, c, depot)
			h.Equal(t, "running before", running(pid), true)
			noError(t, c.Signal(signal))
			h.Eventually(t, "the plugin and the provider to end", func() bool { return c.Exited() && !running(pid) })
		})
	}
}

func TestCancelReturnsPartialState(t *testing.T) {
	t.Parallel()
	bothWays(t, func(t *testing.T, plugin h.Plugin, depot *h.Depot) {
		c := h.Open(t, plugin, nil)
		_, wait := hangInCreate(t, c, depot)
		_, err := c.RPC.Cancel(t.Context(), &emptypb.Empty{})
		noError(t, err)
		f, err := wait()
		h.Fails(t, err, "cut short")
		h.Equal(t, "ID", f.ID, "f")
		h.Open(t, plugin, nil).Delete(f)
	})
}

func TestEngineAttachesToARunningPlugin(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	plugin := h.Spawn(t, depot.Release(3))
	s := h.NewStack(t).Program("resources:\n  draft: {type: depot:Document, properties: {name: d, draft: true, content: a}}")
	s.Env = append(s.Env, "PULUMI_DEBUG_PROVIDERS=depot:"+plugin.Port)

	// The warning shows that the plugin has learnt the engine's address. It outlives one command to serve the next.
	h.Contains(t, strings.Join(s.Up().Warnings, "\n"), "Not reviewed")
	h.Equal(t, "documents", depot.Names("document"), []string{"d"})
	s.Destroy()
	h.Equal(t, "documents", depot.Names("document"), nil)
}

func TestPluginAttachesToARunningProvider(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	provider := h.Start(t, []string{"DEPOT_DIRECTORY=" + depot.Dir}, h.DepotBinary(t, 3), "-debug")
	var printed []string
	h.Eventually(t, "the provider's address", func() bool {
		printed = regexp.MustCompile(`TF_REATTACH_PROVIDERS='(.*)'`).FindStringSubmatch(provider.Output())
		return printed != nil && json.Valid([]byte(printed[1]))
	})

	// The plugin has neither a binary nor the folder's name.
	c := h.Open(t, h.Plugin{Name: "depot", Path: depot.Release(3).Path}.With("TF_REATTACH_PROVIDERS="+printed[1]), nil)
	c.Create(note, Props{"name": "n", "text": "a"})
	h.Equal(t, "notes", depot.Names("document"), []string{"n"})
	noError(t, c.Signal(os.Interrupt))
	h.Eventually(t, "the plugin to end", c.Exited)
	h.Equal(t, "the provider has ended", provider.Exited(), false)
}

func TestProviderLogs(t *testing.T) {
	t.Parallel()
	expectLogs := func(t *testing.T, text string) {
		t.Helper()
		for part, want := range map[string]bool{"Pinning up a note": true, "The note says": true, "hunter2": false} {
			h.Equal(t, "the logs have "+part, strings.Contains(text, part), want)
		}
	}
	bothWays(t, func(t *testing.T, plugin h.Plugin, _ *h.Depot) {
		inputs := Props{"text": h.Secret("hunter2")}
		t.Run("off", func(t *testing.T) {
			c := h.Open(t, plugin, nil)
			c.Create(note, inputs)
			h.Equal(t, "logs", c.Logs(), "")
		})
		t.Run("TF_LOG_PATH", func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "log")
			c := h.Open(t, plugin.With("TF_LOG=DEBUG", "TF_LOG_PATH="+path), nil)
			c.Create(note, inputs)
			noError(t, c.Signal(os.Interrupt))
			h.Eventually(t, "the plugin to end", c.Exited)
			expectLogs(t, h.ReadFile(t, path))
		})
		t.Run("CLI", func(t *testing.T) {
			s := h.NewStack(t, plugin.With("TF_LOG=DEBUG")).Program("resources:\n  a: {type: depot:Note, properties: {text: {fn::secret: hunter2}}}")
			expectLogs(t, s.Up().Output)
			s.Use(plugin)
			h.Contains(t, s.Edit("a: {", "b: {").Up("-v=9", "--logflow", "--logtostderr").Output, "Pinning up a note")
		})
	})
}

func TestNothingOutlivesAKilledEngine(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	depot.Drill("create", "hang")
	pulumi, wait := h.NewStack(t, depot.Release(3)).Program("resources:\n  bucket: {type: depot:Bucket}").Start("up")
	pid := hungProvider(t, depot)
	noError(t, pulumi.Kill())
	h.Fails(t, wait().Err, "killed")
	h.Eventually(t, "the provider to end", func() bool { return !running(pid) })
}
