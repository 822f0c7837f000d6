package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestKubernetes(t *testing.T) {
	t.Parallel()
	plugin, cluster := h.Generate(t, h.Spec{Name: "kubernetes"}), h.StartKubernetes(t)
	plugin = plugin.With(cluster.Env()...)
	t.Run("manifest", func(t *testing.T) { manifest(t, plugin, cluster) })
	t.Run("deployment", func(t *testing.T) { deployment(t, plugin) })
	t.Run("endpoints", func(t *testing.T) { endpoints(t, plugin, cluster) })
	t.Run("manifest with a reference", func(t *testing.T) { manifestWithAReference(t, plugin, cluster) })
	t.Run("secret that matches its ID by chance", func(t *testing.T) { secretMatchesIDByChance(t, plugin, cluster) })
	t.Run("secrets in a manifest", func(t *testing.T) { secretsInAManifest(t, plugin) })
	t.Run("secret in a refusal", func(t *testing.T) { secretInARefusal(t, plugin) })
	t.Run("moved chart", func(t *testing.T) { movedChart(t, cluster) })
}

func manifest(t *testing.T, plugin h.Plugin, cluster *h.Kubernetes) {
	s := h.NewStack(t, plugin).Program(`
resources:
  settings:
    type: kubernetes:Manifest
    properties:
      manifest:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, namespace: default}
        data: {colour: red, size: large, token: {fn::secret: hunter2}}
    options:
      ignoreChanges: ["object.data[0].x", "manifest.kind.x", object.data.size]
`)
	const path = "/api/v1/namespaces/default/configmaps/settings"
	expectData := func(want any) {
		t.Helper()
		_, stored := cluster.Do(http.MethodGet, path, "")
		h.Equal(t, "data", stored["data"], want)
	}
	s.Preview().Expect(h.Ops{"settings": "create"})
	s.Up()
	expectData(Props{"colour": "red", "size": "large", "token": "hunter2"})
	s.Settled()

	// What a controller changes is neither reported nor overwritten.
	status, _ := cluster.Do(http.MethodPatch, path, `{"metadata":{"labels":{"added":"by-controller"}},"data":{"size":"small"}}`)
	h.Equal(t, "status", status, http.StatusOK)
	s.Refresh()
	s.Preview().Expect(nil)
	up := s.Edit("colour: red", "colour: blue").Up().Expect(h.Ops{"settings": "update"})
	h.Equal(t, "diff", up.Step("settings").Diff["manifest.data.colour"], "update")
	expectData(Props{"colour": "blue", "size": "small", "token": "hunter2"})
	h.Lacks(t, up.Output+s.Export().Text, "hunter2")

	s.Edit("name: settings", "name: renamed").Up().Expect(h.Ops{"settings": "replace"})
	expectData(nil)
	s.Destroy().Expect(h.Ops{"settings": "delete"})
}

// A deployment is SDKv2 at its deepest: blocks within blocks, many of them computed, with defaults throughout.
func deployment(t *testing.T, plugin h.Plugin) {
	const token = "kubernetes:index/deploymentV1:DeploymentV1"
	c := h.Open(t, plugin, nil)
	inputs := func(image string) Props {
		labels := Props{"app.kubernetes.io/name": "web"}
		container := Props{
			"name": "web", "image": image, "ports": List{Props{"containerPort": 80}},
			"envs": List{Props{"name": "TOKEN", "value": h.Secret("hunter2")}, Props{"name": "EMPTY"}},
		}
		return Props{"waitForRollout": false, "metadata": Props{"name": "web"}, "spec": Props{
			"selector": Props{"matchLabels": labels},
			"template": Props{"metadata": Props{"labels": labels}, "spec": Props{"containers": List{container}}},
		}}
	}
	d := c.Create(token, inputs("web:1"))
	expectSettled(t, c, d, inputs("web:1"))
	expectDiff(t, c.Diff(d, inputs("web:2")), h.Diff{"spec.template.spec.containers[0].image": "update"})
	d = c.Update(d, inputs("web:2"))
	expectSettled(t, c, d, inputs("web:2"))
	h.Lacks(t, h.InTheClear(c.Read(d).Outputs), "hunter2")
	renamed := with(inputs("web:2"), Props{"metadata": Props{"name": "other"}})
	expectDiff(t, c.Diff(d, renamed), h.Diff{"metadata.name": "update-replace"})

	// The provider's importer leaves out waitForRollout, which is not the cluster's to know, and then plans its default.
	imported := c.Read(h.Object{Token: token, ID: d.ID})
	expectDiff(t, c.Diff(imported, imported.Inputs), h.Diff{"waitForRollout": "add"})
	h.Lacks(t, h.JSON(imported.Inputs), "terminationMessagePath", "progressDeadlineSeconds")
	c.Delete(d)
}

// Endpoints are SDKv2's sets inside sets, with a default at the bottom.
func endpoints(t *testing.T, plugin h.Plugin, cluster *h.Kubernetes) {
	c := h.Open(t, plugin, nil)
	subset := func(port int, ips ...any) Props {
		var addresses List
		for _, ip := range ips {
			addresses = append(addresses, Props{"ip": ip})
		}
		return Props{"addresses": addresses, "ports": List{Props{"port": port}}}
	}
	inputs := func(subsets ...any) Props { return Props{"metadata": Props{"name": "backends"}, "subsets": subsets} }
	web, db := subset(80, "192.0.2.9", "192.0.2.1"), subset(5432, h.Secret("192.0.2.77"))
	e := c.Create("kubernetes:index/endpointsV1:EndpointsV1", inputs(web, db))
	h.Lacks(t, h.InTheClear(e.Outputs), "192.0.2.77")
	expectSettled(t, c, e, inputs(web, db))
	expectDiff(t, c.Diff(e, inputs(db, subset(80, "192.0.2.1", "192.0.2.9"))), nil)
	expectDiff(t, c.Diff(e, inputs(subset(22, "192.0.2.5"), web, db)), h.Diff{"subsets[0]": "add"})
	expectDiff(t, c.Diff(e, inputs(web)), h.Diff{"subsets[1]": "delete"})
	grown := inputs(subset(80, "192.0.2.9", "192.0.2.1", "192.0.2.3"), db)
	expectDiff(t, c.Diff(e, grown), h.Diff{"subsets[0].addresses[2]": "add"})
	e = c.Update(e, grown)
	expectSettled(t, c, e, grown)

	status, _ := cluster.Do(http.MethodPatch, "/api/v1/namespaces/default/endpoints/backends",
		`{"subsets":[{"addresses":[{"ip":"192.0.2.77"}],"ports":[{"port":5432}]},{"addresses":[{"ip":"192.0.2.1"}],"ports":[{"port":80}]}]}`)
	h.Equal(t, "status", status, http.StatusOK)
	e = c.Read(e)
	h.Lacks(t, h.InTheClear(e.Outputs)+h.InTheClear(e.Inputs), "192.0.2.77")
	expectJSON(t, "the input that did not drift", h.At(e.Inputs, "subsets", 1), h.JSON(db))
	expectDiff(t, c.Diff(e, inputs(subset(80, "192.0.2.1"), db)), nil)
}

// The provider cannot plan a manifest that is wholly unknown, or an unknown value that has no type.
func manifestWithAReference(t *testing.T, plugin h.Plugin, cluster *h.Kubernetes) {
	s := h.NewStack(t, plugin, h.Example(t, "random")).Program(`
resources:
  pet: {type: random:Pet, properties: {length: 2}}
  named:
    type: kubernetes:Manifest
    properties:
      manifest:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: named, namespace: default}
        data: {v: "${pet.id}"}
outputs:
  pet: ${pet.id}
`)
	const path = "/api/v1/namespaces/default/configmaps/named"
	s.Preview().Expect(h.Ops{"pet": "create", "named": "create"})
	s.Up()
	_, before := cluster.Do(http.MethodGet, path, "")
	h.Equal(t, "value", h.At(before, "data", "v"), s.Outputs()["pet"])

	s.Edit("length: 2", "length: 3")
	s.Preview().Expect(h.Ops{"pet": "replace", "named": "update"})
	s.Up().Expect(h.Ops{"pet": "replace", "named": "update"})
	_, after := cluster.Do(http.MethodGet, path, "")
	h.Equal(t, "value after the replacement", h.At(after, "data", "v"), s.Outputs()["pet"])
	h.Equal(t, "UID", h.At(after, "metadata", "uid"), h.At(before, "metadata", "uid"))
	s.Settled()
}

// The schema calls all of data sensitive, and one of its values is also the namespace.
func secretMatchesIDByChance(t *testing.T, plugin h.Plugin, cluster *h.Kubernetes) {
	s := h.NewStack(t, plugin).Program(`
resources:
  redis:
    type: kubernetes:SecretV1
    properties: {metadata: {name: redis}, data: {username: default, password: hunter2}}
`)
	s.Up()
	status, _ := cluster.Do(http.MethodGet, "/api/v1/namespaces/default/secrets/redis", "")
	h.Equal(t, "status", status, http.StatusOK)
	h.Equal(t, "ID", savedID(s, "redis"), "default/redis")
	s.Settled()
	h.Equal(t, "ID after a refresh", savedID(s, "redis"), "default/redis")
	h.Lacks(t, s.Export().Text, "hunter2")
}

// The provider mirrors a manifest in `object`.
func secretsInAManifest(t *testing.T, plugin h.Plugin) {
	c := h.Open(t, plugin, nil)
	inputs := Props{"manifest": Props{
		"apiVersion": "coordination.k8s.io/v1", "kind": "Lease",
		"metadata": Props{"name": "mirrored", "namespace": "default", "labels": h.Secret(Props{"hush": "1"})},
		"spec":     Props{"leaseDurationSeconds": h.Secret(77), "leaseTransitions": 78},
	}}
	created := c.Create("kubernetes:index/manifest:Manifest", inputs)
	for _, object := range []h.Object{created, c.Read(created)} {
		h.Lacks(t, h.InTheClear(object.Outputs["object"]), "hush", "77")
		h.Contains(t, h.InTheClear(object.Outputs["object"]), "78")
		h.Contains(t, h.JSON(h.Reveal(object.Outputs["object"])), `"hush":"1"`, "77")
	}
	expectSettled(t, c, created, inputs)
}

// The server refuses a change to a Job's template, and quotes the new one as JSON.
func secretInARefusal(t *testing.T, plugin h.Plugin) {
	c := h.Open(t, plugin, nil)
	job := func(password string) Props {
		container := Props{"name": "work", "image": "work", "env": List{Props{"name": "PASSWORD", "value": h.Secret(password)}}}
		return Props{
			"computedFields": List{"metadata.labels", "spec.template.metadata.labels"},
			"manifest": Props{
				"apiVersion": "batch/v1", "kind": "Job", "metadata": Props{"name": "once", "namespace": "default"},
				"spec": Props{"template": Props{"spec": Props{"restartPolicy": "Never", "containers": List{container}}}},
			},
		}
	}
	created := c.Create("kubernetes:index/manifest:Manifest", job("first-word"))
	_, err := c.TryUpdate(created, job("Tr0ub&word"), h.Options{})
	h.Fails(t, err, "immutable", "[secret]")
	h.Lacks(t, err.Error(), "Tr0ub")
}

// The provider loads the chart in every plan, and the engine follows a refresh's read with a diff.
func movedChart(t *testing.T, cluster *h.Kubernetes) {
	dir := t.TempDir()
	before, after := filepath.Join(dir, "before"), filepath.Join(dir, "after")
	h.WriteFile(t, filepath.Join(before, "Chart.yaml"), "{apiVersion: v2, name: greeter, version: 1.0.0}")
	h.WriteFile(t, filepath.Join(before, "templates", "greeting.yaml"),
		"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: greeting\ndata:\n  text: {{ .Values.text }}\n")
	plugin := h.Generate(t, h.Spec{Name: "helm"}).With(cluster.Env()...)
	s := h.NewStack(t, plugin).Program(`
resources:
  release:
    type: helm:Release
    properties: {name: greeter, chart: CHART, sets: [{name: text, value: hello}]}
`, "CHART", before)
	s.Up()

	noError(t, os.Rename(before, after))
	s.Refresh().Expect(nil)
	h.Equal(t, "resources", s.Export().Names(), []string{"release"})

	// The provider copies the values, as JSON, into metadata.
	s.Edit(before, after).Edit("value: hello", "value: {fn::secret: goodbye}").Up().Expect(h.Ops{"release": "update"})
	h.Lacks(t, s.Export().Text, "goodbye")
	h.Contains(t, s.Export("--show-secrets").Text, `text\\\":\\\"goodbye`)
	_, stored := cluster.Do(http.MethodGet, "/api/v1/namespaces/default/configmaps/greeting", "")
	h.Equal(t, "text", h.At(stored, "data", "text"), any("goodbye"))
}
