package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc/status"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// With its error, SDKv2 returns the planned state, although the transaction was rolled back.
func failedUpdate(t *testing.T, db database) {
	s := h.NewStack(t, db.plugin).Program("resources:\n  member: {type: postgresql:Role, properties: {name: member, connectionLimit: 5}}")
	const limit = "select rolconnlimit from pg_roles where rolname = 'member'"
	s.Up()
	s.Edit("connectionLimit: 5", "connectionLimit: 7, roles: [later]")
	for range 2 {
		h.Fails(t, s.Try("up").Err, `"later" does not exist`)
		db.expect(limit, "5")
	}

	db.exec("create role later")
	s.Up().Expect(h.Ops{"member": "update"})
	db.expect(limit, "7")
	db.expect("select pg_has_role('member', 'later', 'member')", "true")
	s.Settled()
}

// This resource's Create takes no context, so neither a deadline nor a stop ends it.
func createPastItsTimeout(t *testing.T, db database) {
	s := h.NewStack(t, db.plugin).Program(`
resources:
  slow: {type: postgresql:Database, properties: {name: slow}, options: {customTimeouts: {create: 3s}}}
`)
	lock, err := db.Begin()
	noError(t, err)
	t.Cleanup(func() { _ = lock.Rollback() })
	_, err = lock.Exec("lock table pg_database in share mode")
	noError(t, err)

	_, wait := s.Start("up")
	h.Eventually(t, "the create to be long overdue", func() bool {
		time.Sleep(250 * time.Millisecond)
		return db.value("select count(*) from pg_locks where not granted and waitstart < now() - interval '8 seconds'") != "0"
	})
	noError(t, lock.Commit())
	up := wait()
	noError(t, up.Err)
	up.Expect(h.Ops{"slow": "create"}).ExpectWarning("customTimeouts")
	db.expect("select count(*) from pg_database where datname = 'slow'", "1")
	s.Settled()
	s.Destroy()
	db.expect("select count(*) from pg_database where datname = 'slow'", "0")
}

// When an onError hook asks for a retry of a create that returned state, the engine calls Update with that state and the
// same inputs. It keeps the object only if the new error carries state too. YAML has no such hooks.
func TestRetryOfAFailedCreateStaysFailed(t *testing.T) {
	t.Parallel()
	for token, inputs := range map[string]Props{note: {"name": "n", "text": "a"}, bucket: {"name": "b"}} {
		c, depot := openDepot(t)
		depot.Drill("create", "fail")
		object, err := c.TryCreate(token, inputs, h.Options{})
		h.Fails(t, err, "the disk filled up")
		depot.Drill("create", "")

		object, err = c.TryUpdateChecked(object, object.Inputs, h.Options{})
		h.Fails(t, err)
		h.Equal(t, "states in the error of the retry", len(status.Convert(err).Details()), 1)

		next := h.Open(t, depot.Release(3), nil)
		h.Equal(t, "the next run's step", next.Diff(next.Read(object), inputs).Op, "replace")
	}
}

// A plugin cannot see `pulumi state untaint`, so the taint is taken out of the exported state.
func TestUntaintByEditingTheState(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program("resources:\n  file: {type: depot:File, properties: {name: f, content: a}}")
	depot.Drill("create", "fail")
	h.Fails(t, s.Try("up").Err, "the disk filled up")
	depot.Drill("create", "")
	s.Preview().Expect(h.Ops{"file": "replace"})

	exported := s.Export().Text
	h.Contains(t, exported, `\"tainted\":true`)
	path := filepath.Join(t.TempDir(), "state.json")
	h.WriteFile(t, path, strings.Replace(exported, `\"tainted\":true`, `\"tainted\":false`, 1))
	s.Run("stack", "import", "--file", path)
	s.Up()
	h.Equal(t, "creates", len(depot.Journal("create file")), 1)
	h.Equal(t, "deletes", depot.Journal("delete file"), nil)
	h.Equal(t, "errors in the state", s.Export().Resource("file")["initErrors"], nil)
	s.Settled()
}

// A stop ends every call of a provider, so the overdue create must wait for the other.
func TestDeadlinePassesWhileAnotherCreateRuns(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(`
resources:
  other: {type: depot:Bucket, properties: {name: other}}
  gate: {type: depot:Bucket, properties: {name: gate}}
  overdue:
    type: depot:Document
    properties: {name: overdue, content: a}
    options: {customTimeouts: {create: 1s}, dependsOn: ["${gate}"]}
`)
	depot.DrillObject("create", "other", "wait")
	depot.DrillObject("create", "gate", "wait")
	depot.DrillObject("create", "overdue", "hang")
	_, wait := s.Start("up", "--parallel", "4")
	depot.Await("wait create other")
	depot.DrillObject("create", "gate", "")
	hungProvider(t, depot)
	time.Sleep(4 * time.Second) // Well past the deadline.
	depot.DrillObject("create", "other", "")

	h.Fails(t, wait().Err, "customTimeouts")
	h.Equal(t, "resources", s.Export().Names(), []string{"gate", "other", "overdue"})
	depot.DrillObject("create", "overdue", "")
	s.Up().Expect(h.Ops{"overdue": "replace"})
	h.Equal(t, "buckets", depot.Names("bucket"), []string{"gate", "other"})
	h.Equal(t, "documents", depot.Names("document"), []string{"overdue"})
}

// Partial state travels in a gRPC header. One over the limit breaks the connection, and with it every call under way.
func TestHugeFailedCreateLosesNothing(t *testing.T) {
	t.Parallel()
	for name, huge := range map[string]string{
		"Plugin Framework":       "{type: depot:Document, properties: {name: huge, content: {fn::readFile: huge.txt}}",
		"SDKv2, which quotes it": "{type: depot:Note, properties: {name: huge, text: {fn::readFile: huge.txt}}",
	} {
		t.Run(name, func(t *testing.T) {
			depot := h.NewDepot(t)
			s := h.NewStack(t, depot.Release(3)).Program(`
resources:
  a: {type: depot:Bucket, properties: {name: a}}
  b: {type: depot:Bucket, properties: {name: b}}
  c: {type: depot:Bucket, properties: {name: c}}
  gate: {type: depot:Bucket, properties: {name: gate}}
  huge: HUGE, options: {dependsOn: ["${gate}"]}}
`, "HUGE", huge)
			text := strings.Repeat("7 MB of text. ", 500_000)
			h.WriteFile(t, filepath.Join(s.Dir, "huge.txt"), text)
			buckets := []string{"a", "b", "c", "gate"}
			depot.Drill("create", "fail")
			for _, name := range buckets {
				depot.DrillObject("create", name, "wait")
			}
			_, wait := s.Start("up", "--parallel", "8")
			for _, name := range buckets {
				depot.Await("wait create " + name)
			}
			depot.DrillObject("create", "gate", "none")
			h.Eventually(t, "the huge object", func() bool { return len(depot.Names("document")) > 0 })
			time.Sleep(3 * time.Second) // For its error to reach the engine.
			for _, name := range buckets {
				depot.DrillObject("create", name, "none")
			}

			// The assertions keep the text out of the test's own output.
			up := wait()
			if up.Err == nil {
				t.Fatal("the run succeeded")
			}
			h.Contains(t, strings.ReplaceAll(up.Output, "7 MB of text. ", ""), "the disk filled up")
			h.Equal(t, "resources", s.Export().Names(), []string{"a", "b", "c", "gate", "huge"})

			depot.Drill("create", "")
			up = s.Try("up")
			if up.Err != nil {
				t.Fatal(strings.ReplaceAll(up.Output, "7 MB of text. ", ""))
			}
			h.Equal(t, "changes", up.Ops(), h.Ops{"huge": "replace"})
			h.Equal(t, "buckets", depot.Names("bucket"), buckets)
			h.Equal(t, "documents", depot.Names("document"), []string{"huge"})
		})
	}
}

// The gate has a provider of its own, and holds the later operations back until the first provider is gone.
func TestOperationsAfterACrashRunOnANewProcess(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(`
resources:
  second: {type: pulumi:providers:depot}
  gate: {type: depot:Bucket, properties: {name: gate}, options: {provider: "${second}"}}
  crash: {type: depot:Bucket, properties: {name: crash}}
  bucket: {type: depot:Bucket, properties: {name: later}, options: {dependsOn: ["${gate}"]}}
  note: {type: depot:Note, properties: {name: later, text: a}, options: {dependsOn: ["${gate}"]}}
`)
	depot.DrillObject("create", "gate", "wait")
	depot.DrillObject("create", "crash", "panic")
	_, wait := s.Start("up", "--continue-on-error", "--parallel", "4")
	pid, err := strconv.Atoi(depot.Await("panic pid="))
	noError(t, err)
	h.Eventually(t, "the provider to end", func() bool { return !running(pid) })
	depot.DrillObject("create", "gate", "")

	h.Fails(t, wait().Err, "the shelves fell over on crash")
	h.Equal(t, "resources", s.Export().Names(), []string{"bucket", "gate", "note"})
	h.Equal(t, "buckets", depot.Names("bucket"), []string{"crash", "gate", "later"})
	h.Equal(t, "notes", depot.Names("document"), []string{"later"})

	// The provider never reported the object that it crashed on, so that one has to be imported.
	depot.DrillObject("create", "crash", "")
	s.Edit("{name: crash}", "{name: crash}, options: {import: crash}").Up().Expect(h.Ops{"crash": "import"})
}

func TestSecondInterruptEndsAFrozenProvider(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	depot.Drill("create", "hang")
	s := h.NewStack(t, depot.Release(3)).Program("resources:\n  bucket: {type: depot:Bucket}")
	pulumi, wait := s.Start("up")
	pid := hungProvider(t, depot)
	provider, err := os.FindProcess(pid)
	noError(t, err)
	t.Cleanup(func() { _ = provider.Kill() })
	noError(t, provider.Signal(syscall.SIGSTOP))

	noError(t, pulumi.Signal(os.Interrupt))
	time.Sleep(time.Second) // Two signals at once would arrive as one.
	noError(t, pulumi.Signal(os.Interrupt))
	began := time.Now()
	h.Fails(t, wait().Err)
	h.Eventually(t, "the provider to end", func() bool { return !running(pid) })
	if waited := time.Since(began); waited >= 20*time.Second {
		t.Errorf("the frozen provider was waited for: %s", waited)
	}
}
