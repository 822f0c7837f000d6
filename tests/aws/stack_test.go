package aws_test

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// onMoto returns the plugin, set to use a moto of its own.
func onMoto(t *testing.T) h.Plugin {
	t.Helper()
	env, url := h.StartMoto(t)
	// S3 Control puts the account's number before the endpoint's host. As the proxy, moto gets those calls too.
	return h.Example(t, "aws").With(env...).With("HTTP_PROXY=" + url)
}

func each(op string, names ...string) h.Ops {
	ops := h.Ops{}
	for _, name := range names {
		ops[name] = op
	}
	return ops
}

func TestProgram(t *testing.T) {
	t.Parallel()
	plugin := onMoto(t)
	names := []string{"network", "firewall", "logs", "runbook", "jobs", "worker", "uploads", "shield"}
	_, program, _ := strings.Cut(h.ReadFile(t, "../../examples/aws/program/Pulumi.yaml"), "runtime: yaml\n")
	s := h.NewStack(t, plugin).Program(program)
	s.Preview().Expect(each("create", names...))
	h.Equal(t, "warnings", s.Up().Expect(each("create", names...)).Warnings, nil)
	s.Settled()

	s.Up("--config", "team=search", "--config", "port=8443").
		Expect(each("update", "network", "firewall", "runbook", "jobs", "worker", "shield")).
		ExpectDiff("network", h.Diff{"tags.team": "update"}).
		ExpectDiff("firewall", h.Diff{"ingresses[0].fromPort": "update", "ingresses[0].toPort": "update"}).
		ExpectDiff("runbook", h.Diff{"content": "update"}).
		ExpectDiff("worker", h.Diff{"description": "update"}).
		ExpectDiff("shield", h.Diff{"rules[1].visibilityConfig.metricName": "update"})
	s.Settled()

	// Another stack takes the same objects over, and runs the code that the import prints.
	state, wanted := s.Export(), h.List{}
	for _, name := range names {
		r := state.Resource(name)
		id := r["id"].(string)
		switch name {
		case "shield":
			id += "/" + h.At(r, "outputs", "name").(string) + "/REGIONAL"
		case "jobs": // The provider takes only a URL in the form of AWS's, which it sends to moto as a parameter.
			id = "https://sqs.us-east-1.amazonaws.com/123456789012/" + path.Base(id)
		}
		wanted = append(wanted, h.Props{"type": r["type"], "name": name, "id": id})
	}
	other := h.NewStack(t, plugin)
	list, code := filepath.Join(t.TempDir(), "import.json"), filepath.Join(t.TempDir(), "code.yaml")
	h.WriteFile(t, list, h.JSON(h.Props{"resources": wanted}))
	imported := other.Try("import", "--file", list, "--protect=false", "--out", code).Expect(each("import", names...))
	h.Equal(t, "error of the import", imported.Err, nil)
	h.Equal(t, "warnings of the import", imported.Warnings, nil)
	printed := h.ReadFile(t, code)
	h.Contains(t, printed, "10.1.0.0/16", "8443", "visibilityTimeoutSeconds: 90", "allow: {}")
	h.Lacks(t, printed, "tagsAll", "maxSessionDuration")
	other.Program(printed).Preview("--expect-no-changes").Expect(nil)

	s.Destroy().Expect(each("delete", names...))
	other.Refresh().Expect(each("delete", names...))
}
