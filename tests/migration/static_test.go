package migration

import (
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// peerFile returns the path of one of the files that the static bridge made of the example provider.
func peerFile(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("..", "peer", "depot", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// halfMain serves from the adapters only the types in SERVE, if that is set, and the rest from the bridged plugin.
const halfMain = `package main

import (
	"os"
	"slices"
	"strings"

	generated "example.com/depot/generated"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() {
	var options []plugin.Option
	if served := strings.Fields(os.Getenv("SERVE")); len(served) > 0 {
		options = append(options, plugin.WithFallbackBinary(), plugin.Only(func(name string) bool { return slices.Contains(served, name) }))
	}
	plugin.Main(&generated.Package, options...)
}
`

// adoptedDepot returns the plugin that takes over from [Depot.Bridged].
func adoptedDepot(t *testing.T, d *h.Depot) h.Plugin {
	files := map[string]string{"cmd/pulumi-resource-depot/main.go": halfMain}
	for _, name := range []string{"schema.json", "bridge-metadata.json", "mapping.json"} {
		files[name] = h.ReadFile(t, peerFile(t, name))
	}
	return h.Generate(t, h.Spec{Name: "depot", Binary: h.DepotBinary(t, 3), Files: files, Commands: [][]string{
		{"adopt", "--schema", "schema.json", "--metadata", "bridge-metadata.json", "--mapping", "mapping.json"},
	}}).With("DEPOT_DIRECTORY=" + d.Dir)
}

// The file, the note and the memo are of the SDKv2 flavour, and the rest of the Plugin Framework's.
const depotProgram = `
resources:
  file:
    type: depot:storage:TextFile
    properties:
      body: first
      labels: {team_name: storage}
      paths: [a, b]
      owner: {email: a@example.com}
      mirror: {site: south}
  bare:
    type: depot:storage:TextFile
    properties: {name: bare, body: bare}
  note:
    type: depot:Note
    properties: {text: first}
  memo:
    type: depot:Memo
    properties: {text: old}
  bucket:
    type: depot:storage:Bucket
    properties:
      tags: {team_name: first}
      versioning: {enabled: true}
      rules: [{prefix: logs, days: 3, matches: [{label: l, values: [v, u]}]}, {prefix: tmp, days: 1}]
  document:
    type: depot:Document
    properties:
      content: {kind: list, some_key: first, parts: [{kind: a}, 2, true]}
  lease:
    type: depot:Lease
    properties: {leaseName: lock, holder: first}
outputs:
  names: ["${file.name}", "${note.name}", "${bucket.name}", "${document.name}"]
`

var updated = h.Ops{"file": "update", "note": "update", "bucket": "update", "document": "update", "lease": "update"}

// advance changes each resource in updated.
func advance(t *testing.T, s *h.Stack, from, to string) {
	t.Helper()
	for range updated {
		s.Edit(": "+from, ": "+to)
	}
	h.Equal(t, "warnings", withoutDeprecations(s.Up().Expect(updated).Warnings), nil)
}

func withoutDeprecations(warnings []string) (rest []string) {
	for _, warning := range warnings {
		if !strings.Contains(warning, "deprecated") {
			rest = append(rest, warning)
		}
	}
	return rest
}

// writers returns, for each resource, who saved its outputs last. None may hold the bookkeeping of both.
func writers(t *testing.T, s *h.Stack) map[string]string {
	t.Helper()
	state, found := s.Export(), map[string]string{}
	for _, name := range state.Names() {
		for key, writer := range map[string]string{"__pulumi_raw_state_delta": "bridge", "__tfadapt": "tfadapt"} {
			if h.At(state.Resource(name), "outputs", key) != nil {
				found[name] += writer
			}
		}
	}
	return found
}

func all(writer string, others map[string]string) map[string]string {
	for name := range updated {
		others[name] = writer
	}
	return others
}

func TestFromTheStaticBridgeAndBack(t *testing.T) {
	t.Parallel()
	d := h.NewDepot(t)
	bridge, adopted := d.Bridged(), adoptedDepot(t, d)
	s := h.NewStack(t, bridge).Program(depotProgram)
	s.Up()
	made, names := s.Export(), s.Outputs()
	h.Equal(t, "a Terraform default frozen into inputs", h.At(made.Resource("file"), "inputs", "mode"), any("0644"))
	h.Equal(t, "nested defaults", h.At(made.Resource("file"), "inputs", "owner", "__defaults"), any(h.List{"comment"}))
	h.Contains(t, h.JSON(h.At(made.Resource("file"), "outputs", "__meta")), "e2bfb730")
	h.Contains(t, h.JSON(h.At(made.Resource("lease"), "outputs", "__meta")), "private_state")

	s.Use(adopted)
	expectEmpty(t, s)
	advance(t, s, "first", "second")
	h.Equal(t, "automatic names", s.Outputs(), names)
	h.Equal(t, "writers", writers(t, s), all("tfadapt", map[string]string{"bare": "bridge", "memo": "bridge"}))
	s.Refresh("--expect-no-changes").Expect(nil)
	h.Equal(t, "writers", writers(t, s), all("tfadapt", map[string]string{"bare": "tfadapt", "memo": "tfadapt"}))

	s.Use(bridge)
	expectEmpty(t, s)
	advance(t, s, "second", "third")
	h.Equal(t, "automatic names", s.Outputs(), names)
	h.Equal(t, "writers", writers(t, s), all("bridge", map[string]string{"bare": "tfadapt", "memo": "tfadapt"}))

	// The bridge replaced a resource with a given name by deleting it first, and one with an automatic name the other way.
	s.Use(adopted)
	replaced := s.Edit("name: bare", "name: plain").Edit("tags:", "region: west\n      tags:").Up().
		Expect(h.Ops{"bare": "replace", "bucket": "replace"})
	h.Equal(t, "deleted first", []bool{replaced.DeletedFirst("bare"), replaced.DeletedFirst("bucket")}, []bool{true, false})
	s.Destroy()
	for _, kind := range []string{"file", "document", "bucket", "lease"} {
		h.Equal(t, kind+"s left", d.Names(kind), nil)
	}
}

func TestHalfOptedIn(t *testing.T) {
	t.Parallel()
	d := h.NewDepot(t)
	bridge := d.Bridged()
	half := adoptedDepot(t, d).With("TFADAPT_DEPOT_FALLBACK=" + bridge.Path)
	s := h.NewStack(t, bridge).Program(depotProgram)
	s.Up()
	names := s.Outputs()

	s.Use(half.With("SERVE=depot_file depot_bucket"))
	expectEmpty(t, s)
	advance(t, s, "first", "second")
	s.Refresh("--expect-no-changes").Expect(nil)
	h.Equal(t, "writers", writers(t, s), map[string]string{
		"file": "tfadapt", "bare": "tfadapt", "bucket": "tfadapt", "note": "bridge", "memo": "bridge", "document": "bridge", "lease": "bridge",
	})

	// Each resource moves the other way.
	s.Use(half.With("SERVE=depot_note depot_document depot_lease"))
	expectEmpty(t, s)
	advance(t, s, "second", "third")
	h.Equal(t, "writers", writers(t, s), map[string]string{
		"file": "bridge", "bare": "tfadapt", "bucket": "bridge", "note": "tfadapt", "memo": "bridge", "document": "tfadapt", "lease": "tfadapt",
	})
	h.Equal(t, "automatic names", s.Outputs(), names)
	s.Use(bridge)
	expectEmpty(t, s)
}
