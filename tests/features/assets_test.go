package features

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/types/known/emptypb"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const assetSettings = `
resources:
  depot_bucket:
    properties:
      region: {type: archive}
  depot_file:
    properties:
      mode: {type: asset}
`

const file = "depot:index/file:File"

// assetPlugin returns a plugin with an empty temporary folder, where assets are written.
func assetPlugin(t *testing.T, depot *h.Depot) h.Plugin {
	t.Helper()
	plugin := h.Generate(t, h.Spec{Name: "depot", Binary: h.DepotBinary(t, 3), Settings: assetSettings})
	return plugin.With("DEPOT_DIRECTORY="+depot.Dir, "TMPDIR="+h.ShortTempDir(t))
}

// stored holds the fields of depot's objects in which the provider keeps an asset's path.
type stored struct {
	Region, Mode string
}

func readStored(t *testing.T, depot *h.Depot, kind, name string) stored {
	t.Helper()
	var object stored
	noError(t, json.Unmarshal([]byte(h.ReadFile(t, depot.Path(kind, name))), &object))
	return object
}

func writeTar(t *testing.T, path, name, text string) {
	t.Helper()
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	noError(t, w.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(text))}))
	_, err := w.Write([]byte(text))
	noError(t, err)
	noError(t, w.Close())
	h.WriteFile(t, path, packed.String())
}

func readZip(t *testing.T, path string) map[string]string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	noError(t, err)
	defer archive.Close()
	files := map[string]string{}
	for _, entry := range archive.File {
		text, err := fs.ReadFile(archive, entry.Name)
		noError(t, err)
		files[entry.Name] = string(text)
	}
	return files
}

// As in Pulumi's SDK, an archive in another format is packed again, and one inside another becomes a folder.
func TestArchivesBecomeZips(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, assetPlugin(t, depot)).Program(`
resources:
  tar: {type: depot:Bucket, properties: {name: tar, region: {fn::fileArchive: code.tar}}}
  nested:
    type: depot:Bucket
    properties:
      name: nested
      region:
        fn::assetArchive:
          top.txt: {fn::stringAsset: top}
          packed: {fn::fileArchive: code.tar}
          inner:
            fn::assetArchive:
              deep.txt: {fn::stringAsset: deep}
`)
	writeTar(t, filepath.Join(s.Dir, "code.tar"), "src/main.txt", "main")
	s.Up()
	h.Equal(t, "the tar", readZip(t, readStored(t, depot, "bucket", "tar").Region), map[string]string{"src/main.txt": "main"})
	h.Equal(t, "the nested archive", readZip(t, readStored(t, depot, "bucket", "nested").Region),
		map[string]string{"top.txt": "top", "packed/src/main.txt": "main", "inner/deep.txt": "deep"})
	s.Settled()
}

func TestAssetInsideADynamicValue(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	s := h.NewStack(t, assetPlugin(t, depot)).Program(`
resources:
  document:
    type: depot:Document
    properties: {name: d, content: {files: [{fn::stringAsset: first}]}}
`)
	expectFile := func(want string) {
		t.Helper()
		var document struct{ Content []byte }
		noError(t, json.Unmarshal([]byte(h.ReadFile(t, depot.Path("document", "d"))), &document))
		// The content is msgpack, and ends with its only string.
		path := regexp.MustCompile(`/[[:print:]]+$`).Find(document.Content)
		h.Equal(t, "the file that the provider was given", h.ReadFile(t, string(path)), want)
	}
	s.Up()
	expectFile("first")
	s.Settled()
	s.Edit("first", "second").Up().Expect(h.Ops{"document": "update"})
	expectFile("second")
}

// remoteAsset is an asset as the engine sends it, once it has hashed the text at the URL.
func remoteAsset(url, text string) h.Props {
	return h.Props{
		"4dabf18193072939515e22adb298388d": "c44067f5952c0a294b673a41bacd8c17",
		"uri":                              url,
		"hash":                             fmt.Sprintf("%x", sha256.Sum256([]byte(text))),
	}
}

func TestAssetURLFailsBetweenCheckAndUpdate(t *testing.T) {
	t.Parallel()
	var broken atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if broken.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		fmt.Fprint(w, r.URL.Path)
	}))
	t.Cleanup(server.Close)
	inputs := func(path string) h.Props {
		return h.Props{"name": "f", "content": "a", "mode": remoteAsset(server.URL+path, path)}
	}
	depot := h.NewDepot(t)
	c := h.Open(t, assetPlugin(t, depot), nil)
	f := c.Create(file, inputs("/first"))
	before := h.ReadFile(t, depot.Path("file", "f"))
	checked, err := c.TryCheck(f, inputs("/second"), h.Options{})
	noError(t, err)

	// This plugin does not have the file that Check may have left.
	c = h.Open(t, assetPlugin(t, depot), nil)
	broken.Store(true)
	_, err = c.TryUpdateChecked(f, checked, h.Options{})
	h.Fails(t, err, "mode", "503")
	h.Equal(t, "the object", h.ReadFile(t, depot.Path("file", "f")), before)

	broken.Store(false)
	c.Update(f, inputs("/second"))
	h.Equal(t, "the file", h.ReadFile(t, readStored(t, depot, "file", "f").Mode), "/second")
}

func TestCancelStopsADownload(t *testing.T) {
	t.Parallel()
	var began, ended atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		began.Store(true)
		<-r.Context().Done()
		ended.Store(true)
	}))
	t.Cleanup(server.Close)
	depot := h.NewDepot(t)
	c := h.Open(t, assetPlugin(t, depot), nil)
	done := make(chan error, 1)
	go func() {
		_, err := c.TryCreate(file, h.Props{"name": "f", "content": "a", "mode": remoteAsset(server.URL, "never sent")}, h.Options{})
		done <- err
	}()
	h.Eventually(t, "the download to begin", began.Load)
	_, err := c.RPC.Cancel(t.Context(), &emptypb.Empty{})
	noError(t, err)
	h.Eventually(t, "the download to end", ended.Load)
	h.Fails(t, <-done)
	h.Equal(t, "files", depot.Names("file"), nil)
}

func TestSecretAssetIsRemovedWhenThePluginEnds(t *testing.T) {
	t.Parallel()
	depot := h.NewDepot(t)
	c := h.Open(t, assetPlugin(t, depot), nil)
	asset := h.Props{"4dabf18193072939515e22adb298388d": "c44067f5952c0a294b673a41bacd8c17", "text": "hunter2"}
	c.Create(file, h.Props{"name": "f", "content": "a", "mode": h.Secret(asset)})
	written := readStored(t, depot, "file", "f").Mode
	h.Equal(t, "the asset", h.ReadFile(t, written), "hunter2")

	noError(t, c.Signal(os.Interrupt))
	h.Eventually(t, "the plugin to end", c.Exited)
	left, err := filepath.Glob(filepath.Join(filepath.Dir(written), "pulumi-asset-*"))
	noError(t, err)
	h.Equal(t, "files left", left, nil)
}
