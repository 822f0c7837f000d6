package features

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/plugintest"
	"github.com/tfadapt/tfadapt/runtime/provider"
	depot "github.com/tfadapt/tfadapt/tests/depot/generated"
	server "github.com/tfadapt/tfadapt/tests/depot/provider"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const note = "depot:index/note:Note"

func start(t *testing.T, folder string, hooks ...adapter.Hook) *plugintest.Plugin {
	return plugintest.Start(t, &depot.Package, provider.Linked6(server.Server(server.Latest)),
		plugintest.Properties{"directory": folder}, hooks...)
}

func TestEachHook(t *testing.T) {
	t.Parallel()
	ctx, shelf := t.Context(), h.NewDepot(t)
	p := start(t, "nowhere",
		adapter.OnConfigure(func(_ context.Context, config *depot.Config) error {
			config.Directory = adapter.StringOf(shelf.Dir)
			return nil
		}),
		adapter.On(adapter.Hooks[depot.Note]{
			BeforeCheck: func(_ context.Context, inputs *depot.Note) error {
				inputs.Text = adapter.StringOf(strings.TrimSpace(inputs.Text.Get()))
				return nil
			},
			ID: func(_ context.Context, state *depot.Note) (string, error) { return "notes/" + state.Name.Get(), nil },
			AfterRead: func(_ context.Context, state *depot.Note) error {
				state.Text = adapter.StringOf(strings.ToLower(state.Text.Get()))
				return nil
			},
			BeforeUpgrade: func(_ context.Context, raw *adapter.RawState) error {
				raw.JSON = bytes.Replace(raw.JSON, []byte(`"body"`), []byte(`"text"`), 1)
				return nil
			},
		}))

	memo, err := p.Create(ctx, note, "memo", plugintest.Properties{"name": "memo", "text": plugintest.Secret(" hello ")})
	noError(t, err)
	h.Equal(t, "id", memo.ID, "notes/memo")
	h.Equal(t, "the checked input, still secret", memo.Inputs["text"], plugintest.Secret("hello"))

	shelf.Tamper("document", "memo", "hello", "HELLO")
	memo, err = p.Read(ctx, memo)
	noError(t, err)
	h.Equal(t, "the text read", memo.Outputs["text"], plugintest.Secret("hello"))

	memo.Outputs["body"] = memo.Outputs["text"]
	delete(memo.Outputs, "text")
	changes, err := p.Diff(ctx, memo, plugintest.Properties{"name": "memo", "text": "hello"})
	noError(t, err)
	h.Equal(t, "changes once the old name is mended", changes, nil)

	memo, err = p.Update(ctx, memo, plugintest.Properties{"name": "memo", "text": "bye "})
	noError(t, err)
	h.Contains(t, h.ReadFile(t, shelf.Path("document", "memo")), `"bye"`)
	noError(t, p.Delete(ctx, memo))
	h.Equal(t, "notes left", shelf.Names("document"), nil)
}

func TestEmptyHooksChangeNothing(t *testing.T) {
	t.Parallel()
	nothing := func(context.Context, *depot.Bucket) error { return nil }
	var results []string
	for _, hooks := range [][]adapter.Hook{nil, {
		adapter.OnConfigure(func(context.Context, *depot.Config) error { return nil }),
		adapter.On(adapter.Hooks[depot.Bucket]{
			BeforeCheck: nothing, AfterRead: nothing,
			ID:            func(context.Context, *depot.Bucket) (string, error) { return "", nil },
			BeforeUpgrade: func(context.Context, *adapter.RawState) error { return nil },
		}),
	}} {
		p := start(t, t.TempDir(), hooks...)
		created, err := p.Create(t.Context(), "depot:index/bucket:Bucket", "logs", plugintest.Properties{
			"name": "logs", "tags": h.Props{"owner": plugintest.Secret("somebody")},
			"rules": h.List{h.Props{"prefix": "z", "days": "3"}, h.Props{"prefix": "a", "matches": h.List{}}},
		})
		noError(t, err)
		read, err := p.Read(t.Context(), created)
		noError(t, err)
		// Each create leaves a random mark in the record.
		saved := h.JSON([]plugintest.Resource{created, read})
		results = append(results, regexp.MustCompile(`\\"creation\\":\\"\w+`).ReplaceAllString(saved, ""))
	}
	h.Equal(t, "with hooks", results[1], results[0])
}

func TestFailingHooks(t *testing.T) {
	t.Parallel()
	p := start(t, t.TempDir(), adapter.On(adapter.Hooks[depot.Note]{
		BeforeCheck: func(_ context.Context, inputs *depot.Note) error {
			switch inputs.Name.Get() {
			case "refused":
				return fmt.Errorf("no use for %s", inputs.Text.Get())
			case "remote":
				return fmt.Errorf("%s: %w", inputs.Text.Get(), status.Error(codes.Unavailable, "no answer"))
			}
			return nil
		},
		ID:        func(context.Context, *depot.Note) (string, error) { panic("no ID today") },
		AfterRead: func(context.Context, *depot.Note) error { panic(errors.New("no read today")) },
	}))
	_, err := p.Create(t.Context(), note, "a", plugintest.Properties{"name": "refused", "text": plugintest.Secret("hunter2")})
	h.Fails(t, err, "BeforeCheck", "no use for [secret]")
	_, err = p.Create(t.Context(), note, "a", plugintest.Properties{"name": "remote", "text": plugintest.Secret("hunter3")})
	h.Fails(t, err, "[secret]: rpc error", "no answer")

	memo, err := p.Create(t.Context(), note, "memo", plugintest.Properties{"name": "memo", "text": "hello"})
	noError(t, err)
	h.Equal(t, "the ID of an object that exists", memo.ID, "memo")
	_, err = p.Read(t.Context(), memo)
	h.Fails(t, err, "no read today")
}

func TestReplayOfAnExportedStack(t *testing.T) {
	t.Parallel()
	shelf := h.NewDepot(t)
	s := h.NewStack(t, shelf.Linked()).Program(`
resources:
  memo: {type: depot:Note, properties: {text: {fn::secret: hello}}}
  lock: {type: depot:Lease, properties: {holder: ci}}
`)
	s.Up()
	stack := []byte(s.Export("--show-secrets").Text)
	noError(t, start(t, shelf.Dir).Replay(t.Context(), stack))

	renaming := start(t, shelf.Dir, adapter.On(adapter.Hooks[depot.Note]{BeforeUpgrade: func(_ context.Context, raw *adapter.RawState) error {
		raw.JSON = bytes.ReplaceAll(raw.JSON, []byte("memo-"), []byte("other-"))
		return nil
	}}))
	h.Fails(t, renaming.Replay(t.Context(), stack), "::memo would be replaced because of name")
	h.Fails(t, renaming.Replay(t.Context(), []byte(s.Export().Text)), "--show-secrets")
	h.Fails(t, renaming.Replay(t.Context(), []byte(`{}`)), "pulumi stack export")
}
