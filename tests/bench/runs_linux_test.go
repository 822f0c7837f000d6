package bench

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// previewRounds is more than usual, since whole runs vary more than calls do.
const previewRounds = 9

var hosts = []side{ours, bridge, tofu}

// fleet is many resources of one workload, written for both hosts.
type fleet struct {
	workload
	size int
	// what names them in a row.
	what string
	// inputs and block give one resource, under a name that no other has on any side.
	inputs func(name string) h.Props
	block  func(name string) string
}

// A project runs the commands of one side.
type project struct{ up, preview, refresh, destroy func() cost }

// bridgedStack returns a stack that finds the bridge, and the arguments that name the bridged package to the CLI.
func bridgedStack(t testing.TB, w workload) (s *h.Stack, source []string) {
	plugin, provider := w.bridged(t)
	s = h.NewStack(t)
	path := []string{filepath.Dir(plugin.Path), filepath.Dir(h.Tool(t, "pulumi-language-yaml")), os.Getenv("PATH")}
	s.Env = append(s.Env, "PATH="+strings.Join(path, ":"))
	return s, []string{plugin.Path, provider}
}

// printing returns work that runs a command, which must print want.
func printing(t testing.TB, want string, newCommand func(...string) *exec.Cmd, args ...string) func() cost {
	return func() cost {
		var printed strings.Builder
		cmd := newCommand(args...)
		cmd.Stdout = &printed
		spent := run(t, cmd)
		h.Contains(t, printed.String(), want)
		return spent
	}
}

func (f fleet) stack(t testing.TB, s side) *h.Stack {
	var program strings.Builder
	program.WriteString("resources:\n")
	for i := range f.size {
		name := fmt.Sprint(s, i)
		fmt.Fprintf(&program, "  %s: {type: %q, properties: %s}\n", name, f.token, h.JSON(f.inputs(name)))
	}
	if s == ours {
		return h.NewStack(t, f.plugin.With(f.env...)).Program(program.String())
	}
	stack, source := bridgedStack(t, f.workload)
	stack.Env = append(stack.Env, f.env...)
	stack.Program(program.String()).Run(append([]string{"package", "add"}, source...)...)
	return stack
}

// pulumi's counts include the stack itself.
func (f fleet) pulumi(t testing.TB, s side) project {
	command := f.stack(t, s).Command
	unchanged := fmt.Sprintf("%d unchanged", f.size+1)
	return project{
		up:      printing(t, fmt.Sprintf("%d created", f.size+1), command, "up", "--yes"),
		preview: printing(t, unchanged, command, "preview", "--expect-no-changes"),
		refresh: printing(t, "unchanged", command, "refresh", "--yes", "--skip-preview"),
		destroy: printing(t, fmt.Sprintf("%d deleted", f.size+1), command, "destroy", "--yes", "--skip-preview"),
	}
}

func (f fleet) workspace(t testing.TB) *h.Tofu {
	o := h.NewTofu(t, f.name, f.binary)
	o.Env = append(o.Env, f.env...)
	var config strings.Builder
	for i := range f.size {
		config.WriteString(f.block(fmt.Sprint(tofu, i)))
	}
	h.WriteFile(t, filepath.Join(o.Dir, "main.tf"), config.String())
	return o
}

func (f fleet) tofu(t testing.TB) project {
	o := f.workspace(t)
	return project{
		up:      printing(t, fmt.Sprintf("%d added", f.size), o.Command, "apply", "-auto-approve"),
		preview: printing(t, "No changes", o.Command, "plan", "-refresh=false"),
		refresh: printing(t, "Apply complete", o.Command, "apply", "-refresh-only", "-auto-approve"),
		destroy: printing(t, fmt.Sprintf("%d destroyed", f.size), o.Command, "destroy", "-auto-approve"),
	}
}

// addRuns measures whole commands. Between two rounds of up, everything is destroyed.
func (f fleet) addRuns(t testing.TB, slowRounds int) {
	projects := map[side]project{ours: f.pulumi(t, ours), bridge: f.pulumi(t, bridge), tofu: f.tofu(t)}
	exists := map[side]bool{}
	up := mediansOf(slowRounds, hosts, func(s side) cost {
		if exists[s] {
			projects[s].destroy()
		}
		exists[s] = true
		return projects[s].up()
	})
	refresh := mediansOf(slowRounds, hosts, func(s side) cost { return projects[s].refresh() })
	preview := mediansOf(previewRounds, hosts, func(s side) cost { return projects[s].preview() })

	what := fmt.Sprintf(", %d %s", f.size, f.what)
	add(runs, "Up"+what, "ms", up.wall())
	add(runs, "Quiet preview"+what, "ms", preview.wall())
	add(runs, "Refresh"+what, "ms", refresh.wall())
}

func passwords(t testing.TB, size int) fleet {
	w := password(t)
	return fleet{
		workload: w, size: size, what: "random passwords",
		inputs: func(string) h.Props { return w.inputs },
		block: func(name string) string {
			return fmt.Sprintf("resource \"random_password\" %q {\nlength = 16\nspecial = true\n}\n", name)
		},
	}
}

func BenchmarkRunsRandom(b *testing.B) { passwords(b, 100).addRuns(b, 3) }

const deploymentBlock = `resource "kubernetes_deployment_v1" %[1]q {
  wait_for_rollout = false
  metadata {
    name   = %[1]q
    labels = { app = "web" }
  }
  spec {
    replicas = "2"
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
%[2]s
      }
    }
  }
}
`

func containerBlocks(containers h.List) string {
	var text strings.Builder
	for _, c := range containers {
		fmt.Fprintf(&text, "container {\nname = %q\nimage = %q\n", h.At(c, "name"), h.At(c, "image"))
		for _, variable := range h.At(c, "envs").(h.List) {
			fmt.Fprintf(&text, "env {\nname = %q\nvalue = %q\n}\n", h.At(variable, "name"), h.At(variable, "value"))
		}
		text.WriteString("}\n")
	}
	return text.String()
}

func BenchmarkRunsKubernetes(b *testing.B) {
	w := deployment(b)
	cluster := h.StartKubernetes(b)
	w.env = cluster.Env()
	containers := containerBlocks(h.At(w.inputs, "spec", "template", "spec", "containers").(h.List))
	f := fleet{
		workload: w, size: 60, what: "Kubernetes Deployments",
		inputs: func(name string) h.Props {
			inputs := maps.Clone(w.inputs)
			inputs["metadata"] = h.Props{"name": name, "labels": h.At(w.inputs, "metadata", "labels")}
			return inputs
		},
		block: func(name string) string { return fmt.Sprintf(deploymentBlock, name, containers) },
	}
	f.addRuns(b, 1)
	_, all := cluster.Do(http.MethodGet, "/apis/apps/v1/namespaces/default/deployments", "")
	h.Equal(b, "Deployments in the cluster", len(all["items"].(h.List)), f.size*len(hosts))
}
