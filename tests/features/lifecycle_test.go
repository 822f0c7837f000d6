package features

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/provider"
	depot "github.com/tfadapt/tfadapt/tests/depot/generated"
	server "github.com/tfadapt/tfadapt/tests/depot/provider"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

var text = adapter.StringOf

func openDepot(t *testing.T, shelf *h.Depot, hooks ...adapter.Hook) provider.Provider {
	t.Helper()
	p, err := provider.OpenWith(t.Context(), provider.Linked6(server.Server(server.Latest)),
		&depot.Config{Directory: text(shelf.Dir)}, provider.Options{Hooks: hooks})
	noError(t, err)
	t.Cleanup(p.Close)
	return p
}

type resourceAdapter[T any] interface {
	Plan(context.Context, *adapter.Change[T]) error
	Apply(context.Context, *adapter.Change[T]) error
}

func deploy[T any](t *testing.T, a resourceAdapter[T], change adapter.Change[T]) (adapter.Change[T], error) {
	t.Helper()
	noError(t, a.Plan(t.Context(), &change))
	err := a.Apply(t.Context(), &change)
	return change, err
}

func mustDeploy[T any](t *testing.T, a resourceAdapter[T], prior *adapter.State[T], config *T) adapter.Change[T] {
	t.Helper()
	change, err := deploy(t, a, adapter.Change[T]{Prior: prior, Config: config})
	noError(t, err)
	return change
}

// reloaded takes a state through its saved form, to another process of the provider.
func reloaded[T any, P provider.Resource[T]](t *testing.T, shelf *h.Depot, state *adapter.State[T]) *adapter.State[T] {
	t.Helper()
	saved, err := provider.Save[T, P](state)
	noError(t, err)
	loaded, err := provider.Load[T, P](t.Context(), openDepot(t, shelf), saved)
	noError(t, err)
	return loaded
}

func TestTypedStateKeepsPrivateBytesAndIdentity(t *testing.T) {
	shelf := h.NewDepot(t)
	p := openDepot(t, shelf)
	leases := depot.LeaseAdapter{Provider: p}
	created := mustDeploy(t, leases, nil, &depot.Lease{Name: text("lock"), Holder: adapter.Secret(text("a"))}).New
	loaded := reloaded(t, shelf, created)
	h.Equal(t, "equal", adapter.Equal(adapter.ObjectOf(loaded.Value), adapter.ObjectOf(created.Value)), true)
	h.Equal(t, "the same identity", adapter.Equal(loaded.Identity, created.Identity), true)
	h.Equal(t, "secret", adapter.IsSecret(loaded.Value.Holder), true)
	mustDeploy(t, leases, loaded, &depot.Lease{Name: text("lock"), Holder: text("b")})
	h.Contains(t, h.ReadFile(t, shelf.Path("lease", "lock")), `"holder":"b"`)

	for _, id := range []string{"lock", `{"name":"lock"}`} {
		imported, err := provider.Import[depot.Lease](t.Context(), p, id)
		noError(t, err)
		h.Equal(t, "the holder of "+id, imported.Value.Holder.Get(), "b")
	}
	missing, err := provider.Import[depot.Lease](t.Context(), p, "none")
	noError(t, err)
	h.Equal(t, "there is none", missing == nil, true)
}

func TestTypedPlanNamesItsChanges(t *testing.T) {
	files := depot.FileAdapter{Provider: openDepot(t, h.NewDepot(t))}
	file := func(name, site string, labels map[string]adapter.String) *depot.File {
		return &depot.File{
			Name: text(name), Content: text("a"), Labels: adapter.MapOf(labels),
			Mirror: adapter.ListOf(adapter.ObjectOf(depot.File_Mirror{Site: text(site)})),
		}
	}
	created := mustDeploy(t, files, nil, file("f", "north", map[string]adapter.String{"kept": text("1"), "gone": text("2")}))
	h.Equal(t, "the site", adapter.First(created.New.Value.Mirror).Site.Get(), "north")

	labels := map[string]adapter.String{"kept": text("1"), "a.b": text("3")}
	updated := mustDeploy(t, files, created.New, file("f", "south", labels))
	h.Equal(t, "changed", updated.Changed, []string{"labels.gone", `labels["a.b"]`, "mirror[0].site"})
	h.Equal(t, "replacing", updated.Replacing, nil)

	replaced := mustDeploy(t, files, updated.New, file("g", "south", labels))
	h.Equal(t, "step", replaced.Step, adapter.Replace)
	h.Equal(t, "replacing", replaced.Replacing, []string{"name"})

	var failure *provider.Error
	invalid := file("g", "", nil)
	invalid.Mirror = adapter.ListOf(adapter.ObjectOf(depot.File_Mirror{}))
	if err := files.Plan(t.Context(), &adapter.Change[depot.File]{Config: invalid}); !errors.As(err, &failure) {
		t.Fatalf("got %v", err)
	}
	h.Equal(t, "diagnostics", failure.Diagnostics, []provider.Diagnostic{{Path: "mirror[0].site", Summary: "this property is required"}})
}

func TestTypedFailedCreateIsReplaced(t *testing.T) {
	shelf := h.NewDepot(t)
	notes := depot.NoteAdapter{Provider: openDepot(t, shelf)}
	config := &depot.Note{Name: text("memo"), Text: adapter.Secret(text("hunter2"))}
	shelf.Drill("create", "fail")
	failed, err := deploy(t, notes, adapter.Change[depot.Note]{Config: config})
	h.Fails(t, err, `the disk filled up during the create of "[secret]"`)
	diagnostics := err.(*provider.Error).Diagnostics //nolint:errorlint // It is not wrapped.
	h.Lacks(t, fmt.Sprintf("%v %+v %v", err, diagnostics, errors.Unwrap(err)), "hunter2")

	shelf.Drill("create", "")
	again := mustDeploy(t, notes, reloaded(t, shelf, failed.New), config)
	h.Equal(t, "step", again.Step, adapter.Replace)
	h.Equal(t, "step once it is whole", mustDeploy(t, notes, again.New, config).Step, adapter.NoOp)
}

func TestTypedTimeouts(t *testing.T) {
	shelf := h.NewDepot(t)
	p := openDepot(t, shelf)
	patient := adapter.Change[depot.Bucket]{Config: &depot.Bucket{Name: text("b")}, Timeout: time.Hour}
	bucket, err := deploy(t, depot.BucketAdapter{Provider: p}, patient)
	noError(t, err)
	h.Equal(t, "what the provider got", shelf.Journal("create bucket"), []string{"b timeout=1h0m0s"})
	h.Equal(t, "no timeout in the state", adapter.IsNull(bucket.New.Value.Timeouts), true)

	// A note has no timeouts block.
	shelf.Drill("create", "hang")
	config := &depot.Note{Name: text("memo"), Text: text("a")}
	note, err := deploy(t, depot.NoteAdapter{Provider: p}, adapter.Change[depot.Note]{Config: config, Timeout: 100 * time.Millisecond})
	h.Fails(t, err, "cut short")
	h.Equal(t, "the half-made note", note.New.Value.ID.Get(), "memo")
}

func TestTypedHooks(t *testing.T) {
	shelf := h.NewDepot(t)
	refusal := errors.New("no blank notes")
	p := openDepot(t, &h.Depot{Dir: "nowhere"},
		adapter.OnConfigure(func(_ context.Context, config *depot.Config) error {
			config.Directory = text(shelf.Dir)
			return nil
		}),
		adapter.On(adapter.Hooks[depot.Note]{
			BeforeCheck: func(_ context.Context, inputs *depot.Note) error {
				inputs.Text = text(strings.TrimSpace(inputs.Text.Get()))
				if inputs.Text.Get() == "" {
					return refusal
				}
				return nil
			},
			AfterRead: func(_ context.Context, state *depot.Note) error {
				state.Text = text(strings.ToUpper(state.Text.Get()))
				return nil
			},
			BeforeUpgrade: func(_ context.Context, raw *adapter.RawState) error {
				raw.JSON = []byte(strings.Replace(string(raw.JSON), `"body"`, `"text"`, 1))
				return nil
			},
		}))
	notes := depot.NoteAdapter{Provider: p}
	mustDeploy(t, notes, nil, &depot.Note{Name: text("memo"), Text: text(" hello ")})
	h.Contains(t, h.ReadFile(t, shelf.Path("document", "memo")), `"hello"`)
	err := notes.Plan(t.Context(), &adapter.Change[depot.Note]{Config: &depot.Note{Name: text("blank"), Text: text(" ")}})
	h.Equal(t, "the hook's own error", errors.Is(err, refusal), true)

	older := `{"format":1,"type":"depot_note","attributes":{"id":"memo","body":"old"}}`
	loaded, err := provider.Load[depot.Note](t.Context(), p, []byte(older))
	noError(t, err)
	h.Equal(t, "the text loaded", loaded.Value.Text.Get(), "old")
	read, err := notes.Read(t.Context(), loaded)
	noError(t, err)
	h.Equal(t, "the text read", read.Value.Text.Get(), "HELLO")
}

func TestTypedLoadRefusesWhatItCannotKeepWhole(t *testing.T) {
	p := openDepot(t, h.NewDepot(t))
	for saved, want := range map[string]string{
		``:                    "not a whole state",
		`{"Value":{"ID":{}}}`: "not a whole state",
		`{"format":1,"type":"depot_note","attributes":{"text":"hunter2`:       "not a whole state",
		`{"format":2,"attributes":7}`:                                         "use a later release",
		`{"format":1,"type":"depot_note","schemaVersion":9,"attributes":{}}`:  "newer release of the provider",
		`{"format":1,"type":"depot_lease","attributes":{"holder":"hunter2"}}`: "cannot convert the saved depot_lease to a depot_note",
	} {
		_, err := provider.Load[depot.Note](t.Context(), p, []byte(saved))
		h.Fails(t, err, want)
		h.Lacks(t, err.Error(), "hunter2")
	}
}
