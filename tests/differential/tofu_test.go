package differential

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/tests/differential/script"
	"github.com/tfadapt/tfadapt/tests/internal/harness"
)

// tofu is a working directory of the real OpenTofu.
type tofu struct {
	t            *testing.T
	program, dir string
	env          []string
	journal      journal
}

func newTofu(t *testing.T, provider string) *tofu {
	program := filepath.Join(harness.Conda(t, "opentofu", "1.11.5"), "bin", "tofu")
	o := &tofu{t: t, program: program, dir: t.TempDir(), journal: newJournal(t)}
	settings := filepath.Join(o.dir, "tofurc")
	harness.WriteFile(t, settings, fmt.Sprintf("provider_installation {\ndev_overrides { %q = %q }\n}", address, filepath.Dir(provider)))
	o.env = slices.Concat(harness.Env(t), o.journal.env(), []string{"TF_CLI_CONFIG_FILE=" + settings, "GOGC=400"})
	return o
}

const address = "example.com/tfadapt/dice"

var tofuCommands = map[script.Operation][]string{
	script.Preview: {"plan", "-refresh=false"},
	script.Up:      {"apply", "-refresh=false", "-auto-approve"},
	script.Refresh: {"apply", "-refresh-only", "-auto-approve"},
	script.Destroy: {"apply", "-refresh=false", "-auto-approve", "-destroy"},
}

// run takes resources through a step. One that cannot be planned holds up all, so the rest then go again without it.
func (o *tofu) run(resources []*script.Resource, step int) map[string]*outcome {
	outcomes := map[string]*outcome{}
	for len(resources) > 0 {
		planned, tried := o.try(resources, step)
		maps.Copy(outcomes, tried)
		if planned {
			break
		}
		resources = slices.DeleteFunc(slices.Clone(resources), func(r *script.Resource) bool { return tried[r.Name].failure != "" })
	}
	return outcomes
}

var resourceName = regexp.MustCompile(script.Prefix + `(\w+)`)

func (o *tofu) try(resources []*script.Resource, step int) (planned bool, outcomes map[string]*outcome) {
	operation := script.Schedule[step]
	var config strings.Builder
	fmt.Fprintf(&config, "terraform {\nrequired_providers {\ndice = { source = %q }\n}\n}\n", address)
	if operation == script.Preview {
		config.WriteString("resource \"terraform_data\" \"later\" {}\n")
	}
	outcomes = map[string]*outcome{}
	for _, r := range resources {
		outcomes[r.Name] = &outcome{action: "noop"}
		config.WriteString(source(r, r.Steps[step]))
	}
	harness.WriteFile(o.t, filepath.Join(o.dir, "main.tf"), config.String())
	o.forgetAllBut(outcomes)
	sensitiveBefore := o.sensitivePaths()

	var stderr bytes.Buffer
	cmd := exec.CommandContext(o.t.Context(), o.program, append(slices.Clone(tofuCommands[operation]), "-json", "-lock=false")...)
	cmd.Dir = o.dir
	cmd.Env = o.env
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	explained := false
	for line := range bytes.Lines(stdout) {
		var event struct {
			Type   string
			Change struct {
				Resource struct{ Addr string }
				Action   string
			}
			Diagnostic struct {
				Severity, Summary, Detail, Address string
				Snippet                            struct{ Context string }
			}
		}
		harness.Must(o.t, json.Unmarshal(line, &event))
		d := event.Diagnostic
		var concerned *outcome
		about := event.Change.Resource.Addr + d.Address + " " + d.Snippet.Context + " " + d.Detail
		if name := resourceName.FindStringSubmatch(about); name != nil {
			concerned = outcomes[name[1]]
		}
		switch {
		case event.Type == "apply_start":
			planned = true
		case d.Severity == "error" && concerned == nil:
			o.t.Fatalf("tofu %s: %s\n%s", operation, line, &stderr)
		case d.Severity == "error":
			concerned.failure = d.Summary + ": " + d.Detail
			explained = true
		case concerned == nil:
		case event.Type == "planned_change", event.Type == "resource_drift" && event.Change.Action == "delete":
			concerned.action = event.Change.Action
		}
	}
	if err != nil && !explained {
		o.t.Fatalf("tofu %s: %v\n%s", operation, err, &stderr)
	}
	sensitiveAfter := o.sensitivePaths()
	for name, requests := range o.journal.drain() {
		outcomes[name].requests = requests
		outcomes[name].secrecyChanged = !slices.Equal(sensitiveBefore[name], sensitiveAfter[name])
	}
	return planned || err == nil, outcomes
}

func (o *tofu) statePath() string { return filepath.Join(o.dir, "terraform.tfstate") }

// stateText is empty until something has been applied.
func (o *tofu) stateText() []byte {
	text, err := os.ReadFile(o.statePath())
	if !os.IsNotExist(err) {
		harness.Must(o.t, err)
	}
	return text
}

// sensitivePaths returns the paths that the state marks as sensitive, by resource.
func (o *tofu) sensitivePaths() map[string][]string {
	text := o.stateText()
	if len(text) == 0 {
		return nil
	}
	var state struct {
		Resources []struct {
			Type      string
			Instances []struct {
				Sensitive []any `json:"sensitive_attributes"`
			}
		}
	}
	harness.Must(o.t, json.Unmarshal(text, &state))
	paths := map[string][]string{}
	for _, r := range state.Resources {
		name := strings.TrimPrefix(r.Type, script.Prefix)
		for _, instance := range r.Instances {
			for _, path := range instance.Sensitive {
				paths[name] = append(paths[name], harness.JSON(path))
			}
		}
		slices.Sort(paths[name])
	}
	return paths
}

// forgetAllBut takes the resources whose sequence has ended out of the state.
func (o *tofu) forgetAllBut(kept map[string]*outcome) {
	text := o.stateText()
	if len(text) == 0 {
		return
	}
	var state map[string]json.RawMessage
	var resources []json.RawMessage
	harness.Must(o.t, json.Unmarshal(text, &state))
	harness.Must(o.t, json.Unmarshal(state["resources"], &resources))
	resources = slices.DeleteFunc(resources, func(r json.RawMessage) bool { return kept[string(resourceName.FindSubmatch(r)[1])] == nil })
	state["resources"] = json.RawMessage(harness.JSON(resources))
	harness.WriteFile(o.t, o.statePath(), harness.JSON(state))
}

func source(r *script.Resource, step script.Step) string {
	var paths []string
	for _, p := range step.Ignore {
		paths = append(paths, p.Terraform)
	}
	lifecycle := strings.Join(paths, ", ")
	if lifecycle != "all" {
		lifecycle = "[" + lifecycle + "]"
	}
	return fmt.Sprintf("resource %q \"it\" {\n%slifecycle { ignore_changes = %s }\n}\n",
		script.Prefix+r.Name, body(step.Config, r.Type), lifecycle)
}

// later is an unknown of unknown type.
const later = "jsondecode(terraform_data.later.id)"

func body(object cty.Value, t *script.Type) (text string) {
	for _, f := range t.Fields {
		switch v := object.GetAttr(f.Name); {
		case v.IsNull():
		case !f.Block:
			text += f.Name + " = " + expression(v, f.Type) + "\n"
		case !v.IsKnown():
			text += fmt.Sprintf("dynamic %q {\nfor_each = %s\ncontent {\n%s}\n}\n", f.Name, later, body(required(f.Elem), f.Elem))
		case f.Elem == nil:
			text += f.Name + " {\n" + body(v, f.Type) + "}\n"
		default:
			for key, elem := range v.Elements() {
				label := ""
				if f.Kind == script.Map {
					label = expression(key, nil)
				}
				text += f.Name + " " + label + " {\n" + body(elem, f.Elem) + "}\n"
			}
		}
	}
	return text
}

// required returns an object with an unknown for each field that must be set.
func required(t *script.Type) cty.Value {
	members := map[string]cty.Value{}
	for _, f := range t.Fields {
		members[f.Name] = script.Null
		if f.Required {
			members[f.Name] = cty.DynamicVal
		}
	}
	return cty.ObjectVal(members)
}

// expression takes a nil type inside a dynamic value.
func expression(v cty.Value, t *script.Type) string {
	switch {
	case !v.IsKnown():
		return later
	case v.IsNull():
		return "null"
	case v.Type() == cty.String:
		return strings.ReplaceAll(strconv.Quote(decomposed(v.AsString())), "${", "$${")
	case v.Type() == cty.Number:
		return v.AsBigFloat().Text('f', -1)
	case v.Type() == cty.Bool:
		return strconv.FormatBool(v.True())
	}
	keyed := v.Type().IsObjectType() && (t == nil || t.Kind != script.Tuple)
	var parts []string
	for key, elem := range v.Elements() {
		part := expression(elem, childOf(t, len(parts)).Type)
		if keyed {
			part = expression(key, nil) + " = " + part
		}
		parts = append(parts, part)
	}
	if keyed {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// childOf describes a literal's child i.
func childOf(t *script.Type, i int) *script.Field {
	switch {
	case t == nil:
		return &script.Field{}
	case t.Fields != nil:
		return t.Fields[i]
	}
	return &script.Field{Type: t.Elem}
}

var decomposed = strings.NewReplacer(script.Accented, script.Decomposed, "\u00fc", "u\u0308").Replace
