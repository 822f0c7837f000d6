package e2e

import (
	"net/http"
	"testing"

	h "github.com/tfadapt/tfadapt/examples/internal/harness"
)

func TestKubernetesManifest(t *testing.T) {
	t.Parallel()
	plugin, cluster := h.Generate(t, h.Spec{Name: "kubernetes"}), h.StartKubernetes(t)
	s := h.NewStack(t, plugin.With(cluster.Env()...)).Program(`
resources:
  settings:
    type: kubernetes:Manifest
    properties:
      manifest:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, namespace: default}
        data: {colour: red, size: large}
    options:
      ignoreChanges: ["object.data[0].x", "manifest.kind.x"]
`)
	const path = "/api/v1/namespaces/default/configmaps/settings"
	expectColour := func(want any) {
		t.Helper()
		_, stored := cluster.Do(http.MethodGet, path, "")
		h.Equal(t, "colour", h.At(stored, "data", "colour"), want)
	}
	s.Preview().Expect(h.Ops{"settings": "create"})
	s.Up()
	expectColour("red")
	s.Settled()

	up := s.Edit("colour: red", "colour: blue").Up().Expect(h.Ops{"settings": "update"})
	h.Equal(t, "diff", up.Step("settings").Diff["manifest.data.colour"], "update")
	expectColour("blue")
	s.Preview().Expect(nil)

	// A controller's label is no diff.
	status, _ := cluster.Do(http.MethodPatch, path, `{"metadata":{"labels":{"added":"by-controller"}}}`)
	h.Equal(t, "status", status, http.StatusOK)
	s.Refresh()
	s.Preview().Expect(nil)

	s.Edit("name: settings", "name: renamed").Up().Expect(h.Ops{"settings": "replace"})
	expectColour(nil)
	s.Destroy().Expect(h.Ops{"settings": "delete"})
}
