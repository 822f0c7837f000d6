package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Stack is the stack "test" of a YAML project "test", on a local backend of its own.
type Stack struct {
	// Dir is the project's folder, and the working directory of its plugins.
	Dir string
	// Env is the whole environment of each command. Entries appended to it win.
	Env []string

	t       testing.TB
	pulumi  string
	plugins []Plugin
	program string
}

// NewStack makes an empty stack that takes its providers from plugins.
func NewStack(t testing.TB, plugins ...Plugin) *Stack {
	t.Helper()
	s := &Stack{t: t, Dir: t.TempDir(), pulumi: Tool(t, "pulumi")}
	path := filepath.Dir(Tool(t, "pulumi-language-yaml")) + string(os.PathListSeparator) + os.Getenv("PATH")
	s.Env = append(Env(t), "PATH="+path, "PULUMI_DEBUG_COMMANDS=true", "NO_COLOR=1")
	s.Use(plugins...)
	s.Run("stack", "init", "test")
	return s
}

// Use changes the stack's plugins, as an upgrade does.
func (s *Stack) Use(plugins ...Plugin) {
	s.t.Helper()
	for _, p := range s.plugins {
		if p.Parameterization != nil {
			Must(s.t, os.RemoveAll(filepath.Join(s.Dir, "sdks", p.Name)))
		}
	}
	for _, p := range plugins {
		if p.Parameterization != nil {
			WriteFile(s.t, filepath.Join(s.Dir, "sdks", p.Name, p.Name+".yaml"), p.declaration())
		}
	}
	s.plugins = plugins
	s.Program(s.program)
}

// Program sets the program: the config, variables, resources and outputs of a Pulumi.yaml.
// Each pair of replacements is a placeholder in it and the text to put there.
func (s *Stack) Program(yaml string, replacements ...string) *Stack {
	s.t.Helper()
	s.program = strings.NewReplacer(replacements...).Replace(yaml)
	providers := List{}
	for _, p := range s.plugins {
		if p.Parameterization != nil {
			p.Name = p.Parameterization.Base
		}
		providers = append(providers, Props{"name": p.Name, "path": filepath.Dir(p.Path)})
	}
	project := "name: test\nruntime: yaml\nplugins: " + JSON(Props{"providers": providers}) + "\n" + s.program + "\n"
	Must(s.t, writeFile(filepath.Join(s.Dir, "Pulumi.yaml"), project))
	return s
}

// Edit replaces the first of the program's occurrences of old.
func (s *Stack) Edit(old, text string) *Stack {
	s.t.Helper()
	if !strings.Contains(s.program, old) {
		s.t.Fatalf("the program has no %q:\n%s", old, s.program)
	}
	return s.Program(strings.Replace(s.program, old, text, 1))
}

// Command returns a pulumi command for the stack, not yet started.
func (s *Stack) Command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), s.pulumi, append([]string{"--non-interactive"}, args...)...)
	cmd.Dir = s.Dir
	for _, p := range s.plugins {
		cmd.Env = append(cmd.Env, p.Env...)
	}
	cmd.Env = slices.Concat(s.Env, cmd.Env)
	return cmd
}

// Run runs any pulumi command and returns its standard output.
func (s *Stack) Run(args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := s.Command(args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("pulumi %s: %v\n%s%s", strings.Join(args, " "), err, stdout, &stderr)
	}
	return string(stdout)
}

// Start begins a preview, up, refresh, destroy or import. The last four run without their own preview.
// Calling wait gives the result.
func (s *Stack) Start(operation string, args ...string) (process *os.Process, wait func() *Result) {
	s.t.Helper()
	events := filepath.Join(s.t.TempDir(), "events.json")
	flags := []string{operation, "--diff", "--event-log", events}
	if operation != "preview" {
		flags = append(flags, "--yes", "--skip-preview")
	}
	var output bytes.Buffer
	cmd := s.Command(append(flags, args...)...)
	cmd.Stdout, cmd.Stderr = &output, &output
	Must(s.t, cmd.Start())
	return cmd.Process, func() *Result {
		s.t.Helper()
		err := cmd.Wait()
		result := &Result{t: s.t, Output: output.String()}
		if err != nil {
			result.Err = fmt.Errorf("pulumi %s: %w\n%s", operation, err, &output)
		}
		if err := result.readEvents(events); result.Err == nil {
			Must(s.t, err)
		}
		return result
	}
}

// Try runs what [Stack.Start] begins. A failure is in the result's Err.
func (s *Stack) Try(operation string, args ...string) *Result {
	s.t.Helper()
	_, wait := s.Start(operation, args...)
	return wait()
}

func (s *Stack) must(operation string, args ...string) *Result {
	s.t.Helper()
	result := s.Try(operation, args...)
	Must(s.t, result.Err)
	return result
}

// Preview runs `pulumi preview`.
func (s *Stack) Preview(args ...string) *Result { s.t.Helper(); return s.must("preview", args...) }

// Up runs `pulumi up`.
func (s *Stack) Up(args ...string) *Result { s.t.Helper(); return s.must("up", args...) }

// Refresh runs `pulumi refresh`.
func (s *Stack) Refresh(args ...string) *Result { s.t.Helper(); return s.must("refresh", args...) }

// Destroy runs `pulumi destroy`.
func (s *Stack) Destroy(args ...string) *Result { s.t.Helper(); return s.must("destroy", args...) }

// Import runs `pulumi import` and returns the YAML that it prints for the resource.
func (s *Stack) Import(token, name, id string, args ...string) (code string, result *Result) {
	s.t.Helper()
	out := filepath.Join(s.t.TempDir(), "imported.yaml")
	result = s.must("import", slices.Concat(s.ImportArgs(token, name, id), []string{"--protect=false", "--out", out}, args)...)
	return ReadFile(s.t, out), result
}

// ImportArgs returns the arguments that name a resource to `pulumi import`. Only a file can carry a package's parameter.
func (s *Stack) ImportArgs(token, name, id string) []string {
	for _, p := range s.plugins {
		made := p.Parameterization
		if made == nil || !strings.HasPrefix(token, p.Name+":") {
			continue
		}
		file := filepath.Join(s.t.TempDir(), "import.json")
		WriteFile(s.t, file, JSON(Props{"resources": List{Props{
			"type": token, "name": name, "id": id, "version": made.Version,
			"parameterization": Props{"pluginName": made.Base, "pluginVersion": made.BaseVersion, "value": made.Value},
		}}}))
		return []string{"--file", file}
	}
	return []string{token, name, id}
}

// Settled requires an empty preview and an empty refresh.
func (s *Stack) Settled() {
	s.t.Helper()
	s.Preview("--expect-no-changes").Expect(nil)
	s.Refresh("--expect-no-changes").Expect(nil)
}

// Outputs returns the stack's outputs, decrypted.
func (s *Stack) Outputs() (outputs Props) {
	s.t.Helper()
	Must(s.t, json.Unmarshal([]byte(s.Run("stack", "output", "--json", "--show-secrets")), &outputs))
	return outputs
}

// State is an exported stack.
type State struct {
	// Text is the export as it was printed.
	Text string

	t        testing.TB
	document Props
}

// Export runs `pulumi stack export`. Secrets stay encrypted unless args say otherwise.
func (s *Stack) Export(args ...string) *State {
	s.t.Helper()
	state := &State{t: s.t, Text: s.Run(append([]string{"stack", "export"}, args...)...)}
	Must(s.t, json.Unmarshal([]byte(state.Text), &state.document))
	return state
}

// Restore runs `pulumi stack import` on a state, with the edits made through [State.Resource].
func (s *Stack) Restore(state *State) {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "state.json")
	Must(s.t, writeFile(path, JSON(state.document)))
	s.Run("stack", "import", "--file", path)
}

// Names returns the logical names of the state's resources, sorted, without the stack and its providers.
func (s *State) Names() (names []string) {
	resources, _ := At(s.document, "deployment", "resources").(List)
	for _, r := range resources {
		if !strings.HasPrefix(At(r, "type").(string), "pulumi:") {
			names = append(names, nameOf(At(r, "urn").(string)))
		}
	}
	slices.Sort(names)
	return names
}

// Resource returns the entry, with its id, inputs and outputs, of the resource that has a logical name.
func (s *State) Resource(name string) Props {
	s.t.Helper()
	resources, _ := At(s.document, "deployment", "resources").(List)
	for _, r := range resources {
		if nameOf(At(r, "urn").(string)) == name {
			return r.(Props)
		}
	}
	s.t.Fatalf("the state has no resource %q:\n%s", name, s.Text)
	return nil
}

func nameOf(urn string) string { return urn[strings.LastIndex(urn, "::")+2:] }
