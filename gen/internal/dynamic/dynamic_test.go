package dynamic

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/tables"
	"github.com/tfadapt/tfadapt/generated/aws"
	localprovider "github.com/tfadapt/tfadapt/generated/local"
	"github.com/tfadapt/tfadapt/generated/postgresql"
	"github.com/tfadapt/tfadapt/generated/random"
	timeprovider "github.com/tfadapt/tfadapt/generated/time"
	"github.com/tfadapt/tfadapt/generated/tls"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// modelOf goes from a stored parameter to the model, with a dump in place of the binary.
func modelOf(t *testing.T, value []byte, name, version, dumpFile string) (*job, *model.Package) {
	p, err := readParameter(value)
	must(t, err)
	d, err := dump.Read(dumpFile, read(t, dumpFile), "")
	must(t, err)
	j := &job{parameter: p, name: name, version: version, provider: located{name: filepath.Base(d.Source)}}
	m, err := j.model(d)
	must(t, err)
	return j, m
}

func TestTablesEqualTheCompiledOnes(t *testing.T) {
	compiled := map[string]*adapter.Package{
		"aws": &aws.Package, "local": &localprovider.Package, "postgresql": &postgresql.Package,
		"random": &random.Package, "time": &timeprovider.Package, "tls": &tls.Package,
	}
	dumps, _ := filepath.Glob("../../../examples/*/provider-schema.json*")
	if len(dumps) != len(compiled) {
		t.Fatalf("the examples are %q", dumps)
	}
	for _, dumpFile := range dumps {
		dir := filepath.Dir(dumpFile)
		want := compiled[filepath.Base(dir)]
		p, err := Plugin{}.parseArgs([]string{"./binary", "--settings", dir + "/tfadapt.yaml", "--lock", dir + "/tfadapt.lock"})
		must(t, err)
		value, err := json.Marshal(p)
		must(t, err)
		_, m := modelOf(t, value, want.Name, want.Version, dumpFile)
		bare := *want
		bare.SchemaJSON = nil
		if !reflect.DeepEqual(throughCache(t, &bare), throughCache(t, tables.Build(m))) {
			t.Errorf("the tables of %s differ", want.Name)
		}
	}
}

// throughCache also makes empty slices nil.
func throughCache(t *testing.T, p *adapter.Package) *adapter.Package {
	encoded, err := tables.Encode(p)
	must(t, err)
	decoded, err := tables.Decode(encoded)
	must(t, err)
	if len(decoded.Resources) == 0 || len(decoded.Resources[0].Encoder.Fields) != len(p.Resources[0].Encoder.Fields) {
		t.Fatalf("the cache has lost tables of %s", p.Name)
	}
	return decoded
}

func resource(t *testing.T, m *model.Package, name string) *model.Entry {
	for _, e := range m.Entries {
		if e.Kind == model.Resource && e.Name == name {
			return e
		}
	}
	t.Fatalf("there is no %s", name)
	return nil
}

// The fixtures are never edited. If this fails, SDKs that were made with a released plugin have stopped working.
func TestFrozenParameters(t *testing.T) {
	for file, idName := range map[string]string{"testdata/own1.json": "id", "testdata/standin1.json": "noteId"} {
		j, m := modelOf(t, read(t, file), "store", "1.2.0", "testdata/schema1.json")
		if got := namesDigest(m.Lock()); got != j.parameter.Names {
			t.Errorf("%s: the names have the digest %s, want %s", file, got, j.parameter.Names)
		}
		release, err := j.parameter.release()
		must(t, err)
		bucket := resource(t, m, "depot_bucket")
		if release.String() != "registry.example.com/acme/depot 1.2.0" || len(release.Hashes) != 2 ||
			bucket.Token != "store:storage/bin:Bin" || resource(t, m, "depot_note").Object.Field("id").Pulumi != idName ||
			resource(t, m, "depot_file").Token != "store:index/pinned:Pinned" {
			t.Errorf("%s gave %s and %s", file, release, bucket.Token)
		}
		if _, served := m.Lock().Resources["depot_lease"]; served {
			t.Errorf("%s serves what it excludes", file)
		}
	}
}

func TestUnreadableParameters(t *testing.T) {
	frozen := string(read(t, "testdata/own1.json"))
	for edit, want := range map[[2]string]string{
		{`"format":1`, `"format":2,"new":1`}:  "has format 2",
		{`"hashes"`, `"sums"`}:                `unknown field "sums"`,
		{"tfadapt/1", "tfadapt/2"}:            "upgrade the plugin",
		{`"1.2.0"`, `"../1"`}:                 "not a version",
		{`{"remote"`, `{"local":{},"remote"`}: "one of remote and local",
	} {
		if _, err := readParameter([]byte(strings.Replace(frozen, edit[0], edit[1], 1))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", edit[1], want, err)
		}
	}
}

func FuzzParameter(f *testing.F) {
	f.Add(read(f, "testdata/own1.json"))
	f.Add([]byte(`{"local":{"path":"./terraform-provider-depot"},"includes":["depot_file"],"providerName":"a"}`))
	d, err := dump.Read("schema1.json", read(f, "testdata/schema1.json"), "")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, value []byte) {
		p, err := readParameter(value)
		if err != nil {
			return
		}
		j := &job{parameter: p, name: "store", version: "1.2.0", provider: located{name: "depot"}}
		if m, err := j.model(d); err == nil {
			_, err := tables.Encode(tables.Build(m))
			must(t, err)
		}
	})
}
