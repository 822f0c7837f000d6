package differential

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/tfadapt/tfadapt/tests/differential/script"
	"github.com/tfadapt/tfadapt/tests/internal/harness"
)

// engine makes the calls that Pulumi's engine makes, in its order and through its own client.
type engine struct {
	t        *testing.T
	provider plugin.Provider
	address  string
	journal  journal
	objects  map[string]*object
}

// object is what the engine saves of a resource. It has no ID while it does not exist.
type object struct {
	*script.Resource
	urn             resource.URN
	id              resource.ID
	inputs, outputs property.Map
}

func newEngine(t *testing.T, p harness.Plugin, resources []*script.Resource) *engine {
	e := &engine{t: t, journal: newJournal(t), objects: map[string]*object{}}
	client := harness.Launch(t, p.With(e.journal.env()...))
	e.provider = plugin.NewProviderWithClient(nil, client.RPC, false)
	e.address = client.Engine
	e.handshake()
	_, err := e.provider.Configure(t.Context(), plugin.ConfigureRequest{Type: new(tokens.Type("pulumi:providers:dice"))})
	harness.Must(t, err)
	for _, r := range resources {
		token := "dice:index/" + r.Name + ":" + strings.ToUpper(r.Name[:1]) + r.Name[1:]
		e.objects[r.Name] = &object{Resource: r, urn: resource.NewURN("test", "test", "", tokens.Type(token), "it")}
	}
	return e
}

// handshake starts a run of the engine, and so has the plugin forget the one before.
func (e *engine) handshake() {
	_, err := e.provider.Handshake(e.t.Context(), plugin.ProviderHandshakeRequest{EngineAddress: e.address})
	harness.Must(e.t, err)
}

// run takes resources through a step. After an update that did something, it diffs the same program again.
func (e *engine) run(resources []*script.Resource, step int) map[string]*outcome {
	outcomes := e.each(resources, func(o *object, result *outcome) error { return e.operate(o, step, result) })
	if script.Schedule[step] != script.Up {
		return outcomes
	}
	changed := slices.DeleteFunc(slices.Clone(resources), func(r *script.Resource) bool {
		return outcomes[r.Name].failure != "" || outcomes[r.Name].action == "noop"
	})
	again := e.each(changed, func(o *object, result *outcome) error {
		_, err := e.diff(o, o.Steps[step], result)
		return err
	})
	for name, result := range again {
		outcomes[name].again = result
	}
	return outcomes
}

// each runs do for all resources at once, as one run of the engine.
func (e *engine) each(resources []*script.Resource, do func(*object, *outcome) error) map[string]*outcome {
	e.handshake()
	outcomes := map[string]*outcome{}
	var running sync.WaitGroup
	for _, r := range resources {
		result := &outcome{action: "noop"}
		outcomes[r.Name] = result
		running.Go(func() {
			if err := do(e.objects[r.Name], result); err != nil {
				result.failure = err.Error()
			}
		})
	}
	running.Wait()
	for name, requests := range e.journal.drain() {
		outcomes[name].requests = requests
	}
	return outcomes
}

func (e *engine) operate(o *object, step int, result *outcome) error {
	switch operation := script.Schedule[step]; {
	case operation == script.Up || operation == script.Preview:
		return e.deploy(o, o.Steps[step], operation == script.Preview, result)
	case o.id == "":
		return nil
	case operation == script.Refresh:
		return e.refresh(o, result)
	}
	result.action = "delete"
	return e.delete(o)
}

func (e *engine) check(o *object, inputs property.Map, exists bool) (property.Map, error) {
	request := plugin.CheckRequest{URN: o.urn, NewInputs: inputs, AllowUnknowns: true, RandomSeed: make([]byte, 32)}
	if exists {
		request.OldInputs = o.inputs
		request.OldOutputs = o.outputs
	}
	reply, err := e.provider.Check(e.t.Context(), request)
	for _, failure := range reply.Failures {
		err = errors.Join(err, fmt.Errorf("%s: %s", failure.Property, failure.Reason))
	}
	return reply.Properties, err
}

func (o *object) root() *script.Field { return &script.Field{Type: o.Type} }

func (o *object) program(step script.Step) property.Map { return inputs(step.Config, o.root()).AsMap() }

func ignoreChanges(step script.Step) (paths []string) {
	for _, p := range step.Ignore {
		paths = append(paths, p.Pulumi)
	}
	return paths
}

// resetIgnored returns the program's inputs with old ones in the place of those that are ignored.
func (o *object) resetIgnored(step script.Step, result *outcome) (property.Map, error) {
	given := o.program(step)
	for _, p := range step.Ignore {
		path, err := resource.ParsePropertyPath(p.Pulumi)
		if err != nil {
			return given, err
		}
		reset := resource.ToResourcePropertyMap(given)
		path.Reset(resource.ToResourcePropertyMap(o.inputs), reset)
		after := resource.FromResourcePropertyMap(reset)
		if !after.Equals(given) {
			result.reset = append(result.reset, p)
		}
		given = after
	}
	return given, nil
}

// diff checks the inputs of an object that exists, decides on an action, and returns the checked inputs.
func (e *engine) diff(o *object, step script.Step, result *outcome) (property.Map, error) {
	given, err := o.resetIgnored(step, result)
	if err != nil {
		return given, err
	}
	result.given = given
	oldSecrets := secretPaths(property.New(o.inputs), o.root(), "")
	result.secrecyChanged = !slices.Equal(oldSecrets, secretPaths(property.New(given), o.root(), ""))

	checked, err := e.check(o, given, true)
	if err != nil {
		return checked, err
	}
	diff, err := e.provider.Diff(e.t.Context(), plugin.DiffRequest{
		URN: o.urn, ID: o.id, OldInputs: o.inputs, OldOutputs: o.outputs, NewInputs: checked,
		AllowUnknowns: true, IgnoreChanges: ignoreChanges(step),
	})
	if err != nil {
		return checked, err
	}
	result.flaws = flaws(diff, o, checked)
	result.unexplained = diff.Changes != plugin.DiffNone && !explained(diff, o, checked)
	switch {
	case diff.Changes == plugin.DiffNone:
		result.action = "noop"
	case !diff.Replace():
		result.action = "update"
	case diff.DeleteBeforeReplace:
		result.action = "replace"
	default:
		result.action = "replace, creating first"
	}
	return checked, nil
}

func (e *engine) deploy(o *object, step script.Step, preview bool, result *outcome) error {
	if o.id == "" {
		result.action = "create"
		return e.create(o, o.program(step), preview)
	}
	checked, err := e.diff(o, step, result)
	if err != nil {
		return err
	}
	switch result.action {
	case "noop":
		if !preview {
			o.inputs = checked
		}
		return nil
	case "update":
		return e.update(o, step, checked, preview)
	}
	return e.create(o, o.program(step), preview)
}

func (e *engine) update(o *object, step script.Step, checked property.Map, preview bool) error {
	updated, err := e.provider.Update(e.t.Context(), plugin.UpdateRequest{
		URN: o.urn, ID: o.id, OldInputs: o.inputs, OldOutputs: o.outputs, NewInputs: checked,
		IgnoreChanges: ignoreChanges(step), Preview: preview,
	})
	if !preview {
		o.inputs = checked
		o.outputs = updated.Properties
	}
	return err
}

// create deletes the object first, if there is one.
func (e *engine) create(o *object, program property.Map, preview bool) error {
	checked, err := e.check(o, program, false)
	if err == nil && o.id != "" && !preview {
		err = e.delete(o)
	}
	if err != nil {
		return err
	}
	created, err := e.provider.Create(e.t.Context(), plugin.CreateRequest{URN: o.urn, Properties: checked, Preview: preview})
	if !preview {
		o.id = created.ID
		o.inputs = checked
		o.outputs = created.Properties
	}
	return err
}

func (e *engine) delete(o *object) error {
	_, err := e.provider.Delete(e.t.Context(), plugin.DeleteRequest{URN: o.urn, ID: o.id, Inputs: o.inputs, Outputs: o.outputs})
	return err
}

func (e *engine) refresh(o *object, result *outcome) error {
	read, err := e.provider.Read(e.t.Context(), plugin.ReadRequest{URN: o.urn, ID: o.id, Inputs: o.inputs, State: o.outputs})
	o.id = read.ID
	if err != nil || o.id == "" {
		result.action = "delete"
		return err
	}
	o.outputs = *read.Outputs
	if read.Inputs != nil {
		o.inputs = *read.Inputs
	}
	return nil
}
