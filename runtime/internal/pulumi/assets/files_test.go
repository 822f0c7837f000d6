package assets_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/assets"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
)

type object = map[string]any

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTempDir(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	return dir
}

func secret(v any) object { return object{sig.Key: sig.Secret, "value": v} }

func write(ctx context.Context, files *assets.Files, properties object) error {
	return files.Write(ctx, must(structpb.NewStruct(properties)))
}

func wantContent(t *testing.T, hash, want string) {
	t.Helper()
	got, err := os.ReadFile(props.AssetPath(hash))
	if err != nil || string(got) != want {
		t.Errorf("the file holds %q, %v; want %q", got, err, want)
	}
}

func wantEmpty(t *testing.T, dir string) {
	t.Helper()
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func wantProblem(t *testing.T, err error, at, reason string) {
	t.Helper()
	var problems diag.Problems
	if !errors.As(err, &problems) || len(problems) != 1 || problems[0].Path != at || !strings.Contains(problems[0].Reason, reason) {
		t.Fatalf("got %v; want a problem at %s with %q", err, at, reason)
	}
}

func TestAssetsHoldWhatPulumiReads(t *testing.T) {
	dir := t.TempDir()
	newTempDir(t)
	t.Chdir(dir)
	check(t, os.WriteFile("a b.txt", []byte("from a file"), 0o600))
	check(t, os.WriteFile("empty", nil, 0o600))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	for _, a := range []*asset.Asset{
		must(asset.FromText("text")),
		must(asset.FromText("")),
		must(asset.FromPath("a b.txt")),
		must(asset.FromPath(filepath.Join(dir, "empty"))),
		must(asset.FromURI("file://" + dir + "/a%20b.txt")),
		must(asset.FromURI("file://localhost" + dir + "/a%20b.txt")),
		must(asset.FromURI(server.URL + "/a%20b.txt?token=1")),
	} {
		// A file that is already there is not trusted.
		check(t, os.WriteFile(props.AssetPath(a.Hash), []byte("stale"), 0o600))
		check(t, write(t.Context(), new(assets.Files), object{"source": a.Serialize()}))
		wantContent(t, a.Hash, string(must(a.Bytes())))
	}
}

func TestAssetsAreFoundAtAnyDepth(t *testing.T) {
	newTempDir(t)
	inList := must(asset.FromText("in a list"))
	inSecret := must(asset.FromText("in a secret"))
	var files assets.Files
	defer files.Close()
	check(t, write(t.Context(), &files, object{
		"rules":    []any{nil, object{"body": []any{inList.Serialize()}}},
		"manifest": secret(object{"data": secret(inSecret.Serialize())}),
	}))
	wantContent(t, inList.Hash, "in a list")
	wantContent(t, inSecret.Hash, "in a secret")
}

func TestAHashAloneWritesNothing(t *testing.T) {
	temp := newTempDir(t)
	var files assets.Files
	check(t, files.Write(t.Context(), nil))
	check(t, write(t.Context(), &files, object{"a": (&asset.Asset{Hash: "1"}).Serialize(), "b": (&archive.Archive{Hash: "2"}).Serialize()}))
	wantEmpty(t, temp)
}

func TestAnAssetWithNoHashGetsPulumis(t *testing.T) {
	newTempDir(t)
	properties := must(structpb.NewStruct(object{"source": (&asset.Asset{Text: "text"}).Serialize()}))
	check(t, new(assets.Files).Write(t.Context(), properties))
	hash := must(asset.FromText("text")).Hash
	wantContent(t, hash, "text")
	if got := props.Untyped(properties.GetFields()["source"]).Text; got != props.AssetPath(hash) {
		t.Errorf("it decodes to %q", got)
	}
}

func TestADownloadIsTriedAgain(t *testing.T) {
	newTempDir(t)
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, "reply ", requests.Load())
	}))
	defer server.Close()
	check(t, write(t.Context(), new(assets.Files), object{"source": (&asset.Asset{Hash: "1", URI: server.URL}).Serialize()}))
	wantContent(t, "1", "reply 2")
}

func TestErrorsNameThePropertyAndNoSecret(t *testing.T) {
	temp := newTempDir(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/redirect":
			w.Header().Set("Location", "/%zz?token=hunter2")
			w.WriteHeader(http.StatusFound)
		case "/short":
			w.Header().Set("Content-Length", "100")
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer server.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	uri := func(uri string) object { return (&asset.Asset{Hash: "1", URI: uri}).Serialize() }
	missing := &asset.Asset{Hash: "1", Path: "hunter2"}
	inArchive := &archive.Archive{Hash: "1", Assets: object{"hunter2": missing}}
	for reason, source := range map[string]any{
		"403 Forbidden":      uri(server.URL + "/?token=hunter2"),
		"no valid reply":     uri(server.URL + "/redirect"),
		"unexpected EOF":     uri(server.URL + "/short?token=hunter2"),
		"connection refused": uri(closed.URL + "/hunter2"),
		"not valid":          uri("http://127.0.0.1/%zz?token=hunter2"),
		"must start with":    uri("hunter2:x"),
		"must end in":        (&archive.Archive{Hash: "1", URI: server.URL + "/hunter2"}).Serialize(),
		"open absent":        (&asset.Asset{Hash: "1", Path: "absent"}).Serialize(),
		"no such file":       secret(object{"hunter2": missing.Serialize()}),
		"file or directory":  secret(inArchive.Serialize()),
	} {
		err := write(t.Context(), new(assets.Files), object{"rules": []any{object{"source": source}}})
		wantProblem(t, err, "rules[0].source", reason)
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the secret is in: %v", err)
		}
	}
	wantEmpty(t, temp)
}

func TestCancelStopsADownloadAndKeepsTheOldFile(t *testing.T) {
	newTempDir(t)
	check(t, os.WriteFile(props.AssetPath("1"), []byte("whole"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// This is more than the connection buffers, so the copy has begun when it returns.
		_, _ = w.Write(make([]byte, 32<<20))
		cancel()
		<-r.Context().Done()
	}))
	defer server.Close()
	err := write(ctx, new(assets.Files), object{"source": (&asset.Asset{Hash: "1", URI: server.URL}).Serialize()})
	wantProblem(t, err, "source", "canceled")
	wantContent(t, "1", "whole")

	err = write(ctx, new(assets.Files), object{"source": (&asset.Asset{Hash: "1", Path: os.Args[0]}).Serialize()})
	wantProblem(t, err, "source", "canceled")
}

func TestAnUnusableTemporaryFolderIsNamed(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	err := write(t.Context(), new(assets.Files), object{"source": secret(must(asset.FromText("text")).Serialize())})
	wantProblem(t, err, "source", missing+" cannot be used (no such file or directory); set TMPDIR")
}

func TestCloseRemovesOnlySecrets(t *testing.T) {
	temp := newTempDir(t)
	plain := must(asset.FromText("plain"))
	withSecretMember := object{sig.Key: sig.ArchiveSig, "hash": "1", "assets": object{"key": secret(plain.Serialize())}}
	properties := object{
		"plain":   plain.Serialize(),
		"wrapped": secret(must(asset.FromText("wrapped")).Serialize()),
		"inside":  secret([]any{must(asset.FromText("inside")).Serialize()}),
		"archive": withSecretMember,
	}
	var files assets.Files
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if err := write(t.Context(), &files, properties); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	files.Close()
	wantProblem(t, write(t.Context(), &files, object{"late": properties["wrapped"]}), "late", "shutting down")
	check(t, os.Remove(props.AssetPath(plain.Hash)))
	wantEmpty(t, temp)
}

// Locks belong to an open file, so two Files in one process act as two processes do.
func TestTheLastUserRemovesASharedSecret(t *testing.T) {
	temp := newTempDir(t)
	shared := must(asset.FromText("shared"))
	var first, second assets.Files
	check(t, write(t.Context(), &first, object{"source": secret(shared.Serialize())}))
	check(t, write(t.Context(), &second, object{"source": secret(shared.Serialize())}))
	second.Close()
	wantContent(t, shared.Hash, "shared")
	first.Close()
	wantEmpty(t, temp)
}
