package bench

import (
	"cmp"
	"fmt"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// workload is one resource of one provider. Both plugins take the same token and properties.
type workload struct {
	name, binary string
	// plugin is ours, for the whole provider.
	plugin         h.Plugin
	env            []string
	config, inputs h.Props
	token          string
	// logicalName is the resource's, if it is not the harness's usual one.
	logicalName string
}

func whole(t testing.TB, name string) workload {
	return workload{name: name, binary: h.Provider(t, name, ""), plugin: h.Generate(t, h.Spec{Name: name})}
}

func password(t testing.TB) workload {
	w := whole(t, "random")
	w.token, w.inputs = "random:index/password:Password", h.Props{"length": 16, "special": true}
	return w
}

func queue(t testing.TB) workload {
	w := whole(t, "aws")
	w.config = h.Props{"region": "us-east-1", "skipCredentialsValidation": "true", "skipRequestingAccountId": "true"}
	w.token, w.inputs = "aws:index/sqsQueue:SqsQueue", h.Props{"name": "jobs", "delaySeconds": 5, "tags": h.Props{"team": "search"}}
	return w
}

func deployment(t testing.TB) workload {
	var containers h.List
	for i := range 3 {
		var variables h.List
		for j := range 10 {
			variables = append(variables, h.Props{"name": fmt.Sprint("SETTING_", j), "value": fmt.Sprint("value-", j)})
		}
		containers = append(containers, h.Props{"name": fmt.Sprint("app-", i), "image": "nginx:1.27", "envs": variables})
	}
	w, labels := whole(t, "kubernetes"), h.Props{"app": "web"}
	w.env = []string{"KUBE_HOST=http://127.0.0.1:1"} // A plan of this resource calls no server.
	w.token, w.inputs = "kubernetes:index/deploymentV1:DeploymentV1", h.Props{
		"metadata": h.Props{"name": "web", "labels": labels}, "waitForRollout": false,
		"spec": h.Props{
			"replicas": "2", "selector": h.Props{"matchLabels": labels},
			"template": h.Props{"metadata": h.Props{"labels": labels}, "spec": h.Props{"containers": containers}},
		},
	}
	return w
}

// bridged returns the bridge, with its symbols as plain `go build` leaves them, and its parameter.
func (w workload) bridged(t testing.TB) (plugin h.Plugin, provider string) {
	return h.Plugin{Name: w.name, Path: h.DynamicBridge(t, "-ldflags=")}, h.ForBridge(t, w.name)
}

// open launches one side's plugin and configures it.
func (w workload) open(t testing.TB, s side) *h.Client {
	if s != bridge {
		return h.Open(t, w.plugin.With(w.env...), w.config)
	}
	plugin, provider := w.bridged(t)
	c := h.Launch(t, plugin.With(w.env...))
	parameter := []byte(h.JSON(h.Props{"local": h.Props{"path": provider}}))
	_, err := c.RPC.Parameterize(t.Context(), &pulumirpc.ParameterizeRequest{Parameters: &pulumirpc.ParameterizeRequest_Value{
		Value: &pulumirpc.ParameterizeRequest_ParametersValue{Name: w.name, Version: "0.0.0", Value: parameter},
	}})
	h.Must(t, err)
	h.Must(t, c.TryConfigure(w.config))
	return c
}

// of returns the workload on a resource that is one caller's own.
func (w workload) of(caller int) workload {
	w.logicalName = fmt.Sprint(h.LogicalName, caller)
	return w
}

func (w workload) resourceName() string { return cmp.Or(w.logicalName, h.LogicalName) }

func (w workload) urn() string { return "urn:pulumi:test::test::" + w.token + "::" + w.resourceName() }

// previewing returns an operation: Check, and a Create in preview.
func (w workload) previewing(t testing.TB, c *h.Client) func() {
	check := &pulumirpc.CheckRequest{
		Urn: w.urn(), Type: w.token, Name: w.resourceName(), News: h.Struct(w.inputs), RandomSeed: make([]byte, 32),
	}
	return func() {
		checked, err := c.RPC.Check(t.Context(), check)
		h.Must(t, err)
		planned, err := c.RPC.Create(t.Context(), &pulumirpc.CreateRequest{
			Urn: w.urn(), Type: w.token, Name: w.resourceName(), Properties: checked.GetInputs(), Preview: true,
		})
		h.Must(t, err)
		if len(checked.GetFailures()) > 0 || len(planned.GetProperties().GetFields()) <= len(w.inputs) {
			t.Fatalf("Check replied %v, and Create %v", checked, planned)
		}
	}
}

// diffing returns a Diff of an object against its own inputs.
func (w workload) diffing(t testing.TB, c *h.Client, saved h.Object) func() {
	request := &pulumirpc.DiffRequest{
		Urn: w.urn(), Type: w.token, Name: w.resourceName(), Id: saved.ID,
		Olds: h.Struct(saved.Outputs), OldInputs: h.Struct(saved.Inputs), News: h.Struct(saved.Inputs),
	}
	return func() {
		diff, err := c.RPC.Diff(t.Context(), request)
		h.Must(t, err)
		if diff.GetChanges() != pulumirpc.DiffResponse_DIFF_NONE {
			t.Fatalf("Diff of an unchanged resource replied %v", diff)
		}
	}
}
