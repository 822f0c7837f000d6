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
	"github.com/zclconf/go-cty/cty"

	"github.com/tfadapt/tfadapt/examples/differential/script"
	"github.com/tfadapt/tfadapt/examples/internal/harness"
)

// engine makes the calls that Pulumi's engine makes, in its order and through its own client.
type engine struct {
	t        *testing.T
	provider plugin.Provider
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
	_, err := e.provider.Handshake(t.Context(), plugin.ProviderHandshakeRequest{EngineAddress: client.Engine})
	harness.Must(t, err)
	_, err = e.provider.Configure(t.Context(), plugin.ConfigureRequest{Type: new(tokens.Type("pulumi:providers:dice"))})
	harness.Must(t, err)
	for _, r := range resources {
		token := "dice:index/" + r.Name + ":" + strings.ToUpper(r.Name[:1]) + r.Name[1:]
		e.objects[r.Name] = &object{Resource: r, urn: resource.NewURN("test", "test", "", tokens.Type(token), "it")}
	}
	return e
}

func (e *engine) run(resources []*script.Resource, step int) map[string]*outcome {
	outcomes := map[string]*outcome{}
	var running sync.WaitGroup
	for _, r := range resources {
		result := &outcome{action: "noop"}
		outcomes[r.Name] = result
		running.Go(func() {
			var err error
			switch o, operation := e.objects[r.Name], script.Schedule[step]; {
			case operation == script.Up || operation == script.Preview:
				err = e.deploy(o, r.Steps[step], operation == script.Preview, result)
			case o.id == "":
			case operation == script.Refresh:
				err = e.refresh(o, result)
			default:
				result.action, err = "delete", e.delete(o)
			}
			if err != nil {
				result.failure = err.Error()
			}
		})
	}
	running.Wait()
	e.journal.drain(outcomes)
	return outcomes
}

func (e *engine) check(o *object, inputs property.Map, exists bool) (property.Map, error) {
	request := plugin.CheckRequest{URN: o.urn, NewInputs: inputs, AllowUnknowns: true, RandomSeed: make([]byte, 32)}
	if exists {
		request.OldInputs, request.OldOutputs = o.inputs, o.outputs
	}
	reply, err := e.provider.Check(e.t.Context(), request)
	for _, failure := range reply.Failures {
		err = errors.Join(err, fmt.Errorf("%s: %s", failure.Property, failure.Reason))
	}
	return reply.Properties, err
}

func (e *engine) deploy(o *object, step script.Step, preview bool, result *outcome) error {
	program := inputs(step.Config, &script.Field{Type: o.Type}).AsMap()
	if o.id == "" {
		result.action = "create"
		return e.create(o, program, preview)
	}
	var ignored []string
	reset := resource.ToResourcePropertyMap(program)
	for _, p := range step.Ignore {
		path, err := resource.ParsePropertyPath(p.Pulumi)
		if err != nil {
			return err
		}
		path.Reset(resource.ToResourcePropertyMap(o.inputs), reset)
		ignored = append(ignored, p.Pulumi)
	}
	result.reset = !reset.DeepEquals(resource.ToResourcePropertyMap(program))
	checked, err := e.check(o, resource.FromResourcePropertyMap(reset), true)
	if err != nil {
		return err
	}
	diff, err := e.provider.Diff(e.t.Context(), plugin.DiffRequest{
		URN: o.urn, ID: o.id, OldInputs: o.inputs, OldOutputs: o.outputs, NewInputs: checked, AllowUnknowns: true, IgnoreChanges: ignored,
	})
	if err != nil {
		return err
	}
	switch result.flaws = flaws(diff, o, checked); {
	case diff.Changes == plugin.DiffNone:
		if !preview {
			o.inputs = checked
		}
		return nil
	case diff.Replace():
		if result.action = "replace"; !diff.DeleteBeforeReplace {
			result.action = "replace, creating first"
		}
		return e.create(o, program, preview)
	}
	result.action = "update"
	result.onlySecrets = !slices.ContainsFunc(diff.ChangedKeys, func(key resource.PropertyKey) bool {
		return !checked.Get(string(key)).HasSecrets()
	})
	updated, err := e.provider.Update(e.t.Context(), plugin.UpdateRequest{
		URN: o.urn, ID: o.id, OldInputs: o.inputs, OldOutputs: o.outputs, NewInputs: checked, IgnoreChanges: ignored, Preview: preview,
	})
	if !preview {
		o.inputs, o.outputs = checked, updated.Properties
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
		o.id, o.inputs, o.outputs = created.ID, checked, created.Properties
	}
	return err
}

func (e *engine) delete(o *object) error {
	_, err := e.provider.Delete(e.t.Context(), plugin.DeleteRequest{URN: o.urn, ID: o.id, Inputs: o.inputs, Outputs: o.outputs})
	return err
}

func (e *engine) refresh(o *object, result *outcome) error {
	read, err := e.provider.Read(e.t.Context(), plugin.ReadRequest{URN: o.urn, ID: o.id, Inputs: o.inputs, State: o.outputs})
	if o.id = read.ID; err != nil || o.id == "" {
		result.action = "delete"
		return err
	}
	if o.outputs = *read.Outputs; read.Inputs != nil {
		o.inputs = *read.Inputs
	}
	return nil
}

// flaws returns what is wrong with a detailed diff.
func flaws(diff plugin.DiffResult, o *object, inputs property.Map) (found []string) {
	if (diff.Changes == plugin.DiffNone) != (len(diff.DetailedDiff) == 0) {
		found = append(found, fmt.Sprintf("the changes are %v, and the detailed diff is %v", diff.Changes, diff.DetailedDiff))
	}
	for text, change := range diff.DetailedDiff {
		path, err := resource.ParsePropertyPathStrict(text)
		if err != nil {
			found = append(found, fmt.Sprintf("the path %s does not parse: %v", text, err))
		} else if !leadsInto(o.outputs, path) && !leadsInto(inputs, path) && !unset(o, inputs, path) {
			found = append(found, fmt.Sprintf("the %v of %s is in neither\n%v\nnor\n%v", change.Kind, text,
				resource.ToResourcePropertyMap(o.outputs), resource.ToResourcePropertyMap(inputs)))
		}
	}
	return found
}

func leadsInto(properties property.Map, path resource.PropertyPath) bool {
	v := resource.NewProperty(resource.ToResourcePropertyMap(properties))
	for i := range path {
		for v.IsSecret() {
			v = v.SecretValue().Element
		}
		child, ok := path[i : i+1].Get(v)
		if key, isKey := path[i].(string); isKey && !ok {
			child, ok = resource.PropertyPath{decomposed(key)}.Get(v) // A path has its keys in normal form.
		}
		if v = child; !ok {
			return false
		}
	}
	return true
}

// unset reports whether a path ends at a field that can be blamed while neither side has it: one that the provider
// fills in, as SDKv2 may any, one inside what it has filled in, or one that forces a replacement.
func unset(o *object, inputs property.Map, path resource.PropertyPath) bool {
	f := &script.Field{Type: o.Type}
	for i, step := range path {
		if f.Computed && leadsInto(o.outputs, path[:i]) && !leadsInto(inputs, path[:i]) {
			return true
		}
		t := f.Type
		if f.One {
			t = t.Elem
		}
		f = &script.Field{Type: t.Elem}
		for _, member := range t.Fields {
			if member.Name == step {
				f = member
			}
		}
		if f.Type == nil {
			return false
		}
	}
	parent := path[:len(path)-1]
	filled := f.Computed || f.Default != cty.NilVal || o.SDK == script.SDKv2
	return f.ForceNew || f.Misdirected || filled && (leadsInto(o.outputs, parent) || leadsInto(inputs, parent))
}

// inputs returns a literal as a Pulumi program gives it.
func inputs(v cty.Value, f *script.Field) (p property.Value) {
	switch {
	case !v.IsKnown():
		p = property.New(property.Computed)
	case v.IsNull(), f.One && v.LengthInt() == 0:
		return p
	case f.One:
		p = inputs(v.AsValueSlice()[0], childOf(f.Type, 0))
	case v.Type() == cty.String:
		p = property.New(decomposed(v.AsString()))
	case v.Type() == cty.Bool:
		p = property.New(v.True())
	case v.Type() == cty.Number:
		n, _ := v.AsBigFloat().Float64()
		if p = property.New(n); !cty.MustParseNumberVal(fmt.Sprint(n)).RawEquals(v) {
			p = property.New(v.AsBigFloat().Text('f', -1))
		}
	case v.Type().IsTupleType():
		var items []property.Value
		for _, elem := range v.Elements() {
			items = append(items, inputs(elem, childOf(f.Type, 0)))
		}
		p = property.New(property.NewArray(items))
	default:
		members, i := map[string]property.Value{}, 0
		for key, elem := range v.Elements() {
			child := childOf(f.Type, i)
			if member := inputs(elem, child); !member.IsNull() || child.Name == "" {
				members[decomposed(key.AsString())] = member
			}
			i++
		}
		p = property.New(members)
	}
	return p.WithSecret(f.Secret || p.Secret())
}
