package features

import (
	"path/filepath"
	"testing"

	"github.com/tfadapt/tfadapt/generated/local"
	"github.com/tfadapt/tfadapt/generated/random"
	"github.com/tfadapt/tfadapt/generated/time"
	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/provider"
	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func open(t *testing.T, binary string, config adapter.Config) provider.Provider {
	t.Helper()
	t.Setenv("CHECKPOINT_DISABLE", "1")
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:1")
	p, err := provider.Open(t.Context(), provider.Binary(binary), config)
	noError(t, err)
	t.Cleanup(p.Close)
	return p
}

func TestTypedAdaptersOfEveryKind(t *testing.T) {
	timeBinary, randomBinary, localBinary := h.Tool(t, "terraform-provider-time"), h.Provider(t, "random", ""), h.Provider(t, "local", "")
	ctx := t.Context()

	var parsed time.CallRfc3339Parse_Result
	noError(t, time.CallRfc3339ParseAdapter{Provider: open(t, timeBinary, &time.Config{})}.
		Call(ctx, &time.CallRfc3339Parse{Timestamp: text("2023-07-25T23:43:16Z")}, &parsed))
	h.Equal(t, "year", parsed.Year.Decimal(), "2023")

	password := random.OpenPassword{Length: adapter.IntOf(9)}
	noError(t, random.OpenPasswordAdapter{Provider: open(t, randomBinary, &random.Config{})}.Open(ctx, &password))
	h.Equal(t, "the password, and how it prints", h.List{len(password.Result.Get()), password.Result.String()}, h.List{9, "[secret]"})

	p, name := open(t, localBinary, &local.Config{}), filepath.Join(t.TempDir(), "a")
	files := local.FileAdapter{Provider: p}
	change := adapter.Change[local.File]{Config: &local.File{Filename: text(name), Content: adapter.Secret(text("hello"))}}
	h.Fails(t, files.Apply(ctx, &change), "call Plan")
	noError(t, files.Plan(ctx, &change))
	noError(t, files.Apply(ctx, &change))
	h.Equal(t, "the content stays secret", adapter.IsSecret(change.New.Value.Content), true)
	again := adapter.Change[local.File]{Prior: change.New, Config: change.Config}
	noError(t, files.Plan(ctx, &again))
	h.Equal(t, "step", again.Step, adapter.NoOp)
	h.Fails(t, files.Plan(ctx, &adapter.Change[local.File]{Config: &local.File{}}), "filename", "required")

	read := local.GetFile{Filename: text(name)}
	noError(t, local.GetFileAdapter{Provider: p}.Read(ctx, &read))
	h.Equal(t, "content", read.Content.Get(), "hello")

	noError(t, local.InvokeCommandAdapter{Provider: p}.Invoke(ctx,
		&local.InvokeCommand{Command: text("rm"), Arguments: adapter.ListOf(text(name))}))
	gone, err := files.Read(ctx, change.New)
	noError(t, err)
	h.Equal(t, "the file is gone", gone == nil, true)
}
