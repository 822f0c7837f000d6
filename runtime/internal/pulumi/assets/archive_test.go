package assets_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"

	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/assets"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
)

// entries lists a zip's files in order, each with its content.
func entries(data []byte) []string {
	var list []string
	for _, file := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		list = append(list, file.Name+"="+string(must(io.ReadAll(must(file.Open())))))
	}
	return list
}

func writeTar(t *testing.T, name string, headers ...*tar.Header) {
	var data bytes.Buffer
	writer := tar.NewWriter(&data)
	for _, header := range headers {
		check(t, writer.WriteHeader(header))
	}
	check(t, writer.Close())
	check(t, os.WriteFile(name, data.Bytes(), 0o600))
}

func TestArchivesHoldWhatPulumiPacks(t *testing.T) {
	dir := t.TempDir()
	newTempDir(t)
	t.Chdir(dir)
	for _, name := range []string{"site/a.txt", "site/a/b.txt", "site/.hidden", "site/.pulumi/state", "site/a/.pulumi", "outside/c.txt"} {
		check(t, os.MkdirAll(filepath.Dir(name), 0o700))
		check(t, os.WriteFile(name, []byte(name), 0o600))
	}
	check(t, os.WriteFile("site/empty.txt", nil, 0o600))
	check(t, os.Mkdir("site/empty", 0o700))
	check(t, os.Symlink("../outside/c.txt", "site/file-link"))
	check(t, os.Symlink("../outside", "site/folder-link"))
	site := must(archive.FromPath("site"))
	writeTar(t, "dotted.tar", &tar.Header{Name: "./", Typeflag: tar.TypeDir}, &tar.Header{Name: "./a"}, &tar.Header{Name: "a"})
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()

	cases := map[string]*archive.Archive{
		"folder":           site,
		"absolute folder":  must(archive.FromPath(dir + "/site/")),
		"empty folder":     must(archive.FromPath("site/empty")),
		"link to a folder": must(archive.FromPath("site/folder-link/")),
		"empty":            must(archive.FromAssets(nil)),
		"dotted names":     must(archive.FromPath("dotted.tar")),
		"one name twice": must(archive.FromAssets(object{
			"lib": site, "lib/a.txt": must(asset.FromText("second")), "none": must(asset.FromText("")),
		})),
	}
	for name, format := range map[string]archive.Format{
		"p.tar": archive.TarArchive, "p.tgz": archive.TarGZIPArchive, "p.tar.gz": archive.TarGZIPArchive,
		"p.zip": archive.ZIPArchive, "p.jar": archive.ZIPArchive,
	} {
		check(t, os.WriteFile(name, must(site.Bytes(format)), 0o600))
		cases[name] = must(archive.FromPath(name))
		cases["file: "+name] = must(archive.FromURI("file://" + dir + "/" + name))
		cases["http: "+name] = must(archive.FromURI(server.URL + "/" + name + "?token=1"))
	}
	compared := 0
	for name, alone := range cases {
		inner := must(archive.FromAssets(object{"inner": alone}))
		nested := must(archive.FromAssets(object{"outer": inner, "readme": must(asset.FromText("text"))}))
		for _, a := range []*archive.Archive{alone, nested} {
			check(t, write(t.Context(), new(assets.Files), object{"code": a.Serialize()}))
			got := entries(must(os.ReadFile(props.AssetPath(a.Hash))))
			want := entries(must(a.Bytes(archive.ZIPArchive)))
			if !slices.Equal(got, want) {
				t.Errorf("%s:\n got %q\nwant %q", name, got, want)
			}
			compared += len(want)
			check(t, os.Remove(props.AssetPath(a.Hash)))
		}
	}
	if compared < 5*len(cases) {
		t.Errorf("only %d files were compared", compared)
	}
}

func TestBadArchives(t *testing.T) {
	dir := t.TempDir()
	temp := newTempDir(t)
	t.Chdir(dir)
	writeTar(t, "link.tar", &tar.Header{Name: "latest", Typeflag: tar.TypeSymlink, Linkname: "v1"})
	check(t, os.WriteFile("text.tgz", []byte("this is not gzipped"), 0o600))
	check(t, os.WriteFile("text.rar", nil, 0o600))
	check(t, os.Mkdir("dangling", 0o700))
	check(t, os.Symlink("absent", "dangling/link"))
	for name, reason := range map[string]string{
		"link.tar": `"latest": a tar archive may hold only files and folders`,
		"text.tgz": "gzip: invalid header",
		"text.rar": "must be a folder",
		"dangling": "dangling/link: no such file",
	} {
		err := write(t.Context(), new(assets.Files), object{"code": (&archive.Archive{Hash: "1", Path: name}).Serialize()})
		wantProblem(t, err, "code", reason)
	}
	wantEmpty(t, temp)
}
