package e2e

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/emptypb"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestHalfMadeObjectsAreSaved(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(`
resources:
  file: {type: depot:File, properties: {name: f, content: first, labels: {step: one}}}
  bucket: {type: depot:Bucket}
`)
	depot.Drill("create", "fail")
	h.Fails(t, s.Try("up", "--continue-on-error").Err, "the disk filled up")
	h.Equal(t, "resources", s.Export().Names(), []string{"bucket", "file"})

	// They are tainted, even after a refresh, so they are replaced. Nothing is left behind.
	depot.Drill("create", "")
	s.Refresh()
	s.Up().Expect(h.Ops{"file": "replace", "bucket": "replace"})
	h.Equal(t, "objects", len(depot.Names("file"))+len(depot.Names("bucket")), 2)
	s.Preview().Expect(nil)

	// The labels are written and the content is not, so only the content is left to do.
	depot.Drill("update", "fail")
	h.Fails(t, s.Edit("first", "second").Edit("step: one", "step: two").Try("up").Err, "the disk filled up")
	depot.Drill("update", "")
	s.Up().Expect(h.Ops{"file": "update"}).ExpectDiff("file", h.Diff{"content": "update"})
	h.Contains(t, h.ReadFile(t, depot.Path("file", "f")), `"content":"second"`, `"step":"two"`)

	depot.Drill("delete", "fail")
	h.Fails(t, s.Try("destroy").Err, "the disk filled up")
	depot.Drill("delete", "")
	s.Destroy().Expect(h.Ops{"file": "delete", "bucket": "delete"})
	h.Equal(t, "objects left", len(depot.Names("file"))+len(depot.Names("bucket")), 0)
}

func TestFailedCreateWithNoStateSavesNothing(t *testing.T) {
	t.Parallel()
	c, _ := openDepot(t)
	for token, inputs := range map[string]Props{file: {"name": "taken", "content": "a"}, bucket: {"name": "taken"}} {
		c.Create(token, inputs)
		second, err := c.TryCreate(token, inputs, h.Options{})
		h.Fails(t, err, "already exists")
		h.Equal(t, "saved", second, h.Object{Token: token})
	}
}

func TestInconsistentProviders(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	depot.Drill("create", "garble")
	b, err := c.TryCreate(bucket, Props{"name": "b", "region": "north"}, h.Options{})
	h.Fails(t, err, "inconsistent", "region")
	h.Equal(t, "the saved region", b.Outputs["region"], any("NORTH"))

	// Terraform tolerates the same from SDKv2.
	h.Equal(t, "text", c.Create(note, Props{"text": "quiet"}).Outputs["text"], any("QUIET"))

	depot.Drill("plan", "garble")
	_, err = c.TryCreate(document, Props{"name": "d", "content": "text"}, h.Options{})
	h.Fails(t, err, "invalid plan", "content")
	expectGone(t, depot.Path("document", "d"))
}

func TestWarningsAreShownOnce(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "random"), h.NewDepot(t).Release(3)).Program(`
resources:
  string: {type: random:String, properties: {length: 8, number: false}}
  first: {type: depot:Document, properties: {draft: true, content: one}}
  second: {type: depot:Document, properties: {draft: true, content: one}}
`)
	for _, result := range []*h.Result{s.Up(), s.Edit("content: one", "content: two").Up()} {
		warnings := strings.Join(result.Warnings, "\n")
		h.Equal(t, "warnings of drafts in "+warnings, strings.Count(warnings, "Not reviewed"), 2)
		h.Equal(t, "the provider's deprecations in "+warnings, strings.Count(warnings, "Attribute Deprecated"), 1)
		h.Contains(t, warnings, "number", "numeric")
	}
}

func TestCustomTimeoutEndsTheOperation(t *testing.T) {
	t.Parallel()
	s := h.NewStack(t, h.Example(t, "time")).Program(`
resources:
  sleep: {type: time:Sleep, properties: {createDuration: 25s}, options: {customTimeouts: {create: 2s}}}
`)
	began := time.Now()
	h.Fails(t, s.Try("up").Err, "2s", "customTimeouts")
	if waited := time.Since(began); waited >= 25*time.Second {
		t.Errorf("the sleep was waited out: %s", waited)
	}
}

// depot_file has timeouts for create and delete, in private state; depot_bucket has them for create and update.
func TestCustomTimeoutsReachTheProvider(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, depot.Release(3)).Program(`
resources:
  file:
    type: depot:File
    properties: {name: f, content: one}
    options: {customTimeouts: {create: 7m, update: 8m, delete: 9m}}
  bucket:
    type: depot:Bucket
    properties: {name: b, tags: {a: one}}
    options: {customTimeouts: {create: 4m, update: 5m, delete: 6m}}
`)
	expect := func(entry string, want time.Duration) {
		t.Helper()
		got, err := time.ParseDuration(last(t, depot.Journal(entry+" timeout=")))
		if err != nil || got != want {
			t.Errorf("%s had the timeout %s (%v), want %s", entry, got, err, want)
		}
	}
	s.Up()
	expect("create file f", 7*time.Minute)
	expect("create bucket b", 4*time.Minute)
	s.Settled()
	s.Edit("content: one", "content: two").Edit("a: one", "a: two").Up().
		ExpectDiff("file", h.Diff{"content": "update"}).ExpectDiff("bucket", h.Diff{"tags.a": "update"})
	expect("update bucket b", 5*time.Minute)
	s.Edit("create: 4m", "create: 3m").Edit("delete: 9m", "delete: 10m").Up().Expect(nil)
	s.Destroy()
	expect("delete file f", 10*time.Minute)
}

// depot_note has no timeouts block, but SDKv2 takes a timeout from private state. Stopping the provider would end the
// other create too, and giving up on the call would lose the note.
func TestTimeoutEndsOnlyItsOwnOperation(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	_, wait := hangInCreate(t, c, depot)
	n, err := c.TryCreate(note, Props{"name": "n", "text": "a"}, h.Options{Timeout: 1})
	h.Fails(t, err, "customTimeouts")
	h.Equal(t, "the saved ID", n.ID, "n")

	_, err = c.RPC.Cancel(t.Context(), &emptypb.Empty{})
	noError(t, err)
	_, err = wait()
	h.Fails(t, err, "the operation was cancelled")
}

func TestTimeoutsBlockIsAnInput(t *testing.T) {
	t.Parallel()
	c, depot := openDepot(t)
	inputs := Props{"name": "f", "content": "a", "timeouts": Props{"delete": "3m"}}
	f := c.Create(file, inputs)
	expectSettled(t, c, f, inputs)
	c.Delete(f)
	h.Equal(t, "timeout", depot.Journal("delete file f timeout="), []string{"3m0s"})
}

// hungProvider waits until a drill has made the provider hang, and returns its process ID.
func hungProvider(t *testing.T, depot *h.Depot) int {
	t.Helper()
	h.Eventually(t, "the provider to hang", func() bool { return len(depot.Journal("hang pid=")) > 0 })
	pid, err := strconv.Atoi(last(t, depot.Journal("hang pid=")))
	noError(t, err)
	return pid
}

func TestInterruptSavesWhatThereIs(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, h.Example(t, "time"), depot.Release(3)).Program(`
resources:
  start: {type: time:Static}
  sleep: {type: time:Sleep, properties: {createDuration: 40s}, options: {dependsOn: ["${start}"]}}
  pause: {type: time:Sleep, properties: {createDuration: 1s}, options: {dependsOn: ["${start}"]}}
  file: {type: depot:File, properties: {name: f, content: a}, options: {dependsOn: ["${pause}"]}}
`)
	depot.Drill("create", "hang")
	began := time.Now()
	pulumi, wait := s.Start("up", "--parallel", "4")
	hungProvider(t, depot)
	noError(t, pulumi.Signal(os.Interrupt))
	h.Fails(t, wait().Err, "cancel")
	if waited := time.Since(began); waited >= 40*time.Second {
		t.Errorf("the sleep was waited out: %s", waited)
	}
	state := s.Export()
	h.Equal(t, "resources", state.Names(), []string{"file", "pause", "start"})
	h.Lacks(t, state.Text, "pending_operations")
}

func TestCrashShowsStatusAndLastOutput(t *testing.T) {
	t.Parallel()
	t.Run("panic", func(t *testing.T) {
		c, depot := openDepot(t)
		depot.Drill("create", "panic")
		_, err := c.TryCreate(note, Props{"text": h.Secret("hunter2")}, h.Options{})
		h.Fails(t, err, "exit status 2", "the shelves fell over")
		h.Lacks(t, err.Error()+c.Logs(), "EOF", "hunter2")

		// Later calls go to a new process.
		depot.Drill("create", "")
		c.Create(bucket, Props{"name": "b"})
		h.Equal(t, "buckets", depot.Names("bucket"), []string{"b"})
	})
	t.Run("linked panic", func(t *testing.T) {
		depot := h.NewDepot(t)
		depot.Drill("create", "panic")
		_, err := h.Open(t, depot.Linked(), nil).TryCreate(bucket, Props{}, h.Options{})
		h.Fails(t, err, "the shelves fell over")
	})
	t.Run("killed", func(t *testing.T) {
		depot := h.NewDepot(t)
		depot.Drill("create", "hang")
		_, wait := h.NewStack(t, depot.Release(3)).Program("resources:\n  bucket: {type: depot:Bucket}").Start("up")
		provider, err := os.FindProcess(hungProvider(t, depot))
		noError(t, err)
		noError(t, provider.Kill())
		result := wait()
		h.Fails(t, result.Err, "killed")
		h.Lacks(t, result.Output, "EOF")
	})
}

func TestDeprecationsUsePulumiNames(t *testing.T) {
	t.Parallel()
	c := h.Open(t, h.Example(t, "local"), nil)
	_, err := c.TryCheck(h.Object{Token: "local:index/file:File"}, Props{"filename": "f", "sensitiveContent": "a"}, h.Options{})
	noError(t, err)
	h.Contains(t, strings.Join(c.Warnings(), "\n"), "sensitiveContent", "Deprecated")
}

func TestDeleteThatHangsEndsAtItsTimeout(t *testing.T) {
	t.Parallel()
	bothWays(t, func(t *testing.T, plugin h.Plugin, depot *h.Depot) {
		c := h.Open(t, plugin, nil)
		objects := []h.Object{c.Create(bucket, nil), c.Create(note, Props{"text": "a"}), c.Create(file, Props{"content": "a"})}
		depot.Drill("delete", "hang")
		for _, object := range objects {
			h.Fails(t, c.TryDelete(object, h.Options{Timeout: 0.2}), "cut short")
		}

		// Being stopped has not put the provider out of use.
		depot.Drill("delete", "")
		for _, object := range objects {
			c.Delete(object)
		}
	})
}
