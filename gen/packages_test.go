package gen_test

import (
	"path/filepath"
	"testing"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
)

const byService = "\ngoPackages: services\n"

func TestServicesCompileAndChangeNothingThatUsersSee(t *testing.T) {
	module := newModule(t)
	for _, name := range []string{"hostile", "names", "protocol", "settings"} {
		in := fixture(t, name)
		before := contents(generate(t, in))
		in.Settings.Data = append(in.Settings.Data, byService...)
		out := generate(t, in)
		save(t, in, out, filepath.Join(module, name))
		if after := contents(out); after["schema.json"] != before["schema.json"] || after["files"] == before["files"] {
			t.Errorf("%s: want the same schema, and other files than\n%s", name, after["files"])
		}
	}

	// Each of these words means something to Go, or to the generated root package.
	p := &dump.Provider{Source: "lab", Config: &dump.Schema{Block: &dump.Block{}}, Resources: map[string]*dump.Schema{}}
	for _, word := range []string{"string", "nil", "type", "main", "internal", "adapter", "embed", "context", "schema", "lab", "3d", "sqs"} {
		p.Resources["lab_"+word+"_queue"] = &dump.Schema{Block: &dump.Block{}}
	}
	in := input(labSettings+byService, string(must(dump.Write(p))))
	in.ImportPath += "/words"
	out := generate(t, in)
	save(t, in, out, filepath.Join(module, "words"))
	if all := contents(out); all["sqs/sqs_queue_gen.go"] == "" {
		t.Errorf("the queue is not in the package sqs:\n%s", all["files"])
	}
	run(t, module, "go", "vet", "./...")
}
