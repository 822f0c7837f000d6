package server

import (
	"slices"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/lifecycle"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
)

// deployment is what the plugin has seen of the engine's current run. No request says why it is made, but the calls
// before it do.
type deployment struct {
	mu sync.Mutex
	// resources is keyed by URN.
	resources map[string]*history
	// lastChecked is the resource of the latest Check, if that came with old outputs.
	lastChecked checkedResource
	// cascade is the replacement that the engine may be about to try on dependents.
	cascade *cascade
	// created has the objects made in this run, by type and ID.
	created map[objectKey]*liveObject
	// spared has the URNs of the dependents that a trial has kept.
	spared []string
}

type checkedResource struct {
	urn        string
	oldOutputs *structpb.Struct
}

// history is what has happened to one resource in this run.
type history struct {
	// unknownInputs are the top-level inputs that a Check has seen unknown.
	unknownInputs []string
	// justRead says that a refresh has read the object, and no Check has come since.
	justRead bool
	// imported says that the object was imported in this run.
	imported bool
	// changing holds the saved outputs after a Diff that found changes, which the engine may make a replacement.
	changing *structpb.Struct
	// spared says that the object was kept in a trial.
	spared bool
	// cascade is the one with which the object is deleted, if dependents were tried for it.
	cascade *cascade
	// gone is the creation mark of an object that a Diff found to be gone.
	gone *string
	// live is the object that the program is known to have under this URN.
	live *liveObject
	// early holds the calls that the latest Check has started.
	early *lifecycle.Early
}

// reset forgets the run. A plugin that is attached to serves one after another.
func (d *deployment) reset() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.resources = nil
	d.created = nil
	d.spared = nil
	d.cascade = nil
	d.lastChecked = checkedResource{}
}

// history returns a copy of what is known of a resource.
func (d *deployment) history(urn string) history {
	d.mu.Lock()
	defer d.mu.Unlock()
	return *d.historyOf(urn)
}

// note changes what is known of a resource.
func (d *deployment) note(urn string, change func(*history)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change(d.historyOf(urn))
}

func (d *deployment) historyOf(urn string) *history {
	if d.resources == nil {
		d.resources = map[string]*history{}
	}
	if d.resources[urn] == nil {
		d.resources[urn] = &history{}
	}
	return d.resources[urn]
}

// noteUnknowns records which inputs a Check or CheckConfig has seen unknown.
func (d *deployment) noteUnknowns(urn string, inputs *structpb.Struct) {
	d.note(urn, func(h *history) {
		h.justRead = false
		for _, name := range unknownProperties(inputs) {
			if !slices.Contains(h.unknownInputs, name) {
				h.unknownInputs = append(h.unknownInputs, name)
			}
		}
	})
}

// triedProperties returns the inputs that the engine has made unknown for a trial, or none for a real diff. Before it
// deletes an object first, the engine asks each dependent whether it would be replaced if the inputs that depend on that
// object were unknown. No Check has seen those unknowns.
func (d *deployment) triedProperties(urn string, inputs *structpb.Struct) []string {
	checked := d.history(urn).unknownInputs
	return slices.DeleteFunc(unknownProperties(inputs), func(name string) bool { return slices.Contains(checked, name) })
}

func unknownProperties(inputs *structpb.Struct) (names []string) {
	for name, p := range inputs.GetFields() {
		if props.IsUnknown(p) {
			names = append(names, name)
		}
	}
	return names
}

// noteCheckOfExisting records a Check that came with the resource's old state. Any trials are over by then.
func (d *deployment) noteCheckOfExisting(urn string, oldOutputs *structpb.Struct) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastChecked = checkedResource{urn, oldOutputs}
	d.cascade = nil
}

// noteCheckOfNew records a Check with no old state. The engine makes one for the new object of a replacement, and
// tries the dependents straight after it.
func (d *deployment) noteCheckOfNew(urn string, r *adapter.Resource, inputs *structpb.Struct) {
	d.mu.Lock()
	defer d.mu.Unlock()
	oldOutputs := d.historyOf(urn).changing
	if oldOutputs == nil && d.lastChecked.urn == urn {
		oldOutputs = d.lastChecked.oldOutputs
	}
	d.cascade = &cascade{urn: urn, resource: r, inputs: inputs, oldOutputs: oldOutputs}
}

// noteStep records that the engine has gone on to a step of a resource, which ends the trials that it had part in.
// Those that follow are for another plugin's replacement, and must not be answered with this one's evidence.
func (d *deployment) noteStep(urn string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.historyOf(urn).changing = nil
	if d.cascade != nil && (d.cascade.urn == urn || d.historyOf(urn).cascade == d.cascade) {
		d.cascade = nil
	}
}

// currentCascade returns the replacement that a trial belongs to. It is empty if another plugin has that.
func (d *deployment) currentCascade() *cascade {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.cascade == nil {
		d.cascade = &cascade{}
	}
	d.historyOf(d.cascade.urn).cascade = d.cascade
	return d.cascade
}

// noteTrial records the answer to a trial.
func (d *deployment) noteTrial(urn string, c *cascade, replaced bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch h := d.historyOf(urn); {
	case replaced:
		h.cascade = c
	case !h.spared:
		h.spared = true
		d.spared = append(d.spared, urn)
	}
}

// sparedNames returns the logical names of the dependents that were kept.
func (d *deployment) sparedNames() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	names := make([]string, len(d.spared))
	for i, spared := range d.spared {
		names[i] = urn.Name(spared)
	}
	return names
}
