package stacks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"golang.org/x/sync/errgroup"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

func token(t world.Type) tokens.Type {
	kind := string(t.Kind)
	return tokens.Type(fmt.Sprintf("%s:index/%s:%s", t.Provider, kind, strings.ToUpper(kind[:1])+kind[1:]))
}

func urn(d *declaration) resource.URN {
	return resource.NewURN("test", "test", "", token(d.kind), d.label)
}

var camelCase = strings.NewReplacer("name_prefix", "namePrefix", "on_delete", "onDelete").Replace

// registration is the promise of a resource's outputs. The response is nil if the engine refused it.
type registration struct {
	done     chan struct{}
	response *deploytest.RegisterResourceResponse
}

// register runs a program as a language SDK does: each resource is registered as soon as its inputs are there.
func register(monitor *deploytest.ResourceMonitor, r run) error {
	registrations := map[string]*registration{}
	for _, d := range r.program {
		registrations[d.label] = &registration{done: make(chan struct{})}
	}
	var group errgroup.Group
	for _, d := range r.program {
		group.Go(func() error {
			defer close(registrations[d.label].done)
			for _, label := range slices.Concat(d.dependencies(), d.replaceWith) {
				<-registrations[label].done
				if registrations[label].response == nil {
					return nil // The dependency reports the error.
				}
			}
			response, err := monitor.RegisterResource(token(d.kind), d.label, true, resourceOptions(d, r, registrations))
			registrations[d.label].response = response
			return err
		})
	}
	return group.Wait()
}

func resourceOptions(d *declaration, r run, registrations map[string]*registration) deploytest.ResourceOptions {
	options := deploytest.ResourceOptions{
		PropertyDeps:            map[resource.PropertyKey][]resource.URN{},
		ImportID:                resource.ID(r.imports[d.label]),
		CustomTimeouts:          &resource.CustomTimeouts{},
		SupportsResultReporting: true,
	}
	inputs := map[string]property.Value{}
	rule := map[string]property.Value{}
	for attribute, input := range d.inputs {
		key := camelCase(attribute)
		if world.InRule(attribute) {
			key = "rules"
			rule[attribute] = evaluate(input, registrations)
		} else {
			inputs[key] = evaluate(input, registrations)
		}
		if input.label != "" {
			dependencies := options.PropertyDeps[resource.PropertyKey(key)]
			options.PropertyDeps[resource.PropertyKey(key)] = append(dependencies, urn(r.program.find(input.label)))
		}
	}
	if len(rule) > 0 {
		inputs["rules"] = property.New([]property.Value{property.New(rule)})
	}
	options.Inputs = property.NewMap(inputs)

	for _, label := range d.dependencies() {
		options.Dependencies = append(options.Dependencies, urn(r.program.find(label)))
	}
	for _, label := range d.replaceWith {
		options.ReplaceWith = append(options.ReplaceWith, urn(r.program.find(label)))
	}
	for _, output := range d.secretOutputs {
		options.AdditionalSecretOutputs = append(options.AdditionalSecretOutputs, resource.PropertyKey(output))
	}
	if d.deleteBeforeReplace {
		options.DeleteBeforeReplace = new(true)
	}
	if r.hasDeadline(d.label, world.Create) {
		options.CustomTimeouts.Create = deadline.Seconds()
	}
	if r.hasDeadline(d.label, world.Update) {
		options.CustomTimeouts.Update = deadline.Seconds()
	}
	return options
}

// evaluate gives an unknown for an output that a preview lacks, and for any of a resource that failed or was skipped.
func evaluate(e expression, registrations map[string]*registration) property.Value {
	if e.label == "" {
		return property.New(e.text).WithSecret(e.secret)
	}
	response := registrations[e.label].response
	output := response.Outputs.Get(e.attribute)
	if e.attribute == "id" {
		output = property.New(string(response.ID))
	}
	if response.Result != pulumirpc.Result_SUCCESS || !output.IsString() || output.AsString() == "" {
		return property.New(property.Computed).WithSecret(output.Secret())
	}
	return property.New(output.AsString() + e.text).WithSecret(output.Secret())
}
